import asyncio
from types import SimpleNamespace

import pytest

from core.errors import InputError, ModelError
from core.llm.jobs import WorkStoppedError, work_through

pytestmark = pytest.mark.anyio


async def test_only_so_many_jobs_run_at_once_and_a_failure_spares_the_rest():
    running, most, told = set(), [], []

    async def do(job):
        running.add(job)
        await asyncio.sleep(0)
        most.append(len(running))
        running.remove(job)
        if job % 2:
            raise ModelError(f"No {job}.")

    failures = await work_through(range(6), do, 2, lambda done, of: told.append(done))
    assert (failures, max(most), told) == ({1: "No 1.", 3: "No 3.", 5: "No 5."}, 2, [*range(7)])


async def test_an_outage_begins_no_more_jobs_and_lets_those_in_hand_finish():
    calls, finished = [], []

    async def do(job):
        if job:
            calls.append(SimpleNamespace(was_out_of_reach=True))
            raise ModelError("Down.")
        await asyncio.sleep(0.01)
        finished.append(job)

    with pytest.raises(WorkStoppedError, match=r"a rerun will carry on.*Down"):
        await work_through(range(100), do, 2, calls=calls)
    assert (len(calls), finished) == (5, [0])


@pytest.mark.parametrize("kind", [InputError, WorkStoppedError])
async def test_any_other_error_cancels_the_rest_and_is_raised_as_it_is(kind):
    async def do(job):
        if job:
            raise kind("Stop.")
        await asyncio.Event().wait()

    with pytest.raises(kind, match=r"^Stop\.$"):
        await work_through(range(5), do, 2)
