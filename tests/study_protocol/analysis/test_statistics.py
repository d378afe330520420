import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestIndPower

from benchmarks.false_positives import rates
from study_protocol.analysis.statistics.change import changes, paired_change, signed_ranks
from study_protocol.analysis.statistics.comparison import Comparison, as_numbers, compare, person_slopes
from study_protocol.analysis.statistics.contrasts import effects
from study_protocol.analysis.statistics.missing import Imputed, pool
from study_protocol.analysis.statistics.power import Assumptions
from study_protocol.analysis.statistics.proportions import risk_difference
from study_protocol.analysis.statistics.reliability import cronbach_alpha
from study_protocol.instruments import Scale
from tests.support.worked_trial import worked_trial

VERSUS = {"new": 1, "old": -1}


def studies(count, *, effect=0.0, slope=0.0, correlation=0.6, seed=1):
    """The paper's design, 24 people on 3 days, with a column for each study. A visit's variance is 1."""
    chance, person, day = np.random.default_rng(seed), np.repeat(np.arange(24), 3), np.tile([1, 2, 3], 24)
    values = chance.normal(0, correlation**0.5, (24, count))[person] + chance.normal(
        0, (1 - correlation) ** 0.5, (72, count)
    )
    values += (person % 2 * (effect + slope * (day - 2)))[:, None]
    names = [f"y{number}" for number in range(count)]
    design = pd.DataFrame({"participant": person, "arm": np.where(person % 2, "new", "old"), "day": day})
    return pd.concat([design, pd.DataFrame(values, columns=names)], axis="columns"), names


@pytest.mark.slow
def test_with_no_true_effect_one_study_in_twenty_is_significant_where_the_papers_test_finds_many_more():
    data, names = studies(600)
    assert 0.035 <= (compare(data, names, "old")["p"] < 0.05).mean() <= 0.065
    by_visit = stats.ttest_ind(data.loc[data["arm"] == "new", names], data.loc[data["arm"] == "old", names])
    assert (by_visit.pvalue < 0.05).mean() > 0.15


@pytest.mark.slow
def test_a_planted_effect_is_recovered_as_often_as_the_power_says():
    sd_of_means = (0.6 + 0.4 / 3) ** 0.5
    data, names = studies(1000, effect=(effect := 1.2 * sd_of_means))
    found = compare(data, names, "old")
    assert (found["difference"].mean(), found["hedges_g"].mean()) == approx((effect, 1.2), abs=0.04)
    assert ((found["ci_low"] < effect) & (effect < found["ci_high"])).mean() == approx(0.95, abs=0.015)
    assert ((found["g_low"] < 1.2) & (found["g_high"] > 1.2)).mean() == approx(0.95, abs=0.02)
    assert (found["p"] < 0.05).mean() == approx(0.8, abs=0.04)


@pytest.mark.slow
def test_the_effect_sizes_interval_holds_with_unequal_arms_and_spreads():
    values = np.random.default_rng(1).normal(size=(24, 500)) * np.repeat([3, 1], [6, 18])[:, None]
    data = pd.DataFrame(values).add_prefix("y")
    found = compare(data.assign(participant=range(24), arm=["new"] * 6 + ["old"] * 18), list(data), "old")
    assert ((found["g_low"] < 0) & (found["g_high"] > 0)).mean() > 0.93


def test_welch_and_holm_match_scipy_and_statsmodels_with_missing_days():
    data, names = studies(5, effect=0.7)
    data = data.drop([0, 1, 7, 9, 10, 11])
    found, means = compare(data, names, "old"), data.groupby(["arm", "participant"])[names].mean()
    test = stats.ttest_ind(means.loc["new"], means.loc["old"], equal_var=False)
    assert found["p"].tolist() == approx(test.pvalue)
    assert found["ci_low"].tolist() == approx(test.confidence_interval().low)
    assert found["p_holm"].tolist() == approx(multipletests(test.pvalue, method="holm")[1])


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [([1], [2, 3], "two people"), ([0.1 + 0.2, 0.3], [0.7, 0.7], "do not vary"), ([np.nan] * 2, [1, 2], "two people")],
)
def test_what_cannot_be_tested_has_a_note_and_no_number(old, new, why):
    data = pd.DataFrame({"arm": ["old"] * len(old) + ["new"] * len(new), "y": old + new, "day": 1})
    data = data.reset_index(names="participant")
    [row] = compare(data, ["y"], "old").to_dict("records")
    assert why in row["note"]
    assert np.isnan([row[name] for name in ("ci_low", "p", "p_holm", "hedges_g")]).all()


