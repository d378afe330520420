"""The conversations under way in this process. A turn belongs here, not to a browser's connection.

Whichever process holds a person's claim takes their turn. Any other that is asked waits for the claim, and then finds
the turn stored, or else takes it.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

from core.counselors import Move
from core.llm import Models
from core.logs import describe, log
from core.safety.check_in import Answer
from core.safety.screen import Finding, Risk
from study_protocol.chat.accepting import (
    Sent,
    accept,
    accept_press,
    is_open_to,
    is_past_allowance,
    screen_message,
    was_stored,
)
from study_protocol.chat.allowance import risk_in_refused
from study_protocol.chat.briefing import Briefing, read_briefing
from study_protocol.chat.context import TurnContext
from study_protocol.chat.live import LiveTurn
from study_protocol.chat.pacing import Pace
from study_protocol.chat.reflection import catch_up, is_due, lapse_abandoned, left_unreflected, reflect_on, still_open
from study_protocol.chat.risk_checks import check_again, pending_checks, warm_up
from study_protocol.chat.turn import take_turn
from study_protocol.safety.events import note_stray_text
from study_protocol.safety.support import staff_await_answer
from study_protocol.store.claims import ASK_AGAIN_SECONDS, Claim
from study_protocol.store.tables import InputMode
from study_protocol.study import Clock, Study
from study_protocol.timeline.actions import tidy
from study_protocol.timeline.next_step import look, next_step
from study_protocol.timeline.steps import ChatStep, Step

ResultT = TypeVar("ResultT")
LOOKS_BEFORE_SENDING, SECONDS_BETWEEN_LOOKS = 20, 0.05
CROWD, LONGEST_GIVING_WAY_SECONDS = 30, 10


class Conversations:
    """Leaving the `async with` block stops what is running. All of it is still owed, and is taken up next time."""

    def __init__(self, study: Study, models: Models, clock: Clock) -> None:
        self.study, self.clock, self._models = study, clock, models
        self._turns: dict[str, tuple[LiveTurn, asyncio.Task[None]]] = {}
        self._locks = WeakValueDictionary[tuple[str, str], asyncio.Lock]()
        self._loaded: dict[str, tuple[ChatStep, Briefing]] = {}
        self._stopped = False
        self._sweeps: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._stopped = True
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)  # From Python 3.12, `gather` does not yield if all are done.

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

    async def send(
        self,
        who: str,
        text: str,
        *,
        key: str,
        message_id: str | None = None,
        input_mode: InputMode = InputMode.TYPED,
        needs_allowance: bool = False,
    ) -> tuple[bool, Step, LiveTurn | None]:
        """Whether the message is safely stored, and then as `resume`. It is answered even if the caller goes.

        It comes from the step `key`. Of those that have the same `message_id`, only the first is stored.
        """
        sent = Sent(text, await self.screen(who, text), key, message_id, input_mode, needs_allowance)
        return await asyncio.shield(self._spawn(self._send(who, sent)))

    async def press(
        self, who: str, answer: Answer, question: str | None = None, input_mode: InputMode = InputMode.TYPED
    ) -> tuple[Step, LiveTurn | None]:
        """A button of the check-in, from any step, and then as `resume`. It takes the place of a reply under way."""

        async def press() -> tuple[Step, LiveTurn | None]:
            async with self._lock("turn", who):
                is_added = await asyncio.to_thread(
                    accept_press, self.study, who, answer, question, self.clock(), input_mode
                )
                if is_added and (here := self._turns.get(who)):
                    here[1].cancel()
                    await asyncio.wait([here[1]])
                return await self._resume(who)

        return await asyncio.shield(self._spawn(press()))

    async def screen(self, who: str, text: str) -> Finding:
        """One message at a time, so that nobody's long ones can fill every thread while someone else waits."""
        async with self._lock("screen", who):
            return await asyncio.to_thread(screen_message, self.study, text)

    def drop_turn(self, who: str) -> None:
        """Stop writing a message that nobody will read."""
        if who in self._turns:
            self._turns[who][1].cancel()

    async def recover(self) -> None:
        """Take up the risk checks and reflections that the last run of the server left undone."""
        if self.study.protocol.risk_model.is_local:
            self._spawn(warm_up(self.study, self._models))
        for visit, messages in await asyncio.to_thread(pending_checks, self.study):
            self._spawn(check_again(self.study, self._models, visit, messages, self.clock))
        for who in await asyncio.to_thread(still_open, self.study):
            self._spawn(self.reflect(who))

    def close_abandoned(self) -> asyncio.Task[None]:
        """Lapse abandoned visits, and reflect on them and on any that a fault left."""

        async def close() -> None:
            await asyncio.to_thread(lapse_abandoned, self.study, self.clock())
            for who in await asyncio.to_thread(left_unreflected, self.study):
                await asyncio.wait([self._spawn(self.reflect(who))])

        return self._sweep("closing", close)

    def check_overdue(self) -> asyncio.Task[None]:
        """Take up the risk checks that went with another process, or whose result could not be stored."""

        async def check() -> None:
            for visit, messages in await asyncio.to_thread(pending_checks, self.study, self.clock()):
                work = check_again(self.study, self._models, visit, messages, self.clock)
                await asyncio.wait([self._spawn(work)])

        return self._sweep("checking", check)

    async def reflect(self, who: str) -> None:
        """Until nothing is due."""
        await self._reflect(who, thoroughly=True)

    async def _reflect(self, who: str, *, thoroughly: bool) -> None:
        """What the last turn loaded serves, unless another reflection has run since."""
        async with self._lock("reflection", who):
            try:
                with self.study.db.claim(f"reflection/{who}") as claim:
                    loaded = self._loaded.pop(who, None) if await claim.take() else None
                    await claim.wait()
                    is_done = loaded is not None and await reflect_on(*loaded, self._models, self.clock)
                    if thoroughly or not is_done:
                        await catch_up(self.study, self._models, who, self.clock)
            finally:
                self._loaded.pop(who, None)

    async def _send(self, who: str, sent: Sent) -> tuple[bool, Step, LiveTurn | None]:
        """Past the day's allowance, an answer to staff and a message with any risk in it still go through."""
        stored, step, live = await self._accept_and_answer(who, sent)
        if stored or not (isinstance(step, ChatStep) and is_past_allowance(self.study, step, sent)):
            return stored, step, live
        if step.has_episodes and await asyncio.to_thread(staff_await_answer, self.study, who, self.clock()):
            return await self._accept_and_answer(who, replace(sent, needs_allowance=False))
        async with self._lock("allowance", who):
            found = await risk_in_refused(self.study, self._models, step, tidy(sent.text), sent.finding, self.clock)
        if found.risk is Risk.NONE:
            return False, *await self.resume(who)
        return await self._accept_and_answer(who, replace(sent, finding=found, needs_allowance=False))

    async def _accept_and_answer(self, who: str, sent: Sent) -> tuple[bool, Step, LiveTurn | None]:
        async with self._lock("turn", who):
            with ExitStack() as until_the_turn:
                claim = until_the_turn.enter_context(self.study.db.claim(f"turn/{who}"))
                is_free = (who not in self._turns and await claim.take()) or await self._make_way(who, sent, claim)
                if is_free and (loaded := await asyncio.to_thread(accept, self.study, who, sent, self.clock())):
                    until_the_turn.pop_all()
                    return True, loaded[0], self._begin(loaded[0], claim, loaded[1])
            stored = await asyncio.to_thread(was_stored, self.study, who, sent.id)
            if not stored and sent.finding.risk is Risk.CRISIS:
                await asyncio.to_thread(note_stray_text, self.study, who, tidy(sent.text), sent.finding, self.clock())
            return stored, *await self._resume(who)

    async def _make_way(self, who: str, sent: Sent, claim: Claim) -> bool:
        """Whether a message may be stored although somebody has the claim. Someone in danger waits for no other reply."""
        here = self._turns.get(who)
        step, is_busy = (await self.step(who), True) if here else await self._claimed_step(who, claim)
        if not (isinstance(step, ChatStep) and is_open_to(step, sent)):
            return False
        if is_busy and sent.finding.risk is not Risk.CRISIS:
            return False
        if here:
            here[1].cancel()
            await asyncio.wait([here[1]])
            await claim.take()
        return True

    async def _claimed_step(self, who: str, claim: Claim) -> tuple[Step, bool]:
        """The step, and whether another process is taking its turn.

        One that has the claim when nothing is owed is about to store a message or to let go. Failing that, it is stuck
        on a reply that is no longer wanted.
        """
        for _ in range(LOOKS_BEFORE_SENDING):
            ours, step = await claim.take(), await self.step(who)
            if ours or _owed(step):
                return step, not ours
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        return step, False

    async def _resume(self, who: str) -> tuple[Step, LiveTurn | None]:
        live, _ = self._turns.get(who, (None, None))  # before the step is read, because the turn may end in between
        step = await self.step(who)
        if live is None and isinstance(step, ChatStep) and step.owed:
            live = self._begin(step, self.study.db.claim(f"turn/{who}"))
        return step, live

    def _begin(self, step: ChatStep, claim: Claim, briefing: Briefing | None = None) -> LiveTurn:
        """With no `briefing`, the turn has yet to get its claim and load its context."""
        assert step.owed
        live = LiveTurn(step.owed, len(step.messages))
        self._turns[step.participant.id] = live, self._spawn(self._run(step, briefing, live, claim))
        return live

    async def _run(self, step: ChatStep, briefing: Briefing | None, live: LiveTurn, claim: Claim) -> None:
        who = step.participant.id

        async def rebrief() -> Briefing:
            await asyncio.shield(self._spawn(self.reflect(who)))
            return (await asyncio.to_thread(self._load, who))[1]

        try:
            with claim:
                if (loaded := (step, briefing) if briefing else await self._load_if_still_owed(step, claim)) is None:
                    return
                context = TurnContext(
                    self.study, self._models, self.clock, self._spawn, rebrief, *loaded, live, Pace(live.began)
                )
                committed = await take_turn(context)
                live.after = committed.step if committed and committed.is_plain else None
        except Exception as error:
            live.error = describe(error)
            raise
        finally:
            del self._turns[who]
            live.end()
        if committed is None or context.briefing.is_behind:
            self._spawn(self.reflect(who))
        elif is_due(committed.step, context.briefing) and (live.error is None or live.move is Move.CLOSE):
            if committed.step.visit.messages_reflected == context.step.visit.messages_reflected:
                self._loaded[who] = committed.step, context.briefing
            self._spawn(self._reflect_after_the_crowd(who))

    async def _reflect_after_the_crowd(self, who: str) -> None:
        """When many are waiting for their first words, the processor is theirs for a few seconds."""
        for _ in range(LONGEST_GIVING_WAY_SECONDS):
            unaccepted = sum(purpose != "reflection" for purpose, _ in self._locks)
            if unaccepted + sum(not live.sentences for live, _ in self._turns.values()) < CROWD:
                break
            await asyncio.sleep(1)
        await self._reflect(who, thoroughly=False)

    async def _load_if_still_owed(self, seen: ChatStep, claim: Claim) -> tuple[ChatStep, Briefing] | None:
        """Waits until the claim is ours, or the conversation has moved on."""
        while True:
            ours = await claim.take()
            step, briefing = await asyncio.to_thread(self._load, seen.participant.id)
            if not isinstance(step, ChatStep) or _owed(step) != _owed(seen):
                return None
            if ours:
                return step, briefing
            await asyncio.sleep(ASK_AGAIN_SECONDS)

    def _load(self, who: str) -> tuple[object, Briefing]:
        with self.study.db.read() as session:
            return look(self.study, session, who, self.clock()), read_briefing(self.study, session, who)

    def _sweep(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> asyncio.Task[None]:
        """In one process at a time, and one person at a time, so that those who are talking never queue."""

        async def alone() -> None:
            with self.study.db.claim(name) as claim:
                if await claim.take():
                    await work()

        if name not in self._sweeps or self._sweeps[name].done():
            self._sweeps[name] = self._spawn(alone())
        return self._sweeps[name]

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


def _owed(step: Step) -> tuple[int, int, Move] | None:
    """Which turn, by its visit and place."""
    return (step.visit.id, len(step.messages), step.owed) if isinstance(step, ChatStep) and step.owed else None
