"""How often the report's tests are wrongly significant, and their intervals cover: python -m benchmarks.false_positives

In every simulated trial there is no true effect, people have levels and trends of their own, a day's error correlates
at 0.5 with the last, one arm is twice the other's size, and the smaller has the wider spread. People miss a fifth of
their visits, and a quarter drop out. For the repeated assessments and imputation, those who are doing worse drop out
more. Hedges' g alone is tried on a true effect, of 0.5.

A row is a test, and a cell is the share of trials with p < .05, then the share of intervals that covered.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from study_protocol.analysis.statistics.change import paired_change, signed_ranks
from study_protocol.analysis.statistics.comparison import (
    Comparison,
    Row,
    as_numbers,
    person_means,
    person_slopes,
    t_test,
)
from study_protocol.analysis.statistics.contrasts import effects
from study_protocol.analysis.statistics.linear_model import Estimate, Floats
from study_protocol.analysis.statistics.missing import Imputed
from study_protocol.analysis.statistics.proportions import risk_difference

VERSUS, EFFECT = {"new": 1.0, "old": -1.0}, 0.5
CELLS = {first + second: {"first": first, "second": second} for first in "ab" for second in "xy"}


def simulate(chance: np.random.Generator, people: int, days: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Whether each is in the new arm, their baseline, their true values by day, and those with the missing left out."""
    is_new, level = np.arange(people) % 3 > 0, chance.normal(size=people)
    errors = chance.normal(size=(people, days))
    for day in range(1, days):
        errors[:, day] = 0.5 * errors[:, day - 1] + 0.75**0.5 * errors[:, day]
    trends = np.outer(chance.normal(size=people), np.linspace(0, 1, days))
    values = level[:, None] + (trends + errors) * np.where(is_new, 0.7, 1)[:, None]
    middle = days // 2
    leaves = chance.random(people) < np.where(values[:, middle] > level, 0.35, 0.15)
    given = np.where(leaves[:, None] & (np.arange(days) > middle), np.nan, values)
    return is_new.astype(float), level + chance.normal(0, 0.7, people), values, given


def tests(chance: np.random.Generator, people: int, days: int, *, imputes: bool) -> Iterator[tuple[str, Row, float]]:
    """Each test's result, and the true value that its interval should hold."""
    is_new, baseline, values, given = simulate(chance, people, days)
    arms, known = np.where(is_new, "new", "old"), pd.DataFrame({"baseline": baseline})
    adjusted = as_numbers(known.assign(site=chance.choice(list("abc"), people)))
    # A mean over the visits made is biased if who leaves depends on the outcome, so here they leave at random.
    attended = (chance.random(values.shape) < 0.8) & ~np.isnan(chance.permutation(given))
    who, day = attended.nonzero()
    visits = pd.DataFrame({"participant": who, "arm": arms[who], "day": day, "y": values[attended]})
    means, slopes = person_means(visits, ["y"]), person_slopes(visits, ["y"])
    theirs = adjusted[means["participant"]]
    yield "Mean over the visits", Comparison(means["arm"], means["y"], theirs[:, :0]).against("old")[0], 0
    yield "The same, adjusted", Comparison(means["arm"], means["y"], theirs).against("old")[0], 0
    yield "Difference in change a day", Comparison(slopes["arm"], slopes["y"], theirs).against("old")[0], 0
    yield "Days used", Comparison(arms, attended.sum(axis=1), adjusted[:, :0]).against("old")[0], 0

    last, assessed = np.where(attended[:, -1], values[:, -1], np.nan), given[:, [days // 2, -1]]
    yield "One assessment, adjusted", Comparison(arms, last, adjusted).against("old")[0], 0
    yield "Repeated assessments", Comparison(arms, assessed, adjusted).against("old")[0], 0
    if imputes:
        imputed = Imputed(arms, assessed[:, 1], np.column_stack([baseline, assessed[:, 0]]), adjusted)
        yield "Multiple imputation", _tested(imputed.estimate(VERSUS)), 0

    counts = [(int((last[arms == arm] > 0).sum()), int(attended[arms == arm, -1].sum())) for arm in VERSUS]
    yield "Response, remission, retention", risk_difference(*counts[0], *counts[1]), 0
    change = pd.Series(last - baseline)[arms == "new"].dropna()
    yield "Change within an arm", paired_change(change), 0
    yield "Signed ranks", signed_ranks(change), 0
    crossed = Comparison(chance.permutation(np.resize(list(CELLS), people)), last, adjusted)
    for effect in list(effects(CELLS))[1:]:
        yield "Main effect" if effect.is_main else "Interaction", _tested(crossed.estimate(effect.weights)), 0

    spread = np.sqrt(1 + 2 * (1 - 0.51 * is_new.mean()))
    row = Comparison(arms, last + EFFECT * spread * is_new, adjusted).against("old")[0]
    yield f"Hedges’ g, where it is {EFFECT}", {"ci_low": row.get("g_low"), "ci_high": row.get("g_high")}, EFFECT


def _tested(found: Estimate | str) -> Row:
    return {} if isinstance(found, str) else dict(t_test(*found))


def rates(trials: int, people: int, days: int, imputed: int = 0) -> pd.DataFrame:
    chance, found = np.random.default_rng([people, days]), defaultdict(list)
    for trial in range(trials):
        for name, row, truth in tests(chance, people, days, imputes=trial < imputed):
            found[name].append([row.get("p"), row.get("ci_low"), truth, row.get("ci_high")])
    rows = {}
    for name, results in found.items():
        p, low, true, high = np.array(results, float).T
        shares = (
            pd.Series(p < 0.05).where(~np.isnan(p)),
            pd.Series((low <= true) & (true <= high)).where(~np.isnan(low)),
        )
        rows[name] = [100 * each.astype(float).mean() for each in shares]
    return pd.DataFrame.from_dict(rows, orient="index", columns=["significant", "covered"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=3000)
    parser.add_argument("--imputed", type=int, default=1000, help="how many of them are also imputed, which is slow")
    parser.add_argument("--people", type=int, nargs="+", default=[60])
    parser.add_argument("--days", type=int, nargs="+", default=[3, 14, 28])
    options = parser.parse_args()
    for people in options.people:
        tables = {f"{days} days": rates(options.trials, people, days, options.imputed) for days in options.days}
        print(f"{people} people\n{pd.concat(tables, axis='columns').round(1).to_string(na_rep='')}", flush=True)


if __name__ == "__main__":
    main()