def test_wilcoxon_counts_signed_ranks_and_leaves_out_those_who_did_not_change():
    pairs = pd.DataFrame({"outcome": "y", "arm": "a", "before": 10.0, "after": [9, 12, 13, 14, 15, 16, 17, 10, np.nan]})
    [row] = changes(pairs, signed_ranks).to_dict("records")
    # One rank of 1 against 27: 2 of the 128 sign patterns are as extreme, on each side.
    assert (row["n"], row["wilcoxon_w"], row["p"], row["rank_biserial"]) == approx((8, 1, 4 / 128, 26 / 28))
    assert np.isnan(changes(pairs.head(5), signed_ranks)["p"]).all()


def test_alpha_matches_shrout_and_fleiss_with_a_reversed_item_turned_round():
    scores = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    answers = pd.DataFrame(scores, columns=[1, 2, 3, 4])
    answers[2] = 11 - answers[2]
    found = cronbach_alpha(answers, scale := Scale(method="sum", items=(1, 2, 3, 4), reverse=(2,)))
    assert (found["alpha"], found["ci_low"], found["ci_high"]) == approx((0.9093, 0.6757, 0.9859), abs=1e-4)
    assert "alpha" not in cronbach_alpha(answers.head(3), scale) | cronbach_alpha(answers * 0, scale)


