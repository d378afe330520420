from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from study_protocol.enrollment.allocation import minimize
from study_protocol.store.tables import Assignment, Kind
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ReadyStep
from tests.support.people import NOON, fill_in, lowest_answers, newcomer, rows


def at_the_door(study, kind=Kind.REAL, gender=1):
    """Someone who has handed in everything, and has not yet been looked at again."""
    who = newcomer(study, kind)
    actions.decide_consent(study, next_step(study, who, NOON), NOON, agreed=True)
    step = next_step(study, who, NOON)
    answer_form(study, step, lowest_answers(step.instrument) | {2: gender}, NOON, submit=True)
    return who


@settings(derandomize=True, deadline=None)
@given(
    st.integers(1, 5), st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz")), max_size=60), st.integers()
)
def test_minimization_keeps_arm_totals_within_two(count, people, seed):
    arms, earlier, chance = list("ABCDE"[:count]), [], Random(seed)
    for gender, age in people:
        levels = {"gender": gender, "age": age}
        earlier.append((minimize(arms, earlier, levels, 0.8, chance), levels))
        totals = [sum(arm == given for given, _ in earlier) for arm in arms]
        assert max(totals) - min(totals) <= 2


def test_minimization_favours_the_arm_short_of_people_like_this_one_without_being_certain():
    earlier, chance = [("A", {"gender": "f"}), ("B", {"gender": "m"})], Random(1)
    drawn = Counter(minimize(["A", "B"], earlier, {"gender": "f"}, 0.8, chance) for _ in range(2000))
    assert 0.77 < drawn["B"] / 2000 < 0.83


def test_blocks_balance_each_stratum(make_study):
    rules = {"method": "blocks", "factors": ["gender"], "per_arm_in_a_block": [2]}
    study = make_study(allocation=rules, questionnaires={})
    for number in range(16):
        next_step(study, at_the_door(study, gender=1 + number % 2), NOON)
    assert set(Counter((each.arm, each.levels["gender"]) for each in rows(study, Assignment)).values()) == {4}


@pytest.mark.slow
def test_fifty_people_enrolling_at_once_each_get_exactly_one_arm(make_study):
    study = make_study(questionnaires={})
    people, together = [at_the_door(study, gender=1 + number % 3) for number in range(50)], Barrier(100)

    # Each person comes twice, through two separate connections to the database, as two processes would.
    with open_study(study.design.folder) as other, ThreadPoolExecutor(100) as pool:

        def arrive(way, who):
            together.wait()
            return next_step(way, who, NOON)

        steps = list(pool.map(arrive, [study] * 50 + [other] * 50, people * 2))
    assert all(isinstance(step, ReadyStep) for step in steps)
    assignments = sorted(rows(study, Assignment), key=lambda each: each.id)
    assert sorted(each.participant_id for each in assignments) == sorted(people)
    for count in range(1, 51):
        assert abs(2 * sum(each.arm == "caplus" for each in assignments[:count]) - count) <= 2


def test_nobody_has_an_arm_before_the_pre_test_is_handed_in(study):
    who = at_the_door(study)
    assert (next_step(study, who, NOON).stage, rows(study, Assignment)) == ("pre_test", [])
    fill_in(study, who)
    [assignment] = rows(study, Assignment)
    assert assignment.levels == {"age": "under 25", "gender": "1", "occupation": "1", "education": "1"}


def test_each_kind_of_participant_is_balanced_apart(make_study):
    study = make_study(questionnaires={}, allocation={"method": "blocks", "factors": [], "per_arm_in_a_block": [1]})
    kinds = {}
    for kind in [Kind.REAL, Kind.PILOT] * 12:
        kinds[who := at_the_door(study, kind)] = kind
        next_step(study, who, NOON)
    real = [each.arm for each in rows(study, Assignment) if kinds[each.participant_id] is Kind.REAL]
    assert all(first != second for first, second in zip(real[::2], real[1::2], strict=True))
