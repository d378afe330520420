"""How the built-in counselors put their prompts to a model, and carry on when a step fails.

A file in `prompts/NAME/` in the study's folder replaces the Jinja template of the same name in
`core/counselors/NAME/prompts/`, on small models too. The study does not load if a copy uses a value that its prompt is
not given, and `check` warns of a file that replaces no prompt.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel

from core.counselors.interface import MemoryT, Message, Setting, Turn
from core.errors import ModelError
from core.llm import Chat, Prompt, Templates, small
from core.llm.drafts import drafted
from core.llm.small.notes import grounded

LONGEST_HOLD_SECONDS = 3
"""How long a finished draft waits for the reading that runs beside it."""
AnswerT = TypeVar("AnswerT", bound=BaseModel)
ReadingT = TypeVar("ReadingT")
_STEP_TOKENS = 1000
_COMMON = Path(__file__).with_name("prompts")
_FROM_THE_TURN = ("role", "day", "days", "first_day", "date", "previous_date", "is_reopened")
_ALWAYS_GIVEN = (*_FROM_THE_TURN, "language", "schedule", "visit", "visits", "last_day", "transcript")


class Prompts:
    """One counselor's prompts: the study's own copies, and else those that ship in `folder`."""

    def __init__(self, folder: Path, setting: Setting) -> None:
        name = folder.parent.name
        own, shorter = setting.folder / "prompts" / name, small.PROMPTS / name
        self.language, self.schedule = setting.language, setting.schedule
        self.full, self.short = Templates(own, folder, _COMMON), Templates(own, shorter, folder, _COMMON)
        self.small_tasks = small.tasks_of(name)
        originals = _shipped(name)
        for copy in sorted({own / path.name for path in originals}):
            if copy.exists():
                self.full.check_copy(copy, originals, _ALWAYS_GIVEN)


def unused_copies(study: Path) -> list[Path]:
    """A study's prompts for a built-in counselor that replace none of its prompts, and that no other includes."""
    copies = sorted(study.glob("prompts/*/[!.]*.j2"))
    included = "".join(path.read_text("utf-8", "replace") for path in copies)
    return [
        copy
        for copy in copies
        if (_COMMON.parent / copy.parent.name / "prompts").is_dir()
        and copy.name not in (path.name for path in _shipped(copy.parent.name))
        and copy.name not in included
    ]


def _shipped(counselor: str) -> list[Path]:
    folders = _COMMON.parent / counselor / "prompts", small.PROMPTS / counselor, _COMMON
    return [path for folder in folders for path in folder.glob("*.j2")]


def shipped_files(counselors: Iterable[str], *, with_small: bool) -> dict[str, str]:
    """The prompts and settings of those that are built in, the personas and the safety layer, by their paths in `core`."""
    here, names = _COMMON.parent, list(counselors)
    folders = [here / name for name in (*names, "prompts", "personas")] + [here.parent / "safety"]
    folders += [small.PROMPTS / name for name in names if with_small]
    paths = {path for folder in folders for kind in ("*.j2", "*.yaml") for path in folder.rglob(kind)}
    return {path.relative_to(here.parent).as_posix(): path.read_text("utf-8") for path in sorted(paths)}


def one_of(*names: str) -> Any:
    """The type of an answer whose choices are known only once a study is loaded."""
    return Literal.__getitem__(names)


def transcript(messages: Iterable[Message]) -> str:
    """A line a message. The text is quoted, so that nobody can write another speaker's line."""
    return "\n".join(f"{each.role.capitalize()}: {json.dumps(each.text, ensure_ascii=False)}" for each in messages)


