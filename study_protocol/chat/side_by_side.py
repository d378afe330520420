"""An experimenter writing to several arms at once. Each arm talks with a pilot of its own, through `Conversations`.

Prompts are never stored or logged. They stay in this process's memory, as does a message that waits for a slow arm,
which a restart therefore loses.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from core.counselors import Move
from core.errors import InputError
from core.llm.gateway import LISTENER, Exchange
from core.logs import describe, log
from core.safety.check_in import Answer
from study_protocol.chat.accepting import screen_message
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.live import LiveTurn
from study_protocol.chat.pilot import begin_pilot_chat, keep_the_day, open_next_day
from study_protocol.chat.played import (
    CLOSING,
    FIRST,
    Played,
    TurnPlace,
    is_written,
    played_by,
    read_played,
    stop_playing,
)
from study_protocol.timeline import actions
from study_protocol.timeline.steps import ChatStep

TURNS_WITH_PROMPTS = 50


@dataclass
class PilotProgress:
    """What only this process knows of a pilot. `unsent` are messages that wait for the reply before them."""

    exchanges: dict[TurnPlace, list[Exchange]] = field(default_factory=dict)
    errors: dict[TurnPlace, str] = field(default_factory=dict)
    unsent: list[str] = field(default_factory=list)
    place: TurnPlace = FIRST
    live: LiveTurn | None = None
    jobs: int = 0


class SideBySide:
    """Its methods are called from a page's thread and return at once. The work goes on in the loop that entered it."""

    def __init__(self, conversations: Conversations) -> None:
        self._conversations, self._study = conversations, conversations.study
        self._pilots: dict[str, _Pilot] = {}

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await asyncio.gather(*(pilot.stop() for pilot in list(self._pilots.values())))

    def look(self, experimenter: str) -> list[tuple[Played, PilotProgress]]:
        """Their conversations, in the protocol's order of arms."""
        found = []
        for who in played_by(self._study, experimenter):
            progress = self._pilot(who).progress()  # before the database is read, since a turn may end in between
            found.append((read_played(self._study, who), progress))
        return found

    def start(self, experimenter: str, arms: Sequence[str]) -> None:
        if not arms:
            raise InputError("Choose at least one arm.")
        self.end(experimenter)
        for arm in arms:
            begin_pilot_chat(self._study, arm, self._conversations.clock(), played_by=experimenter)
        self.carry_on(experimenter)

    def send(self, experimenter: str, text: str) -> None:
        screen_message(self._study, text)  # so that it is refused once, and not in each arm
        self._each(experimenter, lambda pilot: pilot.send(text))

    def press(self, experimenter: str, answer: Answer, questions: Collection[str]) -> None:
        """In each arm that still asks one of these `questions`, so that a second click cannot answer the next."""
        self._each(experimenter, lambda pilot: pilot.press(answer, questions))

    def carry_on(self, experimenter: str) -> None:
        """Ask again for whatever a failure or a restart left owed."""
        self._each(experimenter, lambda pilot: pilot.carry_on())

    def end_day(self, experimenter: str, day: int) -> None:
        """Close that day's visit, and open the next if there is one. Asking twice is asking once."""
        self._each(experimenter, lambda pilot: pilot.end_day(day))

    def end(self, experimenter: str) -> None:
        for who in stop_playing(self._study, experimenter, self._conversations.clock()):
            if pilot := self._pilots.pop(who, None):
                asyncio.run_coroutine_threadsafe(pilot.stop(), self._loop).result()

    def _each(self, experimenter: str, begin: Callable[["_Pilot"], None]) -> None:
        async def begin_all(pilots: Sequence[_Pilot]) -> None:
            for pilot in pilots:
                begin(pilot)

        pilots = [self._pilot(who) for who in played_by(self._study, experimenter)]
        asyncio.run_coroutine_threadsafe(begin_all(pilots), self._loop).result()

    def _pilot(self, who: str) -> "_Pilot":
        return self._pilots.setdefault(who, _Pilot(self._conversations, who))


