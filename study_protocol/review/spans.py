"""Replacing the stretches of text that finders point at with numbered placeholders."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """Characters to hide. Spans with the same `label` and `identity` get the same placeholder, however written."""

    start: int
    end: int
    label: str
    identity: str


Finder = Callable[[str], Iterable[Span]]


def mask(texts: Sequence[str], finders: Sequence[Finder]) -> list[str]:
    """The texts with every span hidden, numbered by first appearance across all of them.

    Overlapping spans share one placeholder: that of the first to start, then the longest, then the earlier finder.
    """
    numbers: defaultdict[str, dict[str, int]] = defaultdict(dict)
    masked = []
    for text in texts:
        pieces, position = [], 0
        for span in sorted((span for find in finders for span in find(text)), key=lambda s: (s.start, -s.end)):
            if span.start >= position:
                seen = numbers[span.label]
                number = seen.setdefault(span.identity, len(seen) + 1)
                pieces += [text[position : span.start], f"[{span.label} {number}]"]
            position = max(position, span.end)
        masked.append("".join(pieces) + text[position:])
    return masked
