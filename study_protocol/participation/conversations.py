"""The conversations under way in this process. A turn belongs here, not to a browser's connection."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from core.llm import Models
from core.safety.screen import Risk
from study_protocol.participation import actions
from study_protocol.participation.faults import describe, log
from study_protocol.participation.live import LiveTurn
from study_protocol.participation.reflection import catch_up, lapse_abandoned, still_open
from study_protocol.participation.steps import ChatStep, Step, next_step
from study_protocol.participation.turns import TurnTaker
from study_protocol.safety.events import note_stray_text
from study_protocol.safety.layer import check_with_model, pending_checks, warm_up
from study_protocol.store.tables import VisitState
from study_protocol.study import Clock, Study

ResultT = TypeVar("ResultT")


class Conversations:
    """Leaving the `async with` block stops what is running. All of it is still owed, and is taken up next time."""

    def __init__(self, study: Study, models: Models, clock: Clock) -> None:
        self.study, self.clock, self._models = study, clock, models
        self._turns: dict[str, tuple[LiveTurn, asyncio.Task[None]]] = {}
        self._locks = WeakValueDictionary[tuple[str, str], asyncio.Lock]()
        self._stopped = False
        self._closing: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._stopped = True
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def prepare(self) -> None:
        """Download and load what turns will need, before anyone is waiting. With no risk screen, nothing starts."""
        self.study.screen("Hello")
        for model in self.study.protocol.models:
            self._models.connect(model)
        for counselor in self.study.design.counselors.values():
            counselor.prepare()

    async def step(self, who: str) -> Step:
        return await asyncio.to_thread(next_step, self.study, who, self.clock())

    async def resume(self, who: str) -> tuple[Step, LiveTurn | None]:
        """Where this person is, and the turn to watch: the one under way, or else the one that is owed."""
        async with self._lock("turn", who):
            return await self._resume(who)

    async def send(self, who: str, text: str, *, key: str, seen: int) -> tuple[bool, Step, LiveTurn | None]:
        """Whether the message is safely stored, and then as `resume`.

        It comes from the step `key`, on a page that showed `seen` messages. It is answered even if the caller goes.
        """

        finding = await asyncio.to_thread(actions.screen_message, self.study, text)

        async def store_and_answer() -> tuple[bool, Step, LiveTurn | None]:
            async with self._lock("turn", who):
                busy, step, stored = self._turns.get(who), await self.step(who), False
                if isinstance(step, ChatStep) and step.key == key:
                    stored = actions.is_repeat(step, text, seen)
                    if busy and not stored and finding.risk is Risk.CRISIS and step.visit.state is VisitState.TALKING:
                        busy[1].cancel()  # someone in danger does not wait for a reply to something else
                        await asyncio.wait([busy[1]])
                        busy = None
                    if not (stored or busy):
                        store = actions.add_client_message
                        stored = await asyncio.to_thread(store, self.study, step, text, finding, self.clock())
                if not stored and finding.risk is Risk.CRISIS:
                    await asyncio.to_thread(note_stray_text, self.study, who, actions.tidy(text), finding, self.clock())
                return stored, *await self._resume(who)

        return await asyncio.shield(self._spawn(store_and_answer()))

    async def recover(self) -> None:
        """Take up the risk checks and reflections that the last run of the server left undone."""
        if self.study.protocol.risk_model.is_local:
            self._spawn(warm_up(self.study, self._models))
        for visit, messages in await asyncio.to_thread(pending_checks, self.study):
            self._spawn(check_with_model(self.study, self._models, visit, messages, self.clock))
        for who in await asyncio.to_thread(still_open, self.study):
            self._spawn(self.reflect(who))

    def close_abandoned(self) -> asyncio.Task[None]:
        """Lapse abandoned visits and reflect on them, one at a time so that those who are talking never queue."""

        async def close() -> None:
            for who in await asyncio.to_thread(lapse_abandoned, self.study, self.clock()):
                await asyncio.wait([self._spawn(self.reflect(who))])

        if self._closing is None or self._closing.done():
            self._closing = self._spawn(close())
        return self._closing

    async def reflect(self, who: str) -> None:
        async with self._lock("reflection", who):
            await catch_up(self.study, self._models, who, self.clock)

    async def _resume(self, who: str) -> tuple[Step, LiveTurn | None]:
        live, _ = self._turns.get(who, (None, None))  # before the step is read, because the turn may end in between
        step = await self.step(who)
        if live is None and isinstance(step, ChatStep) and step.owed:
            live = LiveTurn(step.owed, len(step.messages))
            self._turns[who] = live, self._spawn(self._run(step, live))
        return step, live

    async def _run(self, step: ChatStep, live: LiveTurn) -> None:
        who = step.participant.id

        async def reflected() -> None:
            await asyncio.shield(self._spawn(self.reflect(who)))

        try:
            await TurnTaker(self.study, self._models, self.clock, self._spawn, reflected, step, live).take()
        except Exception as error:
            live.error = describe(error)
            raise
        finally:
            del self._turns[who]
            live.end()
        self._spawn(self.reflect(who))

    def _lock(self, purpose: str, who: str) -> asyncio.Lock:
        return self._locks.setdefault((purpose, who), asyncio.Lock())

    def _spawn(self, work: Coroutine[Any, Any, ResultT]) -> asyncio.Task[ResultT]:
        task = asyncio.create_task(work)
        if self._stopped:
            task.cancel()
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A conversation's task failed: %s", describe(error))
