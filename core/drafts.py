"""Writing a text ahead of the decision to show it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


@asynccontextmanager
async def drafted(sentences: AsyncIterator[str]) -> AsyncIterator[AsyncIterator[str]]:
    """Start on `sentences` now and hold them. Leaving the block stops the draft and discards what was not read."""
    held: asyncio.Queue[str | None] = asyncio.Queue()

    async def write() -> None:
        try:
            async for sentence in sentences:
                held.put_nowait(sentence)
        finally:
            held.put_nowait(None)

    async def read() -> AsyncIterator[str]:
        while (sentence := await held.get()) is not None:
            yield sentence
        await writer

    writer = asyncio.create_task(write())
    try:
        yield read()
    finally:
        writer.cancel()
        await asyncio.gather(writer, return_exceptions=True)
