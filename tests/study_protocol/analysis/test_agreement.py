from itertools import permutations
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from study_protocol.analysis.agreement import STATISTICS, agreement
from study_protocol.analysis.statistics.chance_corrected import Tally

_ = None
SHROUT_FLEISS = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
KRIPPENDORFF = list(
    zip(
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
        strict=True,
    )
)
NUMBERS = ["value", "ci_low", "ci_high"]


def long(table):
    rows = [(f"t{t:02}", f"r{r}", score) for t, scores in enumerate(table, 1) for r, score in enumerate(scores)]
    return pd.DataFrame(rows, columns=["transcript", "rater", "score"])


def of(table):
    return agreement(long(table)).set_index("statistic")


@pytest.mark.parametrize(
    ("statistic", "value", "interval"),
    [
        ("icc_1_1", 0.1657, (-0.13, 0.72)),
        ("icc_2_1", 0.2898, (0.02, 0.76)),
        ("icc_3_1", 0.7148, (0.34, 0.95)),
        ("icc_1_k", 0.4428, (-0.88, 0.91)),
        ("icc_2_k", 0.6201, (0.07, 0.93)),
        ("icc_3_k", 0.9093, (0.68, 0.99)),
    ],
)
def test_iccs_match_shrout_and_fleiss(statistic, value, interval):
    row = of(SHROUT_FLEISS).loc[statistic]
    assert row.value == pytest.approx(value, abs=5e-5)
    assert (row.ci_low, row.ci_high) == pytest.approx(interval, abs=5e-3)
    assert (row.transcripts, row.note) == (6, "")


@pytest.mark.parametrize(("level", "value"), [("nominal", 0.7434), ("ordinal", 0.8154), ("interval", 0.8491)])
def test_alpha_matches_krippendorff(level, value):
    row = of(KRIPPENDORFF).loc[f"alpha_{level}"]
    assert row.value == pytest.approx(value, abs=5e-5)
    assert (row.transcripts, np.isnan(row.ci_low)) == (11, True)
    assert "No interval from fewer than 20 transcripts" in row.note


def test_close_agreement_has_a_high_interval_that_narrows_with_more_transcripts():
    table = [[score, score + (score % 4 == 0)] for score in range(25)]
    few, many = of(table).loc["alpha_interval"], of(table * 8).loc["alpha_interval"]
    assert 0.6 < few.ci_low < 0.95 < many.ci_low < many.value < many.ci_high <= 1


@pytest.mark.parametrize("statistic", ["alpha_nominal", "fleiss_kappa"])
def test_an_interval_allows_for_what_the_sample_happens_to_lack(statistic):
    always_alike = of([["a", "a"], ["b", "b"]] * 15).loc[statistic]
    assert 0.7 < always_alike.ci_low < 0.9 and always_alike.value == always_alike.ci_high == 1
    never_alike_on_the_rare_code = of([["no", "no"]] * 28 + [["no", "yes"]] * 2).loc[statistic]
    assert never_alike_on_the_rare_code.value < 0 and never_alike_on_the_rare_code.ci_high > 0.5


def test_an_iccs_interval_is_widened_when_one_slip_makes_all_the_error():
    spread_out = of([[score, score + score % 2 * 2 - 1] for score in range(25)]).loc["icc_1_1"]
    one_slip = of([[score, score + 5 * (score == 10)] for score in range(25)]).loc["icc_1_1"]
    assert one_slip.value == pytest.approx(spread_out.value, abs=1e-3)
    assert 1 - one_slip.ci_low > 3 * (1 - spread_out.ci_low)
    assert (spread_out.note, "not bell-shaped" in one_slip.note) == ("", True)


@pytest.mark.parametrize("statistic", ["icc_1_1", "icc_2_k", "icc_3_1"])
def test_scores_bunched_at_the_top_widen_an_iccs_interval_and_a_few_of_them_have_none(statistic):
    table = [[5, 5]] * 7 + [[4, 4], [3, 4], [5, 4]]
    few, enough = of(table).loc[statistic], of(table * 2)
    assert few.value > 0.6 and np.isnan(few.ci_low) and "not bell-shaped" in few.note
    assert enough.ci_low["icc_1_1"] == pytest.approx(enough.ci_low["alpha_interval"])
    assert enough.ci_low[statistic] < enough.value[statistic] and "widened" in enough.note[statistic]


def test_the_six_iccs_share_their_bootstraps():
    scores = pd.DataFrame([[7, 7]] * 17 + [[6, 6], [3, 6], [7, 6], [2, 2]]).reset_index(names="transcript")
    with patch.object(Tally, "interval", autospec=True, side_effect=Tally.interval) as interval:
        found = agreement(scores.melt("transcript", var_name="rater", value_name="score"), STATISTICS[:6])
    assert found["note"].str.contains("widened").all() and interval.call_count == 2


