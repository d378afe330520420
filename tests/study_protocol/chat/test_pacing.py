import asyncio

import pytest

from study_protocol.chat import pacing
from study_protocol.chat.pacing import matched_wait
from study_protocol.store.tables import Assignment, Message
from tests.support.people import hear, in_chat, rows, say
from tests.support.script import REPLY

WAITS = {"quick": [1, 2, 3], "slow": [4, 8, 100]}


@pytest.mark.parametrize(
    ("arm", "natural", "wait"), [("quick", 1, 4), ("quick", 2, 8), ("quick", 3, 30), ("slow", 5, 5), ("new", 1, 8)]
)
def test_a_wait_is_raised_to_the_same_rank_in_the_slowest_arm(arm, natural, wait):
    assert matched_wait(natural, arm, WAITS) == wait


@pytest.mark.anyio
@pytest.mark.parametrize(("setting", "holds"), [("matched", [20, 25]), ("natural", [])])
async def test_the_first_and_last_sentence_are_held_to_the_other_arms(
    make_study, converse, monkeypatch, setting, holds
):
    blocks = {"method": "blocks", "factors": [], "per_arm_in_a_block": [1]}
    study = make_study(pacing=setting, arms={"a": "baseline", "b": "baseline"}, allocation=blocks)
    conversations, slow, quick = converse(study), in_chat(study), in_chat(study)
    for who in (slow, quick):
        await hear(conversations, who)
    await say(conversations, slow, "Hello")
    with study.db.write() as session:
        reply = session.get_one(Message, rows(study, Message)[-1].id)
        reply.natural_first_seconds, reply.natural_seconds = 20, 25

    held = []

    async def hold(self, natural, waits):
        held.append(matched_wait(natural, self.arm, waits))
        await asyncio.sleep(0)

    monkeypatch.setattr(pacing.Pace, "_hold", hold)
    assert (await say(conversations, quick, "Hello")).text == REPLY
    assert held == holds
    assert len({each.arm for each in rows(study, Assignment)}) == 2
