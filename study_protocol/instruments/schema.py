"""An instrument's definition: its items, and the scales that are computed from them.

A questionnaire or a rubric is a YAML file, `instruments/KEY.yaml` in the study's folder, and a protocol names it by its
key. A key starts with a letter and holds only lower-case letters, digits and `_`. A file with the key of a built-in
instrument replaces that instrument and its Chinese wording. Any edit to the structure, scoring or words makes a new
version, and each answer is stored under the version that was shown.
"""

import hashlib
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Literal, Self, TypeVar

from pydantic import Field, model_validator

from core.errors import InputError
from core.files.reading import MisplacedError, Settings
from study_protocol.instruments.items import FilledText, Item, ItemKind, Slug, Text

NOT_OBSERVABLE = -99.0
GivenT = TypeVar("GivenT")


class Wording(StrEnum):
    stand_in = "stand-in"
    official = "official"
    own = "own"


class ClinicalChange(Settings):
    """These thresholds let the report count response, remission and reliable change."""

    better: Literal["lower", "higher"] = "lower"
    """Whether a lower or a higher score is the better one."""
    response: float | None = Field(default=None, gt=0, le=1)
    """The improvement that counts as a response, as a share of the baseline score."""
    remission: float | None = None
    """The worst score that counts as remission."""
    reliable_change: float | None = Field(default=None, gt=0)
    """The change that counts as reliable, in points."""


