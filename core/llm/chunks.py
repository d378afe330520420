"""Reading a streamed chat completion. The client's own objects cost several times as much CPU for each token."""

from collections.abc import AsyncGenerator, AsyncIterable
from typing import Any

from pydantic import BaseModel


class _Delta(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class Chunk(BaseModel):
    """Any part may be absent: Azure's notes on filtering have no choices or no delta, and the counts come alone."""

    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    error: Any = None


async def chunks_in(body: AsyncIterable[bytes]) -> AsyncGenerator[Chunk]:
    """Lines are split as bytes, since a text may hold a character that Python takes for the end of a line."""
    rest = b""
    async for block in body:
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()) not in (b"", b"[DONE]"):
                yield Chunk.model_validate_json(data)
