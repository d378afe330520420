"""Comparing arms that all met the same clients or posts."""

from collections.abc import Iterator, Mapping

from study_protocol.analysis.statistics.comparison import Row, Values, describe

PAIRED_COLUMNS = (
    *("arm", "n", "mean", "ci_low", "ci_high", "missing"),
    *("reference", "pairs", "difference", "difference_low", "difference_high", "source"),
)


def paired_rows(values: Mapping[str, Values]) -> Iterator[Row]:
    """Each arm's mean and its difference from the first arm's, with 95% intervals. Values are paired by index."""
    reference = next(iter(values))
    for arm, theirs in values.items():
        row: Row = {"arm": arm, **describe(theirs)}
        if arm != reference:
            paired = describe((theirs - values[reference]).dropna().round(12))
            row |= {"reference": reference, "pairs": paired["n"], "difference": paired["mean"]}
            row |= {"difference_low": paired.get("ci_low"), "difference_high": paired.get("ci_high")}
        yield row
