"""Outcomes over time by arm, and change within the arms."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from study_protocol.analysis.export.codebook import score_label
from study_protocol.analysis.report import figures
from study_protocol.analysis.report.blocks import (
    Block,
    Figure,
    ReportTable,
    count,
    interval,
    p_value,
    plain,
    text,
)
from study_protocol.analysis.report.comparing import comparison, comparisons
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.statistics.change import changes, paired_change
from study_protocol.analysis.statistics.comparison import Row, Values, holm, person_slopes
from study_protocol.protocol.endpoints import CHANGE, Endpoint

_MEANS = "Each arm’s mean, among those who have a value, with its 95% interval from three people or more."


def series_figure(name: str, data: Dataset, outcomes: Sequence[str]) -> Figure:
    """A panel for each measure, at all of its times. Day 0 is the baseline."""
    endpoints = {it.series: it for it in map(data.endpoint, outcomes)}.values()
    titles = {it.column: _measure(data, it) for it in endpoints}
    points = [
        data.means[["arm"]].assign(day=day, **{it.column: data.means[time]})
        for it in endpoints
        for time, day in [*[(it.baseline, 0)] * bool(it.baseline), *it.series]
    ]
    arms = [arm for arm in data.arms if any(arm in data.arms_with(each) for each in outcomes)]
    baseline = " Day 0 is before allocation." * any(it.baseline for it in endpoints)
    return Figure(name, _MEANS + baseline, figures.day_plots(pd.concat(points), titles, data.places(arms)))


def _measure(data: Dataset, endpoint: Endpoint) -> str:
    if endpoint.is_of_visits or endpoint.scored is None:
        return data.tables.codebook["visits"][endpoint.column].label
    return score_label(endpoint.scored.instrument, endpoint.scored.scale)


def over_time(data: Dataset) -> Iterator[Block]:
    shown = data.design.primary.series
    timed = {name: data.endpoint(name) for name in data.outcomes if data.means[name].notna().any()}
    timed = {name: it for name, it in timed.items() if it.series != shown and len(it.series) + bool(it.baseline) > 1}
    if timed:
        yield series_figure("over_time", data, list(timed))
    if not data.daily_outcomes or data.visits["day"].nunique() < 2:
        return
    titles = {name: data.labels[name] for name in data.daily_outcomes}
    visits = data.visits.assign(**{name: data.visits[data.endpoint(name).column] for name in titles})
    yield Figure("trends", _MEANS, figures.day_plots(visits, titles, data.places(data.chat_arms)))
    caption = "Change a day: each person’s own slope, for those with a value on two days or more. Exploratory."
    yield from comparisons("trends", caption, data, data.of_people(person_slopes(visits, list(titles))), titles)


def change(data: Dataset) -> Iterator[Block]:
    """From the baseline to each later time. With one arm, also from the first day to the last."""
    labels, pairs = {}, []
    for name in data.every_outcome:
        if (endpoint := data.endpoint(name)).baseline and endpoint.series:
            labels[name] = data.labels[name]
            pairs.append(_paired(data.means, name, endpoint.baseline, name))
    of_visits = {it.column: it for it in map(data.endpoint, data.outcomes) if it.is_of_visits}
    for column, endpoint in of_visits.items() if len(data.arms) == 1 else ():
        given = data.visits[["participant", "arm", "day", column]].dropna()
        if (last := given["day"].max()) > (first := given["day"].min()):
            days = given[given["day"] == first].merge(given[given["day"] == last], on=["participant", "arm"])
            labels[f"daily_{column}"] = f"{_measure(data, endpoint)}, day {first:g} to {last:g}"
            pairs.append(_paired(days, f"daily_{column}", f"{column}_x", f"{column}_y"))
    if pairs and len(both := pd.concat(pairs).dropna()):
        caption = "Change within each arm, in those with both values, by the paired t test. It does not show that an "
        caption += "arm caused the change, since scores also move with time and by regression to the mean."
        primary = data.design.primary.name if len(data.arms) == 1 else None
        yield change_table("change", caption, both, labels, paired_change, primary)


def around_chats(data: Dataset) -> Iterator[Block]:
    names = [name for name in data.every_outcome if name.startswith(CHANGE) and data.means[name].notna().any()]
    if not names:
        return
    labels, pairs = {name: data.labels[name] for name in names}, []
    for name in names:
        both, after = data.visits.dropna(subset=name), name.removeprefix(CHANGE)
        means = both.groupby(["participant", "arm"], sort=False)[[f"before_{after}", after]].mean().reset_index()
        pairs.append(_paired(means, name, f"before_{after}", after))
    caption = "Each person counts once, as their mean over the chats with both answers."
    yield change_table("around_chats", f"{caption} By the paired t test.", pd.concat(pairs), labels, paired_change)
    if len(data.chat_arms) > 1:
        yield comparison("around_chats_by_arm", caption, data.means, labels, data.chat_arms)


def _paired(people: pd.DataFrame, outcome: str, before: str, after: str) -> pd.DataFrame:
    return people[["participant", "arm"]].assign(outcome=outcome, before=people[before], after=people[after])


def change_table(
    name: str,
    caption: str,
    pairs: pd.DataFrame,
    labels: Mapping[str, str],
    test: Callable[[Values], Row],
    primary: str | None = None,
) -> ReportTable:
    """The change in `primary` is the study's own question, and is not corrected along with the rest."""
    table = changes(pairs, test)
    table["p_holm"] = table["p"].astype(float).groupby(table["outcome"] == primary).transform(holm)
    table.insert(1, "label", table["outcome"].map(labels))
    cells = {"Measure": text("label")} | ({"Arm": text("arm")} if table["arm"].nunique() > 1 else {})
    cells |= {"n": count("n"), "Before": plain("before"), "After": plain("after")}
    if test is paired_change:
        cells["Change [95% CI]"] = interval("mean")
    else:
        cells |= {"Change": plain("mean"), "Rank-biserial r": plain("rank_biserial")}
    return ReportTable(name, caption, table, cells | {"p": p_value("p"), "Holm p": p_value("p_holm")})
