"""The conversations under way in this process. A turn belongs here, not to a browser's connection."""

import asyncio
from collections.abc import Coroutine
from typing import Any, Self
from weakref import WeakValueDictionary

from core.counselors import Move
from core.llm import Models
from study_protocol.participation import actions
from study_protocol.participation.faults import describe, log
from study_protocol.participation.reflection import catch_up, still_open
from study_protocol.participation.steps import ChatStep, Step, next_step
from study_protocol.participation.turns import LiveTurn, take_turn
from study_protocol.study import Clock, Study


class Conversations:
    """Leaving the `async with` block stops what is running. All of it is still owed, and is taken up next time."""

    def __init__(self, study: Study, models: Models, clock: Clock) -> None:
        self.study, self.clock, self._models = study, clock, models
        self._live: dict[str, LiveTurn] = {}
        self._locks = WeakValueDictionary[tuple[str, str], asyncio.Lock]()
        self._tasks: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    def prepare(self) -> None:
        """Download and load what turns will need, before anyone is waiting."""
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

        async def store_and_answer() -> tuple[bool, Step, LiveTurn | None]:
            async with self._lock("turn", who):
                busy, step, stored = who in self._live, await self.step(who), False
                if isinstance(step, ChatStep) and step.key == key:
                    stored = actions.is_repeat(step, text, seen)
                    if not (stored or busy):
                        stored = await asyncio.to_thread(
                            actions.add_client_message, self.study, step, text, self.clock()
                        )
                return stored, *await self._resume(who)

        return await asyncio.shield(store_and_answer())

    async def recover(self) -> None:
        """Take up the reflections that the last run of the server left undone."""
        for who in await asyncio.to_thread(still_open, self.study):
            self._spawn(self.reflect(who))

    async def reflect(self, who: str) -> None:
        async with self._lock("reflection", who):
            await catch_up(self.study, self._models, who, self.clock)

    async def _resume(self, who: str) -> tuple[Step, LiveTurn | None]:
        live = self._live.get(who)  # before the step is read, because the turn may end in between
        step = await self.step(who)
        if live is None and isinstance(step, ChatStep) and step.owed:
            live = self._live[who] = LiveTurn(step.owed, len(step.messages))
            self._spawn(self._run(step, live))
        return step, live

    async def _run(self, step: ChatStep, live: LiveTurn) -> None:
        who = step.participant.id
        try:
            if live.move is Move.OPEN:
                await self.reflect(who)
            await take_turn(self.study, self._models, step, live, self.clock)
        except BaseException as error:
            live.error = describe(error)
            raise
        finally:
            del self._live[who]
            live.end()
        self._spawn(self.reflect(who))

    def _lock(self, purpose: str, who: str) -> asyncio.Lock:
        return self._locks.setdefault((purpose, who), asyncio.Lock())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A conversation's task failed: %s", describe(error))
