"""Doing many pieces of a model's work at once, where some may fail."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from core.errors import ModelError
from core.llm import Call

JobT = TypeVar("JobT")
_ABOUT_THE_PROMPT = ("ok", "invalid", "empty", "filtered", "overflow", "http_400")
_PATIENCE = 3


async def work_through(
    jobs: Sequence[JobT],
    do: Callable[[JobT], Awaitable[object]],
    at_once: int,
    progress: Callable[[int, int], object],
    calls: Sequence[Call] = (),
) -> dict[JobT, str]:
    """Why each job that failed did so.

    `calls` is the gateway's growing record. If it shows that the model is out of reach, `ModelError` ends the work.
    """
    waiting, failures, done, unanswered = iter(jobs), dict[JobT, str](), 0, 0

    async def work() -> None:
        nonlocal done, unanswered
        for job in waiting:
            try:
                await do(job)
                unanswered = 0
            except ModelError as error:
                failures[job] = str(error)
                unanswered = unanswered + 1 if calls and calls[-1].outcome not in _ABOUT_THE_PROMPT else 0
                if unanswered >= at_once + _PATIENCE:
                    raise ModelError(f"The work stopped, and a rerun will carry on from here. {error}") from None
            progress(done := done + 1, len(jobs))

    progress(0, len(jobs))
    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(at_once):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return failures
