"""A scale's internal consistency."""

import pandas as pd
from scipy.special import fdtri

from study_protocol.analysis.statistics.comparison import Row, spread
from study_protocol.instruments import Scale

FEWEST_PEOPLE = 5


def cronbach_alpha(answers: pd.DataFrame, scale: Scale) -> Row:
    """With Feldt's 95% interval. `answers` has a row a person and a column an item number, as answered."""
    items = answers.reindex(columns=scale.items).dropna().astype(float)
    items[list(scale.reverse)] *= -1
    n, k = items.shape
    row: Row = {"items": k, "n": n}
    if n < FEWEST_PEOPLE:
        return row | {"note": f"No alpha, since it needs {FEWEST_PEOPLE} people with every item answered."}
    if not (total := spread(items.sum(axis="columns").round(10))):
        return row | {"note": "No alpha, since everyone has the same score."}
    alpha = k / (k - 1) * (1 - items.var().sum() / total**2)
    low, high = (1 - (1 - alpha) * float(fdtri(n - 1, (n - 1) * (k - 1), tail)) for tail in (0.975, 0.025))
    note = "A negative alpha means that the items do not move together." if alpha < 0 else ""
    return row | {"alpha": alpha, "ci_low": low, "ci_high": high, "note": note}
