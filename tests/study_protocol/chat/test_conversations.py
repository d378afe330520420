import asyncio
import threading

import pytest

from benchmarks.model_server import Answer
from core.errors import InputError
from study_protocol.chat.conversations import Conversations
from study_protocol.store.tables import CounselorMemory, Message, ModelCall
from study_protocol.timeline import actions
from tests.support.people import come_back, finish, hear, in_chat, rows, say
from tests.support.script import ANSWERS, REPLY

pytestmark = pytest.mark.anyio


@pytest.fixture
def begin(make_study, converse):
    async def begin(counselor):
        conversations = converse(study := make_study(arms={"only": counselor}))
        await hear(conversations, who := in_chat(study))
        return study, conversations, who

    return begin


def said(study):
    return [(message.role, message.text) for message in rows(study, Message)]


@pytest.mark.parametrize(("counselor", "remembers"), [("caplus", True), ("baseline", False)])
async def test_day_one_reaches_day_twos_prompt_in_caplus_and_never_in_the_baseline(begin, model, counselor, remembers):
    _, conversations, who = await begin(counselor)
    await say(conversations, who, "My tenancy dispute keeps me up.")
    model.script.answers[None] = "Goodnight, and try writing one worry down."
    await finish(conversations, who)
    await conversations.reflect(who)
    model.script.answers[None], model.asked = REPLY, []
    await come_back(conversations, who)
    await say(conversations, who, "Hello again.")
    prompts = [asked.prompt for asked in model.asked if asked.schema is None]
    assert len(prompts) == 2
    assert [("tenancy" in prompt, "one worry" in prompt) for prompt in prompts] == [(remembers, remembers)] * 2


async def test_a_message_sent_twice_is_stored_and_answered_once(begin):
    study, conversations, who = await begin("baseline")
    key = (await conversations.step(who)).key
    results = await asyncio.gather(*(conversations.send(who, "Yes", key=key, message_id="a") for _ in range(2)))
    await results[0][2].finished()
    late, _, _ = await conversations.send(who, "Yes", key=key, message_id="a")
    assert [result[0] for result in results] + [late] == [True] * 3
    assert said(study) == [("counselor", REPLY), ("client", "Yes"), ("counselor", REPLY)]
    await say(conversations, who, "Yes")
    assert len(said(study)) == 5


async def test_one_turn_at_a_time_and_its_first_sentence_is_released_early(begin, model):
    study, conversations, who = await begin("baseline")
    model.script.answers[None] = Answer(REPLY, hold=(go_on := threading.Event()), hold_after=9)
    key = (await conversations.step(who)).key
    *_, live = await conversations.send(who, "One", key=key)
    assert await anext(live.watch()) == "That sounds like a lot to carry. "
    assert (await conversations.send(who, "Two", key=key))[::2] == (False, live)
    go_on.set()
    await live.finished()
    assert [text for _, text in said(study)] == [REPLY, "One", REPLY]


async def test_a_message_for_another_step_or_person_is_not_stored(begin):
    study, conversations, who = await begin("baseline")
    key = (await conversations.step(in_chat(study))).key
    assert not (await conversations.send(who, "Hello", key=key))[0]
    with pytest.raises(InputError, match="in parts"):
        await say(conversations, who, "x" * 10_001)
    assert len(said(study)) == 1


@pytest.mark.parametrize("counselor", ["baseline", "caplus"])
async def test_when_the_model_fails_the_message_is_kept_and_can_be_retried(begin, model, counselor, caplog):
    study, conversations, who = await begin(counselor)
    model.script.down = True
    assert "503" in (await say(conversations, who, "A private matter")).error
    assert said(study)[1:] == [("client", "A private matter")]
    assert "http_503" in {call.outcome for call in rows(study, ModelCall)}
    assert "503" in caplog.text and "private" not in caplog.text
    model.script.down = False
    await hear(conversations, who)
    assert said(study)[2:] == [("counselor", REPLY)]


async def test_a_reply_that_keeps_breaking_off_is_not_stored(begin, model):
    study, conversations, who = await begin("baseline")
    model.script.answers[None] = Answer("I see. And th", finish=None)
    assert (await say(conversations, who, "Hello")).error
    assert said(study)[-1] == ("client", "Hello")


async def test_a_model_that_is_down_does_not_keep_anyone_from_the_questionnaires(begin, model):
    _, conversations, who = await begin("caplus")
    model.script.down = True
    await finish(conversations, who)
    assert (await conversations.step(who)).instrument.key == "sus"


async def test_time_alone_never_ends_a_visit(begin, clock):
    _, conversations, who = await begin("caplus")
    for _ in range(3):
        clock.skip(hours=2)
        assert (await say(conversations, who, "Still here")).move == "reply"
    assert (await conversations.step(who)).visit.state == "talking"


async def test_a_turn_does_not_wait_for_reflection_which_survives_a_restart(begin, model, models, clock):
    study, conversations, who = await begin("caplus")
    model.script.answers["ProfileUpdate"] = Answer("{}", hold=threading.Event())
    for text in ("One", "Two"):
        assert (await say(conversations, who, text)).text == REPLY
    await conversations.__aexit__()
    assert rows(study, CounselorMemory) == []

    model.script.answers["ProfileUpdate"] = ANSWERS["ProfileUpdate"] | {"problems": "The rent."}
    async with Conversations(study, models, clock) as restarted:
        await restarted.recover()
        async with asyncio.timeout(30):
            while not rows(study, CounselorMemory):
                await asyncio.sleep(0.01)
    memory = rows(study, CounselorMemory)[0].state
    assert (memory["record"]["rounds"], memory["profile"]) == (2, {"problems": "The rent."})


async def test_a_visit_that_was_left_unfinished_is_still_remembered(begin, model, clock):
    study, conversations, who = await begin("caplus")
    await say(conversations, who, "Hello")
    clock.skip(days=1)
    actions.start_visit(study, await conversations.step(who), clock())
    assert (await hear(conversations, who)).trace["recalled_day"] == 1
    assert "tenancy" in model.asked[-1].prompt


@pytest.mark.databases("sqlite")
async def test_no_free_text_is_readable_in_the_studys_folder(begin):
    study, conversations, who = await begin("caplus")
    await say(conversations, who, "My zebra is unwell")
    await conversations.reflect(who)
    stored = b"".join(path.read_bytes() for path in study.design.folder.iterdir())
    assert who.encode() in stored
    assert not [text for text in (b"zebra", b"tenancy", b"a lot to carry") if text in stored]