class _Pilot:
    """Does what it is asked in order, so that a slow arm gets every message and holds up no other."""

    def __init__(self, conversations: Conversations, who: str) -> None:
        self._conversations, self._study, self._who = conversations, conversations.study, who
        self._now, self._in_turn = PilotProgress(), asyncio.Lock()
        self._jobs: set[asyncio.Task[None]] = set()

    def progress(self) -> PilotProgress:
        now, jobs = self._now, len(self._jobs)
        return PilotProgress(dict(now.exchanges), dict(now.errors), list(now.unsent), now.place, now.live, jobs)

    def send(self, text: str) -> None:
        self._now.unsent.append(text)
        self._begin(partial(self._send, text))

    def press(self, answer: Answer, questions: Collection[str]) -> None:
        self._begin(partial(self._press, answer, questions))

    def carry_on(self) -> None:
        self._begin(self._open)

    def end_day(self, day: int) -> None:
        self._begin(partial(self._end_day, day))

    async def stop(self) -> None:
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        self._conversations.drop_turn(self._who)

    def _begin(self, work: Callable[[], Awaitable[None]]) -> None:
        async def job() -> None:
            try:
                async with self._in_turn:
                    await asyncio.to_thread(keep_the_day, self._study, self._who, self._conversations.clock())
                    await work()
                await self._conversations.reflect(self._who)
            except Exception as error:
                log.error("Trying an arm failed: %s", describe(error))
                self._now.errors[self._now.place] = describe(error)

        self._jobs.add(task := asyncio.create_task(job()))
        task.add_done_callback(self._jobs.discard)

    async def _send(self, text: str) -> None:
        try:
            step, stored, live = await self._conversations.step(self._who), False, None
            if isinstance(step, ChatStep):
                self._listen(TurnPlace(step.visit.day, _messages_sent(step) + 1))
                stored, _, live = await self._conversations.send(self._who, text, key=step.key)
        finally:
            self._now.unsent.remove(text)
        if not stored:
            raise InputError("Your last message did not reach this arm, whose visit was over or busy.")
        await self._watch(live)
        if live and live.check and not live.error:
            await asyncio.wait([live.check])
            await self._hear()  # a crisis that the model's check found late is owed a reply of its own

    async def _press(self, answer: Answer, questions: Collection[str]) -> None:
        step = await self._conversations.step(self._who)
        if isinstance(step, ChatStep) and step.check_in and step.check_in.question in questions:
            self._listen(TurnPlace(step.visit.day, _messages_sent(step)))
            await self._watch((await self._conversations.press(self._who, answer, step.check_in.question))[1])

    async def _open(self) -> None:
        if not isinstance(await self._conversations.step(self._who), ChatStep):
            await asyncio.to_thread(open_next_day, self._study, self._who, self._conversations.clock())
        await self._hear()

    async def _end_day(self, day: int) -> None:
        step, clock = await self._conversations.step(self._who), self._conversations.clock
        if isinstance(step, ChatStep):
            if step.visit.day != day:
                return
            await asyncio.to_thread(actions.finish_chat, self._study, step, clock())
            await self._hear()
        if day < self._study.protocol.visit_days[-1]:  # the last visit is never left, so it stays on the page
            await asyncio.to_thread(open_next_day, self._study, self._who, clock())
            await self._hear()

    async def _hear(self) -> None:
        if isinstance(step := await self._conversations.step(self._who), ChatStep) and step.owed:
            self._listen(TurnPlace(step.visit.day, CLOSING if step.owed is Move.CLOSE else _messages_sent(step)))
            await self._watch((await self._conversations.resume(self._who))[1])

    def _listen(self, place: TurnPlace) -> None:
        """Tasks inherit the listener, so the risk check and the reflection that follow this turn are heard too."""
        now = self._now
        now.place = place
        now.errors.pop(place, None)
        LISTENER.set(now.exchanges.setdefault(place, []).append)
        if len(now.exchanges) > TURNS_WITH_PROMPTS:
            del now.exchanges[min(now.exchanges)]

    async def _watch(self, live: LiveTurn | None) -> None:
        if live:
            self._now.live = live
            await live.finished()
            if live.error:
                self._now.errors[self._now.place] = live.error
            self._now.live = None


def _messages_sent(step: ChatStep) -> int:
    return sum(map(is_written, step.messages))