def test_codes_that_are_words_have_the_nominal_statistics_alone():
    words = {1: "work", 2: "sleep", 3: "family", 4: "money", 5: "health", None: None}
    found, nominal = of([[words[score] for score in row] for row in KRIPPENDORFF]), ["alpha_nominal", "fleiss_kappa"]
    pd.testing.assert_frame_equal(found.loc[nominal], of(KRIPPENDORFF).loc[nominal])
    assert found.drop(nominal)[NUMBERS].isna().all(axis=None)
    assert found.drop(nominal).note.str.contains("these are codes").all()


def test_kappa_is_agreement_beyond_chance():
    observed, chance = 3 / 4, (5 / 8) ** 2 + (3 / 8) ** 2
    assert of([[1, 1], [1, 1], [2, 2], [1, 2]]).value["fleiss_kappa"] == pytest.approx(
        (observed - chance) / (1 - chance)
    )


def test_statistics_that_need_a_full_table_name_what_they_dropped():
    found, complete = of(KRIPPENDORFF), of(KRIPPENDORFF[1:9])
    for statistic in ("icc_1_1", "icc_2_1", "icc_3_k", "fleiss_kappa"):
        assert found.value[statistic] == pytest.approx(complete.value[statistic])
        assert found.transcripts[statistic] == 8
        assert found.note[statistic].endswith(": t01, t10, t11, t12.")


def test_a_balanced_overlap_keeps_the_statistics_that_do_not_need_the_same_raters():
    found = of([[1, 2, _], [_, 4, 4], [5, _, 7], [2, 2, _], [_, 6, 5], [3, _, 1]])
    closed_up = of([[1, 2], [4, 4], [5, 7], [2, 2], [6, 5], [3, 1]])
    kept = ["icc_1_1", "icc_1_k", "alpha_ordinal", "fleiss_kappa"]
    pd.testing.assert_frame_equal(found.loc[kept], closed_up.loc[kept])
    assert np.isnan(found.value["icc_2_1"])
    assert "all 3 raters" in found.note["icc_2_1"]


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([], "no scores"),
        ([[_, _], [_, _]], "no scores"),
        ([[1], [2], [3]], "only one rater"),
        ([[1, 2, 3]], "there is one"),
        ([[1, _], [_, 2], [3, _]], "there is none"),
        ([[0.3, 0.1 + 0.2]] * 6, "Every score is the same"),
    ],
)
def test_what_cannot_be_computed_is_missing_and_says_why(table, reason):
    found = of(table)
    assert tuple(found.index) == STATISTICS
    assert found[NUMBERS].isna().all(axis=None)
    assert found.note.str.contains(reason).all()


def test_perfect_agreement_is_one_and_claims_no_interval():
    found = of([[score / 10] * 3 for score in range(1, 8)])
    assert list(found.value) == pytest.approx([1] * 10)
    assert found[["ci_low", "ci_high"]].isna().all(axis=None)


def test_a_stricter_rater_lowers_absolute_agreement_but_not_consistency():
    found = of([[1, 3], [2, 4], [3, 5]])
    assert (found.value["icc_3_1"], found.value["icc_2_1"]) == pytest.approx((1, 1 / 3))


def test_two_scores_by_one_rater_for_one_transcript_are_refused():
    with pytest.raises(InputError, match=r"'r0'.*'t01'"):
        agreement(pd.concat([long(SHROUT_FLEISS), long([[3]])]))


def test_the_order_of_the_rows_changes_nothing():
    ratings = long(KRIPPENDORFF * 2)
    pd.testing.assert_frame_equal(agreement(ratings), agreement(ratings.sample(frac=1, random_state=1)))


def alpha_by_pairs(table):
    units = [unit for row in table if len(unit := [score for score in row if score is not None]) > 1]
    pooled = [score for unit in units for score in unit]

    def spread(scores):
        return sum((a - b) ** 2 for a, b in permutations(scores, 2)) / (len(scores) - 1)

    return 1 - sum(map(spread, units)) / spread(pooled)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(st.sampled_from([1, 2, 3, 7, None]), min_size=3, max_size=3), max_size=8))
def test_any_table_gives_possible_numbers_or_a_reason(table):
    found = of(table)
    assert not np.isinf(found[NUMBERS]).any(axis=None)
    assert not (found[NUMBERS] > 1 + 1e-9).any(axis=None)
    assert not (found.ci_low > found.ci_high).any()
    assert found.note[found[NUMBERS].isna().any(axis="columns")].ne("").all()
    if not np.isnan(alpha := found.value["alpha_interval"]):
        assert alpha == pytest.approx(alpha_by_pairs(table))
