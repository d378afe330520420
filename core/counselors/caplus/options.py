"""What an arm can set about CA+."""

from typing import Literal

from pydantic import Field

from core.counselors import Options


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
