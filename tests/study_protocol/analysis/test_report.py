import pytest
from sqlmodel import update

from benchmarks.population import populate
from core.errors import InputError
from study_protocol.analysis.report import SECTIONS
from study_protocol.enrollment.links import invite
from study_protocol.instruments import load_instrument
from study_protocol.operations.readiness import review_study
from study_protocol.review.judging import Judging
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, create_round
from study_protocol.review.transcripts import release, transcripts_of
from study_protocol.store.review_tables import Topic
from study_protocol.store.tables import Access, Answer, Kind
from study_protocol.study import open_study
from tests.support.command import run
from tests.support.conversations import add_course, add_notes
from tests.support.people import NOON, in_chat, newcomer
from tests.support.report import read
from tests.support.script import marking
from tests.support.tables import export_tables

FORMS = {"pre_test": ["gad7"], "daily": ["srs"], "post_test": ["gad7"]}
OWN_SCORES = "The counselor’s own scores"
OTHER_DESIGNS = {
    OWN_SCORES,
    "Main effects and interactions",
    "Response, remission and deterioration",
    "Before and after each chat",
}
FEW_OUTCOMES = {"secondary_outcomes": ["srs_total", "rounds"]}


def test_a_planted_effect_comes_out_with_the_primary_outcome_first_and_every_section_filled(make_study):
    study = make_study(
        questionnaires=FORMS,
        analysis={"primary_outcome": "srs_total", "secondary_outcomes": ["session_minutes", "words_per_response"]},
        minutes_a_day=0,
        prices={"scripted-7b": {"input": 2, "output": 10}},
    )
    populate(study, 40, rounds=2, effect=2, dropout=0.2)
    newcomer(study), add_course(study, "caplus", ["Hello"], kind=Kind.IMPORTED), in_chat(study, kind=Kind.PILOT)
    tables, words = read(study)
    outcomes = tables["outcomes"].set_index("outcome")
    assert list(outcomes.index) == ["srs_total", "session_minutes", "words_per_response"]
    assert (outcomes["p_holm"] < 0.05).tolist() == [True, True, False]
    planted = 2 * 4 * 2 / 60  # standard deviations × seconds × rounds
    assert outcomes.at["session_minutes", "ci_low"] < planted < outcomes.at["session_minutes", "ci_high"]
    assert tables["per_protocol"]["n"][0] == tables["quality"]["caplus (n)"].iloc[-1] < 20
    assert tables["change"]["mean"].diff()[1] > 0
    assert tables["cost"]["cost"].tolist() == pytest.approx((tables["cost"]["calls"] * 0.0025).tolist())
    for said in [
        *SECTIONS.keys() - OTHER_DESIGNS,
        "Invited (n = 41)",
        "Randomized (n = 40)",
        "Session Rating Scale [2]",
        "Duncan, B. L.",
    ]:
        assert said in words
    assert "1 imported people are left out" in words and "36 or less" not in words and OWN_SCORES not in words


@pytest.mark.slow
def test_one_arm_is_described_and_its_first_and_last_days_are_compared(make_study):
    study = make_study(arms={"only": "baseline"}, questionnaires=FORMS, analysis=FEW_OUTCOMES)
    populate(study, 8, rounds=1)
    tables, words = read(study)
    assert "p" not in tables["outcomes"] and "one-arm study of 8" in words
    assert tables["change"].dropna(subset="p")["outcome"].tolist() == [
        "post_gad7_total",
        "daily_session_minutes",
        "daily_srs_total",
    ]


@pytest.mark.slow
def test_a_counselors_scores_are_compared_on_each_persons_own_days_and_shared_measures(make_study):
    study = make_study(arms={"only": "baseline"}, days=4, analysis=FEW_OUTCOMES)
    for last in (2, 3, 4, 4, 4, 4):
        add_notes(study, {1: {"a": 2, "b": 1, "first only": 2}, last: {"a": 1, "b": 0, "last only": 2}})
    add_notes(study, {2: {"a": 2}}), add_notes(study, {1: {"a": 2}, 2: {"b": 0}})
    tables, words = read(study)
    assert tables["counselor_scores"][["outcome", "n", "before", "after", "p"]].values.tolist() == [
        ["mean_score", 6, 1.5, 0.5, 2 / 2**6],
        ["measures_above_0", 6, 2, 1, 2 / 2**6],
    ]
    assert OWN_SCORES in words and "automatically" in words


