"""Scores, ratios and labels, from allocation through to what staff and readers are shown."""

from collections import Counter
from random import Random

import pytest
from bs4 import BeautifulSoup

from core.errors import InputError
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.monitoring import standing_of
from study_protocol.analysis.report import make_report
from study_protocol.analysis.statistics.power import power_statement
from study_protocol.enrollment.allocation import draw_from_block, minimize, virtual_arms
from study_protocol.instruments import load_instrument
from study_protocol.lab.simulation import simulate
from study_protocol.operations import amendments
from study_protocol.operations.readiness import require_balance, review_study
from study_protocol.protocol.safety import ScreenOut
from study_protocol.store.tables import Assignment, Kind, Participant
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.command import run
from tests.support.people import NOON, fill_in, lowest_answers, newcomer, rows

PHQ = {"instrument": "phq9", "score": "total"}
TWO_TO_ONE = {"chat": {"counselor": "baseline", "ratio": 2}, "other": "baseline"}
CROSSED = {
    f"{tone}_{age}": {"counselor": "baseline", "factors": {"tone": tone, "age": age}}
    for tone in ("warm", "plain")
    for age in ("young", "old")
}


def scoring(study, total):
    """Someone whose PHQ-9 comes to this."""
    who = newcomer(study)
    actions.decide_consent(study, next_step(study, who, NOON), NOON, agreed=True)
    step = next_step(study, who, NOON)
    answer_form(study, step, lowest_answers(step.instrument), NOON, submit=True)
    answers = {number: min(3, max(0, total - 3 * (number - 1))) for number in range(1, 10)}
    assert not answer_form(study, next_step(study, who, NOON), answers, NOON, submit=True)
    next_step(study, who, NOON)
    return who


def methods_of(study):
    return " ".join(BeautifulSoup(make_report(study, "E-1", NOON).page, "html.parser").get_text(" ").split())


def test_a_score_rules_people_out_and_balances_the_rest(make_study):
    study = make_study(
        questionnaires={"pre_test": ["phq9"]},
        allocation={"factors": [PHQ | {"bands": [9, 15]}, "gender"]},
        safety={"screen_out": [PHQ | {"below": 5, "at_least": 20}]},
    )
    people = {scoring(study, total): total for total in (4, 19, 15, 14, 5, 20)}
    assert sorted(people[it.id] for it in rows(study, Participant) if it.outcome == "screened_out") == [4, 20]
    levels = {people[it.participant_id]: it.levels["phq9.total"] for it in rows(study, Assignment)}
    assert levels == {5: "under 9", 14: "9 to under 15", 15: "15 or more", 19: "15 or more"}
    balance = standing_of(study, NOON, include_test=False).balance.sum(axis=1)
    assert [(title.rpartition(": ")[2], count) for title, count in balance.items()] == [
        ("Everyone", 4),
        ("under 9", 1),
        ("9 to under 15", 1),
        ("15 or more", 2),
        ("Woman", 4),
    ]
    told = methods_of(study)
    assert "PHQ-9" in balance.index[1] and "cut at 9 and 15" in told
    assert "was below 5, 20 or more, or could not be worked out" in told


@pytest.mark.parametrize("limit", [{"below": 10}, {"at_least": 25}])
def test_a_missing_score_never_passes_a_rule(tmp_path, limit):
    rule, phq9 = ScreenOut(**PHQ, **limit), load_instrument("phq9", tmp_path, "en")
    assert not rule.excludes(phq9, dict.fromkeys(range(1, 10), 2.0))
    assert rule.excludes(phq9, dict.fromkeys(range(1, 9), 2.0))


@pytest.mark.anyio
@pytest.mark.parametrize("limit", [{"below": 22}, {"at_least": 2}])
async def test_simulated_people_pass_a_narrow_rule(make_study, models, limit):
    forms, arms = {"pre_test": ["phq9"]}, {"only": "baseline"}
    study = make_study(arms=arms, days=1, questionnaires=forms, safety={"screen_out": [PHQ | limit]})
    await simulate(study, models, NOON, participants=4, turns=1, seed=1)
    assert len(rows(study, Assignment)) == 4


def test_minimization_gives_every_place_in_the_queue_the_ratio_as_its_chance():
    arms, chance, places, ends = virtual_arms({"A": 2, "B": 1}), Random(1), Counter(), Counter()
    for _ in range(1500):
        earlier = []
        for place in range(12):
            levels = {"gender": chance.choice("fm")}
            earlier.append((arm := minimize(arms, earlier, levels, 0.8, chance), levels))
            places[place] += arm[0] == "A"
        ends[sum(arm[0] == "B" for arm, _ in earlier)] += 1
    assert all(abs(count / 1500 - 2 / 3) < 0.035 for count in places.values())
    assert ends.keys() == {3, 4, 5} and ends[4] > 750


