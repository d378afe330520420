"""The paper's first two stages: strategic debating, and creating a tailored counselor from the debate."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from core.counselors import Role
from core.counselors.agora.attributes import LEVELS, Attribute
from core.counselors.agora.options import AgoraMethod, AgoraOptions
from core.counselors.prompting import Prompter
from core.llm.answers import AtMost, clip


class DebateRemark(BaseModel):
    round: int
    agent: str
    text: str


class Tailored(BaseModel):
    """The counselor made on `day` from that visit's first `heard` messages, of which `concern` was the client's last."""

    concern: str
    influences: dict[str, int]
    persona: str
    day: int = 0
    heard: int = 0


@dataclass(frozen=True)
class Panel:
    """`seats` are the agents' attributes, in speaking order. `earlier` is the counselor that the new one replaces."""

    prompter: Prompter[Any]
    options: AgoraOptions
    attributes: Mapping[str, Attribute]
    seats: Sequence[str]
    earlier: Tailored | None

    async def tailor(self) -> Tailored | None:
        """For the conversation so far. None if a step failed, which the trace records."""
        turn = self.prompter.turn
        remarks = await (self._debate() if self.options.method is AgoraMethod.DEBATE else self._opinions())
        if remarks is None:
            return None
        turn.trace["debate"] = [remark.model_dump() for remark in remarks]
        if tailored := await self._create_counselor(remarks):
            turn.trace["tailored"] = tailored.model_dump()
        return tailored

    async def _debate(self) -> list[DebateRemark] | None:
        """Algorithm 1."""
        history = list[DebateRemark]()
        for number in range(1, self.options.rounds + 1):
            for agent in range(len(self.seats)):
                if (remark := await self._remark(history, number, agent)) is None:
                    return None
                history.append(remark)
        return history

    async def _opinions(self) -> list[DebateRemark] | None:
        """With no debate, each agent speaks once and hears nobody."""
        said = await asyncio.gather(*(self._remark([], 1, agent) for agent in range(len(self.seats))))
        return None if None in said else [remark for remark in said if remark]

    async def _remark(self, history: Sequence[DebateRemark], number: int, agent: int) -> DebateRemark | None:
        attribute = self.attributes[self.seats[agent]]
        name = f"{attribute.title} {agent + 1}" if self.options.only else attribute.title
        is_last = number == self.options.rounds > 1
        text = await self.prompter.write(
            "debate", attribute=attribute, name=name, remarks=history, last_round=is_last, earlier=self.earlier
        )
        return None if text is None else DebateRemark(round=number, agent=name, text=text)

    async def _create_counselor(self, remarks: Sequence[DebateRemark]) -> Tailored | None:
        fixed, turn = self.options.influences, self.prompter.turn
        form = _form(tuple(name for name in self.attributes if name not in fixed))
        given = {"attributes": self.attributes, "fixed": fixed, "remarks": remarks, "earlier": self.earlier}
        if (answer := await self.prompter.ask("tailor", form, max_tokens=2500, **given)) is None:
            return None
        made = answer.model_dump(by_alias=True)
        if not made["persona"]:
            self.prompter.note("fallbacks", "tailor")
            return None
        levels = made.get("influences", {}) | fixed
        return Tailored(
            concern=clip([each.text for each in turn.messages if each.role is Role.CLIENT][-1], 600),
            influences={name: levels[name] for name in self.attributes},
            persona=made["persona"],
            day=turn.day,
            heard=len(turn.messages),
        )


@cache
def _form(unset: tuple[str, ...]) -> type[BaseModel]:
    """The influences come first, so that the persona can follow from them. Aliases let any name be used."""
    level: Any = Literal[tuple(LEVELS)]
    levels: dict[str, Any] = {f"of_{name}": (level, Field(alias=name)) for name in unset}
    fields: dict[str, Any] = {"influences": (create_model("Influences", **levels), ...)} if unset else {}
    return create_model("TailoredCounselor", **fields, persona=(Annotated[str, AtMost(6000)], ...))
