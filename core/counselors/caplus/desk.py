"""CA+'s structured steps: one way to ask the model about the case."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.counselors import Message, Role, desk
from core.counselors.caplus.memory import Case
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.desk import AnswerT
from core.llm import Chat, Prompt
from core.llm.answers import clip

CONTEXT_MESSAGES = 10


@dataclass(frozen=True)
class Desk(desk.Desk[Case]):
    options: CAPlusOptions

    @property
    def case(self) -> Case:
        return self.turn.memory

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

    def render(self, template: str, /, **values: object) -> str:
        return super().render(template, case=self.case, options=self.options, **values)
