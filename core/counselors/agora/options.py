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
    """An option that the method cannot use is refused. `without` and `only` are the ablations of the MentalAgora
    paper's Table 3, and the attributes are `reframing`, `regard` and `solution` unless the study has its own."""

    method: AgoraMethod = AgoraMethod.DEBATE
    """`debate` is the paper's own. With `no_debate` (its MAA), each agent speaks once and hears nobody.
    `single_agent_attributes` (SAA) has the attributes in the prompt and no agents, and `single_agent` (SA) has
    neither."""
    rounds: int = Field(2, ge=1, le=10)
    """How many rounds a debate has."""
    debate_first: bool = False
    """Whether the reply to the first concern waits for its debate. Later debates still follow the reply."""
    every_turn: bool = False
    """Whether there is a debate before every reply from the first concern on, as the paper has for each post."""
    influences: dict[str, Annotated[int, Field(ge=1, le=3)]] = {}
    """Fixed influences from 1 to 3, as in `{reframing: 3, regard: 1}`. The model chooses the others."""
    without: str | None = None
    """The attribute to leave out."""
    only: str | None = None
    """The one attribute that every agent is given."""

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
