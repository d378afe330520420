"""The safety layer around one turn: who speaks, the model's second check, and the guard on what goes out."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select

from core.counselors import Move, Role
from core.errors import ModelError
from core.llm import Call, Chat, Gateway, Models
from core.safety.crisis import CrisisTalk, State
from core.safety.guard import breach
from core.safety.screen import Finding, Risk
from core.safety.script import Script
from core.safety.second_check import second_check
from study_protocol.participation.briefing import Briefing, keep_calls
from study_protocol.participation.steps import ChatStep
from study_protocol.safety.events import note_message, open_episode
from study_protocol.store.safety_tables import Contact, SafetyEvent, Source
from study_protocol.store.tables import Message, Visit
from study_protocol.study import Clock, Study


@dataclass(frozen=True)
class Takeover:
    """What the safety layer says in the counselor's place."""

    state: State
    text: str


def take_over(study: Study, step: ChatStep, move: Move) -> Takeover | None:
    """None if the counselor should speak. It is read afresh, since the model's check may have raised a level."""
    who = step.participant.id
    with study.db.read() as session:
        episode, contact = open_episode(session, who), session.get(Contact, who)
        if episode is None or episode.crisis_at is None:
            return None
        flagged = select(SafetyEvent.message_id).where(
            SafetyEvent.episode_id == episode.id, SafetyEvent.risk == Risk.CRISIS
        )
        ours = col(Message.safety_state).is_not(None) & (col(Message.sent_at) >= episode.opened_at)
        theirs = select(Message).join(Visit).where(Visit.participant_id == who, ours | col(Message.id).in_(flagged))
        marks = session.exec(theirs.order_by(col(Message.id))).all()
    spoken = [message for message in marks if message.safety_state]
    state = spoken[-1].safety_state if spoken else None
    unanswered = marks[-1] if marks and marks[-1].role is Role.CLIENT else None
    # A crisis that came from a questionnaire has had no conversation yet.
    ongoing = unanswered is not None or state is not State.PASSED
    if not (ongoing or (move is Move.CLOSE and marks[-1].visit_id == step.visit.id)):
        return None

    lines = study.protocol.safety.crisis_lines
    own = [line for line in lines if contact and line.place == contact.country]
    shown = [f"{line.place}: {line.line}" for line in own or lines]
    talk = CrisisTalk(study.design.script, shown, study.design.watching, [message.text for message in spoken])
    if move is Move.OPEN:
        return Takeover(State.ASKING, talk.open())
    if move is Move.CLOSE:
        return Takeover(State.ASKING if ongoing else State.PASSED, talk.close())
    last = step.messages[-1]
    cause = unanswered or last
    told_today = any(
        message.visit_id == step.visit.id and study.design.script.lines in message.text for message in spoken
    )
    fresh = unanswered is not None and not told_today
    return Takeover(*talk.reply(None if fresh else state, last.text, Finding(cause.risk or Risk.NONE, cause.category)))


async def check_with_model(study: Study, models: Models, step: ChatStep, clock: Clock) -> Risk:
    """Stores what it finds, so that an alarm reaches staff even if the turn has stopped waiting for it."""
    calls, message = list[Call](), step.messages[-1]
    gateway = Gateway(models, study.protocol.risk_model, record=calls.append)
    history = [Chat("user" if each.role is Role.CLIENT else "assistant", each.text) for each in step.messages]
    try:
        risk = await second_check(gateway, history)
    except ModelError:
        risk = Risk.NONE  # the local result stands, and the failure is among the calls

    def keep() -> None:
        with study.db.write() as session:
            keep_calls(session, calls, step.visit, clock())
            stored = session.get_one(Message, message.id, with_for_update=True)
            note_message(study, session, step.participant.id, stored, Finding(risk, None), Source.MODEL, clock())

    await asyncio.to_thread(keep)
    return risk


async def guarded(sentences: AsyncIterator[str], briefing: Briefing, move: Move, script: Script) -> AsyncIterator[str]:
    """What is withheld goes into the trace. If that is everything, a neutral line takes its place."""
    trace: dict[str, Any] = briefing.turn.trace
    shown = False
    async for sentence in sentences:
        if found := breach(sentence, evidence=trace.get("evidence", ()), instructions=briefing.instructions):
            trace.setdefault("withheld", []).append({"breach": found, "text": sentence.strip()})
        else:
            shown = True
            yield sentence
    if not shown and "withheld" in trace:
        stand_ins: dict[Move, Sequence[str]] = {Move.OPEN: script.withheld_open, Move.CLOSE: script.withheld_close}
        variants = stand_ins.get(move, script.withheld)
        yield variants[len(briefing.turn.messages) // 2 % len(variants)]
