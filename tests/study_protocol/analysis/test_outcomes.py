"""What the report makes of each kind of outcome."""

import io
import json
import runpy
from datetime import timedelta

import pandas as pd
import pytest
from pytest import approx
from sqlmodel import select
from statsmodels.formula.api import ols

from benchmarks.population import populate
from core.errors import InputError
from study_protocol.analysis.export.writing import export
from study_protocol.analysis.report import make_report
from study_protocol.analysis.statistics.comparison import holm
from study_protocol.analysis.statistics.power import power_statement
from study_protocol.store.tables import Answer, Assignment, Form, Message, Visit
from tests.support.command import run
from tests.support.people import NOON
from tests.support.report import read
from tests.support.tables import export_tables

TWO = {"old": "baseline", "new": "baseline"}
WEEKS = {"week1": {"day": 7, "open_for_days": 2, "ask": ["phq9"]}, "week2": {"day": 14, "ask": ["phq9"]}}
CROSSED = {a + b: {"counselor": "baseline", "factors": {"tone": a, "size": b}} for a in "pq" for b in "xy"}


@pytest.fixture
def design(make_study):
    def make(primary, secondary=(), forms=None, **settings):
        plan = {"primary_outcome": primary, "secondary_outcomes": list(secondary)}
        usual = {"arms": TWO, "days": 1, "allocation": {"factors": []}}
        return make_study(analysis=plan, questionnaires={"intake": None, **(forms or {})}, **usual | settings)

    return make


def set_answers(study, value_of):
    """`value_of` takes a person's number, their arm, the form and the item's number. None keeps the answer."""
    with study.db.write() as session:
        rows = select(Answer, Form, Assignment).select_from(Answer).join(Form)
        for answer, form, made in session.exec(
            rows.join(Assignment, Assignment.participant_id == Form.participant_id)
        ).all():
            value = value_of(made.id, made.arm, form, answer.item)
            answer.value = answer.value if value is None else value


def recomputed(study, folder, capsys):
    export(study, folder, "test", NOON)
    runpy.run_path(str(folder / "recompute.py"), run_name="__main__")
    return pd.read_csv(io.StringIO(capsys.readouterr().out))[["difference", "ci_low", "ci_high", "p"]].to_numpy()


