"""How someone's part ends when they do not end it themselves: their days run out, or the study is closed."""

from datetime import datetime

from sqlmodel import Session, col, select

from study_protocol.enrollment.allocation import arm_of
from study_protocol.enrollment.links import OPEN
from study_protocol.enrollment.rewards import final_code
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.recruitment_tables import OpenLink
from study_protocol.store.tables import Consent, Kind, Outcome, Participant, Visit, VisitState
from study_protocol.study import Study, lock_study
from study_protocol.timeline.days import Calendar, last_visit
from study_protocol.timeline.steps import outcome_after


def how_far(study: Study, session: Session, who: str) -> Outcome:
    """What their outcome is if they do no more."""
    if last := last_visit(session, who):
        return outcome_after(study.protocol, last)
    if arm_of(session, who) is not None:
        return Outcome.DROPPED_OUT
    decisions = session.exec(select(Consent.agreed).where(Consent.participant_id == who)).all()
    return Outcome.CONSENTED if any(decisions) else Outcome.DECLINED if decisions else Outcome.INVITED


def outcome_on_leaving(study: Study, session: Session, person: Participant, now: datetime) -> Outcome:
    """Someone whose part was over, or had never begun, did not withdraw from it."""
    so_far, last = how_far(study, session, person.id), last_visit(session, person.id)
    calendar = Calendar(study.protocol, person)
    over = last and calendar.has_lapsed(last, now) and calendar.next_day(last, person.paused_at or now) is None
    return so_far if over or so_far in (Outcome.INVITED, Outcome.DECLINED) else Outcome.WITHDRAWN


def end_visits(session: Session, who: str) -> None:
    for visit in session.exec(select(Visit).where(Visit.participant_id == who).with_for_update()).all():
        visit.state = visit.state if visit.state is VisitState.DONE else VisitState.LAPSED
        visit.closing_reflected = True  # no counselor reads their words again


def lock_data(study: Study, by: str, now: datetime) -> int:
    """End the part of every real participant who has not finished, and shut the open link. Returns how many there were."""
    with study.db.write() as session:
        lock_study(session)
        unfinished = select(Participant).where(Participant.kind == Kind.REAL, col(Participant.outcome).is_(None))
        people = session.exec(unfinished.with_for_update()).all()
        for person in people:
            person.outcome, person.ended_at, person.paused_at = how_far(study, session, person.id), now, None
            if person.outcome is Outcome.COMPLETED:
                person.completion_code = final_code(study.protocol, session, person.id)
            end_visits(session, person.id)
        session.merge(OpenLink(id=OPEN, token=None, at=now))
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.LOCKED, detail=f"{len(people)} had not finished"))
    return len(people)
