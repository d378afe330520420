"""The paper's first two stages: strategic debating, and creating a tailored counselor from the debate."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from core.counselors import Message, Role
from core.counselors.agora.attributes import LEVELS, Attribute
from core.counselors.agora.options import AgoraOptions, Method
from core.counselors.desk import Desk
from core.errors import ModelError
from core.llm import Chat, Prompt
from core.llm.answers import clip

_CONTEXT_MESSAGES = 4
_NOTHING_NEW = "(Nothing new.)"


class Remark(BaseModel):
    round: int
    agent: str
    text: str


class Tailored(BaseModel):
    """The counselor made for one concern."""

    concern: str
    influences: dict[str, int]
    persona: str


@dataclass(frozen=True)
class Panel:
    """`seats` are the agents' attributes, in speaking order."""

    desk: Desk[Any]
    options: AgoraOptions
    attributes: Mapping[str, Attribute]
    seats: Sequence[str]

    async def tailor(self, messages: Sequence[Message]) -> Tailored | None:
        """For the concern in the last of `messages`. None if a step failed, which the trace records."""
        post, step = self._post(messages), "debate"
        try:
            remarks = await (self._debate if self.options.method is Method.DEBATE else self._opinions)(post)
            self.desk.turn.trace["debate"], step = [remark.model_dump() for remark in remarks], "tailor"
            influences = await self._influences(post, remarks)
            request = self.desk.render("persona", attributes=self.attributes, influences=influences)
            persona = await self._say("tailor", post, remarks, request, sentences=3)
        except ModelError:
            self.desk.note("fallbacks", step)
            return None
        return Tailored(concern=clip(messages[-1].text, 600), influences=influences, persona=" ".join(persona))

    async def _debate(self, post: str) -> list[Remark]:
        """Algorithm 1."""
        history = list[Remark]()
        for turn in range(1, self.options.rounds + 1):
            for agent in range(len(self.seats)):
                history.append(await self._remark(post, history, turn, agent))
        return history

    async def _opinions(self, post: str) -> list[Remark]:
        """With no debate, each agent speaks once and hears nobody."""
        try:
            async with asyncio.TaskGroup() as agents:
                speaking = [agents.create_task(self._remark(post, [], 1, agent)) for agent in range(len(self.seats))]
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return [each.result() for each in speaking]

    async def _remark(self, post: str, history: Sequence[Remark], turn: int, agent: int) -> Remark:
        attribute = self.attributes[self.seats[agent]]
        name = f"{attribute.title} {agent + 1}" if self.options.only else attribute.title
        request = self.desk.render("debate", attribute=attribute, name=name, others_spoke=bool(history))
        said = await self._say("debate", post, history, request, sentences=2)
        # A small model often copies the last speaker, and the next one then copies both.
        new = [sentence for sentence in said if not any(sentence in earlier.text for earlier in history)]
        return Remark(round=turn, agent=name, text=" ".join(new) or _NOTHING_NEW)

    async def _influences(self, post: str, remarks: Sequence[Remark]) -> dict[str, int]:
        levels = dict(self.options.influences)
        if unset := {name: attribute for name, attribute in self.attributes.items() if name not in levels}:
            prompt = self._prompt(post, remarks, self.desk.render("influence", attributes=unset))
            answer = await self.desk.turn.gateway.ask("tailor", prompt, _influences(tuple(unset)))
            levels |= answer.model_dump(by_alias=True)
        return {name: levels[name] for name in self.attributes}

    async def _say(self, task: str, post: str, remarks: Sequence[Remark], request: str, *, sentences: int) -> list[str]:
        said = list[str]()
        async with aclosing(self.desk.turn.gateway.speak(task, self._prompt(post, remarks, request))) as speech:
            async for sentence in speech:
                said.append(" ".join(sentence.split()))
                if len(said) == sentences:
                    break
        return said

    def _prompt(self, post: str, remarks: Sequence[Remark], request: str) -> Prompt:
        """Each begins as the one before did, so a server reads the post and each remark only once."""
        heard = self.desk.render("heard", post=post, remarks=remarks)
        return Prompt(self.desk.render("panel"), [Chat("user", f"{heard}\n\n{request}")], max_tokens=160)

    def _post(self, messages: Sequence[Message]) -> str:
        """Quoted, a line each, so that nothing in a message can pose as an agent's remark."""
        *earlier, last = messages[-1 - _CONTEXT_MESSAGES :]
        said = [
            (each.role, clip(each.text, 400)) for each in earlier if not self.desk.small or each.role is Role.CLIENT
        ]
        return "\n".join(
            f"The {role} wrote: {json.dumps(text, ensure_ascii=False)}"
            for role, text in (*said, (last.role, " ".join(last.text.split())))
        )


@cache
def _influences(attributes: tuple[str, ...]) -> type[BaseModel]:
    """Aliases let any name be used."""
    level: Any = Literal[LEVELS]
    fields: dict[str, Any] = {f"of_{name}": (level, Field(alias=name)) for name in attributes}
    return create_model("Influences", **fields)
