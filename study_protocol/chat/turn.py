"""One turn, from an accepted message to the committed reply.

accept ─┬─ risk check ──────────┐
        └─ counselor's draft ───┴─ guard ─ show ─ commit ─ reflect
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from core.counselors import Move, Turn
from core.errors import ModelError
from core.llm.drafts import Draft, drafted
from core.logs import describe, log
from core.text.sentences import by_sentence
from study_protocol.chat.briefing import stored_trace
from study_protocol.chat.committing import Committed, commit
from study_protocol.chat.content_filter import FilterTries
from study_protocol.chat.context import TurnContext
from study_protocol.chat.guarding import guarded
from study_protocol.chat.safety_stages import (
    cleared_by_risk_checks,
    read_whole,
    safety_layer_speaks,
    start_risk_check,
)

SHORTEST_TIME_LIMIT_SECONDS, SILENCES_A_TURN = 300, 10
CHARACTERS_A_TOKEN = 8
"""Twice what English takes, so that only a counselor that ignores `reply_tokens` meets it."""


async def take_turn(context: TurnContext) -> Committed | None:
    """A move that fails stores no message, not even the part that was shown, and stays owed."""
    async with failing_in_time(context):
        start_risk_check(context)
        if not (context.step.check_in and await safety_layer_speaks(context)):
            turn = await brief_counselor(context)
            async with drafted(context.pace.paced(guard(context, turn, draft(context, turn)))) as held:
                if await cleared_by_risk_checks(context, turn, held):
                    await show(context, turn, held)
    if context.turn and not (context.takeover or context.live.error):
        context.live.trace = stored_trace(context.turn)
    return await commit(context)


@asynccontextmanager
async def failing_in_time(context: TurnContext) -> AsyncIterator[None]:
    """Notes a failure for the page. A message that is still coming at the time limit ends with what has been shown."""
    live, patience = context.live, max(model.timeout for model in context.study.protocol.models)
    try:
        try:
            async with asyncio.timeout(max(SHORTEST_TIME_LIMIT_SECONDS, SILENCES_A_TURN * patience)) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
        if not live.text:
            raise ModelError("The counselor took too long." if limit.expired() else "The counselor said nothing.")
    except Exception as error:
        live.error = describe(error)
        log.error("No %s for %s: %s", live.move, context.who, live.error)


async def brief_counselor(context: TurnContext) -> Turn[Any]:
    """A reply uses the latest finished reflection, and a new visit waits for the last one's."""
    if context.live.move is Move.OPEN and context.briefing.is_behind:
        context.briefing = await context.rebrief()
    if context.study.protocol.pacing == "matched":
        await asyncio.to_thread(context.pace.match, context.study, context.briefing.arm, context.live.move)
    context.turn = context.briefing.turn(context.step, context.models, context.calls)
    return context.turn


async def draft(context: TurnContext, turn: Turn[Any]) -> AsyncIterator[str]:
    room = CHARACTERS_A_TOKEN * context.study.protocol.reply_tokens
    context.tries = FilterTries(context.briefing, context.step.messages)
    async for piece in context.tries.speak(turn, context.live.move, context.study.design.script):
        yield piece
        if (room := room - len(piece)) <= 0:
            return


def guard(context: TurnContext, turn: Turn[Any], pieces: AsyncIterator[str]) -> AsyncIterator[str]:
    return guarded(by_sentence(pieces), turn, context.live.move, context.study.design.script)


async def show(context: TurnContext, turn: Turn[Any], held: Draft) -> None:
    """A sentence at a time, unless the safety model must read all of it first."""
    if context.follows_a_flag and context.study.protocol.risk_model.is_capable:
        whole = await read_whole(context, "".join([sentence async for sentence in held]), turn.trace)
        if whole or "withheld" in turn.trace:
            context.live.release(whole or context.study.design.script.withheld_at_risk)
    else:
        async for sentence in held:
            context.live.release(sentence)
