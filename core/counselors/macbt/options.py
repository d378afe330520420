"""What an arm can set about MACBT."""

from typing import Literal

from pydantic import Field

from core.counselors import Options


class Weights(Options):
    """The paper's α, β and γ. It gives no values. Severity leads, so that a grave thought said once can come first."""

    recency: float = Field(0.3, ge=0)
    frequency: float = Field(0.3, ge=0)
    severity: float = Field(0.4, ge=0)


class MACBTOptions(Options):
    """The first three are the ablations of the paper's Tables VII and VIII."""

    memory: Literal["full", "none", "summary", "single_visit"] = "full"
    efficacy: bool = True
    planning: bool = True
    weights: Weights = Weights()

    @property
    def has_cd_memory(self) -> bool:
        return self.memory in ("full", "single_visit")
