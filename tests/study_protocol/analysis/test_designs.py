"""The export and the report of trials with assessments, and with arms that have no counselor."""

import json
import sqlite3
from contextlib import closing

import pandas as pd
import pyreadstat
import pytest

from benchmarks.population import populate
from study_protocol.analysis.export.writing import export
from study_protocol.analysis.statistics.comparison import holm
from study_protocol.privacy import rights
from study_protocol.review.rounds import candidates
from study_protocol.store.tables import Kind, Reason
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.ending import lock_data, read_timeline
from study_protocol.timeline.next_step import next_step
from tests.support.command import run
from tests.support.kept import KEPT, copy_of
from tests.support.people import NOON, do_day, fill_in, finish, hear, newcomer, say
from tests.support.report import read
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
ARMS = {"waitlist": {"counselor": "none", "then": "chatbot"}, "chatbot": "baseline"}
ASKED = {"week1": {"day": 7, "open_for_days": 2, "ask": ["gad7"]}, "week2": {"day": 14, "ask": ["gad7"]}}
FORMS = {"intake": None, "pre_test": ["gad7"], "assessments": ASKED}
IN_TURN = {"method": "blocks", "factors": [], "per_arm_in_a_block": [1]}
PLAN = {"primary_outcome": "week1_gad7_total", "secondary_outcomes": []}


@pytest.fixture
def trial(make_study):
    return make_study(arms=ARMS, days=2, questionnaires=FORMS, allocation=IN_TURN, analysis=PLAN)


def pair(study):
    """One person in each arm, the waitlist's first."""
    for who in (both := [newcomer(study), newcomer(study)]):
        fill_in(study, who)
    return sorted(both, key=lambda who: bool(read_timeline(study, who, NOON).visits))


async def chat(conversations, who, text):
    actions.start_visit(conversations.study, await conversations.step(who), conversations.clock())
    await hear(conversations, who)
    await say(conversations, who, text)
    await finish(conversations, who)
    await conversations.step(who)


async def test_everyone_randomized_has_a_row_for_each_assessment_and_the_flow_counts_them(trial, converse, clock):
    (gives, stops), (erased, withdraws) = pair(trial), pair(trial)
    for who, reason in ((stops, Reason.NO_TIME), (withdraws, Reason.FELT_WORSE)):
        await chat(converse(trial), who, "Hello")
        rights.give_reason(trial, who, reason, "", clock())
    rights.stop_chats(trial, stops, clock())
    rights.withdraw(trial, withdraws, clock(), erase=False, by=withdraws)
    clock.skip(days=7)
    for who in (gives, stops, erased):
        fill_in(trial, who, clock())
    rights.withdraw(trial, erased, clock(), erase=True, by=erased)
    clock.skip(days=7)
    fill_in(trial, stops, clock())
    clock.skip(days=7)

    tables = export_tables(trial, clock)
    rows, people = tables["assessments"].groupby("participant"), tables["participants"].set_index("participant")
    assert rows["status"].agg(" ".join).to_dict() == {
        gives: "completed missed",
        stops: "completed completed",
        erased: "erased erased",
        withdraws: "cancelled cancelled",
    }
    assert rows["gad7_total"].count()[[gives, stops, erased, withdraws]].tolist() == [1, 2, 0, 0]
    assert rows.get_group(stops)["days_after_allocation"].tolist() == [7, 14]
    assert people.loc[erased, ["assessments_done", "week1_gad7_total", "counselor_use"]].isna().all()
    words = read(trial, clock())[1]
    for box in [
        "Began to chat (n = 2) Came to the end (n = 0) Asked to stop (n = 2)",
        "Gave week1 (n = 1) Data erased (n = 1) Gave week2 (n = 0) Missed it (n = 1) Data erased (n = 1)",
        "Gave week1 (n = 1) Had left before it (n = 1) Gave week2 (n = 1) Had left before it (n = 1)",
        "Completed (n = 1) Lost to follow-up (n = 0) Withdrew (n = 1) Felt worse (n = 1)",
        "Not enough time (n = 1)",
    ]:
        assert box in words


