"""Cutting texts into pieces, with a numbered placeholder for each stretch that is to be hidden."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

# One character for one, so that a position in the folded text is a position in the original.
_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "‐‑‒–−"), ord("-")),
    **dict.fromkeys(map(ord, "’‘ʼ"), ord("'")),
}
_FOLDABLE = re.compile(f"[{''.join(map(chr, _FOLD))}]+")


class DetailKind(StrEnum):
    PERSON = "Person"
    PLACE = "Place"
    ORGANIZATION = "Organization"
    DATE = "Date"
    EMAIL = "Email"
    PHONE = "Phone"
    LINK = "Link"
    ACCOUNT = "Account"
    NUMBER = "Number"
    DETAIL = "Detail"


PLACEHOLDER = re.compile(rf"\[({'|'.join(DetailKind)}) \d+\]")


@dataclass(frozen=True)
class Term:
    """Words to hide wherever they occur."""

    text: str
    label: DetailKind


@dataclass(frozen=True)
class Piece:
    """A stretch of the original text, and what stands in for it if it is hidden."""

    text: str
    placeholder: str | None


@dataclass(frozen=True)
class Span:
    """Characters to hide. Spans with the same `label` and `identity` get the same placeholder, however written."""

    start: int
    end: int
    label: DetailKind
    identity: str


def fold(text: str) -> str:
    """The text with plain forms of full-width characters, spaces, hyphens and apostrophes."""
    return text if text.isascii() else _FOLDABLE.sub(lambda match: match[0].translate(_FOLD), text)


def plain(text: str) -> str:
    """What two ways of typing the same words have in common."""
    return " ".join(fold(text).casefold().split())


def identity(text: str, label: DetailKind) -> str:
    text = plain(text)
    match label:
        case DetailKind.PHONE if digits := "".join(filter(str.isdecimal, text)):
            return digits[-10:]  # These are the same with and without a country code.
        case DetailKind.NUMBER:
            return "".join(filter(str.isalnum, text))
        case DetailKind.LINK:
            return text.split("://", 1)[-1].removeprefix("www.").rstrip("/")
        case _:
            return text.removeprefix("@")


def merged(spans: Iterable[Span]) -> Iterator[Span]:
    """Overlapping spans become one, named after the first to start, then the longest, then the earliest given."""
    last = None
    for span in sorted(spans, key=lambda each: (each.start, -each.end)):
        if last and span.start < last.end:
            last = Span(last.start, max(last.end, span.end), last.label, last.identity)
            continue
        if last:
            yield last
        last = span
    if last:
        yield last


def cut(texts: Sequence[str], spans: Iterable[Iterable[Span]]) -> list[list[Piece]]:
    """Each text cut at its own spans. Placeholders are numbered by first appearance across all the texts."""
    numbers: defaultdict[DetailKind, dict[str, int]] = defaultdict(dict)
    result = []
    for text, found in zip(texts, spans, strict=True):
        pieces, position = [], 0
        for span in merged(found):
            seen = numbers[span.label]
            placeholder = f"[{span.label} {seen.setdefault(span.identity, len(seen) + 1)}]"
            pieces += [Piece(text[position : span.start], None), Piece(text[span.start : span.end], placeholder)]
            position = span.end
        result.append([piece for piece in (*pieces, Piece(text[position:], None)) if piece.text])
    return result


def joined(pieces: Iterable[Piece]) -> str:
    return "".join(piece.placeholder or piece.text for piece in pieces)


def renumbered(copies: Iterable[tuple[Sequence[Piece], str]]) -> dict[str, str]:
    """What each placeholder in earlier copies of these texts has become. A name found since then shifts the numbers."""
    now: dict[str, str] = {}
    for pieces, copy in copies:
        original, at, read = "".join(piece.text for piece in pieces), 0, 0
        starts = dict(zip(accumulate((len(piece.text) for piece in pieces), initial=0), pieces, strict=False))
        for then in PLACEHOLDER.finditer(copy):
            between = copy[read : then.start()]
            if (found := original.find(between, at)) < 0:
                break
            piece = starts.get(at := found + len(between))
            if piece and piece.placeholder and piece.placeholder.startswith(f"[{then[1]} "):
                now.setdefault(then[0], piece.placeholder)
            at, read = at + 1, then.end()
    return now
