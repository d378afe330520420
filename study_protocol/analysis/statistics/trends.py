"""Trends over days, by a mixed model with a random intercept for each person.

The fit is REML, and agrees with statsmodels' MixedLM, which takes seconds an outcome for a few thousand people.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from study_protocol.analysis.agreement import Floats
from study_protocol.analysis.statistics.comparison import Row, corrected, holm, spread, t_test

COLUMNS = ("outcome", "arm", "reference", "term", "estimate", "ci_low", "ci_high", "df", "p", "p_holm", "note")
ARM, DAY, ARM_BY_DAY = "arm", "day", "arm_by_day"
FEWEST_AN_ARM = 2


def trends(visits: pd.DataFrame, outcomes: Sequence[str], reference: str) -> pd.DataFrame:
    """Each arm is fitted with `reference`, or that alone if there is no other. Holm's correction is within each term.

    `arm` is the difference on the middle day, `day` the reference's daily change, and `arm_by_day` the arm's less that.
    """
    others = [arm for arm in visits["arm"].unique() if arm != reference]
    rows = [
        {"outcome": outcome, "arm": arm, "reference": reference} | term
        for outcome in outcomes
        for arm in others or [reference]
        for term in _terms(visits[visits["arm"].isin([arm, reference])].dropna(subset=outcome), outcome, arm, reference)
    ]
    table = corrected(rows, COLUMNS)
    return table.assign(p_holm=table["p"].astype(float).groupby(table["term"]).transform(holm))


def _terms(visits: pd.DataFrame, outcome: str, arm: str, reference: str) -> Iterator[Row]:
    arms, y = len({arm, reference}), visits[outcome].to_numpy(float)
    people, _ = pd.factorize(visits["participant"])
    day = visits["day"].to_numpy(float) - (visits["day"].min() + visits["day"].max()) / 2
    treated = (visits["arm"] != reference).to_numpy(float)
    terms = {DAY: day} if arms == 1 else {ARM: treated, DAY: day, ARM_BY_DAY: treated * day}
    returned = visits[visits.duplicated("participant")].groupby("arm")["participant"].nunique()
    note = ""
    if (returned >= FEWEST_AN_ARM).sum() < arms or len(y) - len(set(people)) <= arms:
        note = "No trend, since it needs two people in each arm with a value on more than one day."
    elif not spread(visits[outcome]) or not _varies_within(y, np.column_stack([*terms.values()]), people):
        note = "No trend, since nothing varies from day to day, or everyone changes exactly alike."
    if note:
        yield from (Row({"term": term, "note": note}) for term in terms)
        return
    estimates, errors = _fit(y, np.column_stack([np.ones(len(y)), *terms.values()]), people)
    count = len(set(people))
    for term, estimate, error in zip(terms, estimates[1:], errors[1:], strict=True):
        df = count - arms if term == ARM else len(y) - count - arms
        yield {"term": term, "estimate": estimate} | t_test(estimate, error, df)


def _own_means(columns: Floats, people: np.ndarray) -> Floats:
    return pd.DataFrame(columns).groupby(people).transform("mean").to_numpy(float)


def _varies_within(y: Floats, x: Floats, people: np.ndarray) -> bool:
    within = (both := np.column_stack([x, y])) - _own_means(both, people)
    left = within[:, -1] - within[:, :-1] @ np.linalg.lstsq(within[:, :-1], within[:, -1])[0]
    return bool(np.abs(left).max() > 1e-9 * np.abs(y).max())


def _fit(y: Floats, x: Floats, people: np.ndarray) -> tuple[Floats, Floats]:
    """Coefficients and their standard errors.

    Given the ratio of the two variances, taking a share of each person's mean off their rows leaves least squares.
    """
    both, days, df = np.column_stack([x, y]), np.bincount(people), len(y) - x.shape[1]
    means = _own_means(both, people)

    def solve(log_ratio: float) -> tuple[float, Floats, Floats]:
        inflation = 1 + days * np.exp(log_ratio)
        whitened = both - (1 - inflation**-0.5)[people, None] * means
        xs, ys = whitened[:, :-1], whitened[:, -1]
        inverse = np.linalg.inv(xs.T @ xs)
        estimates = inverse @ xs.T @ ys
        variance = ((ys - xs @ estimates) ** 2).sum() / df
        deviance = df * np.log(variance) + np.log(inflation).sum() - np.linalg.slogdet(inverse)[1]
        return float(deviance), estimates, np.sqrt(variance * np.diag(inverse))

    return solve(float(minimize_scalar(lambda each: solve(each)[0], bounds=(-15, 15), method="bounded").x))[1:]
