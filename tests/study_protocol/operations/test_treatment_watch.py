import json

import pytest
from streamlit.testing.v1 import AppTest

from apps.staff.experimenter import today
from apps.staff.experimenter.context import ConsoleContext
from benchmarks.model_server import Answer
from core.counselors.caplus import CAPlus
from study_protocol.analysis.blinding import arm_codes
from study_protocol.operations.treatment_watch import FallingBack, falling_back, model_changes, queue_model_alert
from study_protocol.safety.alerts import send_due
from study_protocol.store.tables import Access, Kind
from tests.support.marked import staff
from tests.support.people import finish, hear, in_chat, say
from tests.support.script import REPLY

pytestmark = pytest.mark.anyio
TWINS = {"alpha": "caplus", "beta": "caplus"}


async def visit(conversations, messages, kind=Kind.REAL):
    await hear(conversations, who := in_chat(conversations.study, conversations.clock(), kind=kind))
    for _ in range(messages):
        await say(conversations, who, "I slept badly.")
        await conversations.reflect(who)
    await finish(conversations, who)
    await conversations.reflect(who)


def page(context):
    from apps.staff.experimenter import today

    today.show(context)


def warnings(study, clock, codes):
    context = ConsoleContext(study, staff(study, Access.EXPERIMENTER), clock, False, codes, {}, None)
    return [told.replace("\\", "") for _, told in today._treatment_troubles(context)]


@pytest.mark.databases("sqlite", "postgres")
async def test_a_task_that_fails_once_a_visit_is_found_among_many_that_work(make_study, converse, model, clock):
    conversations = converse(study := make_study(arms={"only": "caplus"}))
    model.script.answers["RecordUpdate"] = "{}"
    for _ in range(3):
        assert falling_back(study, [Kind.REAL], clock()) == []
        await visit(conversations, 2)
    assert falling_back(study, [Kind.REAL], clock()) == [FallingBack("only", "record", 3, 3)]
    assert falling_back(study, [Kind.PILOT], clock()) == []
    clock.skip(days=8)
    assert falling_back(study, [Kind.REAL], clock()) == []


async def test_a_few_misses_are_no_cause_for_alarm_and_a_broken_reflection_is(
    make_study, converse, model, clock, monkeypatch
):
    conversations, usual = converse(study := make_study(arms={"only": "caplus"})), model.script.answers["Appraisal"]
    answers = iter(["{", "{", "{", *[json.dumps(usual)] * 10])
    model.script.answers["Appraisal"] = lambda asked: next(answers, usual)
    await visit(conversations, 13)
    assert falling_back(study, [Kind.REAL], clock()) == []
    monkeypatch.setattr(CAPlus, "reflect", lambda self, turn: 1 / 0)
    await visit(conversations, 5)
    assert [each.task for each in falling_back(study, [Kind.REAL], clock())] == ["reflection"]


async def test_today_says_the_same_to_someone_blind_whichever_arm_falls_back(make_study, converse, model, clock):
    conversations = converse(study := make_study(arms=TWINS, analysis={}))
    model.script.answers["Appraisal"] = "{"
    await visit(conversations, 3)
    [named], [blind] = warnings(study, clock, {}), warnings(study, clock, codes := arm_codes(study))
    assert "appraise, 3 times of 3" in named and any(arm in named for arm in TWINS)
    assert not any(word in blind for word in (*TWINS, *codes.values(), "appraise", "3"))
    context = ConsoleContext(study, staff(study, Access.EXPERIMENTER), clock, False, codes, {}, None)
    assert blind in [each.value for each in AppTest.from_function(page, args=(context,)).run(timeout=60).error]


@pytest.mark.databases("sqlite", "postgres")
async def test_a_new_served_model_is_told_to_staff_once(make_study, converse, model, clock, mail):
    conversations = converse(study := make_study(arms=TWINS, analysis={}, safety={"alerts": mail.alerts}))
    for name, kind, changes in (("m-01", Kind.PILOT, 0), ("m-02", Kind.REAL, 0), ("m-03", Kind.REAL, 1)):
        model.script.answers[None] = Answer(REPLY, before=[{"model": name, "choices": []}])
        await visit(conversations, 0, kind)
        for _ in range(2):
            queue_model_alert(study, clock())
            send_due(study, clock)
        assert len(model_changes(study, [Kind.REAL])) == len(mail.received) == changes
        clock.skip(days=1)
    [named], [blind] = warnings(study, clock, {}), warnings(study, clock, arm_codes(study))
    assert "as m-03 since 2027-03-03, and before that as m-02" in named
    assert all("may have changed" in told and "m-0" not in told for told in (blind, mail.received[0][2]))
    clock.skip(days=14)
    assert warnings(study, clock, {}) == []