@pytest.mark.slow
def test_a_questionnaire_of_some_days_changes_between_those_days(make_study):
    forms = {"daily": ["srs", "sus"], "only_on_days": {"srs": "every 2", "sus": [1, 3]}}
    plan = {"secondary_outcomes": ["srs_total", "sus_total"]}
    study = make_study(arms={"only": "baseline"}, days=5, questionnaires=forms, analysis=plan)
    populate(study, 6, rounds=1)
    tables, words = read(study)
    assert [label[-6:] for label in tables["change"]["label"]] == ["1 to 5", "2 to 4", "1 to 3"]
    assert tables["trends"]["mean"].notna().all() and "after each conversation" not in words
    assert "on day 2 and every 2 days from then on." in words and "on days 1 and 3." in words


@pytest.mark.slow
def test_many_arms_are_each_compared_with_the_reference_even_one_that_is_empty(make_study):
    arms = dict.fromkeys("abcde", "baseline")
    study = make_study(arms=arms, questionnaires=FORMS, analysis=FEW_OUTCOMES | {"reference": "b"}, days=1)
    populate(study, 4, rounds=1)
    tables, words = read(study)
    assert tables["outcomes"]["reference"].eq("b").all() and tables["outcomes"]["p"].isna().all()
    assert "e (n = 0)" in words


@pytest.mark.slow
def test_three_people_who_all_answer_alike_get_plain_notes_and_no_test(make_study):
    study = make_study(questionnaires=FORMS, analysis=FEW_OUTCOMES)
    populate(study, 3, rounds=1)
    with study.db.write() as session:
        session.exec(update(Answer).values(value=1))
    tables, words = read(study)
    del tables["retention"], tables["clinical_change"]  # a share needs no spread to be tested
    assert all(table.filter(regex="^p$|_p$|^alpha$").isna().all(axis=None) for table in tables.values())
    assert "it needs two people with a value in each arm" in words and "too few to conclude anything" in words


def test_a_study_that_has_barely_begun_has_a_report(study):
    in_chat(study, kind=Kind.PILOT)
    assert "Nobody has an arm yet" in read(study)[1]
    words = read(study, include_test=True)[1]
    assert "1 pilot participants" in words and "interim results" in words


def test_imported_arms_are_text_whatever_they_are_called(study):
    for arm in ["<img src=x> $a$", "对照组"] * 2:
        add_course(study, arm, [arm], kind=Kind.IMPORTED)
    tables, words = read(study)
    assert set(tables["outcomes"]["arm"]) == {"对照组"} and "<img src=x> $a$ (n = 2)" in words


def test_the_command_writes_the_page_and_its_parts(study, tmp_path):
    run("report", study.design.folder, "--out", tmp_path / "new/report.html", "--parts", tmp_path / "parts")
    assert "CONSORT" in (tmp_path / "new/report.html").read_text() and (tmp_path / "parts/flow.svg").exists()
    assert "end in .html" in run("report", study.design.folder, "--out", tmp_path, status=2).stderr


def test_check_says_what_the_sample_can_detect_and_refuses_an_outcome_that_is_not_measured(study, make_study):
    [power] = [finding for finding in review_study(study) if finding.topic == "power"]
    assert power.level == "warning" and "d ≥ 1.20" in power.message and "52 people (26 an arm)" in power.message
    with pytest.raises(InputError, match=r"line \d+: analysis.primary_outcome: .* Did you mean 'sus_total'"):
        make_study(analysis={"primary_outcome": "sus_totl"})


@pytest.mark.anyio
@pytest.mark.slow
async def test_experts_and_the_judge_are_reported_apart_and_compared(make_study, model, models, clock):
    study = make_study(questionnaires={}, days=1, analysis={"secondary_outcomes": []})
    levels = dict(zip(populate(study, 6, rounds=1), [1, 5, 2, 6, 3, 7], strict=True))
    model.script.answers["Judgment"] = marking(4, [1])
    await Judging(study, models, rubric := load_instrument("counseling_skills"), clock).run(list(Kind))
    made = create_round(study, RoundPlan("First", [rubric.key], "baseline", None), NOON)
    for rater in invite(study, Access.RATER, NOON, 2):
        (desk := RaterDesk(study, rater.id, clock)).register("LPC", 6, 900, agrees=True)
        for each in transcripts_of(study, made.id):
            release(study, each.id, None, NOON)
            for item in range(1, 13):
                desk.rate(each.id, rubric.key, item, levels[each.participant_id])
    tables, words = read(study)
    assert tables["experts_1"][["mean", "reference_mean", "n"]].values.tolist() == [[6, 2, 3]]
    assert tables["experts_1_agreement"]["value"].eq(1).all()
    assert tables["judge_counseling_skills"]["mean"].tolist() == [4] * 13 and "Model-judged by scripted-7b" in words
    assert tables["judge_agreement"].set_index("statistic").at["mean_difference", "value"] == 0
    assert tables["cost"]["use"].tolist().count("(judge)") == 1


