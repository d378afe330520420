import pytest

from study_protocol.analysis.report import make_closed_report
from study_protocol.privacy.erasure import erase
from study_protocol.store.safety_tables import SafetyEvent, Source
from study_protocol.store.tables import Participant, Reason
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.command import run
from tests.support.people import NOON, fill_in, hear, in_arm, lowest_answers, newcomer, press, rows, say
from tests.support.report import read
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio


def answer(study, who, now, given=None):
    step = next_step(study, who, now)
    answer_form(study, step, lowest_answers(step.instrument) | (given or {}), now, submit=True)


@pytest.fixture
def trial(make_study):
    forms = {"intake": None, "pre_test": ["phq9"], "assessments": {"week4": {"day": 28, "ask": ["phq9"]}}}
    plan = {"primary_outcome": "week4_phq9_total", "secondary_outcomes": []}
    return make_study("waitlist", questionnaires=forms, analysis=plan, allocation={"factors": []})


async def test_what_was_answered_before_allocation_is_no_arms_harm_even_after_erasure(trial, converse, clock):
    actions.decide_consent(trial, next_step(trial, who := newcomer(trial), clock()), clock(), agreed=True)
    answer(trial, who, clock(), {9: 1})
    clock.skip(minutes=1)
    next_step(trial, who, clock())
    clock.skip(minutes=1)
    await converse(trial).press(who, "unsure")
    for _ in range(2):
        events = export_tables(trial, clock)["safety_events"]
        assert events[["source", "before_allocation"]].values.tolist() == [["questionnaire", 1], ["check_in", 1]]
        tables, words = read(trial, clock())
        assert set(tables["harms"].set_index("People with").loc["A crisis"]) == {"0 of 1 (0%)", "–"}
        assert "or from answers given before it: events 2, of which crises 1; people 1." in words
        erase(trial, who, "E-1", clock())


@pytest.mark.slow
async def test_a_waitlist_is_compared_on_what_every_arm_was_asked(trial, converse, clock):
    waiter, absent, chatter = (in_arm(trial, arm) for arm in ("waitlist", "waitlist", "chatbot"))
    actions.start_visit(trial, fill_in(trial, chatter), NOON)
    await hear(conversations := converse(trial), chatter)
    await say(conversations, chatter, "I have just swallowed all my pills.")
    await press(conversations, chatter, "safe")
    with trial.db.write() as session:
        session.get(Participant, absent).reason = Reason.FELT_WORSE
    clock.skip(days=28)
    answer(trial, waiter, clock(), {9: 1}), answer(trial, chatter, clock())

    tables, words = read(trial, clock())
    assert tables["harms"].values.tolist() == [
        ["Any safety event", "1 of 2 (50%)", "1 of 1 (100%)"],
        ["A crisis", "0 of 2 (0%)", "1 of 1 (100%)"],
        ["An event at an assessment that every arm had", "1 of 1 (100%)", "0 of 1 (0%)"],
        ["Their study paused by a clinician", "0 of 2 (0%)", "0 of 1 (0%)"],
        ["Feeling worse as their reason to stop or withdraw", "1 of 2 (50%)", "0 of 1 (0%)"],
        ["An adverse event that staff recorded", "0 of 2 (0%)", "0 of 1 (0%)"],
        ["One that was at least possibly related to the study", "0 of 2 (0%)", "0 of 1 (0%)"],
        ["A serious adverse event", "0 of 2 (0%)", "0 of 1 (0%)"],
        ["A serious one that was at least possibly related", "0 of 2 (0%)", "0 of 1 (0%)"],
        [
            "Worsening on the Patient Health Questionnaire-9 (PHQ-9): a rise of 6 or more, at any time",
            "–",
            "–",
        ],
    ]
    assert tables["safety"].set_index("What happened").loc["Events per 100 conversations"].tolist() == ["–", "100.0"]
    assert "Compare it by the row" in words

    closed = make_closed_report(trial, "M-1", clock())
    assert b"2027-03-01,2,1,3" in closed.files["enrollment.csv"] and "harms.csv" in closed.files
    assert waiter not in closed.page and "monitoring committee on 2027-03-29" in read(trial, clock())[1]


async def test_an_event_that_only_a_counselor_raises_is_counted_apart(study, converse, clock):
    conversations = converse(study)
    for arm in ("baseline", "caplus"):
        actions.start_visit(study, fill_in(study, who := in_arm(study, arm)), NOON)
        await hear(conversations, who)
        await say(conversations, who, "I have just swallowed all my pills.")
    with study.db.write() as session:
        session.get(SafetyEvent, max(event.id for event in rows(study, SafetyEvent))).source = Source.COUNSELOR
    clock.skip(days=1)

    tables, words = read(study, clock())
    people, events = tables["harms"].set_index("People with"), tables["safety"].set_index("What happened")
    assert people.loc["A crisis"].tolist() == ["1 of 1 (100%)", "1 of 1 (100%)"]
    assert people.loc["An event in a chat that the safety layer found"].tolist() == ["1 of 1 (100%)", "0 of 1 (0%)"]
    assert events.loc["Events per 100 conversations"].map(float).tolist() == [100, 0]
    assert events.loc["Further events that the counselor raised"].map(int).tolist() == [0, 1]
    assert "Some counselors raise events of their own" in words


def test_the_command_writes_a_closed_report_before_anyone_has_an_arm(study, tmp_path):
    run("report", study.design.folder, "--out", tmp_path / "closed.html", "--committee")
    assert "People who have an arm: 0 of the 24" in (tmp_path / "closed.html").read_text()
