"""The one job loop: many pieces of a model's work at once, where some may fail."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import TypeVar

from core.errors import ModelError
from core.files.journal import EntryT, Journal
from core.llm import Call

JobT = TypeVar("JobT")
_PATIENCE = 3
Progress = Callable[[str, int, int], object]
"""Told what is being done, how many are done, and of how many."""


class WorkStoppedError(ModelError):
    """Ends all the work, where any other `ModelError` fails only its own job."""


async def work_through(
    jobs: Sequence[JobT],
    do: Callable[[JobT], Awaitable[object]],
    at_once: int,
    progress: Callable[[int, int], object] = lambda *_: None,
    calls: Sequence[Call] = (),
) -> dict[JobT, str]:
    """Why each job that the model failed did so. Any other error cancels the rest, and is raised as it is.

    `calls` is the gateway's growing record. If it shows that the model is out of reach, the jobs in hand are finished
    and `WorkStoppedError` is raised.
    """
    waiting, failures, done, unanswered, outage = iter(jobs), dict[JobT, str](), 0, 0, ""

    async def work() -> None:
        nonlocal done, unanswered, outage
        for job in waiting:
            try:
                await do(job)
                unanswered = 0
            except WorkStoppedError:
                raise
            except ModelError as error:
                failures[job] = str(error)
                unanswered = unanswered + 1 if calls and calls[-1].was_out_of_reach else 0
                outage = str(error) if unanswered >= at_once + _PATIENCE else outage
            progress(done := done + 1, len(jobs))
            if outage:
                return

    progress(0, len(jobs))
    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(at_once):
                workers.create_task(work())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    if outage:
        raise WorkStoppedError(f"The work stopped, and a rerun will carry on from here. {outage}")
    return failures


async def fill_in(
    saved: Journal[EntryT],
    keys: Collection[str],
    make: Callable[[str], Awaitable[EntryT]],
    at_once: int,
    progress: Callable[[int, int], object],
    calls: Sequence[Call] = (),
) -> tuple[dict[str, EntryT], list[str]]:
    """The entries whose `key` is among `keys`, making and saving those that are missing, and why any still are."""

    def by_key() -> dict[str, EntryT]:
        return {vars(entry)["key"]: entry for entry in saved.entries}

    async def add(key: str) -> None:
        saved.add(await make(key))

    done = by_key()
    failures = await work_through([key for key in keys if key not in done], add, at_once, progress, calls)
    done = by_key()
    return {key: done[key] for key in keys if key in done}, list(failures.values())
