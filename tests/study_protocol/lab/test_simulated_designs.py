from random import Random
from statistics import fmean, pvariance

import pytest

from core.errors import InputError
from study_protocol.analysis.report import make_report
from study_protocol.enrollment.links import invite, linked_accounts
from study_protocol.instruments import load_instrument, score
from study_protocol.lab.simulated.answers import BETWEEN_PEOPLE, OUTLOOK, Respondent
from study_protocol.lab.simulated.effects import plan_effects
from study_protocol.lab.simulated.habits import Attendance
from study_protocol.lab.simulated.raters import rehearse_review
from study_protocol.lab.simulation import arm_counts, simulate
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, create_round
from study_protocol.store.review_tables import Unit
from study_protocol.store.tables import Access, Participant, Stage
from study_protocol.study import open_study
from tests.support.command import run
from tests.support.people import NOON, rows
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
WAITLIST = {"waitlist": {"counselor": "none", "then": "chatbot"}, "chatbot": "baseline"}
TWO = {"a": "baseline", "b": "baseline"}
BRIEF = {"model": "dry-run", "allocation": {"factors": []}, "analysis": {"secondary_outcomes": []}}
FOLLOWED = {"intake": None, "assessments": {"late": {"day": 9, "open_for_days": 2, "ask": ["gad7"]}}}


async def simulated(study, models, people, *attendance, **options):
    await simulate(
        study, models, NOON, participants=people, turns=1, seed=1, attendance=Attendance(*attendance), **options
    )
    return export_tables(study, lambda: NOON, include_test=True)


@pytest.mark.slow
async def test_a_missed_visit_ends_nobodys_part_and_everyone_gives_the_assessment(make_study, models):
    forms, visits = FOLLOWED | {"before_chat": ["mood"]}, {"days": "every 3", "open_for_days": 2}
    study = make_study(arms=TWO, days=7, visits=visits, questionnaires=forms, **BRIEF)
    tables = await simulated(study, models, 6, 0.5)
    days = tables["visits"].groupby("participant")["day"].agg(tuple)
    assert {*tables["visits"]["day"]} == {1, 4, 7} and {(1, 7), (4, 7), (7,)} & {*days}
    assert tables["visits"].filter(like="before_mood").notna().all(axis=None)
    assert tables["assessments"]["status"].tolist() == tables["participants"]["status"].tolist() == ["completed"] * 6
    assert tables["messages"]["sent_at"].max() < NOON


@pytest.mark.slow
async def test_those_who_leave_a_waitlist_trial_do_so_in_every_way_and_free_use_is_reopened(make_study, models):
    study = make_study(arms=WAITLIST, days=3, visits={"a_day": "any"}, questionnaires=FOLLOWED, **BRIEF)
    tables = await simulated(study, models, 20, 1, 0.2, 0.8)
    people, visits = tables["participants"], tables["visits"]
    ways = {*zip(people["counselor_use"], people["status"], strict=True)}
    assert {("asked_to_stop", "completed"), ("asked_to_stop", "withdrawn"), ("no_counselor", "withdrawn")} <= ways
    assert {*people["status"]} == {"completed", "dropped_out", "withdrawn"} and people["reason"].notna().any()
    assert visits["rounds"].eq(1 + visits["reopened"]).all() and visits["reopened"].any()
    assert {*visits.loc[visits["after_waitlist"] == 1, "arm"]} == {"waitlist"}
    counts = arm_counts(study, people["participant"].tolist())
    assert [it["visits"] for it in counts] == [0, people["visits"].sum()] and sum(
        it["participants"] for it in counts
    ) == 20


@pytest.mark.parametrize("missed_day", ["skip", "postpone", "end"])
@pytest.mark.parametrize("post_test", [[], ["gad7"]])
async def test_nobody_is_left_waiting_whatever_follows_a_missed_day(make_study, models, missed_day, post_test):
    forms = {"intake": None, "post_test": post_test}
    tables = await simulated(
        make_study(arms=TWO, missed_day=missed_day, questionnaires=forms, **BRIEF), models, 3, 0.5, 0.6
    )
    assert {*tables["participants"]["status"]} <= {"completed", "dropped_out"}
    assert not (tables["messages"]["sent_at"] > NOON).any()


@pytest.mark.slow
async def test_a_planted_effect_moves_only_its_outcome_and_the_report_owns_up_to_it(make_study, models):
    forms = FOLLOWED | {"pre_test": ["gad7"]}
    study = make_study(arms=WAITLIST | {"waitlist": "none"}, days=1, questionnaires=forms, **BRIEF)
    people = (await simulated(study, models, 16, 0, effects={"late_gad7_total": -3}))["participants"]
    change = (people["late_gad7_total"] - people["pre_gad7_total"]).groupby(people["arm"]).mean()
    assert change["chatbot"] < -6 and abs(change["waitlist"]) < 2
    said = "late_gad7_total moved by -3 standard deviations in chatbot against waitlist"
    assert said in make_report(study, "E-1", NOON, include_test=True).page
    assert "planted" not in make_report(study, "E-1", NOON).page
    for other in ({}, {"late_gad7_total": -1}):
        with pytest.raises(InputError, match="would pool"):
            await simulate(study, models, NOON, participants=1, turns=1, effects=other)
    assert await simulate(study, models, NOON, participants=1, turns=1, effects={"late_gad7_total": -3})