def test_each_block_holds_the_ratio():
    names, chance, left, drawn = [arm for arm, _ in virtual_arms({"A": 3, "B": 2})], Random(1), [], Counter()
    for _ in range(200):
        arm, left = draw_from_block(names, left, (1, 2), chance)
        drawn[arm] += 1
        assert left or drawn["A"] * 2 == drawn["B"] * 3


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ({"probability": 1}, "by minimization, taking"),
        ({"method": "blocks", "per_arm_in_a_block": [1]}, "by permuted blocks of 3."),
    ],
)
@pytest.mark.slow
def test_both_methods_keep_a_ratio_and_the_methods_state_it(make_study, rules, told):
    study = make_study(arms=TWO_TO_ONE, questionnaires={}, allocation={"factors": [], **rules})
    for _ in range(12):
        fill_in(study, newcomer(study))
    assert Counter(each.arm for each in rows(study, Assignment)) == {"chat": 8, "other": 4}
    assert f"12 participants were randomized to chat and other in the ratio 2:1 {told}" in methods_of(study)


def test_power_follows_the_ratio(make_study):
    told = power_statement(make_study(arms=TWO_TO_ONE, sample_size=144, analysis={"smallest_effect": 0.5}).design)
    assert "144 people (in the ratio 2:1) give 80% power for d ≥ 0.50" in told and "needs 144 people" in told


def test_labels_are_columns_that_are_empty_while_blind(make_study):
    study = make_study(arms=CROSSED | {"control": "baseline"}, questionnaires={}, allocation={"probability": 1})
    for _ in range(5):
        fill_in(study, newcomer(study))
    with open_tables(study, NOON) as tables:
        people = tables["participants"].set_index("arm")[["tone", "arm_age", "age"]].fillna("")
    assert (list(people.loc["warm_old"]), list(people.loc["control"])) == (["warm", "old", 18], ["", "", 18])
    with open_tables(study, NOON, blind=True) as tables:
        assert tables["participants"][["tone", "arm_age"]].isna().all(axis=None)
    told = methods_of(study)
    assert "In a 2 × 2 factorial trial, 5 participants were randomized equally to 5 arms" in told
    assert "The factor tone had the levels warm and plain." in told and "The arm control stood outside" in told


def edit(folder, old, new):
    text = (file := folder / "protocol.yaml").read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def test_thin_strata_are_refused_before_anyone_is_randomized(make_folder):
    edit(folder := make_folder(), "method: minimization", "method: blocks")
    for command in (["serve", "--port", 0], ["simulate", "--participants", 1]):
        assert "Write 'method: minimization'" in " ".join(
            run(command[0], folder, *command[1:], status=2).stderr.split()
        )
    with open_study(folder) as study:
        assert [each.level for each in review_study(study) if each.topic == "allocation"] == ["refused"]


def test_a_study_under_way_on_thin_strata_carries_on_and_may_turn_to_minimization(make_folder):
    edit(folder := make_folder(questionnaires={}), "method: minimization", "method: blocks")
    with open_study(folder) as study:
        amendments.adopt(study, "E-1", NOON)
        fill_in(study, newcomer(study))
        require_balance(study)
        assert [each.level for each in review_study(study) if each.topic == "allocation"] == ["warning"]
    edit(folder, "method: blocks", "method: minimization")
    with open_study(folder) as study:
        assert amendments.adopt(study, "E-1", NOON)
        assert "changed during the study. 1 of the people were allocated by blocks" in methods_of(study)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("ratio: 2", "ratio: 3", "ratios cannot change"),
        ("tone: warm", "tone: kind", "labels of the arm 'a' cannot change"),
        ("- gender", "- age", "allocation.factors cannot change"),
        ("method: minimization", "method: blocks", "allocation.method cannot change"),
        ("probability: 0.9", "probability: 0.7", None),
    ],
)
def test_how_arms_are_drawn_is_fixed_once_a_real_person_has_one(make_folder, old, new, why):
    arms = {"a": {"counselor": "baseline", "ratio": 2, "factors": {"tone": "warm"}}}
    arms["b"] = {"counselor": "baseline", "factors": {"tone": "plain"}}
    rules = {"method": "minimization", "factors": ["gender"], "probability": 0.9}
    with open_study(folder := make_folder(arms=arms, allocation=rules, questionnaires={})) as study:
        amendments.adopt(study, "E-1", NOON)
        edit(folder, old, new)
        with open_study(folder) as changed:
            fill_in(study, newcomer(study, Kind.PILOT))
            assert not amendments.harms_to(changed, [Kind.REAL])
            fill_in(study, newcomer(study))
            if why:
                with pytest.raises(InputError, match=why):
                    amendments.adopt(changed, "E-1", NOON)
            else:
                assert amendments.adopt(changed, "E-1", NOON)
