"""How someone from Prolific stands with each part of the study. A part is a time point with its Prolific study.

A submission on Prolific times out within hours, which is why one Prolific study cannot span several days.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from study_protocol.protocol.recruitment import ProlificStudy
from study_protocol.protocol.time_points import TimePoint, time_points
from study_protocol.store.tables import Outcome
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import Progress


class PartState(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    EARNED = "earned"
    UNFINISHED = "unfinished"
    MISSED = "missed"
    NOT_THEIRS = "not_theirs"


@dataclass(frozen=True)
class Part:
    """`at` is when it opens, or when it was earned. They `arrived_at` it from its Prolific study, if they did.

    They are taken to have a submission if they joined while the protocol named no study ids, so as not to be paid twice.
    """

    number: int
    study: ProlificStudy
    standing: PartState
    at: datetime | None
    arrived_at: datetime | None
    has_submission: bool
    was_bonus: bool

    @property
    def has_code(self) -> bool:
        """One that was paid by a bonus would be paid a second time by its code."""
        return self.standing is PartState.EARNED and not self.was_bonus

    @property
    def awaits_them(self) -> bool:
        """Whether they have a reason to open its Prolific study now."""
        return self.standing is PartState.OPEN or (self.has_code and not self.has_submission)


def parts_of(line: Timeline) -> list[Part]:
    """The last code is for the last time point, and any before it are for the first, the second and so on."""
    protocol, record = line.calendar.protocol, line.record
    if not (record.from_prolific and (rules := protocol.recruitment.prolific)):
        return []
    points = time_points(protocol)
    pairs = [*zip(rules.codes[:-1], points[:-1], strict=False), (rules.codes[-1], points[-1])]
    parts, is_tracked = [], rules.study_ids and 1 in record.arrivals
    for number, (study, point) in enumerate(pairs, 1):
        standing, at = _standing(line, point, is_first=number == 1)
        if len(pairs) == 1 and record.person.outcome is Outcome.COMPLETED and at is None:
            standing, at = PartState.EARNED, line.at  # under a schedule that has since been amended
        arrived_at = record.arrivals.get(number)
        has_submission = arrived_at is not None or not is_tracked
        parts.append(Part(number, study, standing, at, arrived_at, has_submission, number in record.paid_by_bonus))
    return parts


def _standing(line: Timeline, point: TimePoint, *, is_first: bool) -> tuple[PartState, datetime | None]:
    """Where there is an assessment it earns the part, so that missing a chat is no reason to withhold an outcome."""
    record = line.record
    not_earned = PartState.UNFINISHED if is_first and record.agreed else PartState.MISSED
    if record.assignment is None:
        return not_earned if line.is_over else PartState.OPEN if is_first else PartState.UPCOMING, None
    planned = [each for each in line.visits if point.has_visit and each.day == point.day]
    visits = [each.visit for each in planned if each.visit and record.came_to(each.visit)]
    asked = [each for each in line.assessments if each.name in point.assessments]
    if not (planned or asked):
        return (PartState.EARNED, record.assignment.at) if is_first else (PartState.NOT_THEIRS, None)
    progress = {each.progress for each in planned} | {each.progress for each in asked}
    if progress & {Progress.OPEN, Progress.UNDER_WAY} or line.owes_forms in visits:
        return PartState.OPEN, None
    if Progress.UPCOMING in progress:
        openings = [line.opens_at(each) for each in planned if each.progress is Progress.UPCOMING]
        return PartState.UPCOMING, min(openings or [each.opens_at for each in asked if each.progress.is_ahead])
    if any(each.progress is Progress.CANCELLED and each.opens_on > line.today for each in planned):
        return not_earned, None  # their post-test ended a shorter schedule, which has since been amended
    if ({each.progress for each in asked} or progress) == {Progress.COMPLETED}:
        done = [each.completed_at for each in asked if each.completed_at] + [each.active_at for each in visits]
        return PartState.EARNED, max(done, default=line.at)
    has_begun = visits or any(form.assessment in point.assessments for form in record.forms)
    return PartState.UNFINISHED if has_begun else not_earned, None
