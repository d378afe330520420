"""Keeping a reasoning model's thinking out of its answers, and leaving it the tokens to think with.

A server sends thinking in a field of its own, keeps it back, or leaves it in the text between tags. Where the chat
template writes the opening tag, thinking looks like an answer until its closing tag comes. So an endpoint's prose is
held back until one whole answer has shown which kind it is. Only `<think>` tags are known, so a model with other marks
needs its server's reasoning parser.

A model that is seen to think, or runs out of tokens before it answers, gets a quarter of its context on top of each
call's limit. The try that found this out is recorded with the outcome `thinking`.
"""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from core.llm.backend import AttemptError, Usage

_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(f"({_OPEN}|{_CLOSE})")
_UNFINISHED_TAG = re.compile(r"</?(?:t|th|thi|thin|think)?\Z")
_JSON = ("{", "```")


@dataclass
class Habits:
    """What one model has shown so far. `unopened`: whether its text starts as thinking, with no tag; None if unknown."""

    unopened: bool | None = None
    thinks: bool = False
    ran_out: bool = False

    @property
    def needs_room(self) -> bool:
        return self.thinks or (self.ran_out and self.unopened is None)

    async def answer(self, pieces: AsyncGenerator[str], usage: Usage, *, structured: bool) -> AsyncGenerator[str]:
        """`pieces` without the thinking."""
        roomy, tags, spoke = self.needs_room, _Tags(structured), False
        async with aclosing(pieces):
            async for piece in pieces:
                tags.feed(piece)
                if parted := tags.seen or usage.reasoned:
                    self.thinks = True
                    if not structured:
                        self.unopened = self.unopened or tags.unopened
                if not structured and (parted or self.unopened is False):
                    text, tags.kept = tags.kept if spoke else tags.kept.lstrip(), ""
                    if text:
                        spoke = True
                        yield text
        held = tags.kept + tags.rest
        self.thinks |= usage.reasoned
        in_doubt = self.unopened is not False and not (tags.seen or usage.reasoned or tags.in_json)
        if usage.hit_limit and usage.reasoned and (structured or not roomy):
            raise out_of_tokens(retry=not roomy)
        if usage.hit_limit and not spoke:
            self.thinks |= not held.strip()
            self.ran_out |= in_doubt
            if in_doubt or not held.strip() or (self.thinks and not roomy):
                raise out_of_tokens(retry=self.needs_room and not roomy)
        if self.unopened is None and not structured and held.strip():
            self.unopened = False
        if text := held if spoke else held.lstrip():
            yield text


def out_of_tokens(*, retry: bool) -> AttemptError:
    message = "The model ran out of tokens before it answered. Lower reasoning_effort, or raise context_tokens."
    return AttemptError("thinking", message, retry=retry, wait=0)


class _Tags:
    """Gathers in `kept` what is not thinking, however the text is cut into pieces. Inside JSON, a tag is just text."""

    def __init__(self, structured: bool) -> None:
        self.seen = self.unopened = self._inside = False
        self.kept = self._pending = ""
        self._structured = structured

    @property
    def rest(self) -> str:
        return "" if self._inside else self._pending

    @property
    def in_json(self) -> bool:
        return self._structured and self.kept.startswith(_JSON)

    def feed(self, piece: str) -> None:
        text, self._pending = self._pending + piece, ""
        if unfinished := _UNFINISHED_TAG.search(text):
            text, self._pending = text[: unfinished.start()], unfinished[0]
        for part in _TAG.split(text):
            if part in (_OPEN, _CLOSE) and not self.in_json:
                if part == _CLOSE and not self.seen:
                    self.unopened, self.kept = True, ""
                self.seen, self._inside = True, part == _OPEN
            elif not self._inside:
                self.kept += part.lstrip() if self._structured and not self.kept else part
