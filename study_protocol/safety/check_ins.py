"""What follows a check-in: the person's answer, or the lack of one."""

from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from core.safety.check_in import Answer, State
from core.safety.screen import Risk
from study_protocol.safety.events import open_check_in, raise_event
from study_protocol.store.safety_tables import CheckIn, Episode, SafetyEvent, Source
from study_protocol.store.tables import Message
from study_protocol.study import Study, lock_person

_FOR_STAFF = {Answer.UNSURE: "Not sure whether they are safe", Answer.UNSAFE: "Not safe"}
_FOR_STAFF_MEDICAL = {Answer.UNSURE: "Not sure whether they need medical help", Answer.UNSAFE: "Needs medical help"}
SAID_UNSAFE = _FOR_STAFF[Answer.UNSAFE], _FOR_STAFF_MEDICAL[Answer.UNSAFE]
UNANSWERED = "No answer to the check-in"
_DUE = select(Episode.participant_id).join(CheckIn).where(col(CheckIn.page_at) <= bindparam("now"))


def answer_check_in(
    study: Study, session: Session, who: str, answer: Answer, message: Message | None, now: datetime
) -> None:
    """`message` is the press or the words that gave it. "Not safe" counts even if staff have just closed the episode."""
    check_in = open_check_in(session, who)
    if answer is Answer.SAFE:
        if check_in and check_in.owes_medical_question:
            check_in.state, check_in.answer, check_in.owes_medical_question = State.CONFIRMING, None, False
        elif check_in:
            check_in.answer = answer
            end_check_in(session, who, now)
        return
    was_medical = check_in is not None and check_in.state is State.CONFIRMING
    if check_in and check_in.answer in (answer, Answer.UNSAFE):
        check_in.answer = answer
        return
    is_first = check_in is None or not check_in.is_crisis
    event = _event(session, check_in, (_FOR_STAFF_MEDICAL if was_medical else _FOR_STAFF)[answer], now)
    event.message_id = message.id if message else None
    raise_event(study, session, who, event, is_worse=True)
    check_in = open_check_in(session, who)
    assert check_in
    check_in.answer, event.answered = answer, not (is_first or was_medical)
    check_in.state = State.CONFIRMING if was_medical else State.ASKING


def end_check_in(session: Session, who: str, now: datetime) -> None:
    if check_in := open_check_in(session, who):
        check_in.ended_at, check_in.page_at = now, None


def page_unanswered(study: Study, now: datetime) -> None:
    with study.db.read() as session:
        people = session.exec(_DUE, params={"now": now}).all()
    for who in people:
        with study.db.write() as session:
            lock_person(session, who)
            if (check_in := open_check_in(session, who)) and check_in.page_at:  # or they have just answered
                raise_event(study, session, who, _event(session, check_in, UNANSWERED, now), is_worse=True)


def _event(session: Session, check_in: CheckIn | None, text: str, now: datetime) -> SafetyEvent:
    category = session.get_one(SafetyEvent, check_in.event_id).category if check_in else None
    return SafetyEvent(at=now, risk=Risk.CRISIS, category=category, source=Source.CHECK_IN, text=text)
