"""Reading a chat completion, whole or streamed."""

from collections.abc import AsyncGenerator, AsyncIterable
from itertools import zip_longest
from typing import Any

from pydantic import BaseModel

LONGEST_BYTES = 2**20
"""Of a whole answer, or of one line of a stream. The longest that may be asked for is a fraction of it."""


class OverlongError(Exception):
    """More was sent in one piece than any answer holds."""


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Text(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def words(self) -> str:
        """Mistral's reasoning models give a list of parts, with their thinking among them."""
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def is_thinking(self) -> bool:
        in_parts = isinstance(self.content, list) and any(part.type == "thinking" for part in self.content)
        return bool(in_parts or self.reasoning or self.reasoning_content)


class _Choice(BaseModel):
    delta: _Text | None = None
    message: _Text | None = None
    finish_reason: str | None = None
    error: Any = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    completion_tokens_details: _Details | None = None

    @property
    def unlisted(self) -> int:
        """Gemini's thinking is only in the total, though it is paid for as writing and counts against the limit."""
        if self.total_tokens is None or self.prompt_tokens is None:
            return 0
        return max(0, self.total_tokens - self.prompt_tokens - (self.completion_tokens or 0))

    @property
    def show_thinking(self) -> bool:
        return bool(
            self.unlisted or (self.completion_tokens_details and self.completion_tokens_details.reasoning_tokens)
        )


class Chunk(BaseModel):
    """Any part may be absent: Azure's notes on filtering have no choices or no delta, and the counts come alone."""

    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    error: Any = None
    model: Any = None


async def whole(body: AsyncIterable[bytes]) -> bytearray:
    read = bytearray()
    async for block in body:
        read += block
        if len(read) > LONGEST_BYTES:
            raise OverlongError
    return read


async def chunks_in(body: AsyncIterable[bytes], *, streamed: bool) -> AsyncGenerator[Chunk]:
    """Tokens that have come together are one chunk, so whoever has fallen behind has less to do.

    Lines are split as bytes, since a text may hold a character that Python takes for the end of a line.
    """
    if not streamed:
        yield Chunk.model_validate_json(await whole(body))
        return
    rest = bytearray()
    async for block in body:
        rest += block
        if b"\n" in block:
            *lines, rest = rest.split(b"\n")
            events = (bytes(line[5:].strip()) for line in lines if line.startswith(b"data:"))
            chunks = [Chunk.model_validate_json(data) for data in events if data not in (b"", b"[DONE]")]
            for chunk, following in zip_longest(chunks, chunks[1:]):
                if following and (text := _only_text(chunk)) and (more := _only_text(following)):
                    more.content = text.words + more.words
                else:
                    yield chunk
        if len(rest) > LONGEST_BYTES:
            raise OverlongError


def _only_text(chunk: Chunk) -> _Text | None:
    if chunk.error or chunk.usage or not chunk.choices or chunk.choices[0].finish_reason or chunk.choices[0].error:
        return None
    text = chunk.choices[0].delta
    return text if text and text.words and not (text.refusal or text.is_thinking) else None
