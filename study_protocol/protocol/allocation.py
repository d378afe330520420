"""The protocol's allocation section, and whether it suits the questionnaires and the sample."""

from collections.abc import Mapping
from enum import StrEnum
from math import prod
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from core.errors import InputError
from core.files.reading import MisplacedError, Settings, suggest
from study_protocol.instruments import Instrument, Item, ItemKind, score_range
from study_protocol.protocol.values import Name, as_list


class AllocationMethod(StrEnum):
    MINIMIZATION = "minimization"
    BLOCKS = "blocks"


class ScoreFactor(Settings):
    instrument: Name
    """The key of a questionnaire in the intake or pre-test."""
    score: Name
    """One of its scores, such as `total`."""
    bands: tuple[float, ...] = Field(min_length=1)
    """Where each level starts. `[15]` gives under 15, and 15 or more."""

    @property
    def key(self) -> str:
        """What a person's level is stored under. No intake item has a dot in its name."""
        return f"{self.instrument}.{self.score}"


def _name_or_score(value: object, _: ValidatorFunctionWrapHandler) -> "str | ScoreFactor":
    """Chosen here, since pydantic would report a mistake once for each of the two."""
    return value if isinstance(value, str) else ScoreFactor.model_validate(value)


Factor = Annotated[str | ScoreFactor, WrapValidator(_name_or_score)]


class Allocation(Settings):
    method: AllocationMethod = AllocationMethod.MINIMIZATION
    """An arm is [drawn](design.md#randomization) by Pocock and Simon's minimization, or from permuted blocks within each
    stratum."""
    factors: Annotated[tuple[Factor, ...], BeforeValidator(as_list)] = ("age", "gender", "occupation", "education")
    """What the arms are balanced on: intake items by name, and scores. A number is cut at its `bands`."""
    probability: float = Field(0.8, ge=0.5, le=1)
    """In minimization, the chance of taking the arm that balances best."""
    per_arm_in_a_block: tuple[Annotated[int, Field(ge=1, le=10)], ...] = Field((1, 2), min_length=1)
    """Each block holds every arm one of these numbers of times, chosen at random and multiplied by the arm's ratio."""

    @property
    def factor_keys(self) -> list[str]:
        return [factor if isinstance(factor, str) else factor.key for factor in self.factors]

    @model_validator(mode="after")
    def _no_factor_is_repeated(self) -> Self:
        for index, key in enumerate(keys := self.factor_keys):
            if key in keys[:index]:
                raise MisplacedError(["factors", index], f"'{key}' is listed twice. Remove one.")
        return self


def count_levels(factor: str | ScoreFactor, intake: Instrument | None, asked: Mapping[str, Instrument]) -> int:
    """Raises `InputError` if people cannot be balanced on it. `asked` is all that comes before allocation."""
    if isinstance(factor, str):
        item = _intake_item(factor, intake)
        return len(item.bands) + 1 if item.bands else len(item.codes)
    low, high = range_of(factor.instrument, factor.score, asked)
    if list(factor.bands) != sorted({cut for cut in factor.bands if low < cut <= high}):
        raise InputError(f"bands should rise, and lie above {low:g} and no higher than {high:g}, as the score does.")
    return len(factor.bands) + 1


def _intake_item(name: str, intake: Instrument | None) -> Item:
    items = {item.name: item for item in (intake.items if intake else ()) if item.name}
    if name not in items:
        advice = suggest(name, items) if items else "With no intake, write 'factors: []' under allocation."
        example = "A score is written as {instrument: phq9, score: total, bands: [15]}."
        raise InputError(f"the intake has no question named '{name}'. {advice} {example}")
    item = items[name]
    is_unbanded = item.kind in (ItemKind.number, ItemKind.line) and not item.bands
    if is_unbanded or item.kind in (ItemKind.text, ItemKind.multiple):
        raise InputError(f"'{name}' cannot be balanced on. Use a choice, or a number that has bands.")
    return item


def range_of(key: str, score: str, asked: Mapping[str, Instrument]) -> tuple[float, float]:
    """Of a score that must be known before allocation."""
    if key not in asked:
        raise InputError(f"'{key}' is neither the intake nor a pre-test. Add it to questionnaires.pre_test.")
    if score not in (scores := asked[key].scores):
        raise InputError(f"'{key}' has no score '{score}'. {suggest(score, scores) if scores else 'It has none.'}")
    if asked[key].items[scores[score].items[0] - 1].only_in_arms:
        raise InputError(f"the items of '{score}' are only in some arms, so they are not asked before allocation.")
    return score_range(asked[key], score)


def thin_strata(rules: Allocation, levels: list[int], ratios: Mapping[str, int], people: int | None) -> str | None:
    """Why these blocks could not keep the arms in balance, if they could not. `levels` are counted for each factor.

    Only a finished block is balanced, so the average stratum must be able to fill the largest.
    """
    if rules.method is not AllocationMethod.BLOCKS or not levels or len(ratios) == 1:
        return None
    strata, block = prod(levels), sum(ratios.values()) * max(rules.per_arm_in_a_block)
    if people and people >= strata * block:
        return None
    each = " × ".join(f"{count} of {key}" for count, key in zip(levels, rules.factor_keys, strict=True))
    planned = f"{people:,} are planned" if people else "sample_size is not set"
    return (
        f"Blocks cannot keep the arms in balance here. The factors make {strata:,} strata ({each}), and it takes "
        f"{strata * block:,} people to fill a block of {block} in each, but {planned}."
    )
