"""What holds alike in every arm, whichever counselor it has."""

import pytest

from tests.support.folders import STRAIGHT_TO_CHAT
from tests.support.people import come_back, finish, hear, in_chat, press, say

pytestmark = [
    pytest.mark.anyio,
    pytest.mark.parametrize("counselor", ["baseline", "caplus", "caiti", "macbt", "agora"]),
]
FULL = """It sounds like you are worn out. Shall we plan? Or shall we wait?

Here are three steps, and I think that they will help:

1. **Tonight**, put the phone away.
   - Breathe in. Breathe out. Breathe in.
2. Tell the client at work that Friday is too soon.
3. 睡前写下一件小事。

If it gets worse:
- Call a crisis line
- Go to a friend's

That's all for today's list. How does it sound?"""


async def two_days(conversations, who):
    turns = [await hear(conversations, who)]
    for text in ("No.", "My doctor changed my medication last year.", "Can you give me a concrete plan?"):
        turn = await say(conversations, who, text)
        turns.append(turn if turn.speaker == "counselor" else await press(conversations, who, "safe"))  # CaiTI's alarm
        await conversations.reflect(who)
    return [*turns, await finish(conversations, who), await come_back(conversations, who)]


async def test_a_capable_models_words_are_shown_as_written_within_one_limit(make_study, converse, model, counselor):
    model.script.answers[None] = FULL
    study = make_study(arms={"only": counselor}, reply_tokens=777, **STRAIGHT_TO_CHAT)
    turns = await two_days(converse(study), in_chat(study))
    assert [turn.text for turn in turns] == [FULL] * 6
    assert not any("repairs" in turn.trace for turn in turns)
    assert sum(asked.body["max_tokens"] == 777 for asked in model.asked if not asked.schema) >= 6


async def test_a_small_models_repairs_are_the_same_and_are_recorded(make_study, converse, model, counselor):
    model.script.answers[None] = "Counselor: That is hard. Why? And when?"
    study = make_study(
        arms={"only": counselor}, model={"name": "m", "base_url": model.url, "small": True}, **STRAIGHT_TO_CHAT
    )
    turns = await two_days(converse(study), in_chat(study))
    written = [turn for turn in turns if "That is hard." in turn.text]
    assert written and not any("Counselor:" in turn.text or "And when?" in turn.text for turn in turns)
    assert all({"speaker_label", "ran_on"} <= set(turn.trace["repairs"]) for turn in written)
