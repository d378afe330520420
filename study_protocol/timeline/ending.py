"""Ending someone's chats or their whole part, which only a person's act does: theirs, or an experimenter's."""

from datetime import datetime

from sqlmodel import Session, col, select

from study_protocol.enrollment.links import OPEN
from study_protocol.protocol import Protocol
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.recruitment_tables import OpenLink
from study_protocol.store.tables import Kind, Outcome, Participant, Visit, VisitState
from study_protocol.study import Study, lock_study
from study_protocol.timeline.record import read_records
from study_protocol.timeline.rewards import final_code
from study_protocol.timeline.timeline import Timeline, timeline_in, timeline_of


def read_timeline(study: Study, who: str, now: datetime) -> Timeline:
    with study.db.read() as session:
        return timeline_in(session, study.protocol, who, now)


def outcome_on_leaving(line: Timeline) -> Outcome:
    """Someone whose part was over, or had never begun, did not withdraw from it."""
    return line.outcome if line.is_over or not (line.record.assignment or line.record.agreed) else Outcome.WITHDRAWN


def end_visits(session: Session, who: str) -> None:
    for visit in session.exec(select(Visit).where(Visit.participant_id == who).with_for_update()).all():
        visit.state = VisitState.DONE if visit.state is VisitState.DONE or visit.reopened else VisitState.LAPSED
        visit.closing_reflected, visit.can_reopen = True, False  # no counselor reads their words again


def end_part(protocol: Protocol, session: Session, person: Participant, outcome: Outcome, now: datetime) -> None:
    person.outcome, person.ended_at, person.paused_at = outcome, now, None
    if outcome is Outcome.COMPLETED:
        person.completion_code = person.completion_code or final_code(protocol, session, person.id)
    end_visits(session, person.id)


def settle_finished(protocol: Protocol, session: Session, now: datetime) -> None:
    """Before the schedule of this `protocol` is amended, so that nobody whose part was over is drawn back in."""
    for line in _unended(protocol, session, now, Kind.REAL, Kind.PILOT, Kind.SIMULATED):
        if line.is_over and not line.next_visit:
            end_part(protocol, session, line.record.person, line.outcome, now)


def lock_data(study: Study, by: str, now: datetime) -> int:
    """End every real participant's part, and shut the open link. Returns how many had not finished.

    A waitlist's people who have finished keep the visits that they were promised.
    """
    with study.db.write() as session:
        lock_study(session)
        lines = _unended(study.protocol, session, now, Kind.REAL)
        unfinished = sum(not line.is_over for line in lines)
        for line in lines:
            if not (line.is_over and line.next_visit):
                end_part(study.protocol, session, line.record.person, line.outcome, now)
        session.merge(OpenLink(id=OPEN, token=None, at=now))
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.LOCKED, detail=f"{unfinished} had not finished"))
    return unfinished


def _unended(protocol: Protocol, session: Session, now: datetime, *kinds: Kind) -> list[Timeline]:
    whose = col(Participant.kind).in_(kinds) & col(Participant.outcome).is_(None)
    session.exec(select(Participant.id).where(whose).with_for_update()).all()
    return [timeline_of(protocol, record, now) for record in read_records(session, whose).values()]
