"""Doing many pieces of a model's work at once, where some may fail."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from core.errors import ModelError

JobT = TypeVar("JobT")


async def work_through(
    jobs: Sequence[JobT], do: Callable[[JobT], Awaitable[object]], at_once: int, progress: Callable[[int, int], object]
) -> dict[JobT, str]:
    """Why each job that failed did so."""
    waiting, failures, done = iter(jobs), dict[JobT, str](), 0

    async def work() -> None:
        nonlocal done
        for job in waiting:
            try:
                await do(job)
            except ModelError as error:
                failures[job] = str(error)
            progress(done := done + 1, len(jobs))

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(at_once):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return failures
