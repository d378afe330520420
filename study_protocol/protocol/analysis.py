"""The protocol's plan of analysis: what is compared, and who counts as having kept to the protocol."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from core.files.reading import Settings
from core.llm.spec import ModelSpec
from study_protocol.protocol.values import Name, as_list


class Quality(Settings):
    max_failed_checks: int | None = Field(0, ge=0)
    """How many attention checks may be failed."""
    max_short_days: int | None = Field(0, ge=0)
    """How many finished conversations may have `session_minutes` under `min_minutes`."""
    max_straight_lined: int | None = Field(0, ge=0)
    """How many forms may have one answer to every item of a scale with four items or more, some of them reversed. The
    midpoint does not count, since it can be true."""
    max_missed_days: int | None = Field(0, ge=0)
    """How many study days may go by without a finished visit. A postponed day is not missed."""
    min_minutes: float | None = Field(None, ge=0, le=240)
    """A conversation is short below this. Otherwise it is the `minutes_a_day` that was in force."""


class Analysis(Settings):
    primary_outcome: str = "session_minutes"
    """[A measure over the visits or at a time](results.md#outcomes), such as `srs_total` or `week4_phq9_total`."""
    secondary_outcomes: Annotated[tuple[str, ...] | None, BeforeValidator(lambda given: given and as_list(given))] = (
        None
    )
    """The secondary outcomes, which are otherwise all the others but `wait_minutes`. Fewer mean a milder correction for
    multiplicity."""
    reference: Name | None = None
    """The arm that the others are compared with. Otherwise it is the first."""
    smallest_effect: float = Field(0.8, ge=0.01, le=10)
    """The standardized difference that `check` works out the sample for."""
    expected_attrition: float | None = Field(None, ge=0, lt=0.95)
    """The share who will give no primary outcome, for power. Otherwise it is 0.2 for an outcome at a later time, and
    else 0."""
    baseline_correlation: float = Field(0.5, ge=0, lt=0.95)
    """How the primary outcome will correlate with its baseline, if it has one, for power."""
    quality: Quality = Quality()
    """Whoever goes over one of these is [flagged](results.md#statistical-methods). `null` flags nobody."""


class JudgeSettings(Settings):
    model: ModelSpec | None = None
    """The judge's model, in place of the study's."""
    rubric: Name = "counseling_skills"
    """The key of [a rubric](expert-review.md#the-model-judge)."""


class Price(Settings):
    input: float = Field(ge=0)
    """The price of a million tokens of prompt."""
    output: float = Field(ge=0)
    """The price of a million tokens written."""
