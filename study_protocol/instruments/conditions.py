"""What an earlier answer must be for an item to be shown. The page tests the same, in questions.js."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from core.files.reading import Settings


def _as_list(given: object) -> list[object]:
    return [*given] if isinstance(given, list | tuple) else [given]


OneOrMore = BeforeValidator(_as_list)


class Condition(Settings):
    """Give either `answer`, or a range with one or both of `at_least` and `below`. A hidden item is not required, and
    what was entered in it is not scored or exported, though a safety event that it raised stands."""

    item: int = Field(ge=1)
    """The number of an earlier item of the same questionnaire, other than free text."""
    answer: Annotated[tuple[float, ...], OneOrMore] = ()
    """The code or codes that show this item."""
    at_least: float | None = None
    """An answer of this or more shows it."""
    below: float | None = None
    """An answer below this shows it."""

    @field_validator("answer", mode="before")
    @classmethod
    def _is_no_label(cls, given: object) -> object:
        if any(isinstance(each, bool) or str(each)[:1].isalpha() for each in _as_list(given)):
            raise ValueError("give the code of the answer, such as 1, and not its label.")
        return given

    @model_validator(mode="after")
    def _says_which_answers(self) -> Self:
        if bool(self.answer) == (self.at_least is not None or self.below is not None):
            raise ValueError("give either 'answer', as in {item: 1, answer: [2, 3]}, or 'at_least' and 'below'.")
        return self

    def is_met_by(self, values: Iterable[float]) -> bool:
        return any(
            value in self.answer
            if self.answer
            else (self.at_least is None or value >= self.at_least) and (self.below is None or value < self.below)
            for value in values
        )

    def __str__(self) -> str:
        limits = (("at least", self.at_least), ("below", self.below))
        span = " and ".join(f"{words} {limit:g}" for words, limit in limits if limit is not None)
        return f"item {self.item} is {span or ' or '.join(f'{value:g}' for value in self.answer)}"
