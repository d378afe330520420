"""A turn's second transaction: its message, its model calls and a risk check that found nothing new."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import bindparam, update
from sqlmodel import Session, col

from core.counselors import Move, Role
from core.errors import StorageError
from study_protocol.chat.briefing import keep_calls
from study_protocol.chat.context import TurnContext
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import Message, Visit, VisitState
from study_protocol.study import lock_visits
from study_protocol.timeline.next_step import whereabouts
from study_protocol.timeline.steps import ChatStep

TRIES, SECONDS_BETWEEN_TRIES = 15, 1.0
_CHECKED = update(Message).where(col(Message.id) == bindparam("message")).values(check_pending=False)


@dataclass(frozen=True)
class Committed:
    """The chat as it now stands. It `is_plain` if neither staff nor the safety layer can have changed what is shown."""

    step: ChatStep
    is_plain: bool


async def commit(context: TurnContext) -> Committed | None:
    """None if the conversation has moved on, so that only the model calls were stored."""
    context.is_committing = True
    # The person has read it, so it is worth outwaiting a restart of the database.
    for _ in range(TRIES - 1 if context.live.error is None else 0):
        with suppress(StorageError):
            return await asyncio.to_thread(_commit, context, context.clock())
        await asyncio.sleep(SECONDS_BETWEEN_TRIES)
    return await asyncio.to_thread(_commit, context, context.clock())


def _commit(context: TurnContext, now: datetime) -> Committed | None:
    step, live, messages = context.step, context.live, list(context.step.messages)
    with context.study.db.write() as session:
        lock_visits(session, context.who)
        person, visit, count, has_episodes, _ = whereabouts(session, context.who)
        if visit is None:
            return None  # erased meanwhile
        keep_calls(session, context.calls, step.visit, now)
        if context.is_checked:
            session.connection().execute(_CHECKED, {"message": messages[-1].id})
            messages[-1].check_pending = False
        if visit.id != step.visit.id or visit.chat_is_over or count != live.position:
            return None
        if live.move is Move.CLOSE:
            visit.state = VisitState.CLOSED  # with no goodbye if need be: a model that is down must trap nobody
        if live.error is None:
            messages.append(_add_message(context, session, visit, now))
    is_plain = not (has_episodes or person.paused_at or person.outcome or (visit.state is VisitState.CLOSING))
    return Committed(replace(step, participant=person, visit=visit, messages=messages, alarm=False), is_plain)


def _add_message(context: TurnContext, session: Session, visit: Visit, now: datetime) -> Message:
    live = context.live
    message = Message(
        visit_id=visit.id,
        position=live.position,
        role=Role.COUNSELOR,
        move=live.move,
        text=live.text,
        sent_at=now,
        first_text_seconds=live.first_text_seconds,
        guarded="withheld" in live.trace,
        trace=live.trace,
    )
    if context.takeover:
        message.safety_state = context.takeover.check_in.state
        for event in context.takeover.answers:
            session.get_one(SafetyEvent, event).answered = True
    else:
        if context.tries:
            context.tries.keep(session)
        message.natural_first_seconds, message.natural_seconds = context.pace.natural_first, context.pace.natural_whole
        if (version := str(context.briefing.counselor.version)) not in visit.counselor_versions:
            visit.counselor_versions = [*visit.counselor_versions, version]
    visit.active_at = now
    session.add(message)
    return message
