"""The 37 dimensions of daily functioning, and the questions that ask about them.

`caiti/dimensions.yaml` in the study's folder replaces `core/counselors/caiti/data/dimensions.yaml`. Under `dimensions`,
it must list all 37 in order.
"""

from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from core.files.reading import MisplacedError, Settings, YamlFile, read_text
from core.safety.screen import Category, Risk

COUNT = 37
OWN_FILE = Path("caiti/dimensions.yaml")
Points = Literal[0, 1, 2]
"""0 is doing well, 1 is some difficulty, and 2 needs attention."""


class Question(Settings):
    """A yes-or-no question has both `yes` and `no`, and an open question has neither. A score of 0 is doing well, 1 is
    some difficulty, and 2 needs attention."""

    text: dict[str, str]
    """The question, by language."""
    yes: Points | None = None
    """What Yes scores."""
    no: Points | None = None
    """What No scores."""

    @property
    def is_open(self) -> bool:
        return self.yes is None

    @model_validator(mode="after")
    def _scores_both_or_neither(self) -> Self:
        if (self.yes is None) != (self.no is None):
            raise MisplacedError([], "give both yes and no a score, or neither for an open question.")
        return self


class Dimension(Settings):
    """One dimension of daily functioning."""

    number: int
    """Its number, from 1."""
    name: str
    """Its name for staff and the model."""
    topic: dict[str, str]
    """What participants see it called, by language."""
    importance: float = Field(ge=0, le=1)
    """The questioner's starting value for it. A higher one is asked earlier."""
    risk: Risk = Risk.NONE
    """The risk that a score of 2 is reported to the safety layer as."""
    risk_category: Category | None = None
    """The category of that risk."""
    questions: tuple[Question, ...] = Field(min_length=1)
    """The questions that ask about it."""


class _File(Settings):
    dimensions: tuple[Dimension, ...]

    @model_validator(mode="after")
    def _are_all_there(self) -> Self:
        if [each.number for each in self.dimensions] != list(range(1, COUNT + 1)):
            raise MisplacedError(["dimensions"], f"list all {COUNT}, numbered in order from 1.")
        return self


def load_dimensions(folder: Path | None = None) -> dict[int, Dimension]:
    """By number: the study's own file if it has one, and otherwise the one that ships."""
    own = folder / OWN_FILE if folder else None
    path = own if own and own.exists() else Path(__file__).with_name("data") / OWN_FILE.name
    return {each.number: each for each in _parse(read_text(path), str(path)).dimensions}


@lru_cache(maxsize=8)
def _parse(text: str, name: str) -> _File:
    return YamlFile.parse(text, name).validate(_File)
