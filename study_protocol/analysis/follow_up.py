"""One person's timeline in the words of the console: how each visit and assessment stands, and what is overdue."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from study_protocol.store.tables import Kind, Outcome, Reason
from study_protocol.timeline.assessments import PlannedAssessment
from study_protocol.timeline.timeline import Timeline, Use
from study_protocol.timeline.visits import PlannedVisit, Progress

RUNNING_OUT, CLOSING = timedelta(hours=8), timedelta(hours=48)
STATES = {
    Progress.COMPLETED: "done",
    Progress.UNDER_WAY: "under way",
    Progress.UNFINISHED: "unfinished",
    Progress.OPEN: "open",
    Progress.MISSED: "missed",
    Progress.UPCOMING: "to come",
    Progress.CANCELLED: "cancelled",
}
USES = {
    Use.NOT_STARTED: "never chatted",
    Use.UNDER_WAY: "has begun",
    Use.TO_THE_END: "came to the end",
    Use.STOPPED_COMING: "stopped coming",
    Use.ASKED_TO_STOP: "asked to stop",
    Use.NO_COUNSELOR: "no counselor",
}
REASONS = {
    Reason.NO_TIME: "No time",
    Reason.NOT_HELPFUL: "Not helpful",
    Reason.FELT_WORSE: "Felt worse",
    Reason.FEELING_BETTER: "Feeling better",
    Reason.PRIVACY: "Worried about privacy",
    Reason.TECHNICAL: "It did not work properly",
    Reason.OTHER: "Another reason",
}
NO_REASON = "None given"


class ScheduleRow(NamedTuple):
    """Its dates are the person's own. It was begun, or for an assessment handed in, `at` that time."""

    what: str
    opens_on: date
    last_day: date | None
    state: str
    at: datetime | None


def status_in_words(status: str) -> str:
    """They may have come to every visit, so "dropped out" would mislead."""
    return "lost to follow-up" if status == Outcome.DROPPED_OUT else status.replace("_", " ")


def use_of(line: Timeline) -> str | None:
    """Imported people followed some other study's schedule."""
    return USES[use] if (use := line.use) and line.record.person.kind is not Kind.IMPORTED else None


def reason_of(line: Timeline) -> str | None:
    """Only for someone who stopped the chats or withdrew."""
    person = line.record.person
    if person.stopped_chats_at or person.outcome is Outcome.WITHDRAWN:
        return REASONS[person.reason] if person.reason else NO_REASON
    return None


def visit_states(line: Timeline) -> dict[int, str]:
    """By day, for those that the person has reached. In free use no day is owed, so none has a state."""
    owed = () if line.calendar.protocol.visits.is_free else line.visits
    hidden = Progress.UPCOMING, Progress.CANCELLED
    return {it.day: STATES[it.progress] for it in owed if it.visit or it.progress not in hidden}


def days_chatted(line: Timeline) -> list[int]:
    """Within the trial, so not after a waitlist."""
    return [it.day for it in line.visits if line.record.came_to(it.visit)]


def overdue_visit(line: Timeline) -> str | None:
    planned, made, rules = line.next_visit, line.record.visits, line.calendar.protocol.visits
    if not (planned and line.visits) or line.record.person.paused_at or planned.progress is Progress.UNDER_WAY:
        return None
    if not made:
        return "Has an arm, and has not begun" if line.today > line.visits[0].opens_on else None
    if rules.is_free:
        return None
    has_missed = planned.number > 1 and line.visits[planned.number - 2].visit is None
    if has_missed or (line.today - planned.opens_on).days >= rules.open_for_days:
        return f"Last came {(line.today - made[-1].local_date).days} days ago"
    left = line.calendar.opens(min(planned.closes_on, line.today + timedelta(2))) - line.at
    return f"Day {planned.day} has {_under(left)} left" if left < RUNNING_OUT else None


def closing_assessment(line: Timeline) -> str | None:
    for each in line.assessments:
        if each.is_open and each.closes_at and (left := each.closes_at - line.at) < CLOSING:
            return f"{each.name} has {_under(left)} left"
    return None


def _under(left: timedelta) -> str:
    return f"under {max(0, left // timedelta(hours=1)) + 1} h"


def schedule_of(line: Timeline) -> list[ScheduleRow]:
    rows = [*_visit_rows(line, line.visits, ""), *(_assessment_row(line, each) for each in line.assessments)]
    return [*sorted(rows, key=lambda row: row.opens_on), *_visit_rows(line, line.later_visits, " after waiting")]


def _visit_rows(line: Timeline, visits: Sequence[PlannedVisit], suffix: str) -> Iterator[ScheduleRow]:
    """Free use has a row for its whole period, and one for each day on which they came."""
    protocol, real_date = line.calendar.protocol, line.calendar.real_date

    def last_day(it: PlannedVisit) -> date | None:
        return None if it.closes_on == date.max else real_date(max(it.opens_on, it.closes_on - timedelta(1)))

    if protocol.visits.is_free and visits:
        end = visits[-1].progress
        state = STATES[Progress.OPEN] if end.is_ahead else STATES[end] if end is Progress.CANCELLED else "over"
        yield ScheduleRow(f"Free use{suffix}", real_date(visits[0].opens_on), last_day(visits[-1]), state, None)
    for it in visits:
        what = f"Day {it.day}" if protocol.is_daily else f"Visit {it.number}, day {it.day}"
        if it.visit or not protocol.visits.is_free:
            at = it.visit.started_at if it.visit and it.visit.timed else None
            yield ScheduleRow(what + suffix, real_date(it.opens_on), last_day(it), STATES[it.progress], at)


def _assessment_row(line: Timeline, it: PlannedAssessment) -> ScheduleRow:
    closes_at = it.closes_at and it.closes_at.astimezone(ZoneInfo(line.record.person.time_zone))
    last_day = closes_at.date() - timedelta(1) if closes_at else None
    return ScheduleRow(f"Assessment {it.name}", it.due_on, last_day, STATES[it.progress], it.completed_at)
