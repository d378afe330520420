"""Doing many pieces of a model's work at once, where some may fail."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import TypeVar

from core.at_once import do_each
from core.errors import ModelError
from core.files.journal import EntryT, Journal
from core.llm import Call

JobT = TypeVar("JobT")
_PATIENCE = 3
Progress = Callable[[str, int, int], object]
"""Told what is being done, how many are done, and of how many."""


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
    failures, done, unanswered = dict[JobT, str](), 0, 0

    async def attempt(job: JobT) -> None:
        nonlocal done, unanswered
        try:
            await do(job)
            unanswered = 0
        except ModelError as error:
            failures[job] = str(error)
            unanswered = unanswered + 1 if calls and calls[-1].was_out_of_reach else 0
            if unanswered >= at_once + _PATIENCE:
                raise ModelError(f"The work stopped, and a rerun will carry on from here. {error}") from None
        progress(done := done + 1, len(jobs))

    progress(0, len(jobs))
    await do_each(jobs, attempt, at_once)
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
