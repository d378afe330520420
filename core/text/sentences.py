"""Cutting a stream of text into sentences, the unit in which replies are checked and shown."""

import re
from collections.abc import AsyncIterable, AsyncIterator

_STOPS, _CLOSERS = ".!?…", "\"'”’)*_"
# Without the look behind, each dot of a long row would read the rest of the row.
_BOUNDARY = re.compile(rf"[{_STOPS}](?<![{_STOPS}].)[{_STOPS}]*+[{_CLOSERS}]*+\s|[。！？]+[”’」）]*|\n")
_MAY_END = re.compile(r"[\s。！？]")
_SPACE = re.compile(r"\s*")
_ABBREVIATION = re.compile(r"\b(?:Dr|Mr|Mrs|Ms|St|vs|e\.g|i\.e)\.\s$")
_LONGEST_ABBREVIATION = len("Mrs. \n")
# With no quotation, bracket or emphasis to close, and no number or abbreviation to go on.
_PLAIN_SENTENCE = re.compile(r"[A-Za-z ,;:'’—–-]{1,400} (?!vs|etc)[a-z]{2,20}[.!?]")
_ITEM_NUMBER = re.compile(r"\W*+\d{1,2}\.\s$")


class Splitter:
    """Takes a text in pieces, and does not read the unfinished `rest` again for each."""

    def __init__(self) -> None:
        self.rest = ""
        self._read = self._blank = 0

    def feed(self, piece: str, *, eagerly: bool = False) -> list[str]:
        """The sentences that `piece` completes, with their spacing. `eagerly`, one of plain words ends at its stop."""
        self.rest = text = self.rest + piece
        if eagerly and piece.endswith((".", "!", "?")) and _PLAIN_SENTENCE.fullmatch(text):
            self.rest, self._read, self._blank = "", 0, 0
            return [text]
        if not _MAY_END.search(piece):
            return []
        found, start, blank = [], 0, _after_space(text, self._blank)
        for boundary in _BOUNDARY.finditer(text, self._read):
            if (end := boundary.end()) > blank and not (
                _ABBREVIATION.search(text, max(start, end - _LONGEST_ABBREVIATION), end)
                or _ITEM_NUMBER.match(text, start, end)
            ):
                found.append(text[start:end])
                start, blank = end, _after_space(text, end)
        self.rest, self._blank = text[start:], blank - start
        self._read = len(self.rest.rstrip(_STOPS + _CLOSERS))
        return found


def _after_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def split_sentences(text: str) -> tuple[list[str], str]:
    """The complete sentences of `text` with their spacing, and the unfinished rest. Together they are `text`."""
    splitter = Splitter()
    return splitter.feed(text), splitter.rest


def sentences_in(text: str) -> list[str]:
    """Of a whole text, whose last sentence needs no stop. Each keeps its spacing, and the last may gain a line break."""
    complete, rest = split_sentences(f"{text}\n")
    return [*complete, rest] if rest.strip() else complete


async def by_sentence(pieces: AsyncIterable[str]) -> AsyncIterator[str]:
    splitter, is_first = Splitter(), True
    async for piece in pieces:
        for sentence in splitter.feed(piece, eagerly=is_first):
            is_first = False
            yield sentence
    if splitter.rest.strip():
        yield splitter.rest
