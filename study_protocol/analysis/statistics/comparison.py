"""Comparing arms. The person is the unit, since one person's days are not independent."""

from collections.abc import Sequence
from math import sqrt
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

Values: TypeAlias = "pd.Series[float]"
Row: TypeAlias = dict[str, object]

COLUMNS = (
    *("outcome", "arm", "reference", "difference", "ci_low", "ci_high", "p", "p_holm", "hedges_g", "g_low", "g_high"),
    *("df", "n", "mean", "sd", "reference_n", "reference_mean", "reference_sd", "note"),
)
_DUST = 1e-12


def compare(data: pd.DataFrame, outcomes: Sequence[str], reference: str) -> pd.DataFrame:
    """Each other arm minus `reference`, by Welch's t on person means. Holm's correction runs over all the rows.

    What cannot be computed is NaN, and `note` says why.
    """
    means = person_means(data, outcomes)
    arms = {str(arm): means[means["arm"] == arm] for arm in dict.fromkeys([reference, *data["arm"].unique()])}
    rows = [
        {"outcome": outcome, "arm": arm, "reference": reference}
        | _welch(theirs[outcome].dropna(), arms[reference][outcome].dropna())
        for outcome in outcomes
        for arm, theirs in arms.items()
        if arm != reference
    ]
    return corrected(rows, COLUMNS)


def person_means(data: pd.DataFrame, outcomes: Sequence[str]) -> pd.DataFrame:
    """A row for each person, with their `arm` and their mean over the days that they have."""
    values = data[list(outcomes)].astype(float)
    return values.groupby([data["participant"], data["arm"]], sort=False).mean().reset_index()


def corrected(rows: Sequence[Row], columns: Sequence[str]) -> pd.DataFrame:
    table = pd.DataFrame([{"note": ""} | row for row in rows], columns=list(columns))
    return table.assign(p_holm=holm(table["p"].astype(float)))


def holm(p: Values) -> Values:
    """A test that could not be made does not count."""
    ranked = p.dropna().sort_values()
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p.index)


def spread(values: Values) -> float:
    """The standard deviation. Values that differ only by rounding error have none."""
    sd = float(values.std())
    return 0.0 if sd <= _DUST * values.abs().max() else sd


def t_test(estimate: float, error: float, df: float) -> dict[str, float]:
    """The 95% interval and the two-sided p."""
    half = float(stdtrit(df, 0.975)) * error
    p = 2 * float(stdtr(df, -abs(estimate / error)))
    return {"ci_low": estimate - half, "ci_high": estimate + half, "df": df, "p": p}


def describe(values: Values) -> dict[str, float]:
    """The mean, with its 95% interval if there is any spread to estimate one from."""
    found = {"n": len(values), "mean": float(values.mean()), "sd": spread(values)}
    if found["sd"] > 0:
        test = t_test(found["mean"], found["sd"] / sqrt(len(values)), len(values) - 1)
        found |= {"ci_low": test["ci_low"], "ci_high": test["ci_high"]}
    return found


def _welch(theirs: Values, reference: Values) -> Row:
    (n, m), (sd, reference_sd) = (len(theirs), len(reference)), (spread(theirs), spread(reference))
    difference = float(theirs.mean() - reference.mean())
    difference *= abs(difference) > _DUST * abs(reference.mean())
    row: Row = {"n": n, "mean": theirs.mean(), "sd": sd, "difference": difference}
    row |= {"reference_n": m, "reference_mean": reference.mean(), "reference_sd": reference_sd}
    if min(n, m) < 2:
        return row | {"note": "No test, since it needs two people with a value in each arm."}
    if not (sd or reference_sd):
        return row | {"note": "No test, since the values do not vary within either arm."}
    ours, others = sd**2 / n, reference_sd**2 / m
    share, error = ours / (ours + others), sqrt(ours + others)
    df = 1 / (share**2 / (n - 1) + (1 - share) ** 2 / (m - 1))
    pooled = sqrt(((n - 1) * sd**2 + (m - 1) * reference_sd**2) / (n + m - 2))
    scale = (1 - 3 / (4 * (n + m) - 9)) / pooled
    # Its interval rests on Welch's error too, since the usual one is far too narrow for unequal arms and spreads.
    around = t_test(g := difference * scale, sqrt((error * scale) ** 2 + g**2 / (2 * df)), df)
    return row | t_test(difference, error, df) | {"hedges_g": g, "g_low": around["ci_low"], "g_high": around["ci_high"]}
