"""Doing a few jobs at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

JobT = TypeVar("JobT")


async def do_each(jobs: Iterable[JobT], do: Callable[[JobT], Awaitable[object]], at_once: int) -> None:
    """A job is drawn only when there is room for it. The first error cancels the rest, and is raised as it is."""
    waiting = iter(jobs)

    async def work() -> None:
        for job in waiting:
            await do(job)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(at_once):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
