"""What an arm can set about MentalAgora."""

from collections.abc import Collection
from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from core.counselors import Options
from core.errors import InputError
from core.files.reading import MisplacedError, suggest


class AgoraMethod(StrEnum):
    """The paper's own, and its baselines MAA, SAA and SA."""

    DEBATE = "debate"
    NO_DEBATE = "no_debate"
    SINGLE_AGENT_ATTRIBUTES = "single_agent_attributes"
    SINGLE_AGENT = "single_agent"


_UNUSED = {
    AgoraMethod.DEBATE: (),
    AgoraMethod.NO_DEBATE: ("rounds",),
    AgoraMethod.SINGLE_AGENT_ATTRIBUTES: ("rounds", "debate_first", "every_turn"),
    AgoraMethod.SINGLE_AGENT: ("rounds", "debate_first", "every_turn", "influences", "without", "only"),
}


class AgoraOptions(Options):
    """`without` and `only` name an attribute, and are the ablations of the paper's Table 3."""

    method: AgoraMethod = AgoraMethod.DEBATE
    rounds: int = Field(2, ge=1, le=10)
    debate_first: bool = False
    every_turn: bool = False
    influences: dict[str, Annotated[int, Field(ge=1, le=3)]] = {}
    without: str | None = None
    only: str | None = None

    @model_validator(mode="after")
    def _all_take_effect(self) -> Self:
        for name in _UNUSED[self.method]:
            if name in self.model_fields_set:
                raise MisplacedError([name], f"the method {self.method} has no use for this. Remove it.")
        if self.without and self.only:
            raise MisplacedError(["only"], "give either 'without' or 'only', and make another arm for the other.")
        if self.every_turn and "debate_first" in self.model_fields_set:
            raise MisplacedError(["debate_first"], "every_turn already debates before each reply. Remove this.")
        return self

    @property
    def has_agents(self) -> bool:
        return self.method in (AgoraMethod.DEBATE, AgoraMethod.NO_DEBATE)

    def seats(self, attributes: Collection[str]) -> list[str]:
        """Each agent's attribute, in speaking order."""
        for name in (self.without, self.only, *self.influences):
            if name is not None and name not in attributes:
                raise InputError(f"there is no attribute '{name}'. {suggest(name, attributes)}")
        seats = [self.only or name for name in attributes if name != self.without]
        if not seats:
            raise InputError(f"without '{self.without}' no attribute is left. Use the method single_agent instead.")
        if absent := [name for name in self.influences if name not in seats]:
            raise InputError(f"no agent in this arm has the attribute '{absent[0]}'. Remove its influence.")
        return [] if self.method is AgoraMethod.SINGLE_AGENT else seats
