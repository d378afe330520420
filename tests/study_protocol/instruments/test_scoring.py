import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, load_instrument, score, score_range


def scores(key, values):
    return score(load_instrument(key), dict(enumerate(values, start=1)))


def test_a_check_runs_from_failed_to_passed():
    assert score_range(load_instrument("attention"), "passed") == (0, 1)


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("sus", [5, 4, 2, 1, 2, 3, 2, 4, 5, 2], {"total": 55}),
        ("sus", [5, 1] * 5, {"total": 100}),
        ("sus", [1, 5] * 5, {"total": 0}),
        ("pets", range(10, 101, 10), {"total": 55, "emotional_responsiveness": 35, "understanding_trust": 85}),
        ("srs", [8.1, 9.2, 9.3, 9.4], {"total": 36}),
        (
            "seq",
            [1, 2, 3, 4, 5, 6, 7] * 3,
            {"depth": 3.4, "smoothness": 3.6, "positivity": 3.8, "arousal": 3.4},
        ),
        ("self_disclosure", [1, 2, 3, 4, 4], {"total": 2.8}),
        ("system_features", [7, 2] * 6, {"total": 4.5}),
        ("phq9", [0, 1, 2, 3, 0, 1, 2, 3, 1], {"total": 13}),
        ("phq9", [0] * 9, {"total": 0}),
        ("gad7", [3, 2, 1, 0, 3, 2, 1], {"total": 12}),
        ("brs", [5, 1, 4, 2, 3, 3], {"total": 4}),
        ("gse", [1, 2, 3, 4, 4, 3, 2, 1, 4, 4], {"total": 28}),
        ("bus11", [1, 2, 3, 4, 5] * 2 + [3], {"total": 3}),
        ("wai_sr", [1, 2, 5, 3, 5, 3, 4, 3, 5, 1, 2, 1], {"total": 35, "task": 5, "bond": 19, "goal": 11}),
        ("paac", [6, 5] * 6, {"total": 5.5}),
        ("ccs", [5] * 12 + [2] * 11, {"total": 82 / 23, "skills": 5, "dispositions": 2}),
        ("attention", [2], {"passed": 1}),
        ("attention", [4], {"passed": 0}),
        ("intake", [30, 1, 1, 1, 1, 1, 1], {}),
    ],
)
def test_each_instrument_scores_by_its_published_rule(key, values, expected):
    assert scores(key, values) == pytest.approx(expected)


def test_a_total_on_a_cut_off_is_exact():
    assert scores("srs", [8.1, 9.3, 9.3, 9.3]) == {"total": 36.0}


def test_an_incomplete_questionnaire_keeps_only_its_complete_subscales():
    assert scores("pets", [60] * 6 + [None, 80, 80]) == {
        "total": None,
        "emotional_responsiveness": 60,
        "understanding_trust": None,
    }


def test_an_unanswered_attention_check_is_neither_passed_nor_failed():
    assert scores("attention", []) == {"passed": None}


def test_what_a_rater_cannot_observe_is_left_out_of_the_mean():
    values = [NOT_OBSERVABLE] * 10 + [3, 4] + [NOT_OBSERVABLE] * 11
    assert scores("ccs", values) == {"total": 3.5, "skills": 3.5, "dispositions": None}


def test_a_skipped_item_is_not_taken_for_an_unobservable_one():
    assert scores("ccs", [None] + [4] * 22) == {"total": None, "skills": None, "dispositions": 4}


@pytest.mark.parametrize(
    ("answers", "total"),
    [({1: 2, 2: 3}, 7.5), ({1: 2, 2: 3, 3: NOT_OBSERVABLE}, 7.5), ({1: 2, 3: NOT_OBSERVABLE}, None)],
)
def test_a_rule_for_missing_items_prorates_a_sum(answers, total):
    instrument = Instrument(
        key="own",
        name="Own",
        not_observable=True,
        response={"kind": "likert", "min": 1, "max": 5},
        items=["One", "Two", "Three"],
        scores={"total": {"method": "sum", "items": [1, 2, 3], "max_missing": 1}},
    )
    assert score(instrument, answers) == {"total": total}


@pytest.mark.parametrize(
    ("answers", "message"), [({3: 6}, "item 3: 6"), ({1: NOT_OBSERVABLE}, "item 1: -99"), ({0: 3}, "no item 0")]
)
def test_an_impossible_answer_is_refused_rather_than_scored(answers, message):
    with pytest.raises(InputError, match=message):
        score(load_instrument("sus"), answers)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(1, 5), min_size=10, max_size=10))
def test_sus_agrees_with_brookes_formula(values):
    points = sum(x - 1 for x in values[::2]) + sum(5 - x for x in values[1::2])
    assert scores("sus", values) == {"total": points * 2.5}
