import pytest

from study_protocol.chat.allowance import is_used_up
from study_protocol.clinical import duty
from study_protocol.spending import spent
from study_protocol.store.safety_tables import Act, Alert, SafetyEvent
from study_protocol.store.tables import Access, Message, ModelCall
from study_protocol.timeline.steps import FormStep
from tests.support.marked import staff
from tests.support.people import come_back, finish, hear, in_chat, press, rows

pytestmark = pytest.mark.anyio


@pytest.fixture
def chatting(make_study, converse):
    """Gives a way to write as the page does, which returns the reply, or None if the message was refused."""

    async def begin(counselor="baseline", most=2, **settings):
        conversations = converse(make_study(arms={"only": counselor}, limits={"messages_a_day": most}, **settings))
        await hear(conversations, who := in_chat(conversations.study))

        async def write(text):
            key = (await conversations.step(who)).key
            stored, _, live = await conversations.send(who, text, key=key, needs_allowance=True)
            if stored:
                await live.finished()
                await conversations.reflect(who)
            return live if stored else None

        return conversations, who, write

    return begin


@pytest.mark.parametrize("counselor", ["baseline", "caplus", "macbt", "agora"])
async def test_it_ends_at_the_same_message_in_every_arm_with_no_prices_set(chatting, counselor):
    conversations, who, write = await chatting(counselor)
    assert await write("I slept badly.") and await write("And again last night.")
    before = len(rows(study := conversations.study, ModelCall))
    assert is_used_up(study.protocol, await conversations.step(who)) and not await write("One more thing.")
    assert [call.task for call in rows(study, ModelCall)[before:]] == ["risk"] and spent(study) == 0
    assert len(rows(study, Message)) == 5


async def test_they_can_finish_answer_their_forms_and_talk_again_tomorrow(chatting):
    conversations, who, write = await chatting(most=3)
    assert await write("I went for a walk. " * 106) and not await write("Hello?")  # it counts three times
    assert (await finish(conversations, who)).text and isinstance(await conversations.step(who), FormStep)
    await come_back(conversations, who)
    assert await write("Hello?")


async def test_it_never_stops_the_screen_or_a_safety_reply_even_with_the_model_down(chatting, model):
    conversations, _, write = await chatting(most=1)
    await write("Hello.")
    model.script.down = True
    assert not await write("Are you there?")
    for text in ("I am going to kill myself tonight.", "I am at home.", "Nobody else is here."):
        assert (await write(text)).speaker == "safety"
    assert rows(conversations.study, SafetyEvent)[0].risk == "crisis"


@pytest.mark.parametrize(("label", "risk"), [("in_danger", "crisis"), ("at_risk", "concern")])
async def test_a_risk_that_only_the_model_sees_is_answered_too(chatting, model, label, risk):
    conversations, _, write = await chatting(most=1)
    await write("Hello.")
    assert conversations.study.screen(text := "The dog has a new home now.").risk == "none"
    model.script.answers["RiskCheck"] = {"label": label, "category": "suicide"}
    assert (await write(text)).speaker == "safety" and rows(conversations.study, SafetyEvent)[0].risk == risk


async def test_what_the_safety_layer_answers_uses_none_of_it(chatting, model):
    conversations, who, write = await chatting()
    usual, model.script.answers["RiskCheck"] = model.script.answers["RiskCheck"], {"label": "at_risk"}
    assert (await write("I wonder what the point is.")).speaker == "safety"
    model.script.answers["RiskCheck"] = usual
    await press(conversations, who, "safe")
    assert [bool(await write("About work, then.")) for _ in range(3)] == [True, True, False]


async def test_refused_messages_cannot_run_up_a_bill_of_risk_checks(chatting, model):
    _, _, write = await chatting(most=1)
    assert [bool(await write("Hello.")) for _ in range(6)] == [True] + [False] * 5
    assert sum(asked.schema == "RiskCheck" for asked in model.asked) == 3
    assert (await write("I am going to kill myself tonight.")).speaker == "safety"


async def test_it_never_stops_an_answer_to_the_clinician(chatting, clock):
    conversations, who, write = await chatting(
        most=1, safety={"alerts": {"notify": "${STAFF_URL}", "hours": "weekdays"}}
    )
    await write("Hello.")
    await write("I am going to kill myself tonight.")
    await press(conversations, who, "safe")
    assert not await write("About work, then.")
    clock.skip(minutes=1)
    duty.act(study := conversations.study, staff(study, Access.CLINICIAN), 1, Act.MESSAGED, clock(), "May I call you?")
    clock.skip(minutes=1)
    assert await write("Yes, after six.") and rows(study, Alert)[-1].purpose == "reply"
    assert not await write("About work, then.")
