"""The primary result, in words and a figure, and how it stands up to what is missing."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from study_protocol.analysis.report import figures
from study_protocol.analysis.report.blocks import (
    Block,
    Caution,
    Figure,
    ReportTable,
    count,
    interval,
    number,
    p_value,
    text,
)
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.report.estimating import Estimation, tested
from study_protocol.analysis.report.over_time import series_figure
from study_protocol.analysis.statistics.change import paired_change
from study_protocol.analysis.statistics.comparison import Row, corrected, describe
from study_protocol.analysis.statistics.contrasts import primary_comparisons
from study_protocol.analysis.statistics.missing import IMPUTATIONS, PESSIMISM

_NAMED = "name", "difference", "ci_low", "ci_high", "p", "note"
_COLUMNS = "comparison", "analysis", "people", "difference", "ci_low", "ci_high", "p", "note"


def result(data: Dataset) -> Iterator[Block]:
    model = data.model(data.outcomes[0])
    label = data.labels[model.name]
    if model.values.isna().all():
        yield Caution(f"Nobody has a value yet for the primary outcome, “{label}”.")
        return
    found = _between_arms(data, model) if len(model.arms) > 1 else _within_the_arm(model)
    yield Caution(f"On the primary outcome, “{label}”, {found}. {_who(model)}{_means(model)}")
    if model.endpoint.series and (model.endpoint.baseline or model.other_times):
        yield series_figure("primary", data, [model.name])
    else:
        svg = figures.box_plots(model.people, {model.name: label}, data.places(model.arms))
        yield Figure("primary", figures.boxes_caption(model.endpoint.is_of_visits and not model.endpoint.day), svg)


def _between_arms(data: Dataset, model: Estimation) -> str:
    found = [{"name": name} | tested(model.comparison.estimate(it)) for name, it in _weights(data).items()]
    rows = corrected(found, _NAMED)
    is_corrected = int(rows["p"].count()) > 1 and not (data.effects and data.design.has_main_effects)
    told = []
    for row in rows.to_dict("records"):
        if row["note"]:
            told.append(f"{row['name']} could not be tested")
        else:
            told.append(f"{row['name']} was {_estimate(row, 'difference', 'p_holm' if is_corrected else 'p')}")
    adjusted = f", adjusted for {' and '.join(model.adjusted_for)}" * bool(model.adjusted_for)
    return "; ".join(told) + adjusted + " (each p has Holm’s correction)" * is_corrected


def _within_the_arm(model: Estimation) -> str:
    if not (baseline := model.endpoint.baseline):
        return f"the mean was {_estimate(describe(model.values.dropna()), 'mean', 'p')}, with no arm to compare it with"
    change = paired_change((model.values - model.people[baseline]).dropna())
    return f"the mean change from baseline was {_estimate(change, 'mean', 'p')}, with no arm to compare it with"


def _estimate(row: Mapping[Any, Any], value: str, p: str) -> str:
    details = [f"95% CI {number(row['ci_low'])} to {number(row['ci_high'])}"] if "ci_low" in row else []
    details += [f"p\xa0=\xa0{p_value(p)(row)}".replace("=\xa0<", "<\xa0")] if p in row else []
    return number(row[value]) + f" ({', '.join(details)})" * bool(details)


def _who(model: Estimation) -> str:
    analysed, given, everyone = len(model.analysed), int(model.values.count()), len(model.people)
    whom = f"all {everyone:,} people" if analysed == everyone else f"{analysed:,} of the {everyone:,} people"
    others = f", of whom {given:,} gave it and {analysed - given:,} gave it only at another time" * (analysed > given)
    return f"This rests on {whom}{', each in the arm that they were given' * (len(model.arms) > 1)}{others}."


def _means(model: Estimation) -> str:
    """A difference says little without the level that it is a difference from."""
    by_arm = {arm: model.values[model.people["arm"] == arm].dropna() for arm in model.arms}
    told = [f"{number(values.mean())} in {arm}" for arm, values in by_arm.items() if len(values)]
    return f" The observed mean was {', '.join(told[:-1])} and {told[-1]}." if len(told) > 1 else ""


def _weights(data: Dataset) -> Mapping[str, Mapping[str, float]]:
    return primary_comparisons(data.design, data.arms_with(data.outcomes[0]), is_blind=bool(data.tables.codes))


def sensitivity(data: Dataset) -> Iterator[Block]:
    model = data.model(data.outcomes[0])
    rows = [{"comparison": name} | row for name, weights in _weights(data).items() for row in _ways(model, weights)]
    if not rows:
        return
    missing = model.values.isna().sum()
    if len(rows) == len(_weights(data)) and not missing:
        yield Caution("Everyone has a value for the primary outcome, so nothing needs imputing.")
        return
    cells = {"Comparison": text("comparison"), "Analysis": text("analysis"), "People": count("people")}
    cells |= {"Difference [95% CI]": interval("difference"), "p": p_value("p")}
    caption = f"The primary result under other assumptions. People with no value: {missing:,} of {len(model.people):,}."
    if missing:
        caption += (
            f" Each of {IMPUTATIONS} imputations predicts them within their arm, from their pre-test, days of use and "
            f"other times. The pessimistic one then moves those in the arm under test by {PESSIMISM:g} SD against the "
            "result. It is a bound and not a test, so it has no p."
        )
    yield ReportTable("sensitivity", caption, pd.DataFrame(rows, columns=list(_COLUMNS)), cells)


def _ways(model: Estimation, weights: Mapping[str, float]) -> Iterator[Row]:
    if isinstance(main := model.comparison.estimate(weights), str):
        return
    theirs = model.people["arm"].isin(list(weights))
    given, everyone = model.values[theirs].count(), theirs.sum()
    yield {"analysis": "As reported", "people": theirs[model.analysed.index].sum()} | tested(main)
    if model.adjusted_for or model.comparison.uses_other_times:
        yield {"analysis": "Unadjusted, those who gave it", "people": given} | tested(model.unadjusted(weights))
    if given < everyone:
        yield {"analysis": "Multiple imputation", "people": everyone} | tested(model.imputed.estimate(weights))
        worse = tested(model.imputed.pessimistic(weights, main.value))
        yield {"analysis": "Pessimistic imputation", "people": everyone} | worse | {"p": None}
