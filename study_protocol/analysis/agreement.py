"""How far raters agree: intraclass correlations, Krippendorff's alpha and Fleiss' kappa."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import fdtri, ndtr, stdtrit

from core.errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Coefficient: TypeAlias = Callable[[Floats, Floats, Floats], Floats]
"""From the distinct scores, their counts in each transcript, and rows of transcript weights, a value for each row."""

STATISTICS = (
    *(f"icc_{model}_{unit}" for unit in "1k" for model in "123"),
    *("alpha_nominal", "alpha_ordinal", "alpha_interval", "fleiss_kappa"),
)
RESAMPLES = 2000
FEWEST_TO_RESAMPLE = 5
_FEW = 30
_BATCH = 100
_TAILS = np.array([0.025, 0.975])
_NAMES_SHOWN = 20
_NOISE = 1e-12
_ONE_RATER = "There is only one rater."


@dataclass(frozen=True)
class _Estimate:
    value: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    transcripts: int = 0
    note: str = ""


def agreement(ratings: pd.DataFrame) -> pd.DataFrame:
    """A row for each of `STATISTICS`, from the columns `transcript`, `rater` and `score`.

    A missing score is no rating. What cannot be computed is NaN, and `note`, which is otherwise empty or names the
    transcripts left out, says why.
    """
    table = _by_transcript_and_rater(ratings)
    raters = table.count(axis="columns")
    usual = _usual(raters)
    everyone, equal, paired = raters == table.shape[1], raters == usual, raters > 1
    found: dict[str, _Estimate] = {}
    for model in (1, 2, 3):
        kept, rule = (equal, f"exactly {usual} raters") if model == 1 else (everyone, f"all {table.shape[1]} raters")
        for unit in "1k":
            found[f"icc_{model}_{unit}"] = _estimate(table, kept, rule, partial(_icc, model, unit == "k"))
    for name, coefficient in (("nominal", _alpha_nominal), ("ordinal", _alpha_ordinal), ("interval", _alpha_interval)):
        found[f"alpha_{name}"] = _estimate(table, paired, "two or more raters", partial(_bootstrapped, coefficient))
    found["fleiss_kappa"] = _estimate(table, equal, f"exactly {usual} raters", partial(_bootstrapped, _fleiss_kappa))
    rows = [{"statistic": name} | asdict(found[name]) for name in STATISTICS]
    return pd.DataFrame(rows, columns=["statistic", *(field.name for field in fields(_Estimate))])


def kappa_over_posts(ratings: pd.DataFrame) -> dict[str, object]:
    """Fleiss' kappa where a post has several things to score, from the columns `post`, `thing`, `rater` and `score`.

    A post's things are not independent, so they are resampled, and dropped, together.
    """
    wide = ratings.pivot(index="post", columns=["thing", "rater"], values="score")
    things, names = sorted(set(ratings["thing"])), sorted(set(ratings["rater"]))
    table = wide.reindex(columns=pd.MultiIndex.from_product([things, names]))
    raters = ratings.groupby("post")["rater"].nunique()

    def compute(by_post: Floats) -> _Estimate:
        scores = by_post.reshape(-1, len(names))
        paired = (~np.isnan(scores)).sum(axis=1) > 1
        if len(set(scores[paired][~np.isnan(scores[paired])])) < 2:
            return _Estimate(note="Too few scores were given by two raters.")
        return _bootstrapped(_fleiss_kappa, scores[paired], paired.nonzero()[0] // len(things), "posts")

    usual = _usual(raters)
    found = _Estimate(note=_ONE_RATER)
    if len(names) > 1:
        found = _estimate(table, raters == usual, f"exactly {usual} raters", compute, "posts")
    row = asdict(found)
    row["posts"] = row.pop("transcripts")
    return row


def _usual(raters: "pd.Series[int]") -> int:
    """The number of raters that keeps the most scores. Among equally large groups, the one with more transcripts."""
    rated = raters[raters > 1]
    return max(sorted(set(rated)), key=lambda count: rated[rated == count].sum(), default=2)


def _by_transcript_and_rater(ratings: pd.DataFrame) -> pd.DataFrame:
    keys = ["transcript", "rater"]
    if ratings.empty:
        return pd.DataFrame()
    if ratings[keys].isna().to_numpy().any():
        raise InputError("A rating has no transcript or no rater.")
    ratings = ratings.astype(dict.fromkeys(keys, str))
    for transcript, rater in ratings.loc[ratings.duplicated(keys), keys].head(1).to_numpy():
        raise InputError(f"Rater '{rater}' has more than one score for transcript '{transcript}'. Keep one.")
    # Means of items that differ only by rounding error are the same score.
    scores = pd.to_numeric(ratings["score"]).astype(float).round(10)
    if np.isinf(scores).any():
        raise InputError("A score is infinite, or too large to use.")
    table = ratings.assign(score=scores).pivot(index="transcript", columns="rater", values="score")
    return table.dropna(axis="columns", how="all")


def _estimate(
    table: pd.DataFrame,
    kept: "pd.Series[bool]",
    rule: str,
    compute: Callable[[Floats], _Estimate],
    units: str = "transcripts",
) -> _Estimate:
    if table.empty:
        return _Estimate(note="There are no scores.")
    if table.shape[1] < 2:
        return _Estimate(note=_ONE_RATER)
    scores = table[kept].to_numpy(dtype=float)
    if len(scores) < 2:
        there_is = "one" if len(scores) else "none"
        return _Estimate(note=f"It needs two {units} scored by {rule}, and there is {there_is}.")
    with np.errstate(divide="ignore", invalid="ignore"):
        varies = np.nanmin(scores) < np.nanmax(scores)
        found = (
            compute(scores) if varies else _Estimate(note="Every score is the same, so there is nothing to tell apart.")
        )
    note = found.note
    if dropped := list(table.index[~kept]):
        more = f" and {len(dropped) - _NAMES_SHOWN} more" if len(dropped) > _NAMES_SHOWN else ""
        names = ", ".join(dropped[:_NAMES_SHOWN]) + more
        note += f" Dropped {len(dropped)} of {len(table)} {units}, not scored by {rule}: {names}."
    return replace(found, transcripts=len(scores), note=note.strip())


def _icc(model: int, averaged: bool, scores: Floats) -> _Estimate:
    """Shrout and Fleiss (1979). In model 1 each row may have its own raters, so its gaps are closed up."""
    scores = scores[~np.isnan(scores)].reshape(len(scores), -1)
    n, k = scores.shape
    centred = scores - scores.mean()
    rows, columns = centred.mean(axis=1, keepdims=True), centred.mean(axis=0) * (model > 1)
    error_df = n * (k - 1) if model == 1 else (n - 1) * (k - 1)
    sums = np.array([k * (rows**2).sum(), n * (columns**2).sum(), ((centred - rows - columns) ** 2).sum()])
    between, raters, error = np.where(sums > _NOISE * sums.sum(), sums, 0) / (n - 1, k - 1, error_df)
    if not between:
        return _Estimate(note="Every transcript has the same mean score, so there is nothing to tell apart.")
    bias = k * (raters - error) / n if model == 2 else 0

    def correlation(between: Floats) -> Floats:
        spread = between + (bias / k if averaged else (k - 1) * error + bias)
        return np.where(spread > _NOISE * error, (between - error) / spread, np.nan)

    if np.isnan(value := float(correlation(between))):
        return _Estimate(note="The raters disagree so much that the formula has no meaningful value.")
    if not error and not bias:
        return _Estimate(value, note="No interval, since there is no error to estimate it from.")
    df = float(error_df)
    if model == 2:  # Satterthwaite's approximation, since absolute agreement has no exact interval.
        single = (between - error) / (between + (k - 1) * error + bias)
        of_raters, of_error = k * single * raters, (n * (1 + (k - 1) * single) - k * single) * error
        df = (of_raters + of_error) ** 2 / (of_raters**2 / (k - 1) + of_error**2 / error_df)
    high, low = correlation(between / fdtri(n - 1, df, _TAILS))
    if not high >= value or low > value:
        return _Estimate(value, note="No interval, since its approximation fails for these scores.")
    return _Estimate(value, float(low), float(high), note="The interval has no lower limit." if np.isnan(low) else "")


def _bootstrapped(
    coefficient: Coefficient, scores: Floats, groups: NDArray[np.intp] | None = None, units: str = "transcripts"
) -> _Estimate:
    """Rows with the same number in `groups` are drawn together."""
    drawn, group = np.unique(np.arange(len(scores)) if groups is None else groups, return_inverse=True)
    n, given = len(drawn), ~np.isnan(scores)
    values, codes = np.unique(scores[given], return_inverse=True)
    counts = np.zeros((len(scores), len(values)))
    np.add.at(counts, (given.nonzero()[0], codes), 1)
    of_weights = partial(coefficient, values - values.mean(), counts)
    value, note = float(of_weights(np.ones((1, len(scores))))[0]), ""
    if coefficient in (_alpha_nominal, _fleiss_kappa) and (values % 1).any():
        note = "Each distinct score counts as a category, which does not suit means or other fractions. "
    if n < FEWEST_TO_RESAMPLE:
        return _Estimate(value, note=f"{note}No interval from fewer than {FEWEST_TO_RESAMPLE} {units}.")
    resampled = np.concatenate([of_weights(weights[:, group]) for weights in _resamples(n)])
    # Plain percentiles are too narrow for few transcripts, so they are widened as t widens z.
    tails = ndtr(stdtrit(n - 1, _TAILS) * np.sqrt(n / (n - 1)))
    low, high = np.quantile(resampled[np.isfinite(resampled)], tails)
    if high - low < _NOISE:
        return _Estimate(value, note=f"{note}No interval, since the resamples all give the same value.")
    if n < _FEW:
        note += f"From fewer than {_FEW} {units}, the interval tends to be too narrow."
    return _Estimate(value, float(low), float(high), note=note.strip())


def _resamples(transcripts: int) -> Iterator[Floats]:
    """How often each transcript is drawn. The seed is fixed, so the same ratings always give the same interval."""
    random = np.random.default_rng(0)
    for _ in range(RESAMPLES // _BATCH):
        yield random.multinomial(transcripts, np.full(transcripts, 1 / transcripts), _BATCH).astype(float)


def _fleiss_kappa(values: Floats, counts: Floats, weights: Floats) -> Floats:
    sizes, totals = counts.sum(axis=1), weights @ counts
    observed = weights @ ((sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1))
    n = weights @ sizes
    return np.asarray(1 - n * observed / (n**2 - (totals**2).sum(axis=1)))


def _alpha_nominal(values: Floats, counts: Floats, weights: Floats) -> Floats:
    """Kappa draws its chance pairs with replacement, and alpha without."""
    n: Floats = weights @ counts.sum(axis=1)
    return 1 - (1 - _fleiss_kappa(values, counts, weights)) * (n - 1) / n


def _alpha_ordinal(values: Floats, counts: Floats, weights: Floats) -> Floats:
    """Krippendorff's ordinal distance between two scores is the interval distance between their mid-ranks."""
    totals = weights @ counts
    return _alpha_interval(totals.cumsum(axis=1) - totals / 2, counts, weights)


def _alpha_interval(values: Floats, counts: Floats, weights: Floats) -> Floats:
    sizes, totals = counts.sum(axis=1), weights @ counts
    sums, squares = values @ counts.T, values**2 @ counts.T
    observed = (weights * (sizes * squares - sums**2) / (sizes - 1)).sum(axis=1)
    n = weights @ sizes
    expected = n * (weights * squares).sum(axis=1) - (weights * sums).sum(axis=1) ** 2
    return np.where((totals > 0).sum(axis=1) > 1, 1 - (n - 1) * observed / expected, np.nan)
