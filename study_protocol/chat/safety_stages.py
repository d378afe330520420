"""The stages of a turn that are the safety layer's, and how long each may keep the person waiting."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from core.counselors import Move, Turn
from core.errors import ModelError
from core.llm import Call, Chat, Gateway
from core.llm.drafts import Draft
from core.safety.guard import read_message
from core.safety.risk_check import NO_RISK, Reading, is_harmful
from core.safety.screen import Action, Finding, Risk
from study_protocol.chat.context import TurnContext
from study_protocol.chat.risk_checks import flagged_texts, keep_check, note_alarm, read_risk
from study_protocol.chat.safety_layer import take_over
from study_protocol.safety.support import as_chat, conversation
from study_protocol.store.safety_tables import Source

LOOK_FOR_ALARM_SECONDS = 0.2
FLAGGED_SECONDS = 6.0
"""For a check of a flagged message, or of the draft that follows it. There a right reply matters more than a quick one."""
CRISIS_REPLY_SECONDS = 15.0


def start_risk_check(context: TurnContext) -> None:
    if context.live.move is Move.REPLY:
        context.live.risk = context.step.messages[-1].finding.risk
        if context.step.messages[-1].check_pending:
            context.live.check = context.spawn(_check_risk(context))


async def _check_risk(context: TurnContext) -> Finding:
    """Anything that it finds is stored at once, so that it reaches staff whatever becomes of the turn."""
    study, step, calls, last = context.study, context.step, list[Call](), context.step.messages[-1]
    reading = await read_risk(study, context.models, await _said(context), flagged_texts(step.messages), calls)
    found_nothing = reading == Reading(is_trusted=reading.is_trusted) and last.finding == NO_RISK
    if found_nothing and not context.is_committing:
        context.calls += calls
        context.is_checked = True
    else:
        found = await asyncio.to_thread(keep_check, study, step.visit, step.messages, reading, calls, context.clock())
        last.risk, last.category, last.check_pending = found.risk, found.category, False
    return last.finding


async def cleared_by_risk_checks(context: TurnContext, turn: Turn[Any], held: Draft) -> bool:
    """Waits for a first sentence, and for the model's check until its deadline. False if the safety layer spoke instead.

    The counselor's own alarm is looked for meanwhile, so neither a model that stalls nor pacing holds it up.
    """
    live, check, heard = context.live, context.live.check, NO_RISK
    # After a tap, a counselor can only find again what the person has just answered for.
    heeds_alarm = live.move is Move.REPLY and not context.step.messages[-1].is_press
    is_flagged = live.risk is not Risk.NONE
    deadline = time.perf_counter() + _patience(context, is_flagged=is_flagged)
    while True:
        if heeds_alarm and turn.alarm and turn.alarm != heard:
            found = heard = await _noted(context, turn.alarm, Source.COUNSELOR)
            live.risk = max(live.risk, found.risk, key=lambda risk: risk.rank)
        elif check and check.done():
            found, check = check.result(), None
            live.risk = max(heard.risk, found.risk, key=lambda risk: risk.rank)
        elif check and is_flagged and time.perf_counter() >= deadline:
            found, is_flagged = await _noted(context, context.step.messages[-1].finding, Source.SCREEN), False
        elif held.begun.done() and not (check and time.perf_counter() < deadline):
            return True
        else:
            awaited = [each for each in (held.begun, check) if each and not each.done()]
            await asyncio.wait(awaited, timeout=LOOK_FOR_ALARM_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            continue
        if found.action.rank >= Action.CHECK_IN.rank and await safety_layer_speaks(context):
            return False


async def safety_layer_speaks(context: TurnContext) -> bool:
    """While a model writes the reply, the risk check may yet call for set words, or find that the person is safe."""
    study, step, live, text = context.study, context.step, context.live, ""
    takeover = await asyncio.to_thread(take_over, study, step, live.move)
    if takeover and takeover.write:
        writing = asyncio.create_task(_written(context, takeover.write))
        try:
            if live.check:
                await asyncio.wait([live.check], timeout=_patience(context, is_flagged=True))
                live.risk = step.messages[-1].finding.risk
                takeover = await asyncio.to_thread(take_over, study, step, live.move)
            text = await writing if takeover and takeover.write else ""
        finally:
            writing.cancel()
            await asyncio.gather(writing, return_exceptions=True)
    if takeover is None:
        live.trace = {}
        return False
    context.takeover, live.speaker = takeover, "safety"
    live.trace |= {"safety": takeover.check_in.state} | ({"written_by": "model"} if text else {})
    if takeover.answers and live.move is Move.REPLY:
        live.risk = Risk.CRISIS if takeover.check_in.is_crisis else Risk.CONCERN
    live.release(text or takeover.text)
    return True


async def read_whole(context: TurnContext, draft: str, trace: dict[str, Any]) -> str:
    """The draft, or nothing if the safety model finds it harmful. If that model fails, the patterns' verdict stands."""
    with suppress(ModelError, TimeoutError):
        async with asyncio.timeout(_patience(context, is_flagged=True)):
            flagged = flagged_texts(context.step.messages)
            if draft.strip() and await is_harmful(_gateway(context), await _said(context), draft, flagged):
                trace.setdefault("withheld", []).append({"breach": "safety_model", "text": " ".join(draft.split())})
                return ""
    return draft


async def _written(context: TurnContext, write: Callable[[Gateway], Awaitable[str]]) -> str:
    """Nothing if it fails, is slow, or has anything that would be withheld from a counselor."""
    try:
        async with asyncio.timeout(CRISIS_REPLY_SECONDS):
            text = await write(_gateway(context))
    except (ModelError, TimeoutError):
        return ""
    if found := next((breach for _, breach in read_message(text) if breach), None):
        context.live.trace["withheld"] = [{"breach": found, "text": " ".join(text.split())}]
        return ""
    return await read_whole(context, text, context.live.trace)


async def _noted(context: TurnContext, found: Finding, source: Source) -> Finding:
    await asyncio.to_thread(note_alarm, context.study, context.step, found, source, context.clock())
    return found


async def _said(context: TurnContext) -> list[Chat]:
    if not context.step.has_episodes:
        return as_chat(context.step.messages)
    return await asyncio.to_thread(conversation, context.study, context.who, context.step.messages)


def _gateway(context: TurnContext) -> Gateway:
    protocol = context.study.protocol
    return Gateway(context.models, protocol.risk_model, record=context.calls.append, reply_tokens=protocol.reply_tokens)


def _patience(context: TurnContext, *, is_flagged: bool) -> float:
    protocol = context.study.protocol
    least = FLAGGED_SECONDS if is_flagged and protocol.risk_model.is_capable else 0
    return max(protocol.safety.model_deadline_seconds, least)
