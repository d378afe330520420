"""A short visit with a made-up client, held in memory, and then each task that it did not reach."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from core.counselors import Counselor, Message, Move, Role, Turn
from core.errors import CounselLabError, ModelError
from core.files.reading import YamlFile
from core.llm import Call, Gateway, Models, Prompt
from core.logs import describe
from core.safety.risk_check import check_risk
from study_protocol.chat.briefing import stored_trace
from study_protocol.protocol import Design
from study_protocol.study import wall_clock


@dataclass(frozen=True)
class WatchedGateway(Gateway):
    """Counselors carry on without an answer, and keep no reason. This keeps each task's, which is empty if none failed."""

    problems: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, gateway: Gateway) -> "WatchedGateway":
        return cls(**vars(gateway))

    async def speak(self, task: str, prompt: Prompt) -> AsyncGenerator[str]:
        with self._watching(task):
            async with aclosing(super().speak(task, prompt)) as sentences:
                async for sentence in sentences:
                    yield sentence

    async def write(self, task: str, prompt: Prompt) -> str:
        with self._watching(task):
            return await super().write(task, prompt)

    async def ask(self, task: str, *given: Any, **named: Any) -> Any:
        with self._watching(task):
            return await super().ask(task, *given, **named)

    @contextmanager
    def _watching(self, task: str) -> Iterator[None]:
        """A call that is given up before its end counts as not tried."""
        try:
            yield
        except ModelError as error:
            self.problems[str(task)] = str(error)
            raise
        self.problems.setdefault(str(task), "")


@dataclass
class TrialVisit:
    """The calls of its `opening`, of each turn and of its `closing`, with the risk checks and reflections.

    `tasks` has why each one failed, or an empty text. `fault` is what ended the visit early. `fell_back` are the tasks
    that the counselor did without. `waits` are until each reply's first sentence, and `wholes` until its last.
    """

    messages: list[Message] = field(default_factory=list)
    opening: list[Call] = field(default_factory=list)
    turns: list[list[Call]] = field(default_factory=list)
    closing: list[Call] = field(default_factory=list)
    tasks: dict[str, str] = field(default_factory=dict)
    fault: str = ""
    fell_back: set[str] = field(default_factory=set)
    waits: list[float] = field(default_factory=list)
    wholes: list[float] = field(default_factory=list)


def client_lines(language: str) -> list[str]:
    lines = YamlFile.read(Path(__file__).with_suffix(".yaml")).data
    return list(lines.get(language, lines["en"]))


async def hold_visit(design: Design, models: Models, arm: str, said: Sequence[str]) -> TrialVisit:
    holder = _Holder(design, models, arm)
    try:
        await holder.converse(said)
        await holder.try_the_rest()
    except Exception as error:  # a counselor of the study's own may raise anything
        holder.visit.fault = str(error) if isinstance(error, CounselLabError) else describe(error)
    return holder.visit


class _Holder:
    def __init__(self, design: Design, models: Models, arm: str) -> None:
        self._design, self._calls = design, list[Call]()
        self._counselor: Counselor[Any, Any] = design.counselors[arm]
        self._gateway = WatchedGateway.of(design.protocol.gateway(arm, models, self._calls.append))
        self._safety = Gateway(models, design.protocol.risk_model, record=self._calls.append)
        self._memory, self.visit = self._counselor.memory_type(), TrialVisit(tasks=self._gateway.problems)

    async def converse(self, said: Sequence[str]) -> None:
        visit = self.visit
        await asyncio.to_thread(self._counselor.prepare)
        await self._speak(Move.OPEN)
        visit.opening = self._take_calls()
        for text in said:
            visit.messages.append(Message(Role.CLIENT, text))
            checked, (first, whole) = await asyncio.gather(self._check_risk(), self._speak(Move.REPLY))
            held = min(checked, self._design.protocol.safety.model_deadline_seconds)
            visit.waits.append(max(first, held))
            visit.wholes.append(max(whole, held))
            if self._counselor.reflects_on_replies:
                await self._reflect(closed=False)
            visit.turns.append(self._take_calls())
        await self._speak(Move.CLOSE)
        await self._reflect(closed=True)
        visit.closing = self._take_calls()

    async def try_the_rest(self) -> None:
        """One at a time, since trying one task may try another."""
        messages = self.visit.messages[:-2]
        for task in self._counselor.rare_tasks(self._turn(messages)):
            if task not in self.visit.tasks:
                with suppress(ModelError):  # the gateway has noted it
                    begun = self._counselor.rare_tasks(self._turn(messages))[task]()
                    _ = [each async for each in begun] if isinstance(begun, AsyncIterator) else await begun

    async def _speak(self, move: Move) -> tuple[float, float]:
        turn, began, pieces, first = self._turn(self.visit.messages), time.perf_counter(), [], None
        async for piece in getattr(self._counselor, move)(turn):
            first = first or time.perf_counter()
            pieces.append(piece)
        if not (first and (text := "".join(pieces).strip())):
            raise ModelError(f"The counselor said nothing when it was asked to {move}.")
        self.visit.messages.append(Message(Role.COUNSELOR, text, stored_trace(turn), move=move))
        self.visit.fell_back.update(map(str, turn.trace.get("fallbacks", ())))
        return first - began, time.perf_counter() - began

    async def _reflect(self, *, closed: bool) -> None:
        turn = replace(self._turn(self.visit.messages), closed=closed)
        await self._counselor.reflect(turn)
        self._memory = turn.memory
        self.visit.fell_back.update(map(str, turn.trace.get("fallbacks", ())))

    async def _check_risk(self) -> float:
        """For its time and tokens. Whether it works is told by the known cases."""
        began = time.perf_counter()
        with suppress(ModelError):
            await check_risk(self._safety, [message.chat for message in self.visit.messages])
        return time.perf_counter() - began

    def _turn(self, messages: Sequence[Message]) -> Turn[Any]:
        """Its memory has been through storing, as a participant's has."""
        days, role = self._design.protocol.visit_days, next(iter(self._design.roles.values()), None)
        memory = self._counselor.memory_type.model_validate(self._memory.model_dump(mode="json"))
        turn = Turn(self._gateway, memory, list(messages), day=days[0], days=days[-1], first_day=days[0], role=role)
        return replace(turn, date=wall_clock().date())

    def _take_calls(self) -> list[Call]:
        taken, self._calls[:] = list(self._calls), []
        return taken
