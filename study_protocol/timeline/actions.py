"""What a participant can do at each step. Each action is one transaction, and doing it twice is doing it once."""

from collections.abc import Collection
from datetime import date, datetime

from sqlmodel import select

from core.counselors import Move
from study_protocol.enrollment.capacity import is_full
from study_protocol.protocol.values import time_zones
from study_protocol.store.recruitment_tables import Recruit
from study_protocol.store.safety_tables import Contact
from study_protocol.store.tables import Consent, Kind, Participant, Visit, VisitState
from study_protocol.study import Study, lock_study, lock_visits
from study_protocol.timeline.consents import consents_of, keep_choices
from study_protocol.timeline.days import still_in
from study_protocol.timeline.steps import ChatStep, ConsentStep, ContactStep, ReadyStep, RoleStep, Step, WaitStep
from study_protocol.timeline.timeline import timeline_in

LONGEST_MESSAGE = 10_000


def decide_consent(
    study: Study,
    step: ConsentStep,
    now: datetime,
    *,
    agreed: bool,
    time_zone: object = None,
    ticked: Collection[str] = (),
) -> bool:
    """Whether this is now their decision. A first yes takes a place, and is not recorded if the last has just gone.

    The time zone is fixed here, so that changing a device's clock later opens no day early. A roster's comes first.
    """
    with study.db.write() as session:
        lock_study(session)
        person = still_in(session, step.participant.id)
        if person is None:
            return False
        if agreed and not step.earlier and is_full(study.protocol, session, person.kind, now, person.id):
            return False
        since = [it.agreed for it in consents_of(session, person.id) if not step.earlier or it.id > step.earlier.id]
        if True in since or agreed in since:
            return agreed is since[-1]
        decision = Consent(participant_id=person.id, agreed=agreed, version=step.version, text=step.text, at=now)
        decision.hosts = list(step.hosts)
        session.add(decision)
        if agreed:
            keep_choices(study.design, session, person.id, ticked, now)
        if not step.earlier:
            listed = session.exec(select(Recruit.time_zone).where(Recruit.account_id == person.id)).first()
            known = isinstance(time_zone, str) and time_zone in time_zones()
            person.time_zone = listed or (str(time_zone) if known else study.protocol.time_zone)
    return True


def give_contact(study: Study, step: ContactStep, country: object = None, details: object = None) -> None:
    """Both may be left blank."""
    known = country in [line.place for line in study.protocol.safety.crisis_lines]
    written = tidy(details)[:LONGEST_MESSAGE] if step.asks_details and isinstance(details, str) else ""
    with study.db.write() as session:
        who = step.participant.id
        if still_in(session, who) and session.get(Contact, who) is None:
            session.add(Contact(participant_id=who, country=str(country) if known else None, details=written or None))


def choose_role(study: Study, step: RoleStep, role: object) -> None:
    with study.db.write() as session:
        if (person := still_in(session, step.participant.id)) and isinstance(role, str) and role in step.roles:
            person.role = person.role or role


def start_visit(study: Study, step: Step, now: datetime) -> None:
    """The visit that is open, or in free use today's again. If there is neither, nothing happens."""
    with study.db.write() as session:
        who = step.participant.id
        lock_visits(session, who)
        line = timeline_in(session, study.protocol, who, now)
        if (visit := line.can_reopen) and visit.state is VisitState.DONE:
            visit.state, visit.active_at, visit.reopened = VisitState.TALKING, now, visit.reopened + 1
        elif planned := line.open_visit:
            for earlier in line.record.visits:
                earlier.can_reopen = False
            visit = Visit(participant_id=who, day=planned.day, local_date=line.today, started_at=now, active_at=now)
            if planned.visit:  # it was opened on an earlier day, and nothing was written
                visit = planned.visit.sqlmodel_update({"local_date": line.today, "started_at": now, "active_at": now})
            visit.state, visit.closing_reflected = VisitState.TALKING, False
            visit.can_reopen = study.protocol.visits.is_free
            visit.protocol_version = study.keep_protocol(session, now)
            session.add(visit)


def tidy(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\0", "").replace("\r\n", "\n").strip()


def finish_chat(study: Study, step: ChatStep, now: datetime) -> None:
    """One that was opened again and not added to needs no second goodbye."""
    has_goodbye = step.visit.reopened and step.messages and step.messages[-1].move is Move.CLOSE and not step.check_in
    _advance(study, step, VisitState.TALKING, VisitState.DONE if has_goodbye else VisitState.CLOSING, now)


def leave_chat(study: Study, step: ChatStep, now: datetime) -> None:
    """Go on to the questionnaires, having read the counselor's last message."""
    _advance(study, step, VisitState.CLOSED, VisitState.ANSWERING, now)


def _advance(study: Study, step: ChatStep, before: VisitState, after: VisitState, now: datetime) -> None:
    with study.db.write() as session:
        visit = session.get(Visit, step.visit.id, with_for_update=True)
        if visit and visit.state is before:
            visit.state, visit.active_at = after, now


def skip_to_next_day(study: Study, step: WaitStep) -> None:
    """The next on which something opens."""
    _skip(study, step, step.timeline.calendar.today(step.opens_at))


def skip_to_assessment(study: Study, step: ReadyStep | WaitStep) -> None:
    if assessment := step.timeline.next_assessment:
        _skip(study, step, step.timeline.calendar.today(assessment.opens_at))


def _skip(study: Study, step: ReadyStep | WaitStep, to: date) -> None:
    """Only a pilot can; for anyone else nothing happens."""
    with study.db.write() as session:
        person = session.get_one(Participant, step.participant.id, with_for_update=True)
        if person.kind is Kind.PILOT:
            person.days_skipped = step.participant.days_skipped + max(1, (to - step.timeline.today).days)
