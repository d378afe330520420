"""A pilot conversation with a chosen arm and no forms, as `talk` and the console hold it."""

from datetime import datetime

from sqlmodel import func, select

from core.errors import InputError
from core.files.reading import suggest
from study_protocol.enrollment.links import add_participant
from study_protocol.store.tables import Assignment, Kind, Participant, Visit, VisitState
from study_protocol.study import Study
from study_protocol.timeline import actions
from study_protocol.timeline.days import Calendar, still_in
from study_protocol.timeline.ending import end_part
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep, ReadyStep, WaitStep
from study_protocol.timeline.timeline import timeline_in


def begin_pilot_chat(study: Study, arm: str, now: datetime, played_by: str | None = None) -> str:
    """The arm is not drawn, so this person is left out of the pilots' balance."""
    if arm not in study.protocol.arms:
        raise InputError(f"The protocol has no arm '{arm}'. {suggest(arm, study.protocol.counselor_arms)}")
    if not study.protocol.has_counselor(arm):
        raise InputError(
            f"The arm '{arm}' has no counselor to talk with. {suggest(arm, study.protocol.counselor_arms)}"
        )
    with study.db.write() as session:
        person = add_participant(session, Kind.PILOT, now)
        person.skips_forms, person.time_zone, person.played_by = True, study.protocol.time_zone, played_by
        session.add(Assignment(participant_id=person.id, arm=arm, at=now))
    return person.id


def open_next_day(study: Study, who: str, now: datetime) -> bool:
    """Go from a closed chat, or from the start, into the next day's. False if there are no more days."""
    while True:
        match step := next_step(study, who, now):
            case ChatStep() if step.visit.state is VisitState.CLOSED:
                actions.leave_chat(study, step, now)
            case WaitStep():
                actions.skip_to_next_day(study, step)
            case ReadyStep():
                actions.start_visit(study, step, now)
            case _:
                return isinstance(step, ChatStep)


def keep_the_day(study: Study, who: str, now: datetime) -> None:
    """Turn a pilot's calendar back to their last visit, so that days pass only when they ask."""
    with study.db.write() as session:
        person = session.get_one(Participant, who, with_for_update=True)
        if last := session.exec(select(func.max(Visit.local_date)).where(Visit.participant_id == who)).one():
            person.days_skipped -= (Calendar(study.protocol, person).today(now) - last).days


def end_pilot_chat(study: Study, who: str, now: datetime) -> None:
    with study.db.write() as session:
        if person := still_in(session, who):
            end_part(study.protocol, session, person, timeline_in(session, study.protocol, who, now).outcome, now)
