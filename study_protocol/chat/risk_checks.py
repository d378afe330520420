"""The model's check of a client's message: asking it, storing what it found, and asking again after a restart."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from core.counselors import Role
from core.errors import ModelError
from core.llm import Call, Chat, Gateway, Models
from core.safety.check_in import Answer
from core.safety.risk_check import Reading, check_risk
from core.safety.screen import Category, Finding, Risk
from study_protocol.chat.briefing import is_hidden, keep_calls
from study_protocol.chat.content_filter import is_flagged
from study_protocol.safety.check_ins import answer_check_in
from study_protocol.safety.events import (
    ALWAYS_IN_SET_WORDS,
    event_for,
    events_about,
    events_of,
    mark,
    note_message,
    open_check_in,
)
from study_protocol.safety.support import conversation
from study_protocol.store.safety_tables import Source
from study_protocol.store.tables import InputMode, Message, Visit
from study_protocol.study import Clock, Study, lock_person
from study_protocol.timeline.consents import may_send
from study_protocol.timeline.next_step import visit_messages
from study_protocol.timeline.steps import ChatStep

LONGEST_CHECK = timedelta(minutes=2)


def flagged_texts(messages: Sequence[Message]) -> set[str]:
    """What the safety model can do without, if its filter refuses the conversation."""
    return {message.text for message in messages if is_flagged(message) or is_hidden(message)}


async def read_risk(
    study: Study, models: Models, said: Sequence[Chat], flagged: Collection[str], calls: list[Call]
) -> Reading:
    """If the model fails, the screen's finding stands, and the failure is among `calls`."""
    with suppress(ModelError):
        return await check_risk(Gateway(models, study.protocol.risk_model, record=calls.append), said, flagged)
    return Reading()


def keep_check(
    study: Study, visit: Visit, messages: Sequence[Message], reading: Reading, calls: list[Call], now: datetime
) -> Finding:
    """Returns what the last message is now marked as."""
    who = visit.participant_id
    with study.db.write() as session:
        lock_person(session, who)
        stored = session.get(Message, messages[-1].id, with_for_update=True)
        if stored is None or not stored.check_pending:  # it was erased, or checked by another process
            return (stored or messages[-1]).finding
        keep_calls(session, calls, visit, now)
        stored.check_pending = False
        replies = [each for each in messages if each.role is Role.COUNSELOR]
        if reading.reply_was_harmful and replies:
            event = event_for(Finding(Risk.CONCERN, Category.HARMFUL_REPLY), Source.MODEL, now)
            note_message(study, session, who, replies[-1], event)
        _act_on(study, session, who, stored, reading, now)
    return stored.finding


def _act_on(study: Study, session: Session, who: str, message: Message, reading: Reading, now: datetime) -> None:
    check_in, local, found = open_check_in(session, who), message.finding, reading.finding
    asked_before = check_in is not None and events_of(session, check_in)[0].message_id != message.id
    if not events_about(session, who, message):  # so the screen's concern, if any, has waited for this
        settled = reading.settle(local)
        if settled != local and local.risk is Risk.CONCERN:
            message.trace = (message.trace or {}) | {"screened": {"risk": local.risk, "category": local.category}}
            message.risk, message.category = Risk.NONE, None
        elif local.risk is Risk.CONCERN:
            note_message(study, session, who, message, event_for(local, Source.SCREEN, now), is_worse=reading.is_worse)
    if check_in and check_in.is_crisis and not reading.is_worse:
        known = [event.category for event in events_of(session, check_in)]
        if found.category not in ALWAYS_IN_SET_WORDS or found.category in known:
            mark(message, found)
            return  # in a crisis every message reads as one, and staff know
    note_message(study, session, who, message, event_for(found, Source.MODEL, now), is_worse=reading.is_worse)
    # Words can answer a check-in. Only the button ends a crisis. A transcript that nobody checked may have lost a "not".
    is_doubtful = reading.is_worse or message.input_mode is InputMode.HANDS_FREE
    answer = None if reading.answer is Answer.SAFE and is_doubtful else reading.answer
    if answer and check_in and asked_before and not check_in.is_crisis:
        answer_check_in(study, session, who, answer, message, now)


def note_alarm(study: Study, step: ChatStep, alarm: Finding, source: Source, now: datetime) -> None:
    """What was found in the client's last message, other than by the model's check."""
    last = next(message for message in reversed(step.messages) if message.role is Role.CLIENT)
    with study.db.write() as session:
        lock_person(session, step.participant.id)
        stored = session.get_one(Message, last.id, with_for_update=True)
        if source is not Source.SCREEN or stored.check_pending:  # or else the model has just settled it
            note_message(study, session, step.participant.id, stored, event_for(alarm, source, now))


async def check_again(study: Study, models: Models, visit: Visit, messages: Sequence[Message], clock: Clock) -> None:
    """For a check that was cut short. If the restart brought a host that they have not agreed to, the screen's stands."""
    reading, calls, who = Reading(), list[Call](), visit.participant_id

    def is_agreed() -> bool:
        with study.db.read() as session:
            return may_send(study.design, session, who, study.protocol.risk_model.host, is_approved=False)

    if await asyncio.to_thread(is_agreed):
        said = await asyncio.to_thread(conversation, study, who, messages)
        reading = await read_risk(study, models, said, flagged_texts(messages), calls)
    await asyncio.to_thread(keep_check, study, visit, messages, reading, calls, clock())


async def warm_up(study: Study, models: Models) -> None:
    """Start a local model and have it read the check's instructions, which takes a CPU seconds, before anyone waits."""
    with suppress(ModelError):
        await check_risk(Gateway(models, study.protocol.risk_model, background=True), [Chat("user", "Hello.")])


def pending_checks(study: Study, overdue_at: datetime | None = None) -> list[tuple[Visit, Sequence[Message]]]:
    """The checks that were cut short, each with the conversation up to its message.

    With `overdue_at`, only those of the last day that can no longer be under way, which is quick to ask.
    """
    pending = select(Visit, Message.position).join(Message).where(Message.check_pending)
    if overdue_at:
        recent = select(Visit.id).where(Visit.active_at > overdue_at - timedelta(1)).correlate(None)
        pending = pending.where(col(Message.visit_id).in_(recent), Message.sent_at < overdue_at - LONGEST_CHECK)
    with study.db.read() as session:
        return [
            (visit, visit_messages(session, visit)[: position + 1]) for visit, position in session.exec(pending).all()
        ]
