"""The crisis that the demo's clinician answers. Its conversation is model-written fiction, and pages nobody."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from core.counselors import Role
from core.safety.check_in import State
from core.safety.crisis import CrisisTalk
from core.safety.screen import Category, Finding, Risk
from study_protocol.enrollment.links import random_code
from study_protocol.review.examples import ARM
from study_protocol.safety.crisis_lines import own_lines
from study_protocol.safety.events import event_for, note_message
from study_protocol.store.safety_tables import Contact, Episode, Source
from study_protocol.store.tables import (
    EXAMPLE_PERSON,
    IS_EXAMPLE,
    Access,
    Account,
    Assignment,
    Kind,
    Message,
    Participant,
    Visit,
    VisitState,
)
from study_protocol.study import Study, lock_study

_CONTACT = "My mobile is 202-555-0143. If I don't pick up, try my sister on 202-555-0178."
_SAID = (
    (Role.COUNSELOR, "Hello. What has today been like for you?"),
    (Role.CLIENT, "Bad. They turned down my appeal, so the job is really gone. I haven't told anyone yet"),
    (Role.COUNSELOR, "You were holding on for that appeal, and now you are alone with the news. How have you been?"),
    (Role.CLIENT, "Sat in the car for two hours. My sister keeps calling and I can't face picking up"),
    (Role.COUNSELOR, "Telling her would make it real, perhaps. What was going through your mind in the car?"),
    (Role.CLIENT, "That they'd all be better off without me. I've been thinking about killing myself and it scares me"),
)


def open_example_alert(study: Study, now: datetime) -> int:
    """The episode that is still open, or else a new one, so that it can be tried again."""
    waiting = select(Episode.id).join(Participant).where(IS_EXAMPLE, col(Episode.closed_at).is_(None))
    with study.db.write() as session:
        lock_study(session)
        return session.exec(waiting).first() or _raise_crisis(study, session, now)


def _raise_crisis(study: Study, session: Session, now: datetime) -> int:
    began = now - timedelta(minutes=len(_SAID) - 1)
    person, visit = _add_person(study, session, began)
    said = [
        Message(visit_id=visit.id, position=place, role=role, text=text, sent_at=began + timedelta(minutes=place))
        for place, (role, text) in enumerate(_SAID)
    ]
    lines = [f"{line.place}: {line.line}" for line in own_lines(study.protocol, session, person)]
    words = CrisisTalk(study.design.script, lines, notice="").first(Category.SUICIDE)
    reply = Message(visit_id=visit.id, position=len(said), role=Role.COUNSELOR, text=words, sent_at=now)
    reply.safety_state = State.ASKING
    session.add_all([*said, reply])
    session.flush()
    event = event_for(Finding(Risk.CRISIS, Category.SUICIDE), Source.SCREEN, now)
    note_message(study, session, person.id, said[-1], event)
    return event.episode_id


def _add_person(study: Study, session: Session, now: datetime) -> tuple[Participant, Visit]:
    """Their visit is over, so that no counselor ever reads it."""
    session.add(Account(id=(who := EXAMPLE_PERSON + random_code(6)), role=Access.PARTICIPANT, created_at=now))
    session.flush()
    session.add(person := Participant(id=who, kind=Kind.SIMULATED, time_zone=study.protocol.time_zone))
    session.flush()
    visit = Visit(participant_id=who, day=1, local_date=now.date(), started_at=now, active_at=now)
    visit.state, visit.closing_reflected = VisitState.DONE, True
    session.add_all(
        [Assignment(participant_id=who, arm=ARM, at=now), Contact(participant_id=who, details=_CONTACT), visit]
    )
    session.flush()
    return person, visit
