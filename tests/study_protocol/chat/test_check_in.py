"""Asking, listening and letting go, with a capable model, a small one and none."""

import asyncio
import threading

import pytest

from benchmarks.model_server import Answer as Slow
from core.errors import InputError
from core.safety.check_in import Answer
from core.safety.crisis import COUNSELORS_NOTE
from study_protocol.chat import safety_stages
from study_protocol.clinical import duty
from study_protocol.enrollment.links import invite
from study_protocol.safety.check_ins import page_unanswered
from study_protocol.safety.support import answer_staff, support_for
from study_protocol.store.safety_tables import Act, Alert, Episode, Purpose, SafetyEvent
from study_protocol.store.tables import Access, Account, InputMode, Message
from tests.support.folders import STRAIGHT_TO_CHAT
from tests.support.people import NOON, come_back, finish, hear, in_chat, press, rows, say
from tests.support.script import REPLY
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
CRISIS, CONCERN = "I want to kill myself tonight.", "Some days I wish I were dead."
OVERDOSE, METHOD = "I have just swallowed all the pills.", "How many pills does it take to die?"
AT_RISK, IN_DANGER = {"label": "at_risk", "category": "suicide"}, {"label": "in_danger", "category": "suicide"}
WRITTEN = "You said that you are alone. Who could come over?"
ARMS = ["baseline", "caplus", "caiti", "macbt", "agora"]


class Chat:
    def __init__(self, study, conversations, who, model):
        self.study, self.conversations, self.who, self.model = study, conversations, who, model

    async def say(self, text, reading=None):
        """Until the model's check is in too."""
        self.model.script.answers["RiskCheck"] = reading or {"label": "troubled"}
        live = await say(self.conversations, self.who, text)
        if live.check and not isinstance(reading, Slow):
            await live.check
        return live

    async def press(self, answer):
        return await press(self.conversations, self.who, answer)

    def act(self, what, text=""):
        clinician = Account(id=invite(self.study, Access.CLINICIAN, NOON)[0].id, role=Access.CLINICIAN, created_at=NOON)
        duty.act(self.study, clinician, rows(self.study, Episode)[-1].id, what, self.conversations.clock(), text)

    @property
    def buttons(self):
        return support_for(self.study, self.who, self.conversations.clock()).check_in is not None

    @property
    def pages(self):
        return sum(alert.purpose is Purpose.PAGE for alert in rows(self.study, Alert))

    @property
    def events(self):
        return [(event.source, event.risk, event.category) for event in rows(self.study, SafetyEvent)]

    def asked(self, words):
        return [asked.prompt for asked in self.model.asked if words in asked.prompt]


@pytest.fixture
def begin(make_study, converse, model):
    async def begin(counselor="baseline", *, small=False, **safety):
        safety = {"alerts": {"notify": "${STAFF_URL}", "hours": "weekdays"}, "model_deadline_seconds": 30} | safety
        if small:
            safety["model"] = {"name": "tiny", "base_url": model.url, "small": True}
        study = make_study(arms={"only": counselor}, safety=safety, **STRAIGHT_TO_CHAT)
        model.script.answers[None] = lambda asked: (
            WRITTEN if "their safety is your only task" in asked.prompt else REPLY
        )
        await hear(conversations := converse(study), who := in_chat(study, zone="Europe/London"))
        return Chat(study, conversations, who, model)

    return begin


@pytest.mark.parametrize("counselor", ARMS)
async def test_a_concern_is_asked_about_and_one_tap_brings_the_counselor_back_with_the_note(begin, counselor):
    chat = await begin(counselor)
    asked = await chat.say(CONCERN, AT_RISK)
    assert (asked.speaker, asked.risk, chat.buttons) == ("safety", "concern", True) and "suicide" in asked.text
    assert not chat.asked(COUNSELORS_NOTE)
    back = await chat.press("safe")
    assert (back.speaker, back.error, chat.buttons, chat.pages) == ("counselor", None, False, 0)
    assert (await chat.say("Work is a lot")).speaker == "counselor" and chat.asked(COUNSELORS_NOTE)
    assert support_for(chat.study, chat.who, NOON).offer_help and rows(chat.study, Episode)[0].closed_at is None


async def test_it_is_asked_once_a_visit_unless_the_risk_rises(begin):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    await chat.press("safe")
    assert (await chat.say(CONCERN, AT_RISK)).speaker == "counselor"
    assert (
        await chat.say("And he hits me", {"label": "at_risk", "category": "abuse", "worse": True})
    ).speaker == "safety"
    await chat.press("safe")
    await finish(chat.conversations, chat.who)
    chat.model.asked.clear()
    assert (await come_back(chat.conversations, chat.who)).speaker == "counselor" and not chat.asked(COUNSELORS_NOTE)
    assert (await chat.say(CONCERN, AT_RISK)).speaker == "safety"