@pytest.mark.slow
def test_every_format_has_the_assessments_and_an_arm_that_is_not_asked_one_has_its_row(make_study, tmp_path):
    forms = FORMS | {
        "assessments": ASKED | {"usability": {"day": 3, "ask": ["sus"]}},
        "only_in_arms": {"sus": ["chatbot"]},
    }
    populate(study := make_study(arms=ARMS, days=2, questionnaires=forms, allocation=IN_TURN), 2, rounds=1)
    for file_format in ("csv", "xlsx", "sav"):
        export(study, tmp_path / file_format, "E-1", NOON, file_format=file_format, blind=True)
    for table in (
        pd.read_csv(tmp_path / "csv/assessments.csv"),
        pd.read_excel(tmp_path / "xlsx/export.xlsx", "assessments"),
        pyreadstat.read_sav(tmp_path / "sav/assessments.sav")[0],
    ):
        assert (len(table), table["gad7_total"].count(), table["sus_total"].count()) == (6, 4, 1)
        assert table.loc[table["status"] == "not_asked", ["arm", "assessment"]].values.tolist() == [
            ["waitlist", "usability"]
        ]
    manifest = json.loads((tmp_path / "csv/manifest.json").read_text())
    assert (manifest["tables"]["assessments"]["rows"], manifest["blind"]) == (6, False)
    assert "assessments,gad7_total," in (tmp_path / "csv/codebook.csv").read_text()


def test_a_post_test_that_the_first_release_stored_has_its_time(tmp_path, model, clock):
    folder = copy_of(KEPT[0], tmp_path / "study", model)
    (file := folder / "protocol.yaml").write_text(file.read_text().replace("post_test: []", "post_test: [gad7]"))
    with closing(sqlite3.connect(folder / "study.db")) as database, database:
        [(form, who, at), *_] = database.execute(
            "SELECT id, participant_id, submitted_at FROM form WHERE instrument = 'gad7'"
        )
        database.execute("UPDATE form SET stage = 'post_test', day = 3 WHERE id = ?", [form])
    with open_study(folder) as study:
        row = export_tables(study, clock)["assessments"].set_index("participant").loc[who]
    assert row[["assessment", "status", "completed_at"]].tolist() == [
        "post_test",
        "completed",
        pd.Timestamp(at, tz="UTC"),
    ]
    assert row["gad7_total"] >= 0


@pytest.mark.slow
async def test_a_visit_after_the_waitlist_is_marked_everywhere_and_is_in_no_comparison(
    trial, converse, clock, tmp_path
):
    waiter, chatter = pair(trial)
    await chat(converse(trial), chatter, "Hello")
    clock.skip(days=14)
    fill_in(trial, waiter, clock())
    await chat(converse(trial), waiter, "Hello")
    clock.skip(days=1)
    actions.start_visit(trial, next_step(trial, waiter, clock()), clock())
    await hear(conversations := converse(trial), waiter)
    await say(conversations, waiter, "I have just swallowed all my pills.")

    tables = export_tables(trial, clock)
    for name in ("visits", "messages", "model_calls", "safety_events"):
        assert (
            tables[name]["after_waitlist"].any()
            and tables[name]["after_waitlist"].eq(tables[name]["arm"] == "waitlist").all()
        )
    person = tables["participants"].set_index("participant").loc[waiter]
    assert person[["visits", "visits_after_waitlist", "short_days", "per_protocol"]].tolist() == [0, 2, 0, 1]
    with trial.db.read() as session:
        assert [each.id for each in candidates(trial, session, list(Kind), clock())] == [chatter]

    shown, words = read(trial, clock())
    assert shown["harms"].set_index("People with").loc["A crisis", "waitlist"] == "0 of 1 (0%)"
    assert (
        "they came after a waitlist: events 1, of which crises 1" in words
        and "Used one after the trial (n = 1)" in words
    )
    assert shown["cost"]["use"].tolist() == ["(after a waitlist)", "chatbot"] and shown["waiting"]["n"].eq(1).all()

    export(trial, tmp_path, "E-1", clock())
    measured = run("metrics", tmp_path / "messages.csv")
    assert waiter not in measured.stdout and chatter in measured.stdout and "followed a waitlist" in measured.stderr
    assert "only the arm 'chatbot'" in run("compare", tmp_path / "visits.csv", status=2).stderr
    assert "visits_after_waitlist" not in run("compare", tmp_path / "participants.csv").stdout


