"""CA+'s structured steps: one way to ask the model about the case, and to carry on when it answers nonsense."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from core.counselors import Message, Turn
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

    @property
    def case(self) -> Case:
        return self.turn.memory

    async def ask(
        self, task: str, answer: type[AnswerT], messages: Sequence[Message] | None = None, /, **values: object
    ) -> AnswerT | None:
        """None if the step failed, which the trace records. The excerpt comes first, so that steps share a prefix."""
        if messages is None:
            messages = self.turn.messages[-CONTEXT_MESSAGES:]
        excerpt = [(message.role, clip(message.text, 2000)) for message in messages]
        text = self.templates.render("excerpt", messages=excerpt)
        question = self.templates.render(task, case=self.case, options=self.options, **values)
        prompt = Prompt(self.templates.render("supervisor"), [Chat("user", f"{text}\n\n{question}")], max_tokens=400)
        try:
            return await self.turn.gateway.ask(task, prompt, answer)
        except ModelError:
            self.note("fallbacks", task)
            return None

    def note(self, key: str, value: str) -> None:
        self.turn.trace.setdefault(key, []).append(value)
