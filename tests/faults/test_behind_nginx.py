"""Two server processes on PostgreSQL, behind deploy/nginx.conf."""

import asyncio
import copy
import signal
from collections import Counter

import pytest

from benchmarks.servers import nginx
from study_protocol.store.tables import Assignment
from tests.support.command import Server
from tests.support.people import rows
from tests.support.script import REPLY
from tests.support.waiting import until

pytestmark = [pytest.mark.anyio, pytest.mark.databases("postgres")]
PEOPLE = 16  # who all hash to one process once in 30,000 runs


@pytest.fixture
def second(site, _running):
    servers, stack = _running
    if "second" not in servers or servers["second"].process.poll() is not None:
        servers["second"] = stack.enter_context(Server("serve", site.study.design.folder))
    return servers["second"]


async def test_two_devices_on_two_processes_see_the_same_one_reply(site, second, model, stall):
    who, phone = await site.in_chat()
    laptop = copy.deepcopy(phone)
    laptop.address, go_on = second.url, stall()
    model.asked.clear()
    sending = asyncio.create_task(phone.send("Hello"))
    await until(lambda: len(phone.said) == 3)
    watching = asyncio.create_task(laptop.reload())
    await until(lambda: len(laptop.said) == 2)
    go_on.set()
    assert [each.error for each in await asyncio.gather(sending, watching)] == [None, None]
    assert phone.said == laptop.said and [said for _, said in phone.said] == site.said(who) == [REPLY, "Hello", REPLY]
    assert sum(asked.schema is None for asked in model.asked) == 1


async def test_people_stay_with_one_process_and_move_when_it_dies(site, second, model, stall):
    with nginx([site.server.port, second.port]) as address:
        pages = dict(await asyncio.gather(*(site.in_chat(address) for _ in range(PEOPLE))))
        given = rows(site.study, Assignment)
        arms = Counter(each.arm for each in given)
        assert pages.keys() <= {each.participant_id for each in given} and abs(arms["one"] - arms["two"]) <= 2

        go_on = stall()
        sending = {who: asyncio.create_task(page.send(f"I am {who}.")) for who, page in pages.items()}
        await until(lambda: all(len(page.said) == 3 for page in pages.values()))
        second.stop(signal.SIGKILL)
        model.script.answers[None] = "Let us begin again."
        go_on.set()
        moved = {who for who, sent in sending.items() if (await sent).error}
        assert all(sent.result().acknowledged for sent in sending.values()) and 0 < len(moved) < PEOPLE

        for who, page in pages.items():
            assert (await page.act("refresh")).error is None
            whole = [REPLY, f"I am {who}.", "Let us begin again." if who in moved else REPLY]
            assert [said for _, said in page.said] == site.said(who) == whole
