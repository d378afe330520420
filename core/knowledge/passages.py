"""Cutting a book into passages that a model can read at once, each with its place in the book."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from core.knowledge.books.blocks import PART, Book, heading_level
from core.llm.prompt import estimate_tokens
from core.text.sentences import sentences_in

# The same for every model, so that a book begun with one can be finished with another.
PASSAGE_TOKENS = 1200


@dataclass(frozen=True)
class Passage:
    source: str
    text: str

    @property
    def digest(self) -> str:
        """It ignores the file's name and its spacing, so a renamed or rewrapped copy is known for the same book."""
        return hashlib.sha256("".join(self.text.split()).encode()).hexdigest()[:16]


class _Sentence(NamedTuple):
    text: str
    headings: tuple[str, ...]
    page: int | None


def cut(book: Book) -> list[Passage]:
    """No passage crosses a chapter's end. Short sections of a chapter share one."""
    passages = []
    for _, chapter in groupby(_sentences(book), lambda sentence: sentence.headings[: _chapter_depth(sentence)]):
        runs = list(_runs(list(chapter)))
        for number, run in enumerate(runs, 1):
            source = f"{book.title}, {_place(run) or f'passage {number} of {len(runs)}'}"
            passages.append(Passage(source, "".join(sentence.text for sentence in run).strip()))
    return passages


def _chapter_depth(sentence: _Sentence) -> int:
    return 2 if sentence.headings and heading_level(sentence.headings[0]) == PART else 1


def _sentences(book: Book) -> Iterator[_Sentence]:
    headings: dict[int, str] = {}
    for block in book.blocks:
        if block.level:
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = block.text
            continue
        for sentence in sentences_in(block.text):
            for piece in _pieces(sentence):
                yield _Sentence(piece, tuple(headings.values()), block.page)


def _pieces(sentence: str) -> list[str]:
    """Text with no full stops, such as a transcript, is halved until it fits."""
    if estimate_tokens(sentence) <= PASSAGE_TOKENS // 2:
        return [sentence]
    half = len(sentence) // 2
    middle = sentence.rfind(" ", half // 2, half) + 1 or half
    return _pieces(sentence[:middle]) + _pieces(sentence[middle:])


def _runs(chapter: list[_Sentence]) -> Iterator[list[_Sentence]]:
    run: list[_Sentence] = []
    size = 0
    for sentence in chapter:
        tokens = estimate_tokens(sentence.text)
        at_section = size > PASSAGE_TOKENS // 3 and sentence.headings != run[-1].headings
        at_paragraph = size > PASSAGE_TOKENS * 3 // 4 and run[-1].text.endswith("\n")
        if at_section or at_paragraph or size + tokens > PASSAGE_TOKENS:
            yield run
            run, size = [], 0
        run.append(sentence)
        size += tokens
    yield run


def _place(run: list[_Sentence]) -> str:
    first, last = run[0], run[-1]
    headings = " > ".join(first.headings) + (f" to {last.headings[-1]}" if last.headings != first.headings else "")
    pages = f"p. {first.page}" if first.page == last.page else f"pp. {first.page}–{last.page}"
    return ", ".join(filter(None, (headings, "" if first.page is None else pages)))
