"""A transcript as a judge reads it, in parts that each fit. Only context is ever left out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby
from math import ceil

from core.judge.rubric import JudgedMessage
from core.llm.prompt import estimate_tokens

_HEADING_TOKENS = 12


@dataclass(frozen=True)
class Part:
    """`numbers` and `tokens` are those of the messages that are rated in it."""

    text: str
    numbers: frozenset[int]
    tokens: int
    background_cut: bool


@dataclass(frozen=True)
class _Row:
    day: int
    number: int | None
    said: str
    tokens: int


def split(lines: Sequence[JudgedMessage], room: int, *, small: bool = True) -> list[Part]:
    """Parts of about equal size and at most `room` tokens, each after as much of what came before as fits."""
    numbers, rows = count(1), list[_Row]()
    room -= _HEADING_TOKENS
    for line in lines:
        heading = _HEADING_TOKENS * bool(rows and rows[-1].day != line.day)
        rows += _rows(line, None if line.context else next(numbers), heading, room // 2, small)
    rated = [index for index, row in enumerate(rows) if row.number]
    whole = sum(rows[index].tokens for index in rated)
    # A later part needs room for what led up to it.
    share = whole / (1 if whole <= room else ceil(whole / (room * 0.75)))
    groups, size = [list[int]()], 0
    for index in rated:
        if size >= share or size + rows[index].tokens > room:
            groups.append([])
            size = 0
        groups[-1].append(index)
        size += rows[index].tokens
    return [_part(rows, group, room) for group in groups if group]


def _rows(line: JudgedMessage, number: int | None, heading: int, limit: int, small: bool) -> Iterator[_Row]:
    """Quoted on one line, so that no message can pose as another. A long one takes several rows with one number."""
    text = " ".join(line.text.split())
    said = f"{line.role}: {json.dumps(text, ensure_ascii=False)}"
    tokens = heading + estimate_tokens(f"[{number}] {said}\n", small=small)
    if tokens <= limit or len(text) < 2:
        yield _Row(line.day, number, said, tokens)
        return
    space = text.find(" ", len(text) // 2, len(text) * 3 // 4)
    middle = space if space > 0 else len(text) // 2
    for half in (text[:middle], text[middle:]):
        yield from _rows(replace(line, text=half), number, heading, limit, small)


def _part(rows: Sequence[_Row], rated: Sequence[int], room: int) -> Part:
    tokens = sum(rows[index].tokens for index in rated)
    labels = {index: f"[{rows[index].number}] " for index in rated}
    left = room - tokens
    for index in reversed(range(rated[-1])):
        if index not in labels:
            left -= rows[index].tokens
            if left < 0:
                break
            labels[index] = ""
    text = "\n".join(
        "\n".join([f"Day {day}", *(labels[index] + rows[index].said for index in indexes)])
        for day, indexes in groupby(sorted(labels), lambda index: rows[index].day)
    )
    return Part(text, frozenset(rows[index].number or 0 for index in rated), tokens, len(labels) <= rated[-1])
