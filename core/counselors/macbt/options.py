"""What an arm can set about MACBT."""

from typing import Literal

from pydantic import Field

from core.counselors import Options


class Weights(Options):
    """These are the paper's α, β and γ, by which distortions are ranked, and it gives no values for them. Severity
    leads, so that a grave thought said once can come first."""

    recency: float = Field(0.3, ge=0)
    """The weight of how lately a distortion was heard."""
    frequency: float = Field(0.3, ge=0)
    """The weight of how often it was heard."""
    severity: float = Field(0.4, ge=0)
    """The weight of how severe it was."""


class MACBTOptions(Options):
    """The first three options are the ablations of the MACBT paper's Tables VII and VIII."""

    memory: Literal["full", "none", "summary", "single_visit"] = "full"
    """With `full`, both memories, the profile, experiments and a plan carry over to the next visit. With `summary`,
    only a general summary does, and with `none`, nothing. `single_visit` has both memories within a visit, and carries
    nothing over."""
    efficacy: bool = True
    """Whether it records which techniques worked."""
    planning: bool = True
    """Whether it writes a plan for the next visit."""
    weights: Weights = Weights()
    """How distortions are ranked as targets."""

    @property
    def has_cd_memory(self) -> bool:
        return self.memory in ("full", "single_visit")
