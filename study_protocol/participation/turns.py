"""One turn, from its first sentence to its row in the database.

store the message ─┬─ risk screen ───────────────┐
                   └─ counselor.reply ─ sentence ─┴─ guard ─ show ─ store ─ reflect
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from datetime import datetime
from typing import Any

from core.counselors import Move, Role
from core.drafts import drafted
from core.errors import ModelError
from core.llm import Models
from core.safety.screen import Risk
from core.sentences import by_sentence
from study_protocol.participation.briefing import Briefing, brief, keep_calls
from study_protocol.participation.faults import describe, log
from study_protocol.participation.live import LiveTurn
from study_protocol.participation.pacing import Pace
from study_protocol.participation.steps import ChatStep, count_messages
from study_protocol.safety.layer import Takeover, check_with_model, guarded, take_over
from study_protocol.store.tables import Message, Visit, VisitState
from study_protocol.study import Clock, Study

Spawn = Callable[[Coroutine[Any, Any, Risk]], asyncio.Task[Risk]]


class TurnTaker:
    """`spawn` starts work that must outlive the turn."""

    def __init__(
        self, study: Study, models: Models, clock: Clock, spawn: Spawn, step: ChatStep, live: LiveTurn
    ) -> None:
        self._study, self._models, self._clock, self._spawn, self._step, self._live = (
            study,
            models,
            clock,
            spawn,
            step,
            live,
        )
        self._pace = Pace(live.began)
        self._briefing: Briefing | None = None
        self._takeover: Takeover | None = None

    async def take(self) -> None:
        """A move that fails stores no message, not even the part that was shown, and stays owed."""
        live = self._live
        try:
            await self._speak()
            if not live.text:
                raise ModelError("The counselor said nothing.")
        except Exception as error:
            live.error = describe(error)
            log.error("No %s for %s: %s", live.move, self._step.participant.id, live.error)
        await asyncio.to_thread(self._keep, self._clock())

    async def _speak(self) -> None:
        study, step, live, check = self._study, self._step, self._live, None
        if live.move is Move.REPLY:
            live.risk = step.messages[-1].risk or Risk.NONE
            # The 135M model, which is only for tests, finds risk in nearly every message.
            if live.risk is not Risk.CRISIS and study.protocol.risk_model.name.lower() != "local:135m":
                check = self._spawn(check_with_model(study, self._models, step, self._clock))
        if await self._safety_speaks():
            return
        self._briefing = briefing = await asyncio.to_thread(
            brief, study, self._models, step.visit, step.messages, background=False
        )
        if study.protocol.pacing == "matched":
            await asyncio.to_thread(self._pace.match, study, briefing.arm, live.move)
        said: AsyncIterator[str] = getattr(briefing.counselor, live.move)(briefing.turn)
        async with drafted(
            self._pace.paced(guarded(by_sentence(said), briefing, live.move, study.design.script))
        ) as draft:
            if check and await draft.wait_for(check, study.protocol.safety.model_deadline_seconds):
                live.risk = max(live.risk, check.result(), key=lambda risk: risk.rank)
                if live.risk is Risk.CRISIS and await self._safety_speaks():
                    return
            async for sentence in draft:
                live.release(sentence)
        live.trace = briefing.trace

    async def _safety_speaks(self) -> bool:
        self._takeover = takeover = await asyncio.to_thread(take_over, self._study, self._step, self._live.move)
        if takeover:
            self._live.trace = {"safety": takeover.state}
            self._live.release(takeover.text)
        return takeover is not None

    def _keep(self, now: datetime) -> None:
        live = self._live
        with self._study.db.write() as session:
            visit = session.get_one(Visit, self._step.visit.id, with_for_update=True)
            keep_calls(session, self._briefing.calls if self._briefing else [], visit, now)
            if visit.chat_is_over or count_messages(session, visit) != live.position:
                return  # something else was quicker
            if live.move is Move.CLOSE:
                visit.state = VisitState.CLOSED  # with no goodbye if need be: a model that is down must trap nobody
            if live.error is None:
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
                if self._takeover:
                    message.safety_state = self._takeover.state
                else:
                    message.natural_first_seconds, message.natural_seconds = (
                        self._pace.natural_first,
                        self._pace.natural_whole,
                    )
                visit.active_at = now
                session.add(message)
