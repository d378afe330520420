"""How often the 95% intervals of `agreement` hold the true value: python -m benchmarks.agreement [--runs N]

There are 64 seeded cases: 20 or 100 transcripts, four scales, four kinds of agreement from low to nearly perfect, and
two raters or four who miss a fifth of their ratings. One kind is slips, a few random ratings among otherwise exact
ones. The true value is the statistic on 200,000 transcripts. Runs with no interval are left out. For each statistic it
prints the mean and the lowest coverage over the cases, and the mean width.

It then draws raters who differ in strictness, and counts how often ICC(2,1)'s interval holds those raters' own
agreement, and how often that of the whole population of raters.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from math import sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from study_protocol.analysis.agreement import agreement, kappa_over_posts
from study_protocol.analysis.statistics import chance_corrected
from study_protocol.analysis.statistics.linear_model import Floats

# The share of ratings at each point of the scale. A fine scale is like a mean of items.
SCALES = {"fine": None, "even": (0.1, 0.2, 0.4, 0.2, 0.1), "skewed": (0.02, 0.03, 0.1, 0.25, 0.6), "rare": (0.85, 0.15)}
COEFFICIENTS = ("alpha_nominal", "alpha_ordinal", "alpha_interval", "fleiss_kappa")
POPULATION, REPLIES = 200_000, 4


class Case(NamedTuple):
    """With `slips`, raters agree exactly but for a few ratings at random. Four raters miss a fifth of theirs."""

    scale: str
    correlation: float
    slips: bool
    raters: int

    def scores(self, random: np.random.Generator, transcripts: int, things: int = 1) -> Floats:
        """The things of one post share half of their quality, and half of each rater's error."""

        def normal(columns: int) -> Floats:
            shared = random.normal(size=(transcripts, columns)).repeat(things, axis=0)
            return np.asarray((shared + random.normal(size=shared.shape)) / sqrt(2), float)

        quality, error, weight = normal(1), normal(self.raters), np.sqrt(self.correlation)
        seen = weight * quality + np.sqrt(1 - self.correlation) * error
        if self.slips:
            seen = np.where(random.random(error.shape) < weight, quality, error)
        shares = SCALES[self.scale]
        scores = np.digitize(seen, ndtri(np.cumsum(shares)[:-1])) if shares else np.round(8 * seen)
        is_missed = random.random(seen.shape) < 0.2 * (self.raters > 2 and things == 1)
        return np.asarray(np.where(is_missed, np.nan, scores), float)

    def truth(self) -> dict[str, float]:
        """These raters are alike, so every ICC of one rater is the interval alpha."""
        scores = self.scores(np.random.default_rng(0), POPULATION)
        tally = chance_corrected.Tally(scores[(~np.isnan(scores)).sum(axis=1) > 1])
        found = {name: tally.value(getattr(chance_corrected, name)) for name in COEFFICIENTS}
        return found | {f"icc_{model}_1": found["alpha_interval"] for model in "123"}


def long(scores: Floats) -> pd.DataFrame:
    rows, raters = np.indices(scores.shape)
    return pd.DataFrame({"transcript": rows.ravel(), "rater": raters.ravel(), "score": scores.ravel()})


def intervals(case: Case, size: int, runs: int) -> Iterator[dict[str, object]]:
    random, truth = np.random.default_rng(size), case.truth()
    suited = [name for name in truth if case.scale != "fine" or name not in ("alpha_nominal", "fleiss_kappa")]
    for _ in range(runs):
        for row in agreement(long(case.scores(random, size)), suited).to_dict("records"):
            yield {str(name): value for name, value in row.items()} | {"truth": truth[row["statistic"]]}
        if case.scale != "fine":
            ratings = long(case.scores(random, size, REPLIES))
            post, thing = divmod(ratings["transcript"], REPLIES)
            found = kappa_over_posts(ratings.assign(post=post.astype(str), thing=thing))
            yield found | {"statistic": "kappa_over_posts", "truth": truth["fleiss_kappa"]}


def strict_raters(raters: int, size: int, runs: int) -> "pd.Series[float]":
    """The coverage of ICC(2,1), with new raters each time, whose strictness varies as much as their errors."""
    random, held = np.random.default_rng(size), []
    for _ in range(runs):
        strictness = random.normal(size=raters)
        scores = 2 * random.normal(size=(size, 1)) + strictness + random.normal(size=(size, raters))
        row = agreement(long(np.round(8 * scores)), ["icc_2_1"]).iloc[0]
        truths = {"these raters": 4 / (5 + strictness.var(ddof=1)), "all raters": 4 / 6}
        if not np.isnan(row["ci_high"]):
            held.append({whose: row["ci_low"] <= truth <= row["ci_high"] for whose, truth in truths.items()})
    return pd.DataFrame(held).mean().round(3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=100)
    runs, found = parser.parse_args().runs, []
    kinds = (0.2, False), (0.8, False), (0.97, False), (0.9, True)
    for size, scale, (correlation, slips), raters in product((20, 100), SCALES, kinds, (2, 4)):
        case = Case(scale, correlation, slips, raters)
        # A transcript needs two ratings to count, so a few more are drawn where some are missing.
        rows = pd.DataFrame(intervals(case, size + 2 * (raters > 2), runs)).dropna(subset="ci_high")
        rows["held"] = ~(rows["ci_low"] > rows["truth"]) & (rows["truth"] <= rows["ci_high"])
        rows["width"] = rows["ci_high"] - rows["ci_low"]
        shape = "slips" if slips else "bell-shaped" if scale in ("fine", "even") else "skewed"
        found.append(rows.groupby("statistic")[["held", "width"]].mean().assign(size=size, shape=shape))
    cases = pd.concat(found).groupby(["statistic", "size", "shape"])
    print(cases.agg({"held": ["mean", "min", "count"], "width": "mean"}).round(3).to_string())
    for raters, size in product((2, 4), (20, 100)):
        held = strict_raters(raters, size, 4 * runs).to_dict()
        print(f"icc_2_1, {raters} raters of unlike strictness, {size} transcripts: {held}")


if __name__ == "__main__":
    main()