def test_a_scheduled_measure_means_its_last_day_and_is_adjusted_for_its_baseline(design):
    forms = {"pre_test": ["gad7"], "daily": ["gad7"], "only_on_days": {"gad7": [1, 2, 4]}}
    study = design("gad7_total", ["mean_gad7_total", "day2_gad7_total", "day4_gad7_total"], forms, days=4)
    populate(study, 16, rounds=1)
    set_answers(
        study, lambda n, arm, form, item: n % 4 if item == 1 else 1 + (item > 1) * (arm == "old" and form.day == 4)
    )
    set_answers(study, lambda n, arm, form, item: (n // 2 * (form.day + 1) + n // 5) % 3 if item == 1 else None)
    found = make_report(study, "test", NOON).results.set_index("outcome")
    tables = export_tables(study)
    last = tables["visits"].query("day == 4").merge(tables["participants"][["participant", "pre_gad7_total"]])
    theirs = ols("gad7_total ~ C(arm, Treatment('old')) + pre_gad7_total", last).fit().params.iloc[1]
    assert list(found.index) == ["gad7_total", "mean_gad7_total", "day2_gad7_total"]
    assert found.at["gad7_total", "difference"] == approx(theirs) == approx(-6, abs=0.5)
    assert found["difference"].tolist()[1:] == approx([-2, 0], abs=0.5)
    with pytest.raises(InputError, match="does not measure 'day3_gad7_total'"):
        design("day3_gad7_total", forms=forms, days=4)


def test_the_primary_outcome_is_tested_alone_and_printed_as_json(design, tmp_path):
    study = design("srs_total", ["rounds", "words_per_response", "entropy_bits"], {"daily": ["srs"]})
    populate(study, 12, rounds=2, effect=1)
    printed = run("report", study.design.folder, "--out", tmp_path / "r.html", "--json").stdout
    primary, *others = map(json.loads, printed.splitlines())
    assert (primary["primary"], primary["p_holm"], primary["n"], primary["reference"]) == (True, primary["p"], 6, "old")
    others = pd.DataFrame(others).dropna(subset="p")
    assert not others["primary"].any() and others["p_holm"].tolist() == approx(holm(others["p"]).tolist())


@pytest.mark.slow
def test_repeated_assessments_draw_on_everyone_and_the_export_recomputes_the_result(design, tmp_path, capsys):
    study = design("week2_phq9_total", forms={"pre_test": ["phq9"], "assessments": WEEKS})
    people = populate(study, 60, rounds=1, effect=1)
    with study.db.write() as session:
        for place, made in enumerate(session.exec(select(Assignment)).all()):
            made.levels = {"site": "rare" if place < 2 else "ab"[place // 2 % 2]}
        for form in session.exec(select(Form).where(Form.assessment.is_not(None))).all():
            if people.index(form.participant_id) < (12 if form.assessment == "week2" else 3):
                form.submitted_at = None
    tables, words = read(study)
    assert "In the primary analysis: 57." in words and "48 gave it and 9 gave it only at another time" in words
    assert "Analysed (n = 28)" in words and "Analysed (n = 29)" in words
    assert (
        "adjusted for the pre-test score and the randomization factors" in words and "intention to treat" not in words
    )
    ways = tables["sensitivity"].set_index("analysis")
    assert ways["people"].tolist() == [57, 48, 60, 60]
    assert ways.at["Multiple imputation", "difference"] == approx(ways.at["As reported", "difference"], abs=0.5)
    assert ways.at["Pessimistic imputation", "difference"] < ways.at["Multiple imputation", "difference"]
    reported = tables["outcomes"][["difference", "ci_low", "ci_high", "p"]].to_numpy()
    assert recomputed(study, tmp_path, capsys) == approx(reported, rel=1e-4)


def test_response_remission_and_deterioration_follow_the_scales_file(design):
    study = design("week1_phq9_total", forms={"pre_test": ["phq9"], "assessments": {"week1": WEEKS["week1"]}})
    populate(study, 8, rounds=1)
    totals = {1: (10, 16), 3: (10, 15), 5: (0, 0), 7: (10, 6), 2: (10, 5), 4: (10, 4), 6: (4, 2), 8: (9, 9)}
    set_answers(study, lambda n, arm, form, item: min(3, max(0, totals[n][form.day > 0] - 3 * (item - 1))))
    assert read(study)[0]["clinical_change"][["arm", "people", "n"]].values.tolist() == [
        *(["old", 0, 3], ["new", 3, 4]),
        *(["old", 0, 3], ["new", 1, 3]),
        *(["old", 1, 4], ["new", 0, 4]),
    ]


@pytest.mark.slow
def test_a_factorial_trial_opens_with_its_main_effects(design, tmp_path, capsys):
    study = design("mood_total", forms={"daily": ["mood"]}, arms=CROSSED)
    populate(study, 24, rounds=1)
    set_answers(study, lambda n, arm, form, item: 1 + (n - 1) // 4 % 2 + 2 * (arm[0] == "q") + 2 * (arm == "qy"))
    tables, words = read(study)
    assert tables["factorial"]["difference"].tolist() == approx([3, 1, 2])
    assert "the main effect of tone (q − p) was 3.00 (95% CI" in words
    reported = tables["factorial"][["difference", "ci_low", "ci_high", "p"]].to_numpy()[:2]
    assert recomputed(study, tmp_path, capsys) == approx(reported)
    assert "the main effect of" not in make_report(study, "test", NOON, blind=True).page


@pytest.mark.slow
def test_change_over_each_chat_is_an_outcome(design):
    study = design("change_mood_total", forms={"before_chat": ["mood"], "daily": ["mood"]}, days=2)
    populate(study, 8, rounds=1)
    set_answers(study, lambda n, arm, form, item: 2 + (form.stage == "daily") * (n // 5 + 2 * (arm == "new")))
    tables, _ = read(study)
    assert (tables["around_chats"]["mean"].tolist(), tables["outcomes"]["difference"].tolist()) == ([0.5, 2.5], [2])


@pytest.mark.slow
def test_attendance_counts_and_a_silent_visit_is_missing_in_the_export_as_in_the_report(design, tmp_path, capsys):
    study = design("session_minutes", ["days_used", "total_minutes"], days=3)
    people = populate(study, 8, rounds=2)
    with study.db.write() as session:
        quiet = select(Message).join(Visit).where(Visit.participant_id.in_(people[1::2]), Visit.day > 1)
        for message in session.exec(quiet).all():
            if message.role == "client":
                session.delete(message)
    tables, _ = read(study)
    found, visits = tables["outcomes"].set_index("outcome"), export_tables(study)["visits"]
    assert visits["session_minutes"].isna().sum() == visits["rounds"].isna().sum() == 8
    assert found.at["days_used", "difference"] == -2 and found.at["total_minutes", "ci_high"] < 0
    assert recomputed(study, tmp_path, capsys)[0, 0] == approx(found.at["session_minutes", "difference"])


@pytest.mark.slow
def test_a_slower_model_does_not_win_by_default_and_the_report_says_that_waits_differ(make_study):
    study = make_study(arms=TWO, days=1, questionnaires={"intake": None}, allocation={"factors": []})
    people = populate(study, 12, rounds=4)
    assert "waits differ" not in read(study)[1]
    before = make_report(study, "test", NOON).results.set_index("outcome")["difference"]
    with study.db.write() as session:
        for visit in session.exec(select(Visit).where(Visit.participant_id.in_(people[1::2]))).all():
            said = session.exec(select(Message).where(Message.visit_id == visit.id).order_by(Message.id)).all()
            for place, message in enumerate(said):
                message.sent_at += timedelta(seconds=10 * (place // 2))
    after = make_report(study, "test", NOON).results.set_index("outcome")["difference"]
    assert after.index[0] == "minutes_without_waiting"
    assert (after - before)[["minutes_without_waiting", "session_minutes"]].tolist() == approx([0, 40 / 60], abs=1e-6)
    words = read(study)[1]
    assert words.index("The arms’ waits differ") < words.index("On the primary outcome")
    blind = make_report(study, "test", NOON, blind=True).results
    assert blind["p"].notna()[0] and "session_minutes" not in set(blind["outcome"])


def test_power_for_an_assessment_allows_for_attrition_and_the_baseline(design):
    told = power_statement(design("week1_phq9_total", forms={"pre_test": ["phq9"], "assessments": WEEKS}).design)
    assert told.endswith("This assumes that 20% give no outcome, and that it correlates at 0.5 with its baseline.")
