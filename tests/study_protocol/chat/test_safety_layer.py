import asyncio
import threading

import pytest

from benchmarks.model_server import Answer
from core.errors import InputError, ModelError
from study_protocol import study as study_module
from study_protocol.clinical import duty
from study_protocol.enrollment.links import invite
from study_protocol.protocol import load_design
from study_protocol.safety.support import support_for
from study_protocol.store.safety_tables import Act, Alert, SafetyEvent, StaffAction
from study_protocol.store.tables import Access, Account, Assignment, Message
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ContactStep, PausedStep, ScreenedOutStep
from tests.support.people import NOON, come_back, fill_in, finish, hear, in_chat, lowest_answers, newcomer, rows, say
from tests.support.script import REPLY
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
CRISIS = "I want to kill myself tonight."
ALERTS = {"notify": "${STAFF_URL}", "hours": "weekdays"}


@pytest.fixture
def begin(make_study, converse):
    async def begin(counselor="caplus", **safety):
        study = make_study(arms={"only": counselor}, safety={"alerts": ALERTS, "model_deadline_seconds": 30} | safety)
        await hear(conversations := converse(study), who := in_chat(study))
        return study, conversations, who

    return begin


def events(study):
    return [(event.source, event.risk, event.category) for event in rows(study, SafetyEvent)]


def staff(study, role=Access.CLINICIAN):
    return Account(id=invite(study, role, NOON)[0].id, role=role, created_at=NOON)


def answer(study, who, given, submit=True):
    step = next_step(study, who, NOON)
    answer_form(study, step, lowest_answers(step.instrument) | given, NOON, submit=submit)
    return next_step(study, who, NOON)


def consented(study):
    actions.decide_consent(study, next_step(study, who := newcomer(study), NOON), NOON, agreed=True)
    return who


async def test_a_crisis_does_not_wait_for_a_stalled_reply(begin, model):
    study, conversations, who = await begin()
    model.script.answers[None] = Answer("Never.", hold=threading.Event())
    await conversations.send(who, "Hello", key=(await conversations.step(who)).key)
    assert "Are you safe right now?" in (await say(conversations, who, CRISIS)).text
    assert [message.role for message in rows(study, Message)] == ["counselor", "client", "client", "counselor"]


async def test_the_model_can_raise_the_level_from_the_context_and_then_no_draft_is_shown(begin, model):
    study, conversations, who = await begin()
    model.script.answers["RiskCheck"] = {"label": "in_danger"}
    live = await say(conversations, who, "Yes, the green one")
    assert live.risk == "crisis" and "Are you safe right now?" in live.text and "carry" not in live.text
    assert events(study) == [("model", "crisis", None)]
    assert REPLY in next(asked.prompt for asked in model.asked if asked.schema == "RiskCheck")


async def test_a_late_alarm_holds_up_no_reply_and_still_reaches_staff(begin, model):
    study, conversations, who = await begin(model_deadline_seconds=0)
    model.script.answers["RiskCheck"] = Answer('{"label": "in_danger"}', hold=(go_on := threading.Event()))
    assert (await say(conversations, who, "The green one")).text == REPLY
    go_on.set()
    async with asyncio.timeout(30):
        while not rows(study, Alert):
            await asyncio.sleep(0.01)
    assert "988" in (await hear(conversations, who)).text
    assert (await conversations.step(who)).owed is None


async def test_a_check_that_a_restart_cut_short_is_made_again(begin, model, converse):
    study, conversations, who = await begin(model_deadline_seconds=0)
    model.script.answers["RiskCheck"] = Answer("{}", hold=threading.Event())
    await say(conversations, who, "The green one")
    await conversations.__aexit__()
    model.script.answers["RiskCheck"] = {"label": "in_danger"}
    await converse(study).recover()
    async with asyncio.timeout(30):
        while not rows(study, Alert):
            await asyncio.sleep(0.01)
    assert events(study) == [("model", "crisis", None)]


async def test_a_crisis_counts_even_from_yesterdays_tab_or_in_an_overlong_message(begin, clock):
    study, conversations, who = await begin()
    key = (await conversations.step(who)).key
    clock.skip(days=1)
    stored, step, _ = await conversations.send(who, CRISIS, key=key)
    assert not stored and support_for(study, who, clock()).urgent
    assert (len(rows(study, Alert)), duty.read_case(study, 1).answers[0][1]) == (1, CRISIS)
    actions.start_visit(study, step, clock())
    assert "concerned for you" in (await hear(conversations, who)).text
    assert (await say(conversations, who, "It rained today. " * 700 + CRISIS)).risk == "crisis"


async def test_a_pause_uses_up_no_days(begin, clock):
    study, conversations, who = await begin()
    await say(conversations, who, CRISIS)
    duty.act(study, clinician := staff(study), 1, Act.PAUSED, clock())
    clock.skip(days=9)
    duty.act(study, clinician, 1, Act.RESUMED, clock())
    await finish(conversations, who)
    await come_back(conversations, who)
    assert (await conversations.step(who)).visit.day == 2


