"""Laying other words over an instrument, leaving its structure and scoring as they are."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, TypeAdapter, model_validator

from core.files.reading import Location, MisplacedError, Settings
from study_protocol.instruments.items import LABELLED, LISTED, POLED, FilledText, Item, ItemKind, Text
from study_protocol.instruments.schema import Instrument, Wording

_SEPARATOR = re.compile(r"\s*[|｜\t]\s*")
_BY_CODE = TypeAdapter(dict[int, FilledText])
_IN_ORDER = TypeAdapter(list[FilledText])


def _labels(given: object) -> dict[int, str] | list[str]:
    """Picks the form first, since a failed union would report the same fault once for each form."""
    return _BY_CODE.validate_python(given) if isinstance(given, dict) else _IN_ORDER.validate_python(given)


Labels = Annotated[dict[int, str] | list[str], BeforeValidator(_labels)]


class ResponseWords(Settings):
    labels: Labels | None = None
    """The answers' labels, as a list with one for every point, or by code. A `likert` item needs its two ends at least,
    as in `{0: First, 3: Last}`."""
    left: FilledText | None = None
    """The words at the low end of a `line` or `bipolar` item."""
    right: FilledText | None = None
    """The words at its high end. Give both poles or neither."""

    @model_validator(mode="after")
    def _has_both_poles_or_neither(self) -> Self:
        if (self.left is None) != (self.right is None):
            raise MisplacedError(("left" if self.left else "right",), "give both poles, left and right.")
        return self


class ItemWords(ResponseWords):
    """Each entry of `items` is an item's text alone, or has these fields."""

    text: Text | None = None
    """The question or statement."""
    group: Text | None = None
    """The heading that it stands under."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_text(cls, data: Any) -> Any:
        return {"text": data} if isinstance(data, str) else data


class Words(ResponseWords):
    """A wording file must have `items`, and may have these fields beside it. Its own labels and poles go to each item
    that can take them and gives none."""

    title: FilledText | None = None
    """The heading that respondents see."""
    instructions: Text | None = None
    """The text that they read above the items."""
    items: tuple[ItemWords, ...]


def reword(instrument: Instrument, words: Words) -> Instrument:
    """The instrument in these words. Raises MisplacedError, located in `words`, where they do not fit."""
    count = len(instrument.items)
    if len(words.items) != count:
        raise MisplacedError(
            ("items", count) if len(words.items) > count else ("items",),
            f"{instrument.key} has {count} items, but this file has {len(words.items)}. Give each item once, in order.",
        )
    kinds = {item.kind for item in instrument.items}
    if words.labels is not None and kinds.isdisjoint(LABELLED):
        raise MisplacedError(("labels",), f"no item of {instrument.key} has labels. Remove them.")
    if words.left and kinds.isdisjoint(POLED):
        raise MisplacedError(("left",), f"no item of {instrument.key} has poles. Name its points under 'labels'.")

    changes = [_changes(item, words, index) for index, item in enumerate(instrument.items)]
    for index, change in enumerate(changes):
        first = changes.index(change)
        original, item = instrument.items[first], instrument.items[index]
        if (original.text, original.left, original.right) != (item.text, item.left, item.right):
            raise MisplacedError(("items", index), f"this repeats item {first + 1}. Give each item once.")
    pairs = list(zip(instrument.items, changes, strict=True))
    update = words.model_dump(include={"title", "instructions"}, exclude_none=True)
    update["items"] = tuple(item.model_copy(update=change) for item, change in pairs)
    if instrument.wording is Wording.stand_in:
        kept = {
            "instructions": instrument.instructions and words.instructions is None,
            "labels": any(item.labels and "labels" not in change for item, change in pairs),
            "poles": any(item.left and "left" not in change for item, change in pairs),
            "headings": any(item.group and "group" not in change for item, change in pairs),
        }
        update |= {"wording": Wording.official, "still_stand_in": tuple(part for part in kept if kept[part])}
    return instrument.model_copy(update=update)


def _changes(item: Item, words: Words, index: int) -> dict[str, Any]:
    own, at = words.items[index], ("items", index)
    change = own.model_dump(exclude_none=True)
    if own.text and not own.left:
        del change["text"]
        change |= _split(own.text, item, at)
    if item.kind is ItemKind.bipolar and "left" not in change:
        raise MisplacedError(at, "this item needs both poles, left and right.")
    if item.kind is not ItemKind.bipolar and not change.get("text"):
        raise MisplacedError(at, "this item needs its text.")

    if own.left and item.kind not in POLED:
        raise MisplacedError((*at, "left"), f"this is a {item.kind} item, which has no poles.")
    if words.left and item.kind in POLED:
        change = {"left": words.left, "right": words.right} | change
    if own.labels is not None:
        change["labels"] = _coded(own.labels, item, (*at, "labels"))
    elif words.labels is not None and item.kind in LABELLED:
        change["labels"] = _coded(words.labels, item, ("labels",))
    return change


def _split(line: str, item: Item, at: Location) -> dict[str, str]:
    parts = _SEPARATOR.split(line)
    forms = [["left", "right"] if item.kind is ItemKind.bipolar else ["text"]]
    if item.kind in POLED and item.text:
        forms.append(["text", "left", "right"])
    for form in forms:
        if len(form) == len(parts) and all(parts):
            return dict(zip(form, parts, strict=True))
    shapes = " or ".join(f"'{' | '.join(form)}'" for form in forms)
    wanted = shapes if item.kind in POLED else "its text alone, with no tab or | in it"
    raise MisplacedError(at, f"write this {item.kind} item as {wanted}.")


def _coded(labels: dict[int, str] | list[str], item: Item, at: Location) -> dict[int, str]:
    if item.kind not in LABELLED:
        raise MisplacedError(at, f"this is a {item.kind} item, which has no labels.")
    codes = item.codes
    if isinstance(labels, list):
        if len(labels) == len(codes):
            return dict(zip(codes, labels, strict=True))
    elif set(codes if item.kind in LISTED else (codes[0], codes[-1])) <= set(labels) <= set(codes):
        return {code: labels[code] for code in codes if code in labels}
    ends = f", or at least the two ends by code, as in {{{codes[0]}: first, {codes[-1]}: last}}"
    raise MisplacedError(
        at, f"give a label for each of {', '.join(map(str, codes))}{ends if item.kind is ItemKind.likert else ''}."
    )