@dataclass(frozen=True)
class Prompter(Generic[MemoryT]):
    """One move's way to its models. Every template is given `values`."""

    turn: Turn[MemoryT]
    prompts: Prompts
    values: Mapping[str, object] = field(default_factory=dict)

    def speak(
        self, task: str, note: str | None, /, *, system: Sequence[str] = ("system",), **values: object
    ) -> AsyncGenerator[str]:
        """A message to the client, from the templates `system` and `note` with today's conversation between them.

        Every counselor that has a system prompt is told of a course that is not daily, in the same words.
        """
        parts = [text for name in system if (text := self.render(task, name, **values))]
        if parts and self.turn.date and not self.prompts.schedule.is_daily:
            parts.append(self.render(task, "_schedule"))
        standing, now = "\n\n".join(parts), self.render(task, note, **values) if note else ""
        return self.turn.gateway.speak(task, Prompt(standing, self.turn.history, now))

    async def ask(
        self, task: str, answer: type[AnswerT], /, *, max_tokens: int = _STEP_TOKENS, **values: object
    ) -> AnswerT | None:
        """From the template of the task's name. None if there is no answer, and the trace says why."""
        if not self.is_asked(task):
            return None
        prompt, is_small = self._prompt(task, max_tokens, values), self._is_small(task)
        try:
            schema = self.prompts.small_tasks.schema_for(task, answer) if is_small else None
            given = await self.turn.gateway.ask(task, prompt, answer, schema=schema)
        except ModelError:
            self.note("fallbacks", task)
            return None
        if is_small and task in self.prompts.small_tasks.grounded:
            written, given = given, grounded(given, prompt.history[-1].text)
            if given != written:
                self.note("repairs", f"{task}_invented")
        return given

    async def write(self, task: str, /, **values: object) -> str | None:
        """As `ask`, for prose that the client does not read."""
        if not self.is_asked(task):
            return None
        try:
            return await self.turn.gateway.write(task, self._prompt(task, _STEP_TOKENS, values))
        except ModelError:
            self.note("fallbacks", task)
            return None

    async def draft_beside(
        self,
        task: str,
        reading: Coroutine[Any, Any, ReadingT | None],
        draft: AsyncIterator[str],
        instead: Callable[[ReadingT | None], AsyncIterator[str] | None],
        is_needed: bool = False,
    ) -> AsyncGenerator[str]:
        """Write `draft` while `task` reads the client's message, and show it unless that calls for something `instead`.

        A slow reading is given up, unless it `is_needed`.
        """
        read = asyncio.create_task(reading)
        try:
            async with drafted(draft) as held:
                if not (in_time := await held.wait_for(read, None if is_needed else LONGEST_HOLD_SECONDS)):
                    self.note("fallbacks", task)
                if (redraft := instead(read.result() if in_time else None)) is None:
                    async for sentence in held:
                        yield sentence
                    return
        finally:
            read.cancel()
        self.turn.trace["redrafted"] = True
        async for sentence in redraft:
            yield sentence

    def is_asked(self, task: str) -> bool:
        """False if the task is beyond its model, which the trace then says."""
        if skipped := self._is_small(task) and task in self.prompts.small_tasks.not_asked:
            self.note("repairs", f"{task}_not_asked")
        return not skipped

    def note(self, key: str, value: object) -> None:
        self.turn.trace.setdefault(key, []).append(value)

    def render(self, task: str, template: str, /, **values: object) -> str:
        """The template, in the form that suits the task's model."""
        return self._templates(task).render(template, **self._given(values))

    def _prompt(self, task: str, max_tokens: int, values: Mapping[str, object]) -> Prompt:
        system, examples, request = self._templates(task).request(task, **self._given(values))
        if self._is_small(task):
            max_tokens = self.prompts.small_tasks.most_tokens.get(task, max_tokens)
        return Prompt(system, [*examples, Chat("user", request)], max_tokens=max_tokens)

    def _given(self, values: Mapping[str, object]) -> dict[str, object]:
        turn, schedule = self.turn, self.prompts.schedule
        course = schedule, schedule.number(turn.day), schedule.number(turn.days), turn.day == turn.days
        always = *(getattr(turn, name) for name in _FROM_THE_TURN), self.prompts.language, *course, transcript
        return {**dict(zip(_ALWAYS_GIVEN, always, strict=True)), **self.values, **values}

    def _templates(self, task: str) -> Templates:
        return self.prompts.short if self._is_small(task) else self.prompts.full

    def _is_small(self, task: str) -> bool:
        return self.turn.gateway.model_for(task).is_small
