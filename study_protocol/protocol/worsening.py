"""Which changes from a person's own baseline are brought to the clinician."""

from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import Field, model_validator

from core.files.reading import Settings
from study_protocol.instruments import Instrument
from study_protocol.protocol.values import Name


class Worsening(Settings):
    instrument: Name
    """The key of a questionnaire that is asked more than once."""
    score: Name = "total"
    """One of its scores."""
    rises_by: float | None = Field(None, gt=0)
    """A rise of this many points or more flags someone."""
    falls_by: float | None = Field(None, gt=0)
    """A fall of this many points or more flags someone. Use it in place of `rises_by` where a lower score is worse."""

    @model_validator(mode="after")
    def _has_one_direction(self) -> Self:
        if (self.rises_by is None) == (self.falls_by is None):
            raise ValueError("give one of 'rises_by' and 'falls_by', to say which change is for the worse.")
        return self

    @property
    def scale(self) -> str:
        return f"{self.instrument}.{self.score}"

    @property
    def points(self) -> float:
        return self.rises_by or self.falls_by or 0

    @property
    def in_words(self) -> str:
        return f"a {'rise' if self.rises_by else 'fall'} of {self.points:g} or more"

    def is_met(self, baseline: float, later: float) -> bool:
        return round(later - baseline if self.rises_by else baseline - later, 9) >= self.points


def reliable_deterioration(instruments: Iterable[Instrument]) -> Mapping[str, Worsening]:
    """By scale, for each that defines a reliable change."""
    rules = (
        Worsening(
            instrument=instrument.key,
            score=name,
            rises_by=rule.reliable_change if rule.better == "lower" else None,
            falls_by=rule.reliable_change if rule.better == "higher" else None,
        )
        for instrument in instruments
        for name, scale in instrument.scores.items()
        if (rule := scale.clinical) and rule.reliable_change
    )
    return {rule.scale: rule for rule in rules}
