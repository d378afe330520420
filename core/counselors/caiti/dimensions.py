"""The 37 dimensions of daily functioning, and the questions that ask about them."""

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
    """`text` is by language. `yes` and `no` are what those answers score, and an open question has neither."""

    text: dict[str, str]
    yes: Points | None = None
    no: Points | None = None

    @property
    def is_open(self) -> bool:
        return self.yes is None

    @model_validator(mode="after")
    def _scores_both_or_neither(self) -> Self:
        if (self.yes is None) != (self.no is None):
            raise MisplacedError([], "give both yes and no a score, or neither for an open question.")
        return self


class Dimension(Settings):
    """`topic` is what participants see it called, by language. A score of 2 is reported to the safety layer as `risk`."""

    number: int
    name: str
    topic: dict[str, str]
    importance: float = Field(ge=0, le=1)
    risk: Risk = Risk.NONE
    risk_category: Category | None = None
    questions: tuple[Question, ...] = Field(min_length=1)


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
