"""One question: what it asks, and which answers it takes."""

import re
from bisect import bisect_right
from enum import StrEnum
from math import isfinite
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from core.errors import InputError
from core.files.reading import MisplacedError, Settings
from core.safety.screen import Category
from study_protocol.instruments.conditions import Condition, OneOrMore

MAX_TEXT_LENGTH = 5000
MAX_POINTS = 101
DECLINED = -98.0
"""How "prefer not to answer" is stored. A page sends `DECLINING` for it, which nobody would type."""
DECLINING = "__declined__"
SLUG = re.compile(r"[a-z][a-z0-9_]*")


def _slug(name: str) -> str:
    if not SLUG.fullmatch(name):
        raise ValueError(f"'{name}' should start with a letter and hold only lower-case letters, digits and _.")
    return name


def _filled(text: str) -> str:
    if not text:
        raise ValueError("this is empty. Write the text.")
    return text


Slug = Annotated[str, AfterValidator(_slug)]
Text = Annotated[str, StringConstraints(strip_whitespace=True)]
FilledText = Annotated[Text, AfterValidator(_filled)]


class ItemKind(StrEnum):
    likert = "likert"
    """One point is chosen on a scale of whole numbers. It needs `labels`, or `min` and `max`."""
    line = "line"
    """A mark is placed on a slider from `min` to `max`, whose ends `left` and `right` can name."""
    bipolar = "bipolar"
    """One point is chosen between the poles `left` and `right`. It needs `min` and `max`, and no `text`."""
    choice = "choice"
    """One of two or more `labels` is chosen."""
    multiple = "multiple"
    """One or more of the `labels` are ticked. It cannot be scored or used as an allocation factor."""
    number = "number"
    """A number from `min` to `max` is typed."""
    text = "text"
    """Free text is typed, and the risk screen reads it."""


LISTED = (ItemKind.choice, ItemKind.multiple)
LABELLED = (ItemKind.likert, *LISTED)
POLED = (ItemKind.line, ItemKind.bipolar)
CODED = (*LABELLED, ItemKind.bipolar)


