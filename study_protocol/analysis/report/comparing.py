"""The table of differences between arms, which several sections show."""

from collections.abc import Mapping

import pandas as pd

from study_protocol.analysis.report.blocks import ReportTable, count, interval, mean_sd, p_value, plain, text
from study_protocol.analysis.statistics.comparison import compare, describe, person_means


def comparison(name: str, caption: str, data: pd.DataFrame, labels: Mapping[str, str], reference: str) -> ReportTable:
    """Of the columns in `labels`. With no other arm than `reference`, it describes that one."""
    others = [arm for arm in data["arm"].unique() if arm != reference]
    if not others:
        means = person_means(data, list(labels))
        rows = [{"outcome": key, "label": label} | describe(means[key].dropna()) for key, label in labels.items()]
        table = pd.DataFrame(rows, columns=["outcome", "label", "n", "mean", "sd", "ci_low", "ci_high"])
        cells = {"Measure": text("label"), "n": count("n"), "Mean [95% CI]": interval("mean"), "SD": plain("sd")}
        return ReportTable(name, f"{caption} All are in the arm {reference}.", table, cells)
    table = compare(data, list(labels), reference)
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
