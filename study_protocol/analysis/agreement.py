"""How far raters agree: intraclass correlations, Krippendorff's alpha and Fleiss' kappa.

ICC 1 is one-way, so it takes the transcripts with equally many raters, as kappa does. ICC 2 is absolute agreement and
ICC 3 is consistency, and both need every rater. Alpha takes all with two scores or more. Every interval is for these
raters on other transcripts, since a few raters cannot show how strict others would be.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import fdtri

from core.errors import InputError
from study_protocol.analysis.statistics.chance_corrected import (
    Coefficient,
    Tally,
    alpha_interval,
    alpha_nominal,
    alpha_ordinal,
    fleiss_kappa,
)
from study_protocol.analysis.statistics.linear_model import Floats

_COEFFICIENTS = {each.__name__: each for each in (alpha_nominal, alpha_ordinal, alpha_interval, fleiss_kappa)}
STATISTICS = (*(f"icc_{model}_{unit}" for unit in "1k" for model in "123"), *_COEFFICIENTS)
FEWEST_FOR_INTERVAL = 20
_TAILS = np.array([0.025, 0.975])
_NAMES_SHOWN = 20
_NOISE = 1e-12
_CHANCE_EXCESS, _MOST = 1.3, 0.5
_SHAPE = "since the scores are not bell-shaped."
_ONE_RATER = "There is only one rater."
_NO_ORDER = "It needs scores with an order, and these are codes. Use alpha_nominal or fleiss_kappa."


@dataclass(frozen=True)
class _Estimate:
    value: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    transcripts: int = 0
    note: str = ""


def agreement(ratings: pd.DataFrame, statistics: Sequence[str] = STATISTICS) -> pd.DataFrame:
    """A row for each of the `statistics`, from the columns `transcript`, `rater` and `score`.

    Scores that are words or a categorical column are codes, for which only the nominal statistics are given.
    A missing score is no rating. What cannot be computed is NaN, and `note`, which is otherwise empty or names the
    transcripts left out, says why.
    """
    if are_codes := _are_codes(ratings):
        codes = pd.factorize(ratings["score"].astype(object), sort=True)[0]
        ratings = ratings.assign(score=np.where(codes < 0, np.nan, codes))
    table = _by_transcript_and_rater(ratings)
    raters = table.count(axis="columns")
    usual = _usual(raters)
    everyone, equal, paired = raters == table.shape[1], raters == usual, raters > 1
    as_many, by_all, by_two = f"exactly {usual} raters", f"all {table.shape[1]} raters", "two or more raters"
    rows = []
    for name in statistics:
        if are_codes and name not in ("alpha_nominal", "fleiss_kappa"):
            found = _Estimate(note=_NO_ORDER)
        elif name in _COEFFICIENTS:
            kept, rule = (equal, as_many) if name == "fleiss_kappa" else (paired, by_two)
            found = _estimate(table, kept, rule, partial(_chance_corrected, _COEFFICIENTS[name]))
        else:
            _, model, unit = name.split("_")
            kept, rule = (equal, as_many) if model == "1" else (everyone, by_all)
            found = _estimate(table, kept, rule, partial(_icc, int(model), unit == "k"))
        rows.append({"statistic": name} | asdict(found))
    return pd.DataFrame(rows, columns=["statistic", *(field.name for field in fields(_Estimate))])


def kappa_over_posts(ratings: pd.DataFrame) -> dict[str, object]:
    """Fleiss' kappa where a post has several things to score, from the columns `post`, `thing`, `rater` and `score`.

    A post's things are not independent, so they are weighted, and dropped, together.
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
        return _chance_corrected(fleiss_kappa, scores[paired], paired.nonzero()[0] // len(things), "posts")

    usual = _usual(raters)
    found = _Estimate(note=_ONE_RATER)
    if len(names) > 1:
        found = _estimate(table, raters == usual, f"exactly {usual} raters", compute, "posts")
    row = asdict(found)
    row["posts"] = row.pop("transcripts")
    return row


def _are_codes(ratings: pd.DataFrame) -> bool:
    if ratings.empty:
        return False
    scores = ratings["score"].dropna()
    return isinstance(scores.dtype, pd.CategoricalDtype) or bool(pd.to_numeric(scores, errors="coerce").isna().any())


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
    """Shrout and Fleiss (1979). In model 1 each row may have its own raters, so its gaps are closed up.

    The interval is from the F distribution, which suits only bell-shaped scores. For any others it is widened to hold
    the bootstrap's for interval alpha, and so differs from the one that R or SPSS prints.
    """
    scores = scores[~np.isnan(scores)].reshape(len(scores), -1)
    n, k = scores.shape
    centred = scores - scores.mean()
    rows, columns = centred.mean(axis=1, keepdims=True), centred.mean(axis=0) * (model > 1)
    error_df = n * (k - 1) if model == 1 else (n - 1) * (k - 1)
    errors = ((centred - rows - columns) ** 2).sum(axis=1)
    sums = np.array([k * (rows**2).sum(), n * (columns**2).sum(), errors.sum()])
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
    (high, low), note = correlation(between / fdtri(n - 1, df, _TAILS)), ""
    if not high >= value or low > value:
        return _Estimate(value, note="No interval, since its approximation fails for these scores.")
    if error and (_are_bunched(scores) or _excess_variance(rows[:, 0] ** 2, errors, error_df) > _CHANCE_EXCESS):
        if n < FEWEST_FOR_INTERVAL:
            return _Estimate(value, note=f"No interval from fewer than {FEWEST_FOR_INTERVAL} transcripts, {_SHAPE}")
        compared = scores - columns if model == 3 else scores  # a stricter rater does not lower consistency
        limits = np.array(_bootstrapped(compared.tobytes(), k))
        if averaged:  # Spearman and Brown
            limits = np.where(limits > -1 / (k - 1), k * limits / (1 + (k - 1) * limits), np.nan)
        low, high, note = np.minimum(low, limits[0]), np.fmax(high, limits[1]), f"The interval is widened, {_SHAPE} "
    return _Estimate(
        value, float(low), float(high), note=note + "The interval has no lower limit." * bool(np.isnan(low))
    )


@lru_cache(maxsize=3)
def _bootstrapped(scores: bytes, raters: int) -> tuple[float, float]:
    """The interval of interval alpha. The six ICCs are of at most three tables, and often of two."""
    table = np.frombuffer(scores).reshape(-1, raters)
    return Tally(table).interval(alpha_interval, np.arange(len(table)))


def _are_bunched(scores: Floats) -> bool:
    """Whether most scores are the same one, or most pairs of raters gave the very same score."""
    _, counts = np.unique(scores, return_counts=True)
    alike = scores[:, 1:] == scores[:, :-1]
    return bool(counts.max() > _MOST * scores.size or alike.mean() > _MOST)


def _excess_variance(between: Floats, errors: Floats, error_df: int) -> float:
    """How many times more log F varies than with normal scores, from each transcript's share of the two sums of squares."""
    return float(
        ((between / between.sum() - errors / errors.sum()) ** 2).sum() / (2 / (len(errors) - 1) + 2 / error_df)
    )


def _chance_corrected(
    coefficient: Coefficient, scores: Floats, groups: NDArray[np.intp] | None = None, units: str = "transcripts"
) -> _Estimate:
    """Rows with the same number in `groups` are not independent."""
    drawn, group = np.unique(np.arange(len(scores)) if groups is None else groups, return_inverse=True)
    tally = Tally(scores)
    value, note = tally.value(coefficient), ""
    if coefficient in (alpha_nominal, fleiss_kappa) and (tally.values % 1).any():
        note = "Each distinct score counts as a category, which does not suit means or other fractions."
    if len(drawn) < FEWEST_FOR_INTERVAL:
        return _Estimate(value, note=f"{note} No interval from fewer than {FEWEST_FOR_INTERVAL} {units}.".strip())
    low, high = tally.interval(coefficient, group)
    return _Estimate(value, min(low, value), max(high, value), note=note)
