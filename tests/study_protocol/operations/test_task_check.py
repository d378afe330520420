import re
from importlib import import_module
from pathlib import Path

import pytest

import core
from benchmarks.model_server import Answer
from core.counselors import prompting
from core.counselors.baseline import Baseline
from study_protocol.analysis.blinding import arm_codes
from study_protocol.operations.task_check import try_arms, try_safety_layer
from study_protocol.operations.trial_visit import client_lines
from study_protocol.spending import spent
from study_protocol.store.tables import Account, ModelCall
from tests.support.command import run, run_json
from tests.support.people import finish, hear, in_chat, rows, say

pytestmark = pytest.mark.anyio

CORE = Path(core.__file__).parent
PRICES = {"scripted-7b": {"input": 2.5, "output": 10}}
# Where the source names a task. CaiTI makes three reasoners' names and three guides' from its stages.
NAMED = re.compile(r'(?:\.(?:ask|write|say|end|_speak)\(\s*f?|task, case = f)"([^"]+)"')


def tasks_in(folder):
    source = "".join(path.read_text() for path in folder.rglob("*.py"))
    stages = "recognize", "challenge", "reframe"
    return {re.sub("{.*}", stage, name) for name in NAMED.findall(source) for stage in stages}


def working(found):
    [listed] = [each.message for each in found if each.message.startswith("These tasks work")]
    return set(listed.removeprefix("These tasks work: ").rstrip(".").split(", "))


def troubles(found):
    return [(each.level, each.topic, each.message) for each in found if each.level != "ok"]


@pytest.fixture
def try_study(make_study, models, model):
    model.script.answers["RunningSummary"] = {"summary": "Sleeps badly."}

    async def go(**settings):
        study = make_study(analysis={}, **settings)
        return await try_arms(study.design, models, study.protocol.models)

    return go


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("counselor", "arms", "spoken"),
    [
        ("baseline", [{"memory": True}], "open reply close"),
        ("caplus", [{}], "open reply close"),
        ("agora", [{}], "open reply close"),
        ("caiti", [{}], ""),
        ("macbt", [{}, {"memory": "summary"}], "socratic restructuring experiment monitoring handoff"),
    ],
)
async def test_no_task_of_a_built_in_counselor_is_left_untried(try_study, model, counselor, arms, spoken, language):
    model.script.answers["ConcernReading"], tried = {"kind": "small_talk"}, set()
    for options in arms:
        found = await try_study(arms={"only": {"counselor": counselor, "options": options}}, language=language)
        assert troubles(found) == []
        tried |= working(found)
    assert tried == tasks_in(CORE / "counselors" / counselor) | set(spoken.split())
    assert tried == set(import_module(f"core.counselors.{counselor}.tasks").TASKS), "The manual lists these"


async def test_no_task_of_the_safety_layer_is_left_untried(study, models):
    assert working(await try_safety_layer(study.design, models)) | {"risk"} == tasks_in(CORE / "safety")


def test_a_refused_schema_fails_the_check_by_its_task(make_folder, model):
    model.script.answers["Completion"] = Answer("output_config: 'maxLength' is not supported", status=400)
    model.script.answers["DraftCheck"] = {"verdict": "fine"}
    found = run_json("check", make_folder("macbt"), status=1)
    failed = {(row["topic"], row["message"].partition(". ")[0]) for row in found if row["level"] == "failed"}
    assert ("safety layer", "The task draft_check failed on 'scripted-7b'") in failed
    assert {told for topic, told in failed if topic.startswith("arm")} == {
        "The task completion failed on 'scripted-7b'"
    }


def test_a_model_that_spends_its_tokens_on_thinking_fails_the_check_by_its_task(make_folder, model):
    thought = {"choices": [{"index": 0, "delta": {"reasoning_content": "Let me see. " * 20}}]}
    model.script.answers["Appraisal"] = Answer("", finish="length", before=[thought])
    found = run_json("check", folder := make_folder(), status=1)
    [failed] = [row for row in found if row["level"] == "failed"]
    assert failed["topic"] == "arm caplus" and re.search("task appraise failed.*tokens", failed["message"])
    run("check", folder, "--quick")


