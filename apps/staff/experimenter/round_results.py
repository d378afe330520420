"""A round's results, for the experimenter."""

from collections.abc import Hashable, Mapping

import pandas as pd
import streamlit as st

from apps.staff.literal import literal
from study_protocol.analysis.blinding import reply_codes
from study_protocol.analysis.export.tables import coded
from study_protocol.analysis.rankings import read_rankings
from study_protocol.analysis.review_results import STATISTICS, RoundResults, round_results
from study_protocol.store.review_tables import Round
from study_protocol.study import Study


def show_results(study: Study, of: Round, codes: Mapping[str, str]) -> None:
    results = round_results(study, of)
    if of.simulated_raters:
        st.warning("The raters of this round were simulated, and their ratings are random.")
    elif results.made_up:
        st.warning("These ratings include pilot or simulated conversations.")
    unit = "set" if of.plan.get("as_sets") else "transcript"
    caption = f"Means of complete sheets with 95% intervals. The unit is the {'person' if of.automatic else unit}."
    by_arm = coded(results.by_arm, codes).sort_values(["scale", "arm"]).to_dict("records")
    rows = [(results.labels[it["scale"]], it["arm"], it["n"], _with_interval(it)) for it in by_arm]
    _table("Scores by arm", pd.DataFrame(rows, columns=["Scale", "Arm", "n", "Mean [95% CI]"]), caption)
    _table("Agreement between raters", _agreement(results), "On each scale's scores, and on single answers.")
    names = {"instrument": "Rubric", "item": "Item", "text": "Wording", "pairs": "Pairs", "mean_gap": "Mean gap"}
    caption = f"The mean gap between two raters of one {unit}."
    _table("Where they disagree most", results.disagreements.head(10)[list(names)].rename(columns=names), caption)
    if of.control and not codes:  # raters who guess well would tell which arm is which
        _table("Guesses", results.guesses, "If raters are blind, they are right about as often as they are wrong.")


def show_rankings(study: Study, of: Round) -> None:
    codes = reply_codes(study)
    [results] = read_rankings(study, codes, of.name)
    blind = " These codes are not those of the participants’ arms." * bool(codes)
    by_arm = results.means.assign(shown=[_with_interval(row) for row in results.means.to_dict("records")])
    wide = by_arm.pivot(index="arm", columns="measure", values="shown")[by_arm["measure"].unique()]
    caption = f"Means over posts, with 95% intervals. Rank 1 is the best.{blind}"
    _table("Scores and ranks by arm", wide.reset_index(), caption)
    caption = "The arm less the reference, paired by post. The 95% intervals are not corrected for their number."
    _table("Differences between arms", results.differences.rename(columns={"mean": "difference"}), caption)
    kappas = results.kappas.drop(columns="note").rename(columns={"value": "fleiss_kappa"})
    _table("Agreement between raters", kappas, "With 95% intervals over posts.")
    for note in results.notes:
        st.caption(literal(note))


def _agreement(results: RoundResults) -> pd.DataFrame:
    rows = [
        (
            results.labels.get(it["of"], it["of"]),
            STATISTICS[it["statistic"]],
            it["n"],
            _with_interval(it, "value"),
            it["note"],
        )
        for it in results.agreement.to_dict("records")
    ]
    return pd.DataFrame(rows, columns=["Measure", "Statistic", "n", "Value [95% CI]", "Note"])


def _with_interval(row: Mapping[Hashable, float], of: str = "mean") -> str:
    if pd.isna(row[of]):
        return "–"
    return f"{row[of]:.2f}" + ("" if pd.isna(row["ci_low"]) else f" [{row['ci_low']:.2f}, {row['ci_high']:.2f}]")


def _table(title: str, table: pd.DataFrame, caption: str) -> None:
    st.markdown(f"#### {title}", anchors=False)
    st.caption("There is not enough to show yet." if table.empty else caption)
    if not table.empty:
        st.dataframe(table.round(2), hide_index=True, placeholder="–")
