"""What the built-in counselors work with in one move: prompts, steps that may fail, and edited speech."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from core.counselors.editing import Editor
from core.counselors.interface import MemoryT, Role, Turn
from core.errors import InputError, ModelError
from core.llm import Prompt, Templates

LONGEST_HOLD_SECONDS = 3
"""How long a finished draft waits for the reading that runs beside it."""
AnswerT = TypeVar("AnswerT", bound=BaseModel)


@dataclass(frozen=True)
class Desk(Generic[MemoryT]):
    turn: Turn[MemoryT]
    templates: Templates
    language: str

    @property
    def small(self) -> bool:
        """A small model takes an example, or its own last reply, for the client's story, and pads notes with invention."""
        return self.turn.gateway.model.is_small

    def is_small(self, task: str) -> bool:
        return self.turn.gateway.model_for(task).is_small

    async def attempt(self, task: str, prompt: Prompt, answer: type[AnswerT]) -> AnswerT | None:
        """None if the step failed, which the trace records."""
        try:
            return await self.turn.gateway.ask(task, prompt, answer)
        except ModelError:
            self.note("fallbacks", task)
            return None

    async def edited(self, draft: AsyncGenerator[str], editor: Editor, phrase: str) -> AsyncGenerator[str]:
        """If the editor leaves nothing, `phrase` stands in, and the trace says so."""
        editor.earlier = [message.text for message in self.turn.messages if message.role is Role.COUNSELOR][-3:]
        editor.has_clients = any("client" in it.text.lower() for it in self.turn.messages if it.role is Role.CLIENT)
        async for sentence in editor.edit(draft):
            yield sentence
        for edit in editor.edits:
            self.note("edits", edit)
        for each in editor.withheld:
            self.note("withheld", each)
        if not editor.said:
            self.note("fallbacks", phrase)
            yield self.phrase(phrase)

    def note(self, key: str, value: object) -> None:
        self.turn.trace.setdefault(key, []).append(value)

    def phrase(self, name: str, /, **values: object) -> str:
        """An entry of the counselor's phrases.j2."""
        return self.render("phrases", phrase=name, **values)

    def render(self, template: str, /, **values: object) -> str:
        about = {"small": self.small, "language": self.language, "last_day": self.turn.day == self.turn.days}
        return self.templates.render(template, role=self.turn.role, **about, **values)


def require_phrases(templates: Templates, language: str, phrase: str, shipped: Path, own: Path) -> None:
    """When a study is loaded, and not in the middle of someone's visit."""
    try:
        templates.render("phrases", language=language, phrase=phrase, last_day=False)
    except InputError:
        advice = f'change "en" to "{language}", and translate every phrase under it'
        raise InputError(f"Copy {shipped / 'phrases.j2'} to {own / 'phrases.j2'}, {advice}.") from None
