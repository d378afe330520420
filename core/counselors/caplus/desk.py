"""CA+'s structured steps: one way to ask the model about the case, and to carry on when it answers nonsense."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from core.counselors import Message, Role, Turn
from core.counselors.caplus.memory import Case
from core.counselors.caplus.options import CAPlusOptions
from core.errors import ModelError
from core.llm import Chat, Prompt, Templates
from core.llm.answers import clip

CONTEXT_MESSAGES = 10
AnswerT = TypeVar("AnswerT", bound=BaseModel)


@dataclass(frozen=True)
class Desk:
    turn: Turn[Case]
    options: CAPlusOptions
    templates: Templates
    language: str

    @property
    def case(self) -> Case:
        return self.turn.memory

    @property
    def small(self) -> bool:
        """A small model takes an example, or its own last reply, for the client's story, and pads notes with invention."""
        return self.turn.gateway.model.is_small

    async def ask(
        self, task: str, answer: type[AnswerT], messages: Sequence[Message] | None = None, /, **values: object
    ) -> AnswerT | None:
        """The excerpt comes first, so that steps share a prefix."""
        if messages is None:
            messages = self.turn.messages[-CONTEXT_MESSAGES:]
        excerpt = [
            (message.role, clip(message.text, 2000))
            for message in messages
            if message.role is Role.CLIENT or not self.small
        ]
        text = f"{self.render('excerpt', messages=excerpt)}\n\n{self.render(task, **values)}"
        return await self.attempt(task, Prompt(self.render("supervisor"), [Chat("user", text)], max_tokens=500), answer)

    async def attempt(self, task: str, prompt: Prompt, answer: type[AnswerT]) -> AnswerT | None:
        """None if the step failed, which the trace records."""
        try:
            return await self.turn.gateway.ask(task, prompt, answer)
        except ModelError:
            self.note("fallbacks", task)
            return None

    def note(self, key: str, value: object) -> None:
        self.turn.trace.setdefault(key, []).append(value)

    def render(self, template: str, /, **values: object) -> str:
        last_day = self.turn.day == self.turn.days
        return self.templates.render(
            template,
            case=self.case,
            small=self.small,
            options=self.options,
            language=self.language,
            last_day=last_day,
            **values,
        )
