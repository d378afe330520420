"""A person's timeline, from the protocol, their record and the time. Every page, reminder and table reads this.

allocation ─┬─ visits:      [ forms → chat → forms ] on the protocol's days
            └─ assessments: [ forms ] at fixed times after allocation        → debrief

Nothing that time alone brings about is stored, so a clock that was wrong ends nobody's part.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import StrEnum

from sqlmodel import Session

from study_protocol.protocol import Protocol
from study_protocol.store.tables import Kind, Outcome, Visit
from study_protocol.timeline.assessments import PlannedAssessment, planned_assessments
from study_protocol.timeline.days import GRACE, Calendar
from study_protocol.timeline.record import Record, read_record
from study_protocol.timeline.visits import PlannedVisit, Progress, earliest_next, planned_visits

OFFERED_AFTER_A_WAITLIST = timedelta(90)
END_OF_FREE_USE = 7


class Use(StrEnum):
    """Whether someone kept using the counselor. It says nothing of whether they gave their outcomes."""

    NO_COUNSELOR = "no_counselor"
    NOT_STARTED = "not_started"
    UNDER_WAY = "under_way"
    TO_THE_END = "to_the_end"
    STOPPED_COMING = "stopped_coming"
    ASKED_TO_STOP = "asked_to_stop"


@dataclass(frozen=True)
class Timeline:
    """As it stood `at` that time, which is when their part ended if it has. Someone with no arm has empty lines.

    `later_visits` are those that a waitlist is offered afterwards. They are no part of the trial.
    """

    calendar: Calendar
    record: Record
    at: datetime
    visits: Sequence[PlannedVisit] = ()
    assessments: Sequence[PlannedAssessment] = ()
    later_visits: Sequence[PlannedVisit] = ()

    @property
    def status(self) -> str:
        person = self.record.person
        if person.outcome is Outcome.DROPPED_OUT and self.assessments and self.gave_outcome:
            return Outcome.COMPLETED  # the first release stored this of anyone who had missed the last visit
        if person.outcome or person.paused_at:
            return person.outcome or "paused"
        return "active" if self.record.assignment and not self.is_over else self.outcome

    @property
    def outcome(self) -> Outcome:
        """If they do no more."""
        if self.record.assignment:
            return Outcome.COMPLETED if self.gave_outcome else Outcome.DROPPED_OUT
        if self.record.person.turned_away and self.record.agreed is not False:
            return Outcome.TURNED_AWAY
        return {None: Outcome.INVITED, True: Outcome.CONSENTED, False: Outcome.DECLINED}[self.record.agreed]

    @property
    def gave_outcome(self) -> bool:
        """Their last assessment. In a study with none, their last visit, or in free use any."""
        last = self.visits if self.calendar.protocol.visits.is_free else self.visits[-1:]
        progress = [each.progress for each in self.assessments[-1:]] or [each.progress for each in last]
        return Progress.COMPLETED in progress

    @property
    def is_over(self) -> bool:
        if self.record.person.outcome or not self.record.assignment:
            return self.record.person.outcome is not None
        is_ahead = any(it.progress.is_ahead for it in self.visits) or self.next_assessment is not None
        return not (is_ahead or self.owes_forms or (self.visits and self.can_reopen))

    @property
    def use(self) -> Use | None:
        person, held = self.record.person, [each for each in self.visits if each.progress is not Progress.CANCELLED]
        if not self.visits:
            return Use.NO_COUNSELOR if self.record.assignment and not person.erased_at else None
        came = [each for each in held if self.record.came_to(each.visit)]
        if not came:
            return Use.NOT_STARTED
        if len(held) < len(self.visits) and (person.stopped_chats_at or person.outcome is Outcome.WITHDRAWN):
            return Use.ASKED_TO_STOP
        if any(each.progress.is_ahead for each in held):
            return Use.UNDER_WAY
        spare = END_OF_FREE_USE if self.calendar.protocol.visits.is_free else 1
        last = self.visits[-1] if person.outcome is Outcome.DROPPED_OUT else held[-1]
        return Use.TO_THE_END if last.day - came[-1].day < spare else Use.STOPPED_COMING

    @property
    def today(self) -> date:
        return self.calendar.today(self.record.person.paused_at or self.at)

    @property
    def next_visit(self) -> PlannedVisit | None:
        """The one that is under way or open, or else the next to open."""
        ahead = [each for each in (*self.visits, *self.later_visits) if each.progress.is_ahead]
        return next((each for each in ahead if each.progress is not Progress.UPCOMING), ahead[0] if ahead else None)

    @property
    def open_visit(self) -> PlannedVisit | None:
        planned = None if self.record.person.paused_at else self.next_visit
        return planned if planned and planned.progress is Progress.OPEN else None

    def opens_at(self, planned: PlannedVisit) -> datetime:
        return max(self.calendar.opens(planned.opens_on), earliest_next(self.calendar, self.record, self.at))

    @property
    def next_assessment(self) -> PlannedAssessment | None:
        """The one that is open, or else the next to open."""
        ahead = [each for each in self.assessments if each.progress.is_ahead]
        return next((each for each in ahead if each.is_open), ahead[0] if ahead else None)

    @property
    def owes_forms(self) -> Visit | None:
        """The visit whose questionnaires they left without, for as long as those can be answered."""
        visit = self._latest
        if visit and self.record.came_to(visit):
            last_date = visit.local_date + timedelta(self.calendar.protocol.visits.forms_open_for_days)
            is_in_time = visit.local_date <= self.today <= last_date or abs(self.at - visit.active_at) < GRACE
            if is_in_time and any(it.visit is visit and it.progress is Progress.UNFINISHED for it in self.visits):
                return visit
        return None

    @property
    def can_reopen(self) -> Visit | None:
        """In free use, today's visit."""
        visit = self._latest
        return visit if visit and visit.can_reopen and visit.local_date == self.today else None

    @property
    def can_stop_chats(self) -> bool:
        """And yet stay in the study."""
        return bool(self.visits and self.next_visit and self.next_assessment)

    @property
    def _latest(self) -> Visit | None:
        person = self.record.person
        is_stopped = person.outcome or person.paused_at or person.stopped_chats_at
        return self.record.visits[-1] if self.record.visits and not is_stopped else None


