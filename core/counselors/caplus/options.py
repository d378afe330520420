"""What an arm can set about CA+."""

from typing import Literal, Self

from pydantic import Field, model_validator

from core.counselors import Options
from core.files.reading import MisplacedError


class CAPlusOptions(Options):
    """The first five options are the CA+ paper's design considerations, DC1 to DC5. Turn one off for its ablation."""

    planning: bool = True
    """Whether it plans goals, an agenda and actions. Without it, an objection changes no plan."""
    profile: bool = True
    """Whether it keeps a case conceptualization and records. Without it, there is no phase and no recall of earlier
    visits, though the plan carries over."""
    knowledge: bool = True
    """Whether it retrieves instruction-example pairs. It must be `false` in a language other than English or
    Chinese."""
    empathy: bool = True
    """Whether it adapts to the client's feelings, takes on a persona and keeps their preferences."""
    expectations: bool = True
    """Whether the paper's four expectations are in the system prompt."""
    persona: str = "rebt"
    """The key of its persona, unless the participant chose a role."""
    starter_knowledge: bool = True
    """Whether it searches the starter base as well as the study's own books."""
    order: Literal["parallel", "paper"] = "parallel"
    """With `parallel`, the reply is drafted beside the appraisal, and notes and planning follow it. With `paper`, they
    all come before the reply, which is slower."""
    middle_phase_at: float = Field(0.6, gt=0, le=1)
    """The share of the profile's seven sections that must be known well enough for the middle phase to begin."""
    from_intake: bool = False
    """Whether the profile starts from the intake and pre-test. It needs `profile`."""

    @model_validator(mode="after")
    def _intake_needs_a_profile(self) -> Self:
        if self.from_intake and not self.profile:
            raise MisplacedError(["from_intake"], "the intake starts the profile, which this arm has switched off.")
        return self