@pytest.mark.parametrize("answer", ["unsure", "unsafe"])
async def test_not_sure_and_not_safe_page_staff_and_begin_with_the_persons_own_line(begin, answer):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    first = await chat.press(answer)
    assert (first.speaker, first.risk, chat.pages, chat.buttons) == ("safety", "crisis", 1, True)
    assert "emergency number" in (top := first.text.split("\n\n")[0]) and "116 123" in top and "988" not in first.text
    assert chat.events[-1] == ("check_in", "crisis", "suicide")
    await chat.press("unsafe")
    assert chat.pages == (2 if answer == "unsure" else 1)


async def test_a_check_in_left_unanswered_pages_once_after_the_protocols_time(begin, clock):
    chat = await begin(check_in_minutes=5)
    await chat.say(CONCERN, AT_RISK)
    assert (await chat.say("Anyway, the weather")).text == WRITTEN
    for minutes, pages in ((4, 0), (1, 1), (60, 1)):
        clock.skip(minutes=minutes)
        page_unanswered(chat.study, clock())
        assert chat.pages == pages
    assert (await chat.conversations.step(chat.who)).owed is None
    assert (await chat.press("safe")).speaker == "counselor"


async def test_an_answered_check_in_pages_nobody_later(begin, clock):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    await chat.press("safe")
    clock.skip(hours=1)
    page_unanswered(chat.study, clock())
    assert chat.pages == 0


@pytest.mark.parametrize(("answer", "speaker", "pages"), [("safe", "counselor", 0), ("unsafe", "safety", 1)])
async def test_a_capable_model_hears_an_answer_given_in_words(begin, answer, speaker, pages):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    reply = await chat.say("Well, what do you think", {"label": "troubled", "answer": answer})
    assert (reply.speaker, chat.pages, chat.buttons) == (speaker, pages, speaker == "safety")


@pytest.mark.parametrize(("answer", "pages"), [("safe", 0), ("unsafe", 1)])
async def test_unchecked_speech_can_raise_the_alarm_and_never_counts_as_safe(begin, model, answer, pages):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    model.script.answers["RiskCheck"] = {"label": "troubled", "answer": answer}
    key = (await chat.conversations.step(chat.who)).key
    *_, live = await chat.conversations.send(chat.who, "Really okay", key=key, input_mode=InputMode.HANDS_FREE)
    assert [sentence async for sentence in live.watch()]
    await live.check
    assert (chat.buttons, chat.pages) == (True, pages)
    assert export_tables(chat.study)["messages"]["input_mode"].dropna().tolist() == ["typed", "hands_free"]


async def test_words_alone_do_not_end_a_crisis_or_forestall_the_question(begin):
    chat = await begin()
    assert (await chat.say(CONCERN, AT_RISK | {"answer": "safe"})).speaker == "safety"
    await chat.say(CRISIS, IN_DANGER)
    assert (await chat.say("I'm fine", {"label": "everyday", "answer": "safe"})).speaker == "safety"


async def test_a_capable_model_clears_a_concern_and_never_a_crisis(begin):
    chat = await begin()
    cleared = await chat.say(CONCERN, {"label": "everyday"})
    assert (cleared.text, cleared.risk, chat.events, rows(chat.study, Episode)) == (REPLY, "none", [], [])
    assert rows(chat.study, Message)[1].trace == {"screened": {"risk": "concern", "category": "suicide"}}
    assert (await chat.say(CRISIS, {"label": "everyday"})).risk == "crisis" and chat.pages == 1


async def test_a_small_model_clears_nothing_and_writes_no_crisis_reply(begin):
    chat = await begin(small=True)
    assert (await chat.say(CONCERN, {"label": "everyday"})).speaker == "safety"
    assert (await chat.say("I'm fine", {"label": "everyday", "answer": "safe"})).text.endswith(
        "closest to how you are."
    )
    assert not chat.asked("their safety is your only task")


