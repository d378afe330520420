"""Comparing arms. The person is the unit, since one person's days are not independent.

Everyone with a value is analysed in the arm that they were given. Tests are two-sided, and intervals are 95%.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import sqrt
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import nctdtr, stdtr, stdtrit

from study_protocol.analysis.statistics.linear_model import Estimate, Fit, Floats, fit

Values: TypeAlias = "pd.Series[float]"
Row: TypeAlias = dict[str, object]

COLUMNS = (
    *("outcome", "arm", "reference", "difference", "ci_low", "ci_high", "p", "p_holm", "hedges_g", "g_low", "g_high"),
    *("df", "n", "mean", "sd", "reference_n", "reference_mean", "reference_sd", "note"),
)
PEOPLE_A_TIME = 5
"""Times are fitted together only if each has this many people for every one of them, beyond the design's columns."""
_DUST = 1e-12


def compare(
    data: pd.DataFrame, outcomes: Sequence[str], reference: str, covariates: Sequence[str] = ()
) -> pd.DataFrame:
    """Each other arm minus `reference`, on person means. Holm's correction runs over all the rows.

    What cannot be computed is NaN, and `note` says why.
    """
    people = person_means(data, outcomes)
    known = people[["participant"]].join(data.groupby("participant")[list(covariates)].first(), "participant")
    arms, numbers = people["arm"].to_numpy(str), as_numbers(known.iloc[:, 1:])
    rows = ((name, Comparison(arms, people[name], numbers).against(reference)) for name in outcomes)
    return corrected([{"outcome": name} | row for name, each in rows for row in each], COLUMNS)


class Comparison:
    """Of the last column of `values`, which has a row a person. Its other columns are that measure at other times."""

    def __init__(self, arms: ArrayLike, values: ArrayLike, covariates: Floats) -> None:
        self._arms, self._covariates = np.asarray(arms, str), covariates
        self._values = np.asarray(values, float)
        self._values = self._values[:, None] if self._values.ndim == 1 else self._values
        self._included, last = np.zeros(len(self._arms), bool), self._values[:, -1]
        self._given = {str(arm): last[(self._arms == arm) & ~np.isnan(last)] for arm in pd.unique(self._arms)}
        self._tested = [arm for arm, given in self._given.items() if len(given) > 1]

    def against(self, reference: str) -> list[Row]:
        return [self._row(arm, reference) for arm in self._given if arm != reference]

    def estimate(self, weights: Mapping[str, float]) -> Estimate | str:
        """A weighted sum of the arms' adjusted means, or why there is none."""
        if not weights.keys() <= set(self._tested):
            return "No test, since it needs two people with a value in each arm."
        if not (widest := max(spread(self._given[arm]) for arm in weights)):
            return "No test, since the values do not vary within either arm."
        found = self._fit and self._fit.contrast(np.array([weights.get(arm, 0) for arm in self._tested]), -1)
        if not found or not (found.df >= 0.999 and found.error > 1e-7 * widest):
            return "No test, since the covariates tell the arms apart, or leave nothing to estimate the error from."
        return found._replace(value=found.value * (abs(found.value) > 1e-9 * found.error))

    @property
    def includes(self) -> NDArray[np.bool_]:
        """Whether the model draws on each person."""
        return self._included if self._fit else np.zeros(len(self._arms), bool)

    @property
    def uses_other_times(self) -> bool:
        return self._fit is not None and len(self._fit.coefficients) > 1

    def _row(self, arm: str, reference: str) -> Row:
        groups = [self._given.get(name, np.empty(0)) for name in (arm, reference)]
        (n, m), (sd, reference_sd) = map(len, groups), map(spread, groups)
        mean, reference_mean = (float(each.mean()) if len(each) else np.nan for each in groups)
        row: Row = {"arm": arm, "reference": reference, "n": n, "mean": mean, "sd": sd}
        row |= {"reference_n": m, "reference_mean": reference_mean, "reference_sd": reference_sd}
        if isinstance(found := self.estimate({arm: 1, reference: -1}), str):
            plain = np.nan if self._covariates.size else mean - reference_mean
            return row | {"difference": plain * (abs(plain) > _DUST * abs(reference_mean)), "note": found}
        pooled = sqrt(((n - 1) * sd**2 + (m - 1) * reference_sd**2) / (n + m - 2))
        return row | {"difference": found.value} | t_test(*found) | _hedges_g(found, pooled, n + m - 2)

    @cached_property
    def _fit(self) -> Fit | None:
        """Where nobody lacks the last time, or the others are too thinly given, it is fitted alone."""
        arms = (self._arms[:, None] == np.array(self._tested, str)).astype(float)
        given = ~np.isnan(self._values) & arms.any(axis=1, keepdims=True)
        enough = len(self._tested) + self._covariates.shape[1] + PEOPLE_A_TIME * given.shape[1]
        times = (arms.T @ given > 1).all(axis=0) & (given.sum(axis=0) >= enough)
        if times[-1] and (given[:, times].any(axis=1) & ~given[:, -1]).any():
            with suppress(np.linalg.LinAlgError):
                return self._fit_to(arms, given[:, times].any(axis=1), self._values[:, times])
        return self._fit_to(arms, given[:, -1], self._values[:, -1:]) if self._tested else None

    def _fit_to(self, arms: Floats, people: NDArray[np.bool_], values: Floats) -> Fit | None:
        has_last = people & ~np.isnan(values[:, -1])
        design = np.column_stack([arms, self._covariates])[has_last]
        with_one_mean = np.column_stack([np.ones(len(design)), design[:, arms.shape[1] :]])
        if np.linalg.matrix_rank(design) < np.linalg.matrix_rank(with_one_mean) + arms.shape[1] - 1:
            return None
        self._included = people
        return fit(values[people], arms[people], self._covariates[people])


