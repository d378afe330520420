"""One turn, from its first sentence to its row in the database.

store the message ─┬─ risk screen ───────────────┐
                   └─ counselor.reply ─ sentence ─┴─ guard ─ alarm? ─ show ─ store ─ reflect
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import suppress
from datetime import datetime
from typing import Any

from core.counselors import Move, Role, Turn
from core.errors import ModelError, StorageError
from core.llm import Models
from core.llm.drafts import drafted
from core.logs import describe, log
from core.safety.crisis import State
from core.safety.screen import Finding, Risk
from core.text.sentences import by_sentence
from study_protocol.chat.briefing import Briefing, brief, keep_calls
from study_protocol.chat.live import LiveTurn
from study_protocol.chat.pacing import Pace
from study_protocol.chat.safety_layer import Takeover, check_with_model, guarded, note_alarm, take_over
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import Message, Visit, VisitState
from study_protocol.study import Clock, Study, lock_person
from study_protocol.timeline.steps import ChatStep, count_messages

Spawn = Callable[[Coroutine[Any, Any, Risk]], asyncio.Task[Risk]]
LOOK_FOR_ALARM_SECONDS = 0.2
TRIES_TO_KEEP, SECONDS_BETWEEN_TRIES = 15, 1.0


class TurnTaker:
    """`spawn` starts work that must outlive the turn, and `reflected` waits for the last visit's reflection."""

    def __init__(
        self,
        study: Study,
        models: Models,
        clock: Clock,
        spawn: Spawn,
        reflected: Callable[[], Awaitable[None]],
        step: ChatStep,
        live: LiveTurn,
    ) -> None:
        self._study, self._models, self._clock, self._spawn, self._step, self._live = (
            study,
            models,
            clock,
            spawn,
            step,
            live,
        )
        self._reflected = reflected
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
        # The person has read it, so it is worth outwaiting a restart of the database.
        for _ in range(TRIES_TO_KEEP - 1 if live.error is None else 0):
            with suppress(StorageError):
                return await asyncio.to_thread(self._keep, self._clock())
            await asyncio.sleep(SECONDS_BETWEEN_TRIES)
        return await asyncio.to_thread(self._keep, self._clock())

    async def _speak(self) -> None:
        study, step, live = self._study, self._step, self._live
        deadline = study.protocol.safety.model_deadline_seconds
        if live.move is Move.REPLY:
            live.risk = step.messages[-1].risk or Risk.NONE
            if step.messages[-1].check_pending:
                live.check = self._spawn(check_with_model(study, self._models, step.visit, step.messages, self._clock))
        takeover, check = await self._ask_safety(), live.check
        if takeover and takeover.state is State.PASSED and check:
            await asyncio.wait([check], timeout=deadline)  # the risk has not passed if the model objects
            takeover = await self._ask_safety()
        if takeover:
            self._let_safety_speak(takeover)
            return
        if live.move is Move.OPEN:
            await self._reflected()
        self._briefing = briefing = await asyncio.to_thread(
            brief, study, self._models, step.visit, step.messages, background=False
        )
        if study.protocol.pacing == "matched":
            await asyncio.to_thread(self._pace.match, study, briefing.arm, live.move)
        said: AsyncIterator[str] = getattr(briefing.counselor, live.move)(briefing.turn)
        sentences = guarded(by_sentence(said), briefing, live.move, study.design.script)
        if live.move is Move.REPLY:
            sentences = self._heeding_alarm(sentences, briefing.turn)
        async with drafted(self._pace.paced(sentences)) as draft:
            if check and await draft.wait_for(check, deadline):
                live.risk = max(live.risk, check.result(), key=lambda risk: risk.rank)
                if live.risk is Risk.CRISIS and (takeover := await self._ask_safety()):
                    self._let_safety_speak(takeover)
                    return
            async for sentence in draft:
                live.release(sentence)
        if not self._takeover:
            live.trace = briefing.trace

    async def _heeding_alarm(self, sentences: AsyncIterator[str], turn: Turn[Any]) -> AsyncIterator[str]:
        """An alarm is looked for until the first sentence, so neither a model that stalls nor pacing holds it up."""
        async with drafted(sentences) as draft:
            first, heard = asyncio.ensure_future(anext(draft, None)), None
            try:
                while not first.done() or turn.alarm != heard:
                    await asyncio.wait([first], timeout=LOOK_FOR_ALARM_SECONDS)
                    if turn.alarm != heard and (heard := turn.alarm) and await self._sound(heard):
                        return
            finally:
                first.cancel()
                await asyncio.gather(first, return_exceptions=True)
            if (sentence := first.result()) is not None:
                yield sentence
                async for sentence in draft:
                    yield sentence

    async def _sound(self, alarm: Finding) -> bool:
        """Store it, and say whether the safety layer has spoken in the counselor's place."""
        await asyncio.to_thread(note_alarm, self._study, self._step, alarm, self._clock())
        self._live.risk = max(self._live.risk, alarm.risk, key=lambda risk: risk.rank)
        if alarm.risk is Risk.CRISIS and (takeover := await self._ask_safety()):
            self._let_safety_speak(takeover)
        return self._takeover is not None

    async def _ask_safety(self) -> Takeover | None:
        return await asyncio.to_thread(take_over, self._study, self._step, self._live.move)

    def _let_safety_speak(self, takeover: Takeover) -> None:
        if self._takeover:
            return  # the counselor and the model's check both found a crisis
        self._takeover, self._live.trace = takeover, {"safety": takeover.state}
        if takeover.answers and self._live.move is Move.REPLY:
            self._live.risk = Risk.CRISIS
        self._live.release(takeover.text)

    def _keep(self, now: datetime) -> None:
        live = self._live
        with self._study.db.write() as session:
            lock_person(session, self._step.participant.id)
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
                    for event in self._takeover.answers:
                        session.get_one(SafetyEvent, event).answered = True
                else:
                    message.natural_first_seconds, message.natural_seconds = (
                        self._pace.natural_first,
                        self._pace.natural_whole,
                    )
                    if (
                        self._briefing
                        and (version := str(self._briefing.counselor.version)) not in visit.counselor_versions
                    ):
                        visit.counselor_versions = [*visit.counselor_versions, version]
                visit.active_at = now
                session.add(message)
