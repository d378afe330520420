"""What an arm can set about CA+."""

from typing import Literal, Self

from pydantic import Field, model_validator

from core.counselors import Options
from core.files.reading import MisplacedError


class CAPlusOptions(Options):
    """The first five are the paper's design considerations, DC1 to DC5."""

    planning: bool = True
    profile: bool = True
    knowledge: bool = True
    empathy: bool = True
    expectations: bool = True
    persona: str = "rebt"
    starter_knowledge: bool = True
    order: Literal["parallel", "paper"] = "parallel"
    middle_phase_at: float = Field(0.6, gt=0, le=1)
    from_intake: bool = False

    @model_validator(mode="after")
    def _intake_needs_a_profile(self) -> Self:
        if self.from_intake and not self.profile:
            raise MisplacedError(["from_intake"], "the intake starts the profile, which this arm has switched off.")
        return self
