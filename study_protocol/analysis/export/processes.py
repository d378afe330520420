"""Sharing slow, pure work among processes, without reading all of its input first."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

KeyT = TypeVar("KeyT")
ResultT = TypeVar("ResultT")
_AHEAD = 256


@contextmanager
def workers(processes: int, warm_up: Callable[[], object]) -> Iterator[Executor | None]:
    """They start at once, so that they load what they need while this process does something else."""
    if not processes:
        yield None
        return
    leave_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), signal.signal, leave_ctrl_c) as pool:
        for _ in range(processes):
            pool.submit(warm_up)
        yield pool


def done_in_order(
    jobs: Iterable[tuple[KeyT, Callable[[], ResultT]]], pool: Executor | None
) -> Iterator[tuple[KeyT, ResultT]]:
    """Keys stay in this process. With no `pool`, so do the jobs."""
    if not pool:
        yield from ((key, job()) for key, job in jobs)
        return
    waiting: deque[tuple[KeyT, Future[ResultT]]] = deque()
    for key, job in jobs:
        waiting.append((key, pool.submit(job)))
        if len(waiting) > _AHEAD:
            first, future = waiting.popleft()
            yield first, future.result()
    yield from ((key, future.result()) for key, future in waiting)