def timeline_in(session: Session, protocol: Protocol, who: str, now: datetime) -> Timeline:
    return timeline_of(protocol, read_record(session, who), now)


def timeline_of(protocol: Protocol, record: Record, now: datetime) -> Timeline:
    person, assignment = record.person, record.assignment
    calendar, now = Calendar(protocol, person), person.ended_at or now
    if assignment is None or person.erased_at:
        return Timeline(calendar, record, now)
    arm, paused_or_now = assignment.arm, person.paused_at or now
    allocated_on = calendar.real_date(calendar.today(assignment.at + GRACE))  # at 3:50, the day has yet to begin
    if protocol.has_counselor(arm):
        last_day_one = allocated_on + timedelta(protocol.start_within_days)
        visits = list(planned_visits(calendar, record, arm, allocated_on, last_day_one, paused_or_now))
        visits_end = _end_of(visits, calendar, paused_or_now)
    else:
        last_date = allocated_on + timedelta(protocol.visit_days[-1] - 1)
        visits, visits_end = [], (last_date, last_date <= max(calendar.today(paused_or_now), allocated_on))
    is_asked = not person.skips_forms and person.kind is not Kind.IMPORTED
    found = planned_assessments(calendar, record, arm, allocated_on, visits_end, now) if is_asked else ()
    assessments = sorted(found, key=lambda each: each.due_on)
    line = Timeline(calendar, record, now, _cut_short(visits, record, calendar), assessments)
    if person.outcome:
        line = replace(line, assessments=list(map(_cancelled, assessments)))
    if protocol.counselor_arm(arm) != arm and assessments and (record.visits or not line.next_assessment):
        last = assessments[-1]
        offered_on = calendar.today(last.completed_at or last.closes_at or now)
        offered_on = min(offered_on, calendar.today(now), *(visit.local_date for visit in record.visits))
        later = planned_visits(calendar, record, arm, offered_on, offered_on + OFFERED_AFTER_A_WAITLIST, paused_or_now)
        line = replace(line, later_visits=_cut_short(list(later), record, calendar))
    return line


def _end_of(visits: Sequence[PlannedVisit], calendar: Calendar, now: datetime) -> tuple[date, bool]:
    """The date on which they are over, or at the earliest will be, and whether they are."""
    last, today = visits[-1], calendar.today(now)
    is_ahead = any(each.progress.is_ahead for each in visits)
    if last.visit and last.visit.can_reopen and last.visit.local_date == today:
        return today + timedelta(1), False
    if last.progress.is_ahead:
        return max(last.opens_on, today) + timedelta(calendar.protocol.visits.is_free), False
    if last.visit is None:
        return last.closes_on, not is_ahead
    is_at_once = last.progress is Progress.COMPLETED and not calendar.protocol.visits.is_free
    return last.visit.local_date + timedelta(not is_at_once), not is_ahead


def _cut_short(visits: list[PlannedVisit], record: Record, calendar: Calendar) -> list[PlannedVisit]:
    """For someone who stopped the chats, or whose part was ended, what was left is cancelled and not missed."""
    person = record.person
    if (stopped_at := person.stopped_chats_at or person.ended_at) is None:
        return visits
    stopped_on = calendar.today(stopped_at)
    return [
        each._replace(progress=Progress.CANCELLED)
        if each.progress.is_ahead or (each.visit is None and each.closes_on > stopped_on)
        else each
        for each in visits
    ]


def _cancelled(each: PlannedAssessment) -> PlannedAssessment:
    """One that was open when the study was locked, or they left, was asked for and not given."""
    progress = {
        Progress.UPCOMING: Progress.CANCELLED,
        Progress.OPEN: Progress.MISSED,
        Progress.UNDER_WAY: Progress.UNFINISHED,
    }
    return replace(each, progress=progress.get(each.progress, each.progress))