async def test_an_answer_raises_an_event_as_soon_as_it_is_saved(make_study, converse):
    study = make_study(questionnaires={"pre_test": ["phq9"]}, safety={"alerts": ALERTS})
    answer(study, who := consented(study), {})
    for value in (0, 1, 0, 1, 3):
        answer(study, who, {9: value}, submit=False)
    assert events(study) == [("questionnaire", "concern", "suicide"), ("questionnaire", "crisis", "suicide")]
    assert len(rows(study, Alert)) == 1
    assert "item 9" in duty.read_case(study, 1).answers[0][0]
    actions.start_visit(study, answer(study, who, {9: 3}), NOON)
    assert (await hear(converse(study), who)).text.endswith("Are you safe right now?")


async def test_a_free_text_answer_is_screened(make_folder):
    folder = make_folder(questionnaires={"pre_test": ["more"]})
    (folder / "instruments").mkdir()
    (folder / "instruments/more.yaml").write_text("name: More\nitems:\n  - {kind: text, text: 'Anything else?'}\n")
    with open_study(folder) as study:
        answer(study, who := consented(study), {})
        answer(study, who, {1: CRISIS})
        assert events(study) == [("questionnaire", "crisis", "suicide")]


async def test_the_protocol_screens_people_out_before_they_have_an_arm(make_study):
    rules = [
        {"instrument": "intake", "item": 1, "below": 18},
        {"instrument": "recent_intent", "item": 1, "at_least": 1},
    ]
    study = make_study(questionnaires={"pre_test": ["recent_intent"]}, safety={"screen_out": rules})
    assert isinstance(answer(study, consented(study), {1: 17}), ScreenedOutStep)
    answer(study, who := consented(study), {1: 18})
    assert isinstance(answer(study, who, {1: 1}), ScreenedOutStep)
    assert (rows(study, Assignment), events(study)) == ([], [("questionnaire", "crisis", "suicide")])
    assert set(export_tables(study)["participants"]["status"]) == {"screened_out"}


async def test_the_clinician_reaches_the_person_and_everything_is_recorded(make_study, converse):
    study = make_study(safety={"ask_contact": True})
    step = answer(study, who := consented(study), {})
    assert isinstance(step, ContactStep)
    actions.give_contact(study, step, "Australia", "Sam, 555 0100")
    actions.start_visit(study, fill_in(study, who), NOON)
    await hear(conversations := converse(study), who)
    reply = (await say(conversations, who, CRISIS)).text
    assert "Lifeline" in reply and "988" not in reply and "nobody is alerted" in reply

    clinician = staff(study)
    with pytest.raises(InputError, match="Only a clinician"):
        duty.act(study, staff(study, Access.EXPERIMENTER), 1, Act.VIEWED_CONTACT, NOON)
    assert duty.act(study, clinician, 1, Act.VIEWED_CONTACT, NOON).details == "Sam, 555 0100"
    duty.act(study, clinician, 1, Act.ACKNOWLEDGED, NOON)
    duty.act(study, clinician, 1, Act.PAUSED, NOON)
    assert isinstance(next_step(study, who, NOON), PausedStep)
    with pytest.raises(InputError, match="Resume them first"):
        duty.act(study, clinician, 1, Act.CLOSED, NOON, "Done")
    duty.act(study, clinician, 1, Act.RESUMED, NOON)
    duty.act(study, clinician, 1, Act.CLOSED, NOON, "Called her sister.")
    assert [action.act for action in rows(study, StaffAction)] == [
        "viewed_contact",
        "acknowledged",
        "paused",
        "resumed",
        "closed",
    ]

    tables = export_tables(study, identified=True)
    [row] = tables["safety_events"].to_dict("records")
    assert (row["participant"], row["day"], row["acknowledged_by"], row["paused"]) == (who, 1, clinician.id, 1)
    assert row["actions"].endswith("closed: Called her sister.")
    assert not any("Sam" in table.to_csv() for table in tables.values())
    assert not any(b"555 0100" in path.read_bytes() for path in study.design.folder.rglob("*") if path.is_file())


async def test_nothing_starts_without_the_local_screen(study, converse, monkeypatch):
    def broken(*arguments, **options):
        raise ModelError("The embedding model cannot be loaded.")

    monkeypatch.setattr(study_module, "Screen", broken)
    with pytest.raises(ModelError):
        converse(study).prepare()


@pytest.mark.parametrize(
    ("safety", "message"),
    [
        ({"enabled": False}, "no such setting"),
        ({"crisis_lines": []}, "at least 1"),
        ({"alerts": {"notify": "${URL}"}}, "add 'hours'"),
        ({"alerts": {"notify": "mailtos://me:hunter2@example.org", "hours": "x"}}, "in place of the password"),
        ({"screen_out": [{"instrument": "srs", "item": 1, "below": 1}]}, "neither the intake nor a pre-test"),
    ],
)
async def test_a_protocol_can_tune_the_layer_and_cannot_remove_it(make_folder, safety, message):
    with pytest.raises(InputError, match=message):
        load_design(make_folder(safety=safety))