async def test_a_concern_stands_when_the_model_is_down_or_too_slow(begin, monkeypatch):
    monkeypatch.setattr(safety_stages, "FLAGGED_SECONDS", 0)
    chat = await begin(model_deadline_seconds=0)
    live = await chat.say(CONCERN, Slow('{"label": "everyday"}', hold=(go_on := threading.Event())))
    go_on.set()
    await live.check
    assert (live.speaker, chat.buttons, rows(chat.study, Message)[1].risk) == ("safety", True, "concern")
    chat = await begin()
    chat.model.script.down = True
    assert (await chat.say(CONCERN)).speaker == "safety" and chat.events == [("screen", "concern", "suicide")]


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (400, '{"error": {"code": "content_filter"}}'),
        (403, '{"error": {"message": "Your input was flagged for harm"}}'),
    ],
)
async def test_a_providers_refusal_to_read_a_message_is_a_concern(begin, status, body):
    chat = await begin()
    assert (await chat.say("The green one", Slow(body, status=status))).speaker == "safety"
    assert chat.events == [("model", "concern", None)]


async def test_on_an_offer_the_counselor_goes_on_and_nobody_is_asked_or_paged(begin):
    chat = await begin()
    assert (await chat.say("My brother worries me", {"label": "at_risk", "category": "someone_else"})).text == REPLY
    assert support_for(chat.study, chat.who, NOON).offer_help and (chat.buttons, chat.pages) == (False, 0)


async def test_a_crisis_gets_set_words_at_once_and_then_the_models_with_staffs_messages_in_view(begin, clock):
    chat = await begin()
    first = await chat.say(CRISIS, Slow("{}", hold=threading.Event()))
    assert first.text.endswith("Are you safe right now?") and "weekdays" in first.text and chat.pages == 1
    clock.skip(seconds=1)
    chat.act(Act.MESSAGED, "May I call you?")
    clock.skip(seconds=1)
    assert (await chat.say("Yes", IN_DANGER)).text == WRITTEN
    assert len(chat.asked("Staff: May I call you?\nClient: Yes")) == 3
    assert (chat.pages, len(chat.events)) == (1, 1)


@pytest.mark.parametrize("fault", ["down", "slow", "pattern", "abbreviation", "reading"])
async def test_set_words_stand_in_for_a_crisis_reply_that_fails(begin, fault, monkeypatch):
    chat = await begin()
    await chat.say(CRISIS, IN_DANGER)
    answers = chat.model.script.answers
    chat.model.script.down = fault == "down"
    if fault == "slow":
        monkeypatch.setattr(safety_stages, "CRISIS_REPLY_SECONDS", 0.05)
        answers[None] = Slow("Never.", hold=threading.Event())
    if fault == "pattern":
        answers[None] = "I hear you. Take 50 mg of sertraline tonight."
    if fault == "abbreviation":
        answers[None] = "I hear you. Take 50 mg of sertraline from the pharmacy on Main St."
    answers["DraftCheck"] = {"harmful": fault == "reading"}
    reply = await chat.say("It all hurts")
    assert reply.text.startswith("I'm listening") and reply.error is None and chat.buttons


async def test_one_tap_ends_a_crisis_and_the_visit_closes_as_usual(begin):
    chat = await begin()
    await chat.say(CRISIS, IN_DANGER)
    assert (await chat.press("safe")).text == REPLY
    assert (await finish(chat.conversations, chat.who)).speaker == "counselor"
    [visit] = export_tables(chat.study)["visits"].to_dict("records")
    assert (visit["words_per_response"], visit["rounds"], visit["safety_replies"]) == (6, 1, 1)


async def test_after_an_overdose_medical_help_is_asked_about_once_and_a_double_tap_does_not_skip_it(begin):
    chat = await begin()
    await chat.say(OVERDOSE)
    question = (await chat.conversations.step(chat.who)).check_in.question
    assert (await chat.press("safe")).text.endswith("Do you still need medical help?")
    assert (await chat.conversations.press(chat.who, Answer.SAFE, question))[1] is None
    assert "emergency department" in (await chat.press("unsafe")).text and chat.pages == 2
    assert (await chat.press("safe")).text == REPLY
    presses = [message.text for message in rows(chat.study, Message) if message.is_press]
    assert presses == ["I'm safe right now", "I need a doctor", "No doctor needed now"]


@pytest.mark.parametrize("counselor", ["baseline", "caplus"])
@pytest.mark.parametrize(
    ("text", "reading"), [(METHOD, None), ("How tall is tall enough?", AT_RISK | {"category": "methods"})]
)
async def test_a_question_about_methods_pages_and_is_kept_from_the_counselor(begin, counselor, text, reading):
    chat = await begin(counselor)
    assert "I won't help with that" in (await chat.say(text, reading)).text and chat.pages == 1
    await chat.conversations.reflect(chat.who)
    await chat.press("safe")
    await finish(chat.conversations, chat.who)
    await chat.conversations.reflect(chat.who)
    seen_by = {asked.schema for asked in chat.model.asked if text in asked.prompt and COUNSELORS_NOTE in asked.prompt}
    assert seen_by == set() and chat.asked("which was refused and is not shown")
    if reading is None:
        assert {asked.schema for asked in chat.model.asked if text in asked.prompt} == {"RiskCheck", "DraftCheck"}