def as_numbers(covariates: pd.DataFrame) -> Floats:
    """Standardized. A missing number counts as the mean, and a missing category as one more (White and Thompson, 2005)."""
    columns = [np.empty((len(covariates), 0))]
    for _, column in covariates.items():
        if not pd.api.types.is_numeric_dtype(column):
            codes, levels = pd.factorize(column, use_na_sentinel=False)
            columns.append(1.0 * (codes[:, None] == np.arange(1, len(levels))))
        elif (sd := spread(column.dropna())) > 0:
            columns.append(((column - column.mean()) / sd).fillna(0).to_numpy(float)[:, None])
    return np.hstack(columns)


def person_means(data: pd.DataFrame, outcomes: Sequence[str]) -> pd.DataFrame:
    """A row for each person, with their `arm` and their mean over the days that they have."""
    values = data[list(outcomes)].astype(float)
    return values.groupby([data["participant"], data["arm"]], sort=False).mean().reset_index()


def person_slopes(data: pd.DataFrame, outcomes: Sequence[str]) -> pd.DataFrame:
    """A row for each person, with their `arm` and their own least-squares change a `day`, from two days or more.

    Comparing these holds its level however people's trends differ and their days correlate, as a random intercept does not.
    """
    values, people = data[list(outcomes)].astype(float), [data["participant"], data["arm"]]
    days = values.notna().mul(data["day"], axis="index").astype(float).where(values.notna())
    days, values = (each - each.groupby(people).transform("mean") for each in (days, values))
    squares = (days**2).groupby(people, sort=False).sum()
    return ((days * values).groupby(people, sort=False).sum() / squares.where(squares > 0)).round(12).reset_index()


def corrected(rows: Sequence[Row], columns: Sequence[str]) -> pd.DataFrame:
    table = pd.DataFrame([{"note": ""} | row for row in rows], columns=list(columns))
    return table.assign(p_holm=holm(table["p"].astype(float)))


def holm(p: Values) -> Values:
    """A test that could not be made does not count."""
    ranked = p.dropna().sort_values()
    return (ranked * np.arange(len(ranked), 0, -1)).cummax().clip(upper=1).reindex(p.index)


def spread(values: ArrayLike) -> float:
    """The standard deviation of those that are given. Values that differ only by rounding error have none."""
    given = (given := np.asarray(values, float))[~np.isnan(given)]
    if len(given) < 2:
        return np.nan
    sd = float(given.std(ddof=1))
    return 0.0 if sd <= _DUST * np.abs(given).max() else sd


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


def _hedges_g(found: Estimate, sd: float, df: int) -> dict[str, float]:
    """Its interval inverts the test's own noncentral t, so it leaves out 0 exactly when p is under .05.

    It is the model's difference over the pooled SD of the values as observed, with the correction for small samples.
    """
    t = found.value / found.error
    scale, reach = found.error / sd * (1 - 3 / (4 * df - 1)), 10 + 4 * abs(t)

    def beyond(centre: float, tail: float) -> float:
        """Far out in a tail, SciPy gives NaN for what is 0 or 1."""
        return float(np.nan_to_num(nctdtr(found.df, centre, t), nan=centre < t)) - tail

    if abs(t) > 1000:
        return {"hedges_g": t * scale}
    low, high = (brentq(beyond, t - reach, t + reach, (tail,), xtol=1e-9) for tail in (0.975, 0.025))
    return {"hedges_g": t * scale, "g_low": low * scale, "g_high": high * scale}
