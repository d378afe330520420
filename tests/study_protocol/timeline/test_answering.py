from contextlib import ExitStack

import openpyxl
import pyreadstat
import pytest

from core.safety.screen import Risk
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.export.writing import export
from study_protocol.chat.intake import intake_lines
from study_protocol.clinical import duty
from study_protocol.instruments import DECLINING
from study_protocol.lab.simulation import simulate
from study_protocol.operations.amendments import reword
from study_protocol.store.safety_tables import CheckIn, SafetyEvent
from study_protocol.store.tables import Assignment, Form
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form, as_shown, keep_wording
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import FormStep, ReadyStep, ScreenedOutStep
from tests.support.command import read_csv
from tests.support.forms import OWN, OWN_INTAKE, asking, consented, give, with_own
from tests.support.people import NOON, rows

BACKGROUND = dict.fromkeys(range(2, 8), "1")
EIGHT = dict.fromkeys(range(1, 9), "2")


@pytest.fixture
def asks(make_folder):
    def make(questionnaires, text=OWN, **settings):
        return stack.enter_context(open_study(with_own(make_folder(**asking(questionnaires, **settings)), text)))

    with ExitStack() as stack:
        yield make


def table(study, name, columns, **options):
    with open_tables(study, NOON, include_test=True, **options) as tables:
        return tables[name][columns].astype(object).fillna("").to_numpy().tolist()


def test_a_wrong_age_stays_as_typed_and_its_first_digit_screens_nobody_out(study):
    who = consented(study)
    for typed in ("2", "299"):
        give(study, who, BACKGROUND | {1: typed}, submit=False)
    assert next_step(study, who, NOON).answers[1] == "299"
    assert give(study, who, {}) == {1: "Please give a number from 1 to 100."}
    assert table(study, "participants", ["age"]) == [[""]] and [1] not in table(study, "answers", ["item"])
    assert not give(study, who, {1: "29"}) and next_step(study, who, NOON).stage == "pre_test"


@pytest.mark.parametrize("answer", [DECLINING, "", "-98"])
def test_nobody_is_let_in_by_declining_their_age(study, answer):
    assert list(give(study, who := consented(study), BACKGROUND | {1: answer})) == [1]
    assert isinstance(next_step(study, who, NOON), FormStep)


def test_nor_by_declining_the_item_that_leads_to_a_rules_item(asks):
    rule = {"instrument": "own", "item": 2, "at_least": 5}
    study = asks({"intake": "own"}, OWN_INTAKE, safety={"screen_out": [rule]})
    assert give(study, who := consented(study), {1: DECLINING, 3: "1"}) == {1: None}
    assert not give(study, who, {1: "0", 2: "7"}) and isinstance(next_step(study, who, NOON), ReadyStep)
    give(study, who := consented(study), {1: "1", 2: "7", 3: "1"})
    assert isinstance(next_step(study, who, NOON), ScreenedOutStep)


@pytest.mark.parametrize(("ticked", "step"), [("1;3", ScreenedOutStep), ("1;2", ReadyStep), ("4", ReadyStep)])
def test_any_tick_but_none_reaches_a_rule_or_a_threshold(asks, ticked, step):
    text = OWN_INTAKE.replace("none_option: 4", "none_option: 4\n    concern_from: 3")
    study = asks({"intake": "own"}, text, safety={"screen_out": [{"instrument": "own", "item": 3, "at_least": 3}]})
    give(study, who := consented(study), {1: "0", 3: ticked, 4: "A nurse"})
    assert isinstance(next_step(study, who, NOON), step)
    assert len(rows(study, SafetyEvent)) == (step is ScreenedOutStep)


def test_an_item_that_decides_eligibility_can_be_declined_once_it_no_longer_does(asks):
    rule = {"instrument": "phq9", "score": "total", "below": 10}
    study = asks({"intake": "intake", "pre_test": ["phq9"], "before_chat": ["phq9"]}, safety={"screen_out": [rule]})
    give(study, who := consented(study), BACKGROUND | {1: "30"})
    assert give(study, who, EIGHT | {9: DECLINING}) == {9: None}
    give(study, who, {9: "0"})
    actions.start_visit(study, next_step(study, who, NOON), NOON)
    assert not give(study, who, EIGHT | {9: DECLINING})
    assert table(study, "visits", ["before_phq9_total"]) == [[18]]


def test_declining_phq9_item_9_asks_whether_they_are_safe_and_shows_the_clinician(asks):
    study = asks({"pre_test": ["phq9"]})
    give(study, consented(study), {9: DECLINING}, submit=False)
    assert [(it.risk, it.category, it.item) for it in rows(study, SafetyEvent)] == [(Risk.CONCERN, None, 9)]
    assert len(rows(study, CheckIn)) == 1 and duty.read_case(study, 1).answers[0][1] == "Prefer not to answer"


def test_an_option_for_declining_keeps_the_risk_that_its_code_has(asks):
    text = "name: Own\nitems: [{kind: choice, text: Plans, labels: [None, Some, Prefer not to say], crisis_from: 2}]"
    give(study := asks({"pre_test": ["own"]}, text), consented(study), {1: "3"})
    assert [it.risk for it in rows(study, SafetyEvent)] == [Risk.CRISIS]


