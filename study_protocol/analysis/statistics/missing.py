"""A comparison again, with what is missing imputed."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from study_protocol.analysis.statistics.comparison import Comparison, spread
from study_protocol.analysis.statistics.linear_model import Estimate, Floats

IMPUTATIONS, FEWEST_AN_ARM = 50, 8
PESSIMISM = 0.5
"""In standard deviations."""
MOST_PREDICTORS = 4
"""With more, statsmodels 0.15 mistakes one pattern of missing values for another."""
_BURN_IN, _BETWEEN, _PEOPLE_A_PREDICTOR, _LEAST_SPREAD = 50, 4, 3, 0.5


class Imputed:
    """Each arm's missing `values` are drawn from a normal model of them and the `predictors`, fitted to that arm alone.

    That takes them to be missing at random. The seed is fixed, so the same data always give the same result.

    `predictors` come in order of worth. A small arm uses fewer of them, and one is left out if it varies less than half
    as much among those with a value as in the whole arm.
    """

    def __init__(self, arms: ArrayLike, values: Floats, predictors: Floats, covariates: Floats) -> None:
        self._arms, self._covariates, self._is_missing = np.asarray(arms, str), covariates, np.isnan(values)
        self._sd, self._draws = spread(values), np.tile(values, (IMPUTATIONS, 1))
        chance, known = np.random.default_rng(0), np.column_stack([values, predictors[:, :MOST_PREDICTORS]])
        for arm in np.unique(self._arms[self._is_missing]):
            self._draws[:, self._arms == arm] = _draw(known[self._arms == arm], chance)

    def estimate(self, weights: Mapping[str, float]) -> Estimate | str:
        return self._pooled(self._draws, weights)

    def pessimistic(self, weights: Mapping[str, float], found: float) -> Estimate | str:
        """Those who are missing from the arms under test, which have the positive weights, are moved against what was `found`."""
        is_moved = self._is_missing & np.isin(self._arms, [arm for arm, weight in weights.items() if weight > 0])
        return self._pooled(self._draws - np.sign(found) * PESSIMISM * self._sd * is_moved, weights)

    def _pooled(self, draws: Floats, weights: Mapping[str, float]) -> Estimate | str:
        """By Rubin's rules, with Barnard and Rubin's (1999) degrees of freedom."""
        if np.isnan(draws[:, np.isin(self._arms, list(weights))]).any():
            return f"Nothing is imputed without {FEWEST_AN_ARM} people in each arm whose values are known and vary."
        each = [Comparison(self._arms, values, self._covariates).estimate(weights) for values in draws]
        if failed := [it for it in each if isinstance(it, str)]:
            return failed[0]
        values, errors, dfs = np.array(each).T
        return pool(values, errors, float(dfs.mean()))


def pool(values: Floats, errors: Floats, df: float) -> Estimate:
    between = float(values.var(ddof=1)) * (1 + 1 / len(values))
    share = between / (variance := float((errors**2).mean()) + between)
    observed = (df + 1) / (df + 3) * df * (1 - share)
    return Estimate(float(values.mean()), variance**0.5, 1 / (share**2 / (len(values) - 1) + 1 / observed))


def _can_predict(column: Floats, has_value: NDArray[np.bool_]) -> bool:
    """If all who gave a value came on the same days, nothing says what coming less would mean for the rest."""
    theirs = column[has_value & ~np.isnan(column)]
    return len(theirs) >= FEWEST_AN_ARM and spread(theirs) > _LEAST_SPREAD * spread(column)


def _draw(known: Floats, chance: np.random.Generator) -> Floats:
    from statsmodels.imputation.bayes_mi import BayesGaussMI  # slow to import, and often nothing is missing

    has_value = ~np.isnan(known[:, 0])
    is_usable = [_can_predict(column, has_value) for column in known.T]
    if not is_usable[0]:
        return known[:, 0]
    # A small arm bears fewer predictors, and those come in order of worth.
    known = known[:, is_usable][:, : 1 + (int(has_value.sum()) - 2) // _PEOPLE_A_PREDICTOR]
    mean, sd, size = np.nanmean(known, axis=0), np.nanstd(known, axis=0), np.eye(known.shape[1])
    sampler, draws = BayesGaussMI((known - mean) / sd, mean_prior=100 * size, cov_prior=size / 10, rng=chance), []
    for step in range(-_BURN_IN, IMPUTATIONS * _BETWEEN):
        sampler.update()
        if step >= 0 and step % _BETWEEN == 0:
            draws.append(sampler.data[:, 0] * sd[0] + mean[0])
    return np.array(draws)