class AnswerFormat(Settings):
    """The form of an answer, which an instrument's items may share."""

    kind: ItemKind
    """How the item is answered."""
    min: float = 0.0
    """The lowest answer. With `labels`, it is otherwise their lowest code."""
    max: float = 0.0
    """The highest answer. With `labels`, it is otherwise their highest code."""
    step: float = Field(default=1.0, gt=0)
    """The distance between two possible answers."""
    labels: dict[int, FilledText] = Field(default_factory=dict)
    """The answers' labels. A list has one for every point, and is coded from `min`, or else from 1. They can also be
    given by code, as in `{1: Never, 7: Always}`."""
    left: Text = ""
    """The words at the low end of a `line` or `bipolar` item."""
    right: Text = ""
    """The words at its high end."""
    optional: bool = False
    """Whether it may be left unanswered."""
    decline: bool | None = None
    """Whether it offers "Prefer not to answer", which is coded −98. By default, risk items do, and so do the intake's
    items that are not scored or checks, unless they are `optional`. It is not offered before allocation on an item that
    a screen-out rule depends on."""

    @property
    def codes(self) -> list[int]:
        """The answers to pick from, in the order shown; none for a line, a number or a text."""
        if self.kind in LISTED:
            return list(self.labels)
        return list(range(int(self.min), int(self.max) + 1, int(self.step))) if self.kind in CODED else []

    @model_validator(mode="before")
    @classmethod
    def _range_from_labels(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        labels = data.get("labels")
        if isinstance(labels, list):
            low, step = _whole(data.get("min")), _whole(data.get("step")) or 1
            first = 1 if low is None else low
            labels = {first + index * step: label for index, label in enumerate(labels)}
            if labels and _whole(data.get("max")) not in (None, max(labels)):
                raise MisplacedError(
                    ("labels",),
                    f"these run from {first} to {max(labels)}, but max is {data['max']}. "
                    "Give a label for every point, or write them by code, as in {1: Never, 5: Always}.",
                )
        if not isinstance(labels, dict):
            return data
        codes = [code for code in map(_whole, labels) if code is not None] or [0]
        return {"min": min(codes), "max": max(codes), **data, "labels": labels}

    @model_validator(mode="after")
    def _settings_suit_the_kind(self) -> Self:
        if self.labels and self.kind not in LABELLED:
            raise MisplacedError(("labels",), f"a {self.kind} item has no labels. Remove them, or change the kind.")
        if (self.left or self.right) and self.kind not in POLED:
            raise MisplacedError(("left" if self.left else "right",), "only line and bipolar items have poles.")
        if self.kind is ItemKind.text:
            if self.min or self.max:
                raise MisplacedError(("max" if self.max else "min",), "a text item has no range. Remove it.")
        elif self.kind in LISTED:
            if len(self.labels) < 2:
                raise MisplacedError(("labels",), "a choice needs two options or more, such as labels: [Yes, No].")
            if (self.min, self.max) != (min(self.labels), max(self.labels)):
                raise MisplacedError(("labels",), "a choice takes its range from its options. Remove min and max.")
        else:
            self._check_range()
        return self

    def _check_range(self) -> None:
        if "min" not in self.model_fields_set or "max" not in self.model_fields_set:
            raise ValueError(f"a {self.kind} item needs both min and max.")
        if self.min >= self.max:
            raise MisplacedError(("max",), f"max ({_show(self.max)}) should be above min ({_show(self.min)}).")
        if self.step > self.max - self.min or self._on_step(self.max) is None:
            raise MisplacedError(("step",), f"steps of {_show(self.step)} do not lead from min to max.")
        if self.kind in CODED:
            if self.min % 1 or self.step % 1 or (self.max - self.min) / self.step >= MAX_POINTS:
                raise ValueError(f"a {self.kind} item has up to {MAX_POINTS} whole-numbered points. Use kind: line.")
            if stray := [code for code in self.labels if code not in self.codes]:
                raise MisplacedError(("labels",), f"{stray[0]} has a label, but is not a point from min to max.")

    def _on_step(self, value: float) -> float | None:
        """The step that `value` stands on, free of floating-point dust, or None if it is between two."""
        steps = (value - self.min) / self.step
        return round(self.min + round(steps, 0) * self.step, 9) if abs(steps - round(steps, 0)) < 1e-6 else None


class Item(AnswerFormat):
    text: Text = ""
    """The question or statement."""
    name: Slug | None = None
    """Its name as an allocation factor and as a column of the export, for an intake's item. In a rubric, it names the
    criterion."""
    bands: tuple[float, ...] = ()
    """Where each level starts, for allocation. `[6, 9]` gives under 6, 6 to under 9, and 9 or more."""
    expected: int | None = None
    """The right answer to an attention check."""
    group: Text = ""
    """A heading that it shares with its neighbors."""
    concern_from: float | None = None
    """An answer of this or more raises a safety event as a concern. So does declining a risk item."""
    crisis_from: float | None = None
    """An answer of this or more raises a safety event as a crisis."""
    risk_category: Category | None = None
    """The category of that safety event."""
    only_if: Condition | None = None
    """The earlier answer that the item is shown for."""
    only_in_arms: Annotated[tuple[str, ...], OneOrMore] = ()
    """The arms in which it is asked. Nobody is asked it before allocation."""
    none_option: int | None = None
    """In a `multiple` item, the code of "none of these". It cannot be ticked with another, and reaches no threshold."""
    decline_option: int | None = None
    """In a `choice` item, the code of its own "prefer not to say", so that no second one is added. Where `decline` is
    on by default, the usual English and Chinese wordings are recognized without this."""

    @property
    def can_decline(self) -> bool:
        return bool(self.decline) or self.decline_option is not None

    @property
    def tells_of_risk(self) -> bool:
        return self.concern_from is not None or self.crisis_from is not None

    @model_validator(mode="after")
    def _special_options_fit(self) -> Self:
        for name, kind in (("none_option", ItemKind.multiple), ("decline_option", ItemKind.choice)):
            if (code := getattr(self, name)) is not None and (self.kind is not kind or code not in self.codes):
                raise MisplacedError((name,), f"give the code of one of the options of an item of kind: {kind}.")
        if self.decline and self.decline_option is not None:
            raise MisplacedError(("decline",), "decline_option already says how to decline. Remove one of the two.")
        if self.decline and self.min <= DECLINED <= self.max:
            raise MisplacedError(("decline",), f"{DECLINED:g} means 'prefer not to answer'. Change the range.")
        if self.kind is ItemKind.multiple and (self.min < 0 or self.bands or self.expected is not None):
            raise ValueError("a multiple item has no bands, no expected answer and no code below 0.")
        return self

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.kind is ItemKind.bipolar and not (self.left and self.right):
            raise ValueError("a bipolar item needs both poles, as in {left: Cold, right: Warm}.")
        if self.kind is not ItemKind.bipolar and not self.text:
            raise ValueError("'text' is missing. Add the question.")
        if list(self.bands) != sorted({cut for cut in self.bands if self.min < cut <= self.max}):
            raise MisplacedError(("bands",), "bands should rise, and lie above min and no higher than max.")
        if self.expected is not None and not (self.takes(self.expected) and self.parse(self.expected) == self.expected):
            raise MisplacedError(("expected",), f"{self.expected} is not an answer that this item takes.")
        return self

    def parse(self, raw: object) -> float | str | None:
        """The answer as it is stored, or None if there is none. The InputError is worded for the respondent."""
        if raw is None or (isinstance(raw, str) and not raw.strip()):
            return None
        if self.decline and raw in (DECLINING, DECLINED):
            return DECLINED
        if raw == DECLINING:
            raise InputError("Please answer this one.")
        if self.kind is ItemKind.text:
            return _free_text(raw)
        if self.kind is ItemKind.multiple:
            return self._ticks(raw)
        value = _number(raw)
        if self.kind in CODED:
            if value is None or value not in self.codes:
                raise InputError("Please choose one of the options.")
            return value
        if value is None or not self.min <= value <= self.max:
            raise InputError(f"Please give a number from {_show(self.min)} to {_show(self.max)}.")
        if (exact := self._on_step(value)) is None:
            whole = self.step == 1 and self.min.is_integer()
            raise InputError("Please give a whole number." if whole else f"Please use steps of {_show(self.step)}.")
        return exact

    def _ticks(self, raw: object) -> str:
        """The codes in the order shown, with semicolons between them, which no spreadsheet takes for a decimal mark."""
        ticked = {_number(each) for each in re.split(r"[;,]", str(raw))}
        if not ticked <= set(self.codes):
            raise InputError("Please choose among the options.")
        if self.none_option is not None and self.none_option in ticked and len(ticked) > 1:
            raise InputError(f"Please choose either “{self.labels[self.none_option]}” or the others.")
        return ";".join(str(code) for code in self.codes if code in ticked)

    def takes(self, raw: object) -> bool:
        try:
            self.parse(raw)
        except InputError:
            return False
        return True

    def is_declined(self, given: object) -> bool:
        return given is not None and given == (DECLINED if self.decline else self.decline_option)

    def numbers_in(self, given: object) -> list[float]:
        """The number or code of a stored answer, or each ticked code. Free text and a declined item have none."""
        if self.is_declined(given):
            return []
        if self.kind is ItemKind.multiple and given is not None:
            return [float(code) for code in str(given).split(";")]
        return [given] if isinstance(given, int | float) else []

    def amounts_in(self, given: object) -> list[float]:
        """What a threshold is held against. "None of these" reaches none, whatever its code."""
        return [value for value in self.numbers_in(given) if value != self.none_option]

    def meaning(self, given: float | str) -> str | None:
        """What a stored code stands for, if it has a label."""
        if self.is_declined(given):
            return self.labels.get(int(given), "Prefer not to answer")
        codes = [int(value) for value in self.numbers_in(given) if value in self.labels]
        return "; ".join(self.labels[code] for code in codes) or None

    def level(self, value: float | str | None) -> str:
        """The group that this answer puts a person in, for balancing arms. Each band starts at its cut point."""
        answer = self.parse(value)
        if answer is None:
            return "missing"
        if self.decline and answer == DECLINED:
            return "declined"
        if isinstance(answer, str):
            return "answered"  # levels are kept in the clear, so they must not carry free text
        return band_of(answer, self.bands) if self.bands and not self.is_declined(answer) else _show(answer)


def band_of(value: float, bands: tuple[float, ...]) -> str:
    band, cuts = bisect_right(bands, value), [_show(cut) for cut in bands]
    if band == 0:
        return f"under {cuts[0]}"
    return f"{cuts[-1]} or more" if band == len(cuts) else f"{cuts[band - 1]} to under {cuts[band]}"


def as_typed(raw: object) -> str | None:
    """A wrong entry in a form that can be stored, if it has one."""
    try:
        return None if raw == DECLINING else _free_text(raw)
    except InputError:
        return None


def _free_text(raw: object) -> str:
    if not isinstance(raw, str) and _number(raw) is None:
        raise InputError("Please type your answer.")
    # A browser can send half an emoji, which could not be stored as UTF-8.
    text = str(raw).strip().encode(errors="replace").decode()
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"Please keep your answer within {MAX_TEXT_LENGTH:,} characters.")
    return text


def _number(raw: object) -> float | None:
    if isinstance(raw, bool) or not isinstance(raw, str | int | float) or (isinstance(raw, str) and "_" in raw):
        return None
    try:
        value = float(raw)
    except (ValueError, OverflowError):
        return None
    return value if isfinite(value) else None


def _whole(raw: object) -> int | None:
    value = _number(raw)
    return int(value) if value is not None and value.is_integer() else None


def _show(number: float) -> str:
    return f"{number:.12g}"