class Scale(Settings):
    """Each entry of `scores` defines one score, and names its items by number, from 1.

    A score leaves out the items that an answer skipped through `only_if`: a mean is of the rest, and a sum adds the
    rest without prorating. If the earlier item was declined or left empty, those that follow on it count as unanswered.
    Free text and select-all items cannot be scored, and a score's items must all be asked in the same arms.
    """

    method: Literal["mean", "sum", "check"]
    """A `check` is 1 if every item has its `expected` answer, and otherwise 0."""
    items: tuple[int, ...]
    """The numbers of the items that it is computed from."""
    reverse: tuple[int, ...] = ()
    """The numbers of the reverse-scored items, which count as `min` + `max` − the answer."""
    from_zero: bool = False
    """Whether each answer is counted from its item's `min`, as in the SUS."""
    multiplier: float = Field(default=1.0, gt=0)
    """The result is multiplied by this."""
    max_missing: int = Field(default=0, ge=0)
    """How many items may be unanswered before the score is missing. A mean uses the rest, and a sum is prorated."""
    max_declined: int = Field(default=0, ge=0)
    """The same allowance, for when every unanswered item was declined."""
    norms: Text = ""
    """Published reference values, in words."""
    clinical: ClinicalChange | None = None
    """The thresholds for clinical change."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not self.items or len(set(self.items)) < len(self.items):
            raise MisplacedError(("items",), "list one item number or more, each of them once.")
        if stray := [number for number in self.reverse if number not in self.items]:
            raise MisplacedError(("reverse",), f"item {stray[0]} is reversed, but is not among this scale's items.")
        for name in ("max_missing", "max_declined"):
            if getattr(self, name) >= len(self.items):
                raise MisplacedError((name,), f"should be less than the number of items, {len(self.items)}.")
        if self.method == "check" and (self.reverse or self.from_zero or self.multiplier != 1):
            raise MisplacedError(
                ("method",), "a check is passed or failed: it takes no reverse, from_zero or multiplier."
            )
        return self


class Instrument(Settings):
    """Beside these fields, a file may have a `response` block with an item's `kind`, `min`, `max`, `step`, `labels`,
    `left`, `right`, `optional` and `decline`. It applies to every item that names no other kind."""

    key: Slug
    name: FilledText
    """The name by which staff and the report know it."""
    title: FilledText = "A few questions"
    """The heading that respondents see."""
    citation: Text = ""
    """The publication that it comes from."""
    terms: Text = ""
    """Its licence, or the permission that it needs."""
    instructions: Text = ""
    """The text that respondents read above the items."""
    items: tuple[Item, ...]
    """The questions, in order. With a `response` block, an item can be its text alone."""
    shuffle: bool = False
    """Whether the items are shown in random order. It cannot be combined with `only_if`."""
    not_observable: bool = False
    """Whether a rater may answer "not observable". That is coded −99, left out of a mean, and unanswered in a sum."""
    daily: bool = True
    """Set it to `false` for a scale that is unfit for daily use, and `check` warns if it is asked too often."""
    wording: Wording = Wording.own
    """Whose words these are. A `stand-in` blocks going live, unless the protocol lists it in `accept_stand_in`."""
    still_stand_in: tuple[str, ...] = ()
    """What official wording left as it was, among "instructions", "labels", "poles" and "headings"."""
    scores: dict[Slug, Scale] = Field(default_factory=dict)
    """The scores, by name."""

    @property
    def has_stand_ins(self) -> bool:
        return self.wording is Wording.stand_in or bool(self.still_stand_in)

    @property
    def wording_shown(self) -> str:
        """A scale is not the published one while any part of it is a stand-in."""
        return "partly-official" if self.still_stand_in else self.wording

    @property
    def reversed_items(self) -> set[int]:
        return {number for scale in self.scores.values() for number in scale.reverse}

    @property
    def version(self) -> str:
        # Without defaults, a stored definition keeps its version when a later release adds a setting.
        for_the_report = {"scores": {"__all__": {"clinical"}}}  # which bears on no answer or score
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True, exclude=for_the_report).encode()).hexdigest()[
            :12
        ]

    def in_arm(self, arm: str | None) -> list[int]:
        """The numbers of the items that someone in this arm may meet. With no arm, those that are in every arm."""
        return [n for n, item in enumerate(self.items, 1) if not item.only_in_arms or arm in item.only_in_arms]

    def leading_to(self, number: int) -> list[int]:
        """An item's number, and those of the items that decide whether it is shown."""
        condition = self.items[number - 1].only_if
        return [number, *(self.leading_to(condition.item) if condition else ())]

    def hidden(self, answers: Mapping[int, object]) -> set[int]:
        """The items whose condition these stored answers do not meet. A hidden item's own answer meets none."""
        hidden: set[int] = set()
        for number, item in enumerate(self.items, 1):
            if condition := item.only_if:
                given = self.items[condition.item - 1].numbers_in(answers.get(condition.item))
                if condition.item in hidden or not condition.is_met_by(given):
                    hidden.add(number)
        return hidden

    def not_shown(self, answers: Mapping[int, object], arm: str | None) -> set[int]:
        return self.hidden(answers) | ({*range(1, len(self.items) + 1)} - {*self.in_arm(arm)})

    def counted(self, answers: Mapping[int, GivenT]) -> dict[int, GivenT]:
        """Stored answers, less those to hidden items, and wrong entries that were kept as typed."""
        hidden = self.hidden(answers)
        return {
            number: given
            for number, given in answers.items()
            if number not in hidden and (not isinstance(given, str) or self.items[number - 1].takes(given))
        }

    def as_rubric(self) -> Self:
        """Itself, if raters and the judge can fill it in.

        Any instrument can be a rubric for raters or the judge, unless it has an item with `kind: multiple`, `only_if`,
        `only_in_arms` or `decline`. Use `not_observable` for what a transcript cannot show. The judge skips free-text
        items, and rates a `line` or `number` of more than 20 steps on 11 points.
        """
        for number, item in enumerate(self.items, 1):
            if item.kind is ItemKind.multiple or item.only_if or item.only_in_arms or item.decline:
                raise InputError(
                    f"'{self.key}' cannot be a rubric, because of item {number}. A rubric has no kind: multiple, "
                    "only_if, only_in_arms or decline. For what a rater cannot judge, use not_observable."
                )
        return self

    @model_validator(mode="before")
    @classmethod
    def _spread_response(cls, data: Any) -> Any:
        """Give the `response` block to every item that does not name another kind."""
        if not isinstance(data, dict) or not isinstance(data.get("items"), list | tuple):
            return data
        data = dict(data)
        shared = data.pop("response") if isinstance(data.get("response"), dict) else {}
        items = [{"text": item} if isinstance(item, str) else item for item in data["items"]]
        data["items"] = [
            shared | item if isinstance(item, dict) and item.get("kind") in (None, shared.get("kind")) else item
            for item in items
        ]
        return data

    @model_validator(mode="after")
    def _items_fit_together(self) -> Self:
        if not self.items:
            raise MisplacedError(("items",), "there are no items. Add one or more.")
        names = [item.name for item in self.items]
        for index, item in enumerate(self.items):
            if item.name and (first := names.index(item.name)) < index:
                raise MisplacedError(("items", index, "name"), f"item {first + 1} has this name too. Rename one.")
            if self.not_observable and item.min <= NOT_OBSERVABLE <= item.max:
                raise MisplacedError(("items", index), f"{NOT_OBSERVABLE:g} means 'not observable'. Change the range.")
        return self

    @model_validator(mode="after")
    def _conditions_can_be_met(self) -> Self:
        for index, item in enumerate(self.items):
            if (condition := item.only_if) is None:
                continue
            at = ("items", index, "only_if")
            if self.shuffle:
                raise MisplacedError(at, "shuffled items cannot follow on one another. Remove this, or shuffle.")
            if condition.item > index:
                raise MisplacedError(at, f"name an item that comes before this one, which is item {index + 1}.")
            earlier = self.items[condition.item - 1]
            if earlier.kind is ItemKind.text:
                raise MisplacedError(at, f"item {condition.item} is free text, which no condition can read.")
            if earlier.kind is ItemKind.multiple and not condition.answer:
                raise MisplacedError(at, f"item {condition.item} takes several answers. List them under 'answer'.")
            possible = [
                value
                for value in earlier.codes or (earlier.min, earlier.max, condition.at_least, *condition.answer)
                if value is not None and earlier.min <= value <= earlier.max and not earlier.is_declined(value)
            ]
            if not (condition.is_met_by(possible) and {*condition.answer} <= {*possible}):
                raise MisplacedError(at, f"item {condition.item} takes no such answer. Check its codes or its range.")
            if earlier.only_in_arms and not (item.only_in_arms and {*item.only_in_arms} <= {*earlier.only_in_arms}):
                raise MisplacedError(at, f"item {condition.item} is only in some arms. Give this its only_in_arms too.")
        if all(item.only_if or item.only_in_arms for item in self.items):
            advice = "For a whole questionnaire, use questionnaires.only_in_arms in the protocol."
            raise MisplacedError(("items",), f"one item at least must be shown to everyone. {advice}")
        return self

    @model_validator(mode="after")
    def _scales_can_be_computed(self) -> Self:
        for name, scale in self.scores.items():
            for index, number in enumerate(scale.items):
                at = ("scores", name, "items", index)
                if not 1 <= number <= len(self.items):
                    raise MisplacedError(at, f"there is no item {number}. They run from 1 to {len(self.items)}.")
                if (item := self.items[number - 1]).kind is ItemKind.multiple:
                    raise MisplacedError(at, f"item {number} takes several answers, so it cannot be scored.")
                if item.decline_option is not None:
                    raise MisplacedError(at, f"item {number} is scored, so use decline: true and no decline_option.")
                if {*item.only_in_arms} != {*self.items[scale.items[0] - 1].only_in_arms}:
                    raise MisplacedError(at, "a score's items must be in the same arms, or it would differ by arm.")
                if item.kind is ItemKind.text:
                    raise MisplacedError(at, f"item {number} is free text, which cannot be scored. Leave it out.")
                if scale.method == "check" and self.items[number - 1].expected is None:
                    raise MisplacedError(at, f"item {number} has no 'expected' answer to check against. Add one.")
        return self
