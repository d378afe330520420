import asyncio
import subprocess
import sys
from contextlib import ExitStack

import pytest
from sqlalchemy import text

pytestmark = pytest.mark.anyio
HOLD = """
import pathlib, sys
from study_protocol.study import open_study
with open_study(pathlib.Path(sys.argv[1])) as study:
    print(study.db.claim("turn").take_now(), flush=True)
    input()
"""


async def test_a_claim_has_one_holder_at_a_time(study, beside):
    other = beside(study).db
    with study.db.claim("turn") as first, other.claim("turn") as second, other.claim("another") as third:
        assert [await claim.take() for claim in (first, second, third, first)] == [True, False, True, True]
        second.release()  # which is not its to release
        assert not await study.db.claim("turn").take() and not await second.take()
        first.release()
        await asyncio.wait_for(second.wait(), 30)


async def test_a_wait_that_is_cancelled_leaves_no_claim(study, beside):
    async def hold():
        with study.db.claim("turn") as claim:
            await claim.wait()
            await asyncio.Event().wait()

    holding = asyncio.create_task(hold())
    await asyncio.sleep(0)
    holding.cancel()
    await asyncio.wait([holding])
    with beside(study).db.claim("turn") as claim:
        await asyncio.wait_for(claim.wait(), 30)


@pytest.mark.databases("postgres")
async def test_a_claim_dies_with_its_process(study):
    command = [sys.executable, "-c", HOLD, study.design.folder]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other,
        study.db.claim("turn") as claim,
    ):
        assert other.stdout.readline() == b"True\n" and not await claim.take()
        other.kill()
        await asyncio.wait_for(claim.wait(), 30)


@pytest.mark.databases("postgres")
async def test_a_thousand_claims_share_one_connection(study):
    with ExitStack() as held:
        assert all([await held.enter_context(study.db.claim(f"turn/{number}")).take() for number in range(1000)])
        with study.db.read() as session:
            locks = text("SELECT count(*), count(DISTINCT pid) FROM pg_locks WHERE locktype = 'advisory'")
            assert session.exec(locks).one() == (1000, 1)


@pytest.mark.databases("postgres")
async def test_claims_are_taken_back_after_a_restart(study, beside, postgres):
    with study.db.claim("first") as first, study.db.claim("second") as second:
        await first.take()
        postgres.stop()
        postgres.start()
        assert await second.take() and not await beside(study).db.claim("first").take()