@pytest.mark.slow
async def test_an_effect_on_time_is_planted_between_the_arms_that_chat(make_study, models):
    study = make_study(arms={"waitlist": "none"} | TWO, days=1, questionnaires=FOLLOWED, **BRIEF)
    visits = (await simulated(study, models, 9, effects={"response_seconds": 10}))["visits"]
    assert visits.groupby("arm")["response_seconds"].mean().tolist() == pytest.approx([70, 262], abs=30)


@pytest.mark.parametrize(("outcome", "size", "times"), [("late_phq9_total", -0.5, 1), ("sus_total", 1.5, 3)])
@pytest.mark.slow
def test_an_effect_has_its_size_among_the_eligible_with_reversed_items_and_over_days(make_study, outcome, size, times):
    forms = {"pre_test": ["phq9"], "daily": ["sus"], "assessments": {"late": {"day": 9, "ask": ["phq9"]}}}
    rules = {"screen_out": [{"instrument": "phq9", "score": "total", "below": 17}]}
    design, chance = make_study(questionnaires=forms, safety=rules).design, Random(5)
    [effect], values = plan_effects(design, {outcome: size}, 1, 1), ([], [])
    instrument = design.instruments[effect.form[1]]
    for _ in range(600):
        person = Respondent(chance, chance.gauss(OUTLOOK, BETWEEN_PEOPLE))
        person.eligible_answers(design.instruments["phq9"], Stage.PRE_TEST, design.protocol.safety.screen_out)
        for theirs, shifts in zip(values, ({}, effect.items), strict=True):
            given = [person.answers(instrument, "caplus", shifts) for _ in range(times)]
            theirs.append(fmean(score(instrument, each)["total"] for each in given))
    pooled = fmean(map(pvariance, values)) ** 0.5
    assert (fmean(values[1]) - fmean(values[0])) / pooled == pytest.approx(size, abs=0.12)


def test_few_simulated_people_prefer_not_to_say():
    person, intake = Respondent(Random(1), OUTLOOK), load_instrument("intake")
    genders = [person.eligible_answers(intake, Stage.INTAKE, ())[2] for _ in range(500)]
    assert 5 <= genders.count(intake.items[1].decline_option) <= 30


async def test_simulated_raters_stay_apart_from_real_ones(make_study, models, clock):
    study = make_study(arms=TWO, days=1, questionnaires={"intake": None}, review={"instruments": ["paac"]}, **BRIEF)
    await simulated(study, models, 4)
    rehearse_review(study, 2, clock, 1)
    tables = export_tables(study, include_test=True)
    assert tables["ratings"].groupby("rater").size().tolist() == [tables["ratings"]["participant"].nunique() * 12] * 2
    assert export_tables(study)["raters"].empty and not linked_accounts(study)
    page = make_report(study, "E-1", NOON, include_test=True).page
    assert "The raters were simulated" in page and "Counselors who were not told" not in page

    [real] = invite(study, Access.RATER, NOON)
    (desk := RaterDesk(study, real.id, clock)).register("LPC", 6, 900, agrees=True)
    desk.look_for_new()
    assert [task.closed for task in desk.tasks()] == [False] * 4
    made = create_round(study, RoundPlan("Real", ["paac"], "a", None, raters_each=1, include_test=True), NOON)
    assert {tuple(unit.raters) for unit in rows(study, Unit) if unit.round_id == made.id} == {(real.id,)}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--adherence 60", "from 0 to 1"),
        ("--adherence nan", "from 0 to 1"),
        ("--dropout 0.6 --withdrawal 0.6", "more than 1"),
        ("--effect week4_phq9_total", "an outcome and a number"),
        ("--effect week4_phq9_total=inf", "an outcome and a number"),
        ("--effect week4_phq9_total=1 --effect week4_phq9_total=2", "given twice"),
        ("--effect week4_phq9=1", "Did you mean 'week4_phq9_total'"),
        ("--effect rounds=1", "follows from the clients' scripts"),
        ("--effect session_minutes=1", "fewer than two arms"),
        ("--effect week4_phq9_total=-40", "standard deviations at the most"),
    ],
)
def test_a_bad_value_is_refused_before_anyone_is_made(make_study, options, said):
    study = make_study("waitlist", model="dry-run")
    assert said in run("simulate", study.design.folder, "--participants", 2, *options.split(), status=2).stderr
    assert not rows(study, Participant)


async def test_no_effect_is_planted_where_it_would_unblind_a_live_study(make_folder, models):
    with open_study(make_folder(status="live")) as study, pytest.raises(InputError, match="which code is which arm"):
        await simulate(study, models, NOON, participants=1, turns=1, effects={"srs_total": 1})
