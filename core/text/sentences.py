"""Cutting a stream of text into sentences, the unit in which replies are checked and shown."""

import re
from collections.abc import AsyncIterable, AsyncIterator

_BOUNDARY = re.compile(r"""[.!?…]+["'”’)*_]*\s|[。！？]+[”’」）]*|\n""")
_NOT_AN_END = re.compile(r"(?:^\W*\d{1,2}|\b(?:Dr|Mr|Mrs|Ms|St|vs|e\.g|i\.e))\.\s$")


def split_sentences(text: str) -> tuple[list[str], str]:
    """The complete sentences of `text` with their spacing, and the unfinished rest. Together they are `text`."""
    found, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        sentence = text[start : boundary.end()]
        if sentence.strip() and not _NOT_AN_END.search(sentence):
            found.append(sentence)
            start = boundary.end()
    return found, text[start:]


async def by_sentence(pieces: AsyncIterable[str]) -> AsyncIterator[str]:
    rest = ""
    async for piece in pieces:
        complete, rest = split_sentences(rest + piece)
        for sentence in complete:
            yield sentence
    if rest.strip():
        yield rest
