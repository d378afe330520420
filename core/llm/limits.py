"""Bounds on an answer's length and time, which hold whatever a server makes of `max_tokens`."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from core.llm.backend import AttemptError, Backend, Request, Usage

_TIMEOUTS_IN_ALL = 10
_TOKENS_A_TIMEOUT = 500


def most_characters(tokens: int) -> int:
    """Prose has about four characters a token, and even a padded Markdown table has under ten."""
    return 10 * tokens + 1000


async def bounded(backend: Backend, request: Request, usage: Usage, timeout: float) -> AsyncGenerator[str]:
    """A connection's own time-out is not enough, since a stalled server may keep it alive."""
    now, tokens = asyncio.get_running_loop().time, request.prompt.max_tokens
    left, longest = most_characters(tokens), _TIMEOUTS_IN_ALL * timeout
    # An unstreamed answer is silent for as long as it is being written.
    silence = timeout if request.streamed else timeout * (1 + tokens / _TOKENS_A_TIMEOUT)
    end = now() + longest
    async with aclosing(backend.answer(request, usage)) as pieces:
        while left >= 0:
            try:
                async with asyncio.timeout_at(until := min(now() + silence, end)):
                    piece = await anext(pieces, None)
            except TimeoutError:
                if until < end:
                    raise AttemptError("timeout", f"The model was silent for {silence:g} seconds.") from None
                message = f"The model had not finished after {longest:g} seconds. Raise timeout_seconds if it is slow."
                raise AttemptError("overtime", message, retry=False) from None
            if piece is None:
                return
            yield piece[:left]
            left -= len(piece) or 1
    usage.hit_limit = True