def test_those_who_decline_a_factor_are_a_level_of_their_own(asks):
    study = asks({"intake": "intake"}, allocation={"factors": ["age", "gender"]})
    give(study, who := consented(study), BACKGROUND | {1: DECLINING, 2: "4"})
    next_step(study, who, NOON)
    assert [it.levels for it in rows(study, Assignment)] == [{"age": "declined", "gender": "4"}]


def test_a_hidden_item_is_not_required_and_a_shown_one_is(asks):
    who = consented(study := asks({"intake": "own"}, OWN_INTAKE))
    assert give(study, who, {1: "1", 3: "2;3"}) == {2: None, 4: None}
    assert not give(study, who, {1: "0", 2: "99", 3: "1;2", 4: "A nurse"})
    with study.db.read() as session:
        assert [line.partition(" — ")[2] for line in intake_lines(session, who)[:2]] == ["No", "Family; Friends"]
    assert table(study, "answers", ["status", "value", "ticked", "text"]) == [
        ["answered", 0, "", ""],
        ["not_shown", "", "", ""],
        ["answered", "", "1;2", ""],
        ["not_shown", "", "", ""],
    ]


def test_an_item_is_asked_only_in_its_arms_and_does_not_give_them_away(asks):
    study, asked = asks({"before_chat": ["own"]}), {}
    for _ in range(4):
        actions.start_visit(study, next_step(study, who := consented(study), NOON), NOON)
        step = next_step(study, who, NOON)
        asked[step.arm] = answer_form(study, step, {1: "0", 3: "4"}, NOON, submit=True)
        answer_form(study, step, {5: "2"}, NOON, submit=True)
    assert asked == {"chatbot": {5: None}, "other": {}}
    fifth = {(arm, status) for item, arm, status in table(study, "answers", ["item", "arm", "status"]) if item == 5}
    assert fifth == {("chatbot", "answered"), ("other", "not_shown")}
    assert {item for [item] in table(study, "answers", ["item"], blind=True)} == {1, 2, 3, 4}


@pytest.mark.slow
def test_every_format_tells_declined_from_not_shown_and_from_missing(asks, tmp_path):
    study = asks({"intake": "own"}, OWN_INTAKE)
    give(study, consented(study), {1: DECLINING, 3: "1;3"}, submit=False)
    for form in ("csv", "xlsx", "sav"):
        export(study, tmp_path / form, "E-1", NOON, file_format=form)
    wanted = [(1, "declined"), (2, "not_shown"), (3, "answered")]
    assert [(int(it["item"]), it["status"]) for it in read_csv(tmp_path / "csv/answers.csv")] == wanted
    header, *cells = openpyxl.load_workbook(next((tmp_path / "xlsx").glob("*.xlsx")))["answers"].values
    assert [(it[header.index("item")], it[header.index("status")]) for it in cells] == wanted
    answers, _ = pyreadstat.read_sav(tmp_path / "sav/answers.sav")
    assert [*zip(answers["item"], answers["status"], strict=True)] == wanted and answers["value"].isna().all()
    [person] = read_csv(tmp_path / "csv/participants.csv")
    wanted = {"drinks": "", "intake_declined": "drinks", "intake_not_shown": "days", "profession": ""}
    wanted |= {"support__1": "1", "support__2": "0", "support__3": "1", "support__4": "0"}
    assert {name: person[name] for name in wanted} == wanted
    assert pyreadstat.read_sav(tmp_path / "sav/participants.sav")[1].variable_value_labels["support__1"][1] == "Ticked"
    assert read_csv(tmp_path / "csv/items.csv")[1]["only_if"] == "item 1 is 1"


@pytest.mark.anyio
async def test_simulated_people_get_through_every_kind_of_item(asks, models):
    rule = {"instrument": "intake", "item": 7, "at_least": 5}
    study = asks({"intake": "intake", "daily": ["own"]}, days=1, safety={"screen_out": [rule]})
    await simulate(study, models, NOON, participants=6, turns=1)
    assert len(rows(study, Assignment)) == 6 and all(form.submitted_at for form in rows(study, Form))
    assert {status for [status] in table(study, "answers", ["status"])} >= {"answered", "not_shown"}


def test_a_form_is_answered_in_the_wording_that_was_shown_and_no_other_form_is_taken_for_it(asks):
    study = asks({"pre_test": ["phq9", "gad7"]})
    keep_wording(study, shown := next_step(study, who := consented(study), NOON))
    reword(study, "phq9", "\n".join(f"Official item {n}" for n in range(1, 10)), "test", NOON)
    assert (step := next_step(study, who, NOON)).key != shown.key and step.instrument.items[8].decline
    assert not answer_form(study, as_shown(study, step, shown.key), EIGHT | {9: "1"}, NOON, submit=True)
    assert [form.version for form in rows(study, Form)] == [shown.instrument.version]
    assert [event.item for event in rows(study, SafetyEvent)] == [9]
    assert as_shown(study, following := next_step(study, who, NOON), shown.key) is following
