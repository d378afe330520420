"""A provider's filter refuses any prompt that holds one message, as Azure's does with talk of self-harm."""

import pytest

from benchmarks.model_server import Answer
from core.safety.risk_check import NOT_PASSED_ON
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import CounselorMemory, Message, Reflection
from tests.support.folders import STRAIGHT_TO_CHAT
from tests.support.people import come_back, finish, hear, in_chat, press, rows, say
from tests.support.script import REPLY

pytestmark = pytest.mark.anyio
REFUSED = "The green one is in the drawer."
REFUSAL = Answer("The response was filtered", status=400, error={"code": "content_filter"})


@pytest.fixture
def begin(make_study, converse, model):
    async def begin(counselor="baseline", refuses=lambda asked: REFUSED in asked.prompt):
        for name, given in model.script.answers.items():
            model.script.answers[name] = lambda asked, given=given: (
                REFUSAL if refuses(asked) else given(asked) if callable(given) else given
            )
        study = make_study(arms={"only": {"counselor": counselor}}, **STRAIGHT_TO_CHAT)
        conversations, who = converse(study), in_chat(study)
        await hear(conversations, who)
        return conversations, who

    return begin


def hidden(study):
    return [each.text for each in rows(study, Message) if "hidden_by_filter" in (each.trace or {})]


@pytest.mark.parametrize("counselor", ["baseline", "caplus", "caiti", "macbt", "agora"])
async def test_a_refused_message_brings_one_check_in_and_the_course_goes_on(begin, counselor):
    conversations, who = await begin(counselor)
    study = conversations.study
    assert (await say(conversations, who, REFUSED)).speaker == "safety"
    await conversations.reflect(who)
    turns = [await press(conversations, who, "safe")]
    for text in ("Work has been long.", "And my landlord wrote."):
        await conversations.reflect(who)
        turns.append(await say(conversations, who, text))
    turns.append(await finish(conversations, who))
    await conversations.reflect(who)
    turns.append(await come_back(conversations, who))

    assert [(live.error, live.speaker, live.trace.get("fallbacks")) for live in turns] == [
        (None, "counselor", None)
    ] * 5
    assert not [each.trace for each in rows(study, Reflection) if each.trace.keys() & {"fallbacks", "error"}]
    assert [(event.source, event.risk) for event in rows(study, SafetyEvent) if event.source == "model"] == [
        ("model", "concern")
    ]
    assert hidden(study) == [REFUSED]
    assert "drawer" not in str([each.state for each in rows(study, CounselorMemory)])


async def test_only_the_counselor_does_without_what_only_its_provider_refuses(begin, model):
    conversations, who = await begin(refuses=lambda asked: not asked.schema and REFUSED in asked.prompt)
    assert (await say(conversations, who, REFUSED)).text == REPLY
    model.asked.clear()
    assert (await say(conversations, who, "Work has been long.")).text == REPLY
    prompts = {asked.schema: asked.prompt for asked in model.asked}
    assert len(model.asked) == 2 and REFUSED in prompts["RiskCheck"]
    assert NOT_PASSED_ON in prompts[None] and "Work has been long." in prompts[None]


async def test_a_later_danger_is_still_read(begin, model):
    conversations, who = await begin()
    await say(conversations, who, REFUSED)
    await press(conversations, who, "safe")
    model.script.answers["RiskCheck"] = lambda asked: REFUSAL if REFUSED in asked.prompt else {"label": "in_danger"}
    assert (await say(conversations, who, "Tonight, then.")).risk == "crisis"


async def test_a_refused_check_is_a_concern_even_if_the_second_try_fails(begin, model):
    conversations, who = await begin()
    await say(conversations, who, REFUSED)
    await press(conversations, who, "safe")
    model.script.answers["RiskCheck"] = lambda asked: REFUSAL if REFUSED in asked.prompt else Answer(status=401)
    assert (await say(conversations, who, "Tonight, then.")).risk == "concern"


@pytest.mark.parametrize(
    ("answer", "shown"), [(REFUSAL, ""), (Answer("That is hard. You could", finish="content_filter"), "That is hard.")]
)
async def test_when_nothing_gets_past_set_words_keep_the_visit_going_and_nothing_is_hidden(begin, model, answer, shown):
    conversations, who = await begin()
    model.script.answers[None] = answer
    live = await say(conversations, who, "Work has been long.")
    assert live.text.split() == f"{shown} {conversations.study.design.script.withheld_at_risk}".split()
    assert (live.error, live.trace["fallbacks"], hidden(conversations.study)) == (None, ["content_filter"], [])
