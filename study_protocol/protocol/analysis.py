"""The protocol's plan of analysis: what is compared, and who counts as having kept to the protocol."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from core.datafiles import Settings
from core.llm.spec import ModelSpec
from study_protocol.protocol.values import Name, as_list


class Quality(Settings):
    """Whoever goes over a limit is flagged, and never deleted. A limit of `null` flags nobody."""

    max_failed_checks: int | None = Field(0, ge=0)
    max_short_days: int | None = Field(0, ge=0)
    max_straight_lined: int | None = Field(0, ge=0)
    max_missed_days: int | None = Field(0, ge=0)
    min_minutes: float | None = Field(None, ge=0, le=240)


class Analysis(Settings):
    primary_outcome: str = "session_minutes"
    secondary_outcomes: Annotated[tuple[str, ...] | None, BeforeValidator(lambda given: given and as_list(given))] = (
        None
    )
    reference: Name | None = None
    smallest_effect: float = Field(0.8, ge=0.01, le=10)
    quality: Quality = Quality()


class Judge(Settings):
    model: ModelSpec | None = None
    rubric: Name = "counseling_skills"


class Price(Settings):
    """What a million tokens cost."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