@pytest.mark.slow
def test_each_outcome_is_compared_among_the_arms_that_have_it_under_one_correction(make_study):
    arms = {
        "reading": {"counselor": "none", "page": "consent.md"},
        "a": "baseline",
        "b": {"counselor": "baseline", "ratio": 2},
    }
    forms = FORMS | {"daily": ["srs", "sus"], "only_in_arms": {"sus": ["b"]}, "before_chat": ["mood"]}
    plan = PLAN | {"secondary_outcomes": ["session_minutes", "sus_total", "week2_gad7_total"]}
    settings = {"days": 8, "visits": {"days": "every 7", "open_for_days": 3}, "allocation": IN_TURN}
    populate(study := make_study(arms=arms, questionnaires=forms, analysis=plan, **settings), 16, rounds=1, effect=3)
    tables, words = read(study)
    asked, chats = tables["outcomes"], tables["outcomes_2"]
    assert asked[["outcome", "arm", "reference"]].values.tolist()[:2] == [
        ["week1_gad7_total", arm, "reading"] for arm in "ab"
    ]
    assert asked["difference"].gt(0).all() and "p" not in tables["outcomes_3"]
    for name in ("outcomes_2", "waiting", "items_srs"):
        assert tables[name][["arm", "reference", "n", "reference_n"]].drop_duplicates().values.tolist() == [
            ["b", "a", 8, 4]
        ]
    both = pd.concat([asked, chats], ignore_index=True).query("not primary")
    assert both["p_holm"].tolist() == pytest.approx(holm(both["p"]).tolist())
    assert tables["trends"]["difference"].notna().all()
    assert tables["baseline"]["Characteristic"].tolist() == ["Generalized Anxiety Disorder-7 (GAD-7), mean (SD)"]
    assert {*tables["change"]["outcome"]} == {"week1_gad7_total", "week2_gad7_total"}
    for said in [
        "in the ratio 1:1:2",
        "The trial was open as to who had a counselor",
        "The arm reading had no counselor, and was given a page to read.",
        "at each of 2 visits, on days 1 and 8, and ended each visit themselves. A visit was open for 3 days.",
        "The assessment week1 opened 7 days after allocation, stayed open for 2 days",
        "was asked only in b.",
        "the arms that did were compared with a.",
    ]:
        assert said in words
    assert "not told their arm" not in words

    blind, words = read(study, blind=True)
    assert blind["outcomes"]["reference"].eq("reading").all() and blind["outcomes"]["arm"].str.startswith("Arm ").all()
    assert blind["outcomes_2"]["reference"].str.startswith("Arm ").all() and "The arms differ in size" in words


def test_someone_who_had_stopped_coming_when_the_data_were_locked_did_not_come_to_the_end(make_study, clock):
    study = make_study(missed_day="postpone")
    fill_in(study, who := newcomer(study))
    do_day(study, who, clock())
    clock.skip(days=30)
    lock_data(study, "E-1", clock())
    assert export_tables(study, clock)["participants"]["counselor_use"].tolist() == ["stopped_coming"]


def test_a_primary_outcome_that_an_arm_lacks_is_called_that_and_not_missing(make_study):
    study = make_study(arms=ARMS, days=1, questionnaires=FORMS, allocation=IN_TURN, analysis={"secondary_outcomes": []})
    populate(study, 4, rounds=1)
    tables, words = read(study)
    assert "The primary outcome is not measured in waitlist" in words and "No primary outcome (n = 2)" not in words
    assert "p" not in tables["outcomes"] and "Welch" not in words