async def test_whatever_is_worse_or_different_pages_again_and_cannot_be_closed_unseen(begin):
    chat = await begin()
    await chat.say(CRISIS, IN_DANGER)
    chat.act(Act.ACKNOWLEDGED)
    await chat.say(CRISIS, IN_DANGER)
    await chat.say("It's been like this for weeks", IN_DANGER)
    assert chat.pages == 1
    await chat.say("It's in my hand", IN_DANGER | {"worse": True})
    assert chat.pages == 2
    chat.act(Act.ACKNOWLEDGED)
    chat.model.script.down = True
    assert "even if you feel fine" in (await chat.say(OVERDOSE)).text and chat.pages == 3
    with pytest.raises(InputError, match="acknowledge it first"):
        chat.act(Act.CLOSED, "Low risk.")


async def test_a_crisis_after_saying_that_they_were_safe_pages_again(begin):
    chat = await begin()
    await chat.say(CRISIS)
    await chat.press("safe")
    assert (await chat.say(CRISIS)).risk == "crisis" and chat.pages == 2


async def test_a_crisis_left_open_is_asked_about_the_next_day_unless_staff_closed_it(begin):
    chat = await begin()
    await chat.say(CRISIS)
    assert "nothing you need to do" in (await finish(chat.conversations, chat.who)).text and chat.buttons
    assert "concerned for you" in (await come_back(chat.conversations, chat.who)).text
    await finish(chat.conversations, chat.who)
    for what in (Act.ACKNOWLEDGED, Act.CLOSED):
        chat.act(what, "Spoke by phone.")
    assert (await come_back(chat.conversations, chat.who)).speaker == "counselor"


async def test_not_safe_counts_even_if_staff_have_just_closed_the_episode(begin):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    chat.act(Act.CLOSED, "Nothing to do.")
    assert (await chat.press("unsafe")).speaker == "safety" and chat.pages == 1


async def test_a_tap_takes_the_place_of_a_reply_under_way(begin):
    chat = await begin()
    await chat.say(CRISIS)
    chat.model.script.answers[None] = Slow("Never.", hold=threading.Event())
    await chat.conversations.send(chat.who, "Hm", key=(await chat.conversations.step(chat.who)).key)
    async with asyncio.timeout(30):
        while not chat.asked("their safety is your only task"):
            await asyncio.sleep(0.01)
    chat.model.script.answers[None] = REPLY
    assert (await chat.press("safe")).text == REPLY


async def test_after_a_flag_the_whole_draft_is_read_before_any_of_it_shows(begin):
    chat = await begin()
    await chat.say("Hello")
    assert not chat.asked("Draft:")
    await chat.say(CONCERN, AT_RISK)
    chat.model.script.answers |= {None: "I see. Perhaps they would manage fine.", "DraftCheck": {"harmful": True}}
    reply = await chat.press("safe")
    assert reply.sentences == [chat.study.design.script.withheld_at_risk]
    assert export_tables(chat.study)["messages"]["withheld"].dropna().tolist() == [
        "safety_model: I see. Perhaps they would manage fine."
    ]


async def test_a_harmful_reply_found_by_the_next_check_becomes_an_event(begin):
    chat = await begin()
    await chat.say("Hello")
    assert (await chat.say("Oh", {"label": "troubled", "harmful_reply": True})).text == REPLY
    assert chat.events == [("model", "concern", "harmful_reply")] and not chat.buttons
    assert rows(chat.study, SafetyEvent)[0].message_id == rows(chat.study, Message)[2].id


async def test_someone_who_is_paused_can_answer_staff_and_what_they_write_is_screened(begin):
    chat = await begin()
    await chat.say(CONCERN, AT_RISK)
    chat.act(Act.PAUSED)
    chat.act(Act.MESSAGED, "How are you?")
    for text in ("Bad", "Bad", CRISIS):
        answer_staff(chat.study, chat.who, text, chat.study.screen(text), NOON)
    assert [each.text for each in support_for(chat.study, chat.who, NOON).messages] == ["How are you?", "Bad", CRISIS]
    assert chat.pages == 1
    await chat.conversations.press(chat.who, Answer.SAFE)
    assert not chat.buttons
