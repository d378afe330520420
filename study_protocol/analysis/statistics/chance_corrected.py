"""Krippendorff's alpha and Fleiss' kappa, with intervals from a Bayesian bootstrap.

A plain bootstrap cannot draw a kind of disagreement that the sample lacks, so it is far too narrow where raters nearly
always agree or a score is rare. As Jeffreys' prior does for a proportion, half an imagined transcript is therefore added:
one on which the raters disagree for the lower limit, and one on which they agree for the upper.

Alpha is as in Krippendorff (2011). Even perfect agreement has a lower limit, which rises with the number of
transcripts.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import ndtr, stdtrit

from study_protocol.analysis.statistics.linear_model import Floats

Coefficient: TypeAlias = Callable[[Floats, csr_array, Floats], Floats]
"""From the distinct scores, their counts in each row of ratings, and rows of weights, a value for each row of weights."""

DRAWS = 1000
_IMAGINED, _PRIOR, _CELLS_AT_ONCE = 20, 0.5, 1_000_000


class Tally:
    """Of scores with a row for each thing rated, two or more in each, and NaN for what is missing."""

    def __init__(self, scores: Floats) -> None:
        given = ~np.isnan(scores)
        self.values, codes = np.unique(scores[given], return_inverse=True)
        self._counts = self._counted(given.nonzero()[0], codes)
        self._centred = self.values - self.values.mean()

    def value(self, coefficient: Coefficient) -> float:
        return float(coefficient(self._centred, self._counts, np.ones((1, self._counts.shape[0])))[0])

    def interval(self, coefficient: Coefficient, groups: NDArray[np.intp]) -> tuple[float, float]:
        """Rows with the same number in `groups`, which counts from 0, are weighted together. The seed is fixed."""
        random, n, kinds = np.random.default_rng(0), groups.max() + 1, len(self.values)
        raters = round(self._counts.sum() / len(groups))
        first = np.arange(_IMAGINED)[:, None] * kinds // _IMAGINED
        steps = random.integers(kinds, size=(_IMAGINED, raters))
        steps[:, 0], steps[:, 1] = 0, random.integers(1, kinds, _IMAGINED)
        # Percentiles are too narrow for few transcripts, so they are widened as t widens z.
        tail = ndtr(stdtrit(n - 1, 0.025) * np.sqrt(n / (n - 1)))
        low = self._draws(coefficient, groups, (first + steps) % kinds, random)
        high = self._draws(coefficient, groups, first.repeat(raters, axis=1), random)
        # Few ranks overstate a close disagreement, and the draws do so again. Both are taken out of the upper limit.
        found, drawn = 1 - self.value(coefficient), 1 - float(np.median(high))
        bias = found / drawn if 0 < found < drawn else 1
        return float(np.quantile(low, tail)), 1 - (1 - float(np.quantile(high, 1 - tail))) * bias**2

    def _draws(
        self,
        coefficient: Coefficient,
        groups: NDArray[np.intp],
        imagined: NDArray[np.intp],
        random: np.random.Generator,
    ) -> Floats:
        """Each draw adds one of the `imagined` rows, which counts for as many rows as a group has."""
        counts = vstack([self._counts, self._counted(np.indices(imagined.shape)[0].ravel(), imagined.ravel())], "csr")
        n, found = groups.max() + 1, []
        for draws in np.array_split(np.arange(DRAWS), min(DRAWS, DRAWS * sum(counts.shape) // _CELLS_AT_ONCE + 1)):
            added = np.eye(_IMAGINED)[draws % _IMAGINED] * random.gamma(_PRIOR, len(groups) / n, (len(draws), 1))
            weights = np.hstack([random.standard_exponential((len(draws), n))[:, groups], added])
            found.append(coefficient(self._centred, counts, weights))
        return np.concatenate(found)

    def _counted(self, rows: NDArray[np.intp], codes: NDArray[np.intp]) -> csr_array:
        return csr_array((np.ones(len(rows)), (rows, codes)), shape=(rows.max() + 1, len(self.values)))


def fleiss_kappa(values: Floats, counts: csr_array, weights: Floats) -> Floats:
    sizes, totals = counts.sum(axis=1), weights @ counts
    observed = weights @ ((sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1))
    n = weights @ sizes
    return np.asarray(1 - n * observed / (n**2 - (totals**2).sum(axis=1)))


def alpha_nominal(values: Floats, counts: csr_array, weights: Floats) -> Floats:
    """Kappa draws its chance pairs with replacement, and alpha without."""
    n: Floats = weights @ counts.sum(axis=1)
    return 1 - (1 - fleiss_kappa(values, counts, weights)) * (n - 1) / n


def alpha_ordinal(values: Floats, counts: csr_array, weights: Floats) -> Floats:
    """Krippendorff's ordinal distance between two scores is the interval distance between their mid-ranks."""
    totals = weights @ counts
    return alpha_interval(totals.cumsum(axis=1) - totals / 2, counts, weights)


def alpha_interval(values: Floats, counts: csr_array, weights: Floats) -> Floats:
    sizes, sums, squares = counts.sum(axis=1), values @ counts.T, values**2 @ counts.T
    observed, n = np.vecdot(weights, (sizes * squares - sums**2) / (sizes - 1)), weights @ sizes
    expected = n * np.vecdot(weights, squares) - np.vecdot(weights, sums) ** 2
    return np.asarray(1 - (n - 1) * observed / expected)
