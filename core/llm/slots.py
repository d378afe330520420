"""A limit on concurrent calls, in which a person who is waiting goes ahead of background work."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class DisplacedError(Exception):
    """A background call gave up its slot, and should queue again."""


class Slots:
    def __init__(self, limit: int) -> None:
        self._free = limit
        self._queue: list[tuple[bool, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()
        self._displaceable: list[asyncio.Timeout] = []

    @asynccontextmanager
    async def hold(self, *, background: bool, displaceable: bool = False) -> AsyncIterator[None]:
        """Wait for a slot. A displaceable holder is interrupted when a foreground call finds none free."""
        await self._acquire(background)
        interruption = asyncio.timeout(None)
        try:
            if not displaceable:
                yield
                return
            async with interruption:
                self._displaceable.append(interruption)
                yield
        except TimeoutError:
            if interruption.expired():
                raise DisplacedError from None
            raise
        finally:
            if interruption in self._displaceable:
                self._displaceable.remove(interruption)
            self._release()

    async def _acquire(self, background: bool) -> None:
        if self._free:
            self._free -= 1
            return
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._queue, (background, next(self._arrivals), granted))
        if not background and self._displaceable:
            self._displaceable.pop().reschedule(0)
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():
                self._release()
            raise

    def _release(self) -> None:
        while self._queue:
            *_, granted = heapq.heappop(self._queue)
            if not granted.done():
                granted.set_result(None)
                return
        self._free += 1
