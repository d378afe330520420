import asyncio

import pytest

from core.llm.slots import DisplacedError, Slots

pytestmark = pytest.mark.anyio


async def test_replies_go_ahead_of_background_work_and_a_cancelled_wait_loses_no_slot():
    slots, order = Slots(1), []

    async def call(name, background):
        async with slots.hold(background=background):
            order.append(name)

    async with slots.hold(background=False):
        waiting = [asyncio.create_task(call(*each)) for each in [("notes", True), ("gone", False), ("reply", False)]]
        await asyncio.sleep(0)
        waiting[1].cancel()
    await asyncio.gather(*waiting, return_exceptions=True)
    await call("later", True)
    assert order == ["reply", "notes", "later"]


async def test_a_reply_displaces_note_taking():
    slots = Slots(1)

    async def take_notes():
        async with slots.hold(background=True, displaceable=True):
            await asyncio.Event().wait()

    notes = asyncio.create_task(take_notes())
    await asyncio.sleep(0)
    async with slots.hold(background=False):
        with pytest.raises(DisplacedError):
            await notes
