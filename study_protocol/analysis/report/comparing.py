"""The table of differences between arms, which several sections show."""

from collections.abc import Mapping, Sequence

import pandas as pd

from study_protocol.analysis.report.blocks import ReportTable, count, interval, mean_sd, p_value, plain, text
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.statistics.comparison import compare, describe, holm, person_means


def comparisons(
    name: str,
    caption: str,
    data: Dataset,
    people: pd.DataFrame,
    labels: Mapping[str, str],
    results: pd.DataFrame | None = None,
) -> list[ReportTable]:
    """A table for each set of arms in which some of these outcomes are measured.

    Without `results` to show, they are compared unadjusted, and Holm's correction runs over all the tables.
    """
    tables = []
    for place, (arms, outcomes) in enumerate(data.by_arms(labels).items()):
        only = f" These are measured only in {', '.join(arms)}." * (1 < len(arms) < len(data.arms))
        table_name, theirs = f"{name}_{place + 1}" if place else name, {it: labels[it] for it in outcomes}
        found = None if results is None else results[results["outcome"].isin(outcomes)].reset_index(drop=True)
        tables.append(comparison(table_name, caption + only, people, theirs, arms, found))
    tested = {place: table.data["p"].astype(float) for place, table in enumerate(tables) if "p" in table.data}
    if tested and results is None:
        corrected = holm(pd.concat(tested))
        for place in tested:
            tables[place].data["p_holm"] = corrected[place]
    return tables


def comparison(
    name: str,
    caption: str,
    data: pd.DataFrame,
    labels: Mapping[str, str],
    arms: Sequence[str],
    results: pd.DataFrame | None = None,
) -> ReportTable:
    """Of the columns in `labels`, between the first of `arms` and the others. With no other, it describes that one."""
    data = data[data["arm"].isin(arms)].sort_values("arm", key=lambda column: column.map(arms.index), kind="stable")
    reference = arms[0]
    others = [arm for arm in data["arm"].unique() if arm != reference]
    if not others:
        means = person_means(data, list(labels))
        rows = [{"outcome": key, "label": label} | describe(means[key].dropna()) for key, label in labels.items()]
        table = pd.DataFrame(rows, columns=["outcome", "label", "n", "mean", "sd", "ci_low", "ci_high"])
        cells = {"Measure": text("label"), "n": count("n"), "Mean [95% CI]": interval("mean"), "SD": plain("sd")}
        return ReportTable(name, f"{caption} All are in the arm {reference}.", table, cells)
    table = compare(data, list(labels), reference) if results is None else results
    table.insert(1, "label", table["outcome"].map(labels))
    cells = {"Measure": text("label")} | ({"Arm": text("arm")} if len(others) > 1 else {})
    cells |= {
        f"{others[0] if len(others) == 1 else 'Arm'}, mean (SD)": mean_sd(),
        f"{reference}, mean (SD)": mean_sd("reference_"),
        "n": lambda row: f"{row['n']:,} / {row['reference_n']:,}",
        "Difference [95% CI]": interval("difference"),
        "Hedges’ g [95% CI]": interval("hedges_g", "g_low", "g_high"),
        "p": p_value("p"),
        "Holm p": p_value("p_holm"),
    }
    return ReportTable(name, caption, table, cells)
