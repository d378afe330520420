"""How the arms differ on the protocol's outcomes."""

from collections.abc import Iterable, Iterator

import pandas as pd

from study_protocol.analysis.export.codebook import score_label
from study_protocol.analysis.report import figures
from study_protocol.analysis.report.blocks import (
    Block,
    Caution,
    Figure,
    ReportTable,
    cross_table,
    interval,
    p_value,
    text,
)
from study_protocol.analysis.report.comparing import comparisons
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.report.estimating import Estimation, tested
from study_protocol.analysis.statistics.comparison import COLUMNS, Row, holm
from study_protocol.instruments import Wording

_FLAGS = {
    "flag_attention": "Failed attention checks",
    "flag_time": "Too little time",
    "flag_straight_lining": "Straight-lining",
    "flag_missed_days": "Missed visits",
    "per_protocol": "Kept to the protocol",
}


def results(data: Dataset, models: Iterable[Estimation] | None = None) -> pd.DataFrame:
    """A row for each outcome and arm."""
    rows = [row for model in models or map(data.model, _measured(data)) for row in model.rows]
    return _corrected(data, rows, [*COLUMNS, "adjusted_for"])


def _corrected(data: Dataset, rows: Iterable[Row], columns: list[str]) -> pd.DataFrame:
    """The primary outcome is a family of its own, and the secondary ones are another."""
    table = pd.DataFrame([{"note": ""} | row for row in rows], columns=columns)
    table["primary"] = table["outcome"] == data.outcomes[0]
    return table.assign(p_holm=table["p"].astype(float).groupby(table["primary"]).transform(holm))


def everyone(data: Dataset) -> Iterator[Block]:
    labels = _measured(data)
    caption = "Everyone with a value, whatever their use of the counselor."
    caption += " For a measure over the visits, each person counts once, as their mean." * bool(data.daily_outcomes)
    yield from comparisons("outcomes", caption, data, data.means, labels, results(data))
    yield from _adjustments(data, labels)
    if len(data.arms) > 1 and len(labels) > 1:
        yield Caution("Holm’s correction is made for the primary outcome and for the secondary ones separately.")
    if drawn := {name: label for name, label in list(labels.items())[1:] if not data.endpoint(name).baseline}:
        shown = [arm for arm in data.arms if any(arm in arms for arms in data.by_arms(drawn))]
        svg = figures.box_plots(data.means, drawn, data.places(shown))
        yield Figure("outcomes", figures.boxes_caption(bool(data.daily_outcomes)), svg)
    if unmeasured := [data.labels[name] for name in data.outcomes if data.means[name].isna().all()]:
        yield Caution(f"Nobody has a value for: {'; '.join(unmeasured)}.")
    for wordings in filter(None, map(data.answered, data.protocol.questionnaires.daily)):
        if all(each.wording is Wording.official and not each.still_stand_in for each in wordings):
            for name, scale in wordings[0].scores.items():
                if scale.norms:
                    yield Caution(f"{score_label(wordings[0], name)}: {scale.norms}")


def _adjustments(data: Dataset, names: Iterable[str]) -> Iterator[Caution]:
    models = [model for model in map(data.model, names) if model.rows and model.values.notna().any()]
    ways: dict[str, list[str]] = {}
    for model in models:
        told = [f"are adjusted for {' and '.join(model.adjusted_for)}"] * bool(model.adjusted_for)
        told += ["also draw on the measure’s other times"] * model.comparison.uses_other_times
        ways.setdefault(", and ".join(told), []).append(data.labels[model.name])
    which = {way: "" if len(labels) == len(models) else f" in {'; '.join(labels)}" for way, labels in ways.items()}
    if told := [f"The differences{which[way]} {way}." for way in ways if way]:
        yield Caution(" ".join(["The means are as observed.", *told]))


def _measured(data: Dataset) -> dict[str, str]:
    primary, *secondary = data.outcomes
    labels = {name: data.labels[name] for name in secondary if data.means[name].notna().any()}
    return {primary: f"{data.labels[primary]} (primary)"} | labels


def factorial(data: Dataset) -> Iterator[Block]:
    labels = _measured(data)
    rows = [
        {"outcome": name, "label": label, "effect": effect.name}
        | tested(data.model(name).comparison.estimate(effect.weights))
        for name, label in labels.items()
        for effect in data.effects
        if effect.weights.keys() <= set(data.arms_with(name))
    ]
    if rows:
        table = _corrected(
            data, rows, ["outcome", "label", "effect", "difference", "ci_low", "ci_high", "df", "p", "note"]
        )
        table["p_holm"] = table["p_holm"].mask(table["primary"])
        cells = {"Measure": text("label"), "Effect": text("effect"), "Estimate [95% CI]": interval("difference")}
        caption = (
            "Every arm counts alike, and an interaction is a difference between differences. Each effect on the primary "
            "outcome is a question of its own. Holm’s correction runs over the rest."
        )
        yield ReportTable("factorial", caption, table, cells | {"p": p_value("p"), "Holm p": p_value("p_holm")})


def per_protocol(data: Dataset) -> Iterator[Block]:
    counts = data.people.groupby("arm")[list(_FLAGS)].sum().reindex(data.arms, fill_value=0).astype(int)
    rows = [
        {"People": label} | {f"{arm} (n)": counts.at[arm, flag] for arm in data.arms} for flag, label in _FLAGS.items()
    ]
    yield cross_table("quality", "Flags by the protocol’s rules. One person can have several. Nobody is deleted.", rows)
    kept = data.means[data.means["per_protocol"] == 1]
    if len(kept) == len(data.people):
        yield Caution("Everyone kept to the protocol, so the per-protocol results are those above.")
    elif (kept["arm"].value_counts() > 1).sum() < min(2, len(data.arms)):
        yield Caution("Too few people kept to the protocol for results of their own.")
    else:
        found = results(data, [data.model_among(name, kept) for name in _measured(data)])
        yield from comparisons(
            "per_protocol", "Only those who kept to the protocol.", data, kept, _measured(data), found
        )
        yield Caution(
            "These people were selected after allocation, partly by their use of the counselor, so this comparison is "
            "not protected by randomization. Read it as a check on the main one."
            + " An arm with no counselor had no visits to keep to, so it is selected less."
            * (data.chat_arms != data.arms)
        )
