"""What an arm can set about CA+."""

from pydantic import Field

from core.counselors import Options


class CAPlusOptions(Options):
    middle_phase_at: float = Field(0.6, gt=0, le=1, description="How complete the profile must be to leave assessment")