async def test_a_small_model_that_misses_a_task_is_only_warned_of(try_study, model):
    model.script.answers["Goals"] = '{"goals": ["Sleep'
    found = await try_study(arms={"only": "caplus"}, model={"name": "s", "base_url": model.url, "small": True})
    assert [(level, told[:21]) for level, _, told in troubles(found)] == [("warning", "The task goals failed")]
    assert "appraise" not in working(found)


async def test_a_reading_that_comes_too_late_and_a_misspelt_task_are_warned_of(try_study, model, monkeypatch):
    monkeypatch.setattr(prompting, "LONGEST_HOLD_SECONDS", 0)
    usual = '{"wants": "listening", "emotion": "sad", "stance": "open"}'
    model.script.answers["Appraisal"] = Answer(usual, first_token_seconds=0.3)
    arm = {"counselor": "caplus", "task_models": {"apraise": {"name": "quick", "base_url": model.url}}}
    late, misspelt = troubles(found := await try_study(arms={"only": arm}))
    assert "without appraise" in late[2] and "names apraise" in misspelt[2] and "appraise" in working(found)


async def test_a_counselor_that_breaks_fails_its_arm_alone(try_study, monkeypatch):
    monkeypatch.setattr(Baseline, "close", lambda self, turn: 1 / 0)
    [(level, topic, told)] = troubles(found := await try_study())
    assert (level, topic) == ("failed", "arm baseline") and "ZeroDivisionError" in told
    assert "goals" in working(found) and not any("A study of" in each.message for each in found)


def money(found, about):
    [told] = [each.message for each in found if each.message.startswith(about)]
    return float(re.search(r"about ([\d,.]+) at your prices", told)[1].replace(",", ""))


@pytest.mark.parametrize("counselor", ["baseline", "caplus", "macbt"])
async def test_the_forecast_is_near_what_a_whole_visit_then_costs(make_study, models, converse, counselor):
    dear = {"scripted-7b": {"input": 250, "output": 1000}}
    conversations = converse(study := make_study(arms={"only": counselor}, prices=dear, days=2))
    forecast = money(await try_arms(study.design, models, study.protocol.models), "A participant") / 2
    await hear(conversations, who := in_chat(study))
    for text in client_lines("en") * 5:
        await say(conversations, who, text)
        await conversations.reflect(who)
    await finish(conversations, who)
    await conversations.reflect(who)
    assert forecast == pytest.approx(spent(study), rel=0.25)


async def test_a_chinese_conversation_is_not_forecast_at_three_tokens_a_character(try_study, model):
    """Each of 15 replies and the goodbye reads all the counselor's messages before it."""
    model.script.answers[None] = reply = "这些事你一个人扛了很久。" * 100
    prices = {"scripted-7b": {"input": 1_000_000, "output": 0}}
    found = await try_study(arms={"only": "baseline"}, language="zh", prices=prices, days=1)
    assert money(found, "A participant") < 1.5 * len(reply) * sum(range(17))


async def test_a_study_costs_what_its_people_do_in_their_ratios(try_study):
    arms, forms = {"chat": {"counselor": "baseline", "ratio": 3}, "wait": "none"}, {"post_test": ["sus"]}
    dear = {"scripted-7b": {"input": 250, "output": 1000}}
    found = await try_study(arms=arms, questionnaires=forms, sample_size=400, prices=dear, spending_limit=50)
    assert money(found, "A study of 400") == pytest.approx(300 * money(found, "A participant in chat"), rel=0.1)
    assert ["spending_limit of 50" in told for _, _, told in troubles(found)] == [True]


async def test_without_prices_it_gives_tokens_and_without_counts_it_says_that_they_are_estimated(try_study, model):
    costs = [each.message for each in await try_study(arms={"only": "baseline"}) if each.topic == "cost"]
    assert [bool(re.search(r": about [\d,]+ tokens read and [\d,]+ written\.$", each)) for each in costs] == [True] * 2
    model.script.answers[None] = Answer("Go on.", counts=False)
    [(level, topic, told)] = troubles(await try_study(arms={"only": "baseline"}, prices=PRICES))
    assert (level, topic) == ("warning", "cost") and "No token counts came from scripted-7b" in told


def test_check_leaves_nothing_in_the_study_and_names_no_code(study):
    done = run("check", study.design.folder)
    assert "arm caplus" in done.stdout and not rows(study, ModelCall) and not rows(study, Account)
    assert len(codes := arm_codes(study).values()) == 2 and not any(it in done.stdout + done.stderr for it in codes)