def test_power_matches_cohens_tables():
    two_arms = Assumptions((0.5, 0.5))
    assert [-(-two_arms.people_needed(effect) // 2) for effect in (0.2, 0.5, 0.8, 10)] == [394, 64, 26, 2]
    assert Assumptions((1,)).people_needed(0.5) == 34
    assert [two_arms.detectable_effect(2 * n) for n in (2, 12, 500_000)] == approx([5.653, 1.197, 0.0056], abs=1e-3)


def test_power_allows_for_the_ratio_the_baseline_and_attrition():
    theirs = TTestIndPower().power(0.5 / 0.8, nobs1=40, alpha=0.05, ratio=2, df=117)
    assert Assumptions((1 / 3, 2 / 3), correlation=0.6, attrition=0.2).power(0.5, 150) == approx(theirs, abs=1e-4)


def test_ancova_matches_statsmodels_with_a_number_and_a_category():
    trial = worked_trial().assign(participant=range(48), site=list("xyzy") * 12)
    [row] = compare(trial, ["b"], "old", ["pre", "site"]).to_dict("records")
    theirs = ols("b ~ C(arm, Treatment('old')) + pre + site", trial).fit(cov_type="HC2")
    error = (row["ci_high"] - row["difference"]) / stats.t.ppf(0.975, row["df"])
    assert (row["difference"], error) == approx((theirs.params.iloc[1], theirs.bse.iloc[1]))


@pytest.mark.parametrize(
    ("times", "from_r"), [("bca", (-1.49329, 0.67318)), ("acb", (-0.89258, 1.08114)), ("abc", (-1.00261, 1.09552))]
)
def test_repeated_assessments_match_the_r_package_mmrm(times, from_r):
    """mmrm(y ~ 0 + time + time:arm + time:pre + us(time | id), vcov = "Empirical-Bias-Reduced")"""
    trial = worked_trial()
    found = Comparison(trial["arm"], trial[list(times)], as_numbers(trial[["pre"]]))
    assert found.estimate(VERSUS)[:2] == approx(from_r, abs=1e-4)
    assert found.includes.all()


def test_times_that_cannot_be_told_apart_leave_the_last_to_stand_alone():
    trial = worked_trial()
    together, alone = (
        Comparison(trial["arm"], values, as_numbers(trial[["pre"]]))
        for values in (np.column_stack([trial["pre"], trial["b"]]), trial["b"])
    )
    assert (together.estimate(VERSUS), together.uses_other_times) == (alone.estimate(VERSUS), False)


def test_a_covariate_that_is_the_arm_gives_no_result():
    trial = worked_trial().assign(participant=range(48), group=lambda rows: rows["arm"].str.upper())
    [row] = compare(trial, ["a"], "old", ["group"]).to_dict("records")
    assert "tell the arms apart" in row["note"] and np.isnan([row["difference"], row["p"]]).all()


def test_the_interval_of_g_leaves_out_zero_exactly_when_p_is_under_five_in_a_hundred():
    values = np.random.default_rng(2).normal(size=(7, 200)) * np.repeat([4, 1], [3, 4])[:, None]
    data = pd.DataFrame(values + np.outer(np.arange(7) < 3, np.linspace(0, 40, 200))).add_prefix("y")
    found = compare(data.assign(participant=range(7), arm=["new"] * 3 + ["old"] * 4), list(data), "old")
    assert ((found["g_low"] * found["g_high"] > 0) == (found["p"] < 0.05)).all()
    assert 50 < (found["p"] < 0.05).sum() < 190


def test_a_persons_slope_uses_the_days_that_they_have():
    visits = pd.DataFrame(
        {"participant": [1, 1, 1, 1, 2], "arm": "a", "day": [1, 2, 4, 8, 3], "y": [1, 5, np.nan, 9, 2]}
    )
    assert person_slopes(visits, ["y"])["y"].tolist() == approx(
        [np.polyfit([1, 2, 8], [1, 5, 9], 1)[0], np.nan], nan_ok=True
    )


def test_change_within_an_arm_is_the_paired_t_test():
    trial = worked_trial().dropna()
    assert paired_change(trial["c"] - trial["b"])["p"] == approx(stats.ttest_rel(trial["c"], trial["b"]).pvalue)


def test_factorial_effects_match_a_regression_on_centred_factors():
    trial = worked_trial().assign(tone=np.resize([-0.5, 0.5], 48), length=np.resize([-0.5, -0.5, 0.5, 0.5], 48))
    cells = {f"{a} {b}": {"tone": str(a), "length": str(b)} for a in (-0.5, 0.5) for b in (-0.5, 0.5)}
    ours = Comparison(trial["tone"].astype(str) + " " + trial["length"].astype(str), trial["c"], as_numbers(trial[[]]))
    theirs = ols("c ~ tone * length", trial).fit(cov_type="HC2")
    found = np.array([ours.estimate(effect.weights)[:2] for effect in effects(cells)])
    assert found == approx(np.column_stack([theirs.params, theirs.bse])[1:])


@pytest.mark.parametrize(
    ("counts", "published"),
    [((56, 70, 48, 80), (0.0528, 0.3382)), ((0, 10, 0, 20), (-0.1658, 0.2844)), ((10, 10, 0, 20), (0.7156, 1))],
)
def test_a_risk_difference_matches_newcombes_worked_examples(counts, published):
    found = risk_difference(*counts)
    assert (found["ci_low"], found["ci_high"]) == approx(published, abs=1e-4)
    assert (found["p"] < 0.05) == (found["ci_low"] > 0)


def test_imputations_are_pooled_as_in_the_r_package_mice():
    """pool.scalar(values, errors^2, n = 42, k = 2)"""
    found = pool(np.array([1.1, 1.5, 0.9, 1.3, 1.2]), np.array([0.5, 0.6, 0.55, 0.5, 0.45]), 40)
    assert found == approx((1.2, 0.57706152, 24.93873384))


@pytest.mark.parametrize("days_of_those_who_stayed", [[1], [28] * 9 + [27]])
def test_imputation_does_not_extrapolate_from_a_predictor_that_only_tells_who_is_missing(days_of_those_who_stayed):
    arms, left = np.resize(["new", "old"], 60), np.arange(60) >= 46
    values = np.where(left, np.nan, np.random.default_rng(1).normal(50, 15, 60))
    days_used, nothing = np.where(left, 0.0, np.resize(np.repeat(days_of_those_who_stayed, 2), 60)), np.empty((60, 0))
    found = Imputed(arms, values, days_used[:, None], nothing).estimate(VERSUS)
    known = Comparison(arms, values, nothing).estimate(VERSUS)
    assert (found.value, found.error) == approx((known.value, known.error), abs=known.error / 4)


def test_imputation_mends_a_bias_from_who_left_and_pessimism_moves_the_result_by_the_share_missing():
    chance, arms = np.random.default_rng(1), np.resize(["new", "old"], 1200)
    earlier = chance.normal(size=1200) - (arms == "new")
    later = np.where((arms == "new") & (earlier > -0.5), np.nan, earlier + chance.normal(0, 0.3, 1200))
    imputed = Imputed(arms, later, earlier[:, None], nothing := np.empty((1200, 0)))
    assert Comparison(arms, later, nothing).estimate(VERSUS).value < -1.35
    assert (found := imputed.estimate(VERSUS).value) == approx(-1, abs=0.12)
    moved = 0.5 * np.nanstd(later, ddof=1) * np.isnan(later).sum() / 600
    assert imputed.pessimistic(VERSUS, found).value == approx(found + moved)


@pytest.mark.slow
@pytest.mark.parametrize("days", [3, 14, 28])
def test_the_reports_tests_hold_their_level_and_their_intervals_cover(days):
    """The benchmark has enough trials to judge each test apart."""
    found = rates(trials=250, people=60, days=days, imputed=0)
    assert 3.5 <= found["significant"].mean() <= 6.5 and 93.5 <= found["covered"].mean() <= 96.5
    assert found["significant"].max() < 10