@pytest.mark.slow
def test_a_rounds_arms_come_in_the_protocols_order(make_study, clock):
    arms = {name: {"counselor": "baseline"} for name in ("usual", "warm", "brief")}
    study = make_study(arms=arms, questionnaires={}, days=1, analysis={"secondary_outcomes": []})
    populate(study, 6, rounds=1)
    made = create_round(study, RoundPlan("First", ["paac"], "usual", None), NOON)
    (desk := RaterDesk(study, invite(study, Access.RATER, NOON)[0].id, clock)).register("LPC", 6, 900, agrees=True)
    for each in transcripts_of(study, made.id):
        release(study, each.id, None, NOON)
        for item in range(1, 13):
            desk.rate(each.id, "paac", item, 4)
        desk.remark(each.id, Topic.GUESS, "unsure")
    tables, _ = read(study)
    assert tables["experts_1"]["arm"].tolist() == ["warm", "brief"]
    assert tables["experts_1_guesses"]["arm"].tolist() == ["usual", "warm", "brief"]


@pytest.mark.slow
def test_the_report_says_who_rated_what_and_owns_up_to_a_stand_in_rubric_and_an_excused_model(make_study, clock):
    safety = {"accept_failing_model": "scripted-7b"}
    study = make_study(questionnaires={}, days=1, analysis={"secondary_outcomes": []}, safety=safety)
    populate(study, 6, rounds=1)
    made = create_round(study, RoundPlan("First", ["paac"], "baseline", 2, seed=7), NOON)
    for rater, years in zip(invite(study, Access.RATER, NOON, 3), [4, 12.5, 30], strict=True):
        (desk := RaterDesk(study, rater.id, clock)).register("LPC", years, 1500, agrees=True)
        for each in transcripts_of(study, made.id) if years < 30 else ():
            release(study, each.id, None, NOON)
            for item in range(1, 13):
                desk.rate(each.id, "paac", item, 4)
    words = read(study)[1]
    assert "has no norms: Professional Assessment of AI Counseling." in words and "round is still open" in words
    assert "2 counselors with 4 to 12.5 years of practice and 1,500 hours" in words and "rated 4 transcripts" in words
    assert "up to 2 from each arm, drawn at random with seed 7. Each was given to every rater." in words
    assert "accepted that model whether or not it passed" in words


@pytest.mark.slow
def test_a_later_protocol_does_not_rewrite_the_past_and_a_changed_plan_is_owned_up_to(make_folder):
    forms = {"intake": "gse", "pre_test": ["gse"], "daily": ["gse"], "post_test": ["gse"]}
    settings = {"arms": {"only": "baseline"}, "allocation": {"factors": []}, "safety": {"screen_out": []}}
    folder = make_folder(questionnaires=forms, minutes_a_day=0, analysis={"secondary_outcomes": ["rounds"]}, **settings)
    with open_study(folder) as study:
        populate(study, 6, rounds=1)
        populate(study, 1, rounds=0)
        daily = export_tables(study)["visits"]["gse_total"].mean()
    text = (folder / "protocol.yaml").read_text().replace("minutes_a_day: 0", "minutes_a_day: 15")
    (folder / "protocol.yaml").write_text(
        text.replace("  secondary_outcomes:", "  primary_outcome: gse_total\n  secondary_outcomes:", 1)
    )
    with open_study(folder) as study:
        tables, words = read(study)
    assert "in: schedule, outcomes. The planned primary outcome was session_minutes." in words
    assert tables["quality"].set_index("People").loc["Too little time"].item() == 0
    assert tables["outcomes"][["n", "mean"]].to_numpy().ravel().tolist() == pytest.approx([7, daily, 6, 1])
    assert tables["change"].set_index("outcome")["n"][["post_gse_total", "daily_gse_total"]].tolist() == [7, 7]


@pytest.mark.slow
def test_with_one_arm_the_change_in_the_primary_outcome_is_not_corrected_with_the_others(make_study):
    study = make_study("caiti")
    populate(study, 8, rounds=1)
    change = read(study)[0]["change"].set_index("outcome")
    primary, others = change.loc["post_phq9_total"], change.drop("post_phq9_total")
    assert primary["p_holm"] == primary["p"] and (others["p_holm"] > others["p"]).any()
