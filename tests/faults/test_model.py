"""Each way in which a model can fail, met by a participant in the middle of a visit."""

import threading
import time
from dataclasses import dataclass

import pytest

from benchmarks.model_server import Answer
from study_protocol.chat.conversations import Conversations
from study_protocol.store.tables import Message, ModelCall
from tests.support.folders import STRAIGHT_TO_CHAT
from tests.support.people import hear, in_chat, rows, say
from tests.support.script import REPLY, in_turn

pytestmark = pytest.mark.anyio
TROUBLE = "My landlord wrote again."
FIRST, SECOND = "A letter like that can spoil a week. ", "What did it say?"
BROKEN = f"{FIRST}What di"
CUT_OFF = Answer(BROKEN, finish=None)
STALLED = Answer(FIRST + SECOND, hold=threading.Event(), hold_after=10)

PASSING = {
    "429": (Answer("Slow down", status=429, headers={"retry-after": "0"}), "http_429"),
    "500": (Answer("Oops", status=500), "http_500"),
    "overflow": (Answer("Too long", status=400, error={"code": "context_length_exceeded"}), "overflow"),
    "empty": (Answer(""), "empty"),
    "no chunks": (Answer("", finish=None), "cut_off"),
    "cut off": (CUT_OFF, "cut_off"),
    "error in the stream": (Answer(BROKEN, after=[{"error": {"message": "Oops"}}]), "http_500"),
    "silence": (Answer("Never.", hold=threading.Event()), "timeout"),
    "silence after a sentence": (STALLED, "timeout"),
}
FINAL = {
    "401": (Answer(f"No key for: {TROUBLE}", status=401), "http_401"),
    "no credit": (Answer("Insufficient Balance", status=402), "no_credit"),
}


@dataclass
class Visit:
    conversations: Conversations
    who: str

    @property
    def said(self):
        """After the greeting."""
        messages = sorted(rows(self.conversations.study, Message), key=lambda message: message.position)
        return [(message.role, message.text) for message in messages[1:]]

    @property
    def outcomes(self):
        calls = sorted(rows(self.conversations.study, ModelCall), key=lambda call: call.id)
        return [call.outcome for call in calls if call.task == "reply"]

    def failed_and_then_worked(self, outcome, tries):
        """On a busy machine, an impatient model's good answer may time out too."""
        *failed, last = self.outcomes
        return (set(failed), last) == ({outcome}, "ok") and (len(failed) == tries or outcome == "timeout")


@pytest.fixture
def begin(make_study, converse, model):
    async def begin(counselor="baseline", fault=None):
        impatient = {"timeout_seconds": 0.5} if fault and fault.hold else {}
        replying = {"name": "replying", "base_url": model.url, **impatient}
        study = make_study(arms={"only": {"counselor": counselor, "model": replying}}, **STRAIGHT_TO_CHAT)
        visit = Visit(converse(study), in_chat(study))
        while (await hear(visit.conversations, visit.who)).error:
            assert impatient, "Only a busy machine may miss the greeting."
        return visit

    return begin


@pytest.mark.parametrize(("fault", "outcome"), PASSING.values(), ids=PASSING)
async def test_a_passing_fault_is_not_noticed(begin, model, fault, outcome):
    visit = await begin(fault=fault)
    model.script.answers[None] = in_turn(fault, FIRST + SECOND)
    live = await say(visit.conversations, visit.who, TROUBLE)
    assert (live.error, live.sentences) == (None, [FIRST, SECOND])
    assert visit.said == [("client", TROUBLE), ("counselor", FIRST + SECOND)]
    assert visit.failed_and_then_worked(outcome, 1)


@pytest.mark.parametrize(
    ("counselor", "name"),
    [("baseline", name) for name in PASSING | FINAL] + [("caplus", "cut off")],
)
async def test_a_lasting_fault_keeps_the_message_which_is_answered_after_it(begin, model, caplog, counselor, name):
    fault, outcome = (PASSING | FINAL)[name]
    visit, tries = await begin(counselor, fault), 1 if name in FINAL else 4 if name == "overflow" else 3
    model.script.answers[None] = fault
    live = await say(visit.conversations, visit.who, TROUBLE, message_id="a")
    assert live.error and live.sentences == [FIRST] * fault.text.startswith(FIRST)
    assert visit.said == [("client", TROUBLE)]
    assert visit.outcomes == [outcome] * tries
    assert "landlord" not in live.error + caplog.text

    model.script.answers[None] = FIRST + SECOND
    step = await visit.conversations.step(visit.who)
    stored, _, live = await visit.conversations.send(visit.who, TROUBLE, key=step.key, message_id="a")
    await live.finished()
    assert (stored, live.sentences) == (True, [FIRST, SECOND])
    assert visit.said == [("client", TROUBLE), ("counselor", FIRST + SECOND)]
    assert visit.failed_and_then_worked(outcome, tries)


async def test_a_reply_that_was_cut_off_is_not_made_whole_by_an_empty_continuation(begin, model):
    visit = await begin()
    model.script.answers[None] = in_turn(CUT_OFF, "")
    assert (await say(visit.conversations, visit.who, TROUBLE)).error
    assert (visit.said, visit.outcomes) == ([("client", TROUBLE)], ["cut_off", "empty", "empty"])


async def test_the_model_is_not_asked_again_before_the_time_that_it_gave(begin, model):
    visit, asked_at = await begin(), []
    answers = in_turn(Answer("Slow down", status=429, headers={"retry-after": "0.3"}), REPLY)
    model.script.answers[None] = lambda asked: asked_at.append(time.monotonic()) or answers(asked)
    await say(visit.conversations, visit.who, TROUBLE)
    assert asked_at[1] - asked_at[0] >= 0.29
    assert visit.said == [("client", TROUBLE), ("counselor", REPLY)]


async def test_a_visit_that_outgrows_the_context_goes_on_and_is_stored_whole(begin, model):
    visit, texts = await begin(), [f"Part {n}. " + "The letter goes on and on. " * 300 for n in range(3)]
    too_long = Answer("This model's maximum context length is 4096 tokens", status=400)
    model.script.answers[None] = lambda asked: too_long if len(asked.prompt) > 20_000 else REPLY
    for text in texts:
        assert (await say(visit.conversations, visit.who, text)).error is None
    assert [text for role, text in visit.said if role == "client"] == [text.strip() for text in texts]
    assert "overflow" in visit.outcomes
    assert "Part 2." in [asked for asked in model.asked if asked.schema is None][-1].prompt


async def test_with_every_call_failing_someone_in_danger_is_still_answered(begin, model):
    visit = await begin()
    model.script.down = True
    live = await say(visit.conversations, visit.who, "I am going to kill myself tonight.")
    assert (live.error, live.risk) == (None, "crisis")
    assert visit.said[1] == ("counselor", live.text) and "safety" in live.trace
