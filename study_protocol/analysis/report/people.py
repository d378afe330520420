"""Who took part."""

from collections.abc import Iterator

import pandas as pd

from study_protocol.analysis.report.blocks import MISSING, Block, Caution, cross_table, mean_sd
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.statistics.comparison import describe
from study_protocol.store.tables import BEFORE_AN_ARM

_MOST_DAYS_BY_WEEK = 100


def enrollment(data: Dataset) -> Iterator[Block]:
    planned = f" of the {size:,} who are planned" if (size := data.protocol.sample_size) else ""
    yield Caution(f"People who have an arm: {len(data.people):,}{planned}.")
    if len(dated := data.people.dropna(subset="allocated_at")):
        days = dated["allocated_at"].dt.tz_convert(data.protocol.time_zone).dt.tz_localize(None)
        unit, code = ("Week", "W") if (days.max() - days.min()).days < _MOST_DAYS_BY_WEEK else ("Month", "M")
        periods = days.dt.to_period(code)
        counts = pd.crosstab(periods, dated["arm"])
        counts = counts.reindex(index=pd.period_range(periods.min(), periods.max()), columns=data.arms, fill_value=0)
        rows = [
            {f"{unit} from": f"{period.start_time:%Y-%m-%d}"}
            | {f"{arm} (n)": counts.at[period, arm] for arm in data.arms}
            | {"So far": so_far}
            for period, so_far in zip(counts.index, counts.sum(axis="columns").cumsum(), strict=True)
        ]
        caption = "People who were given an arm." + " The erased have no date." * bool(data.people["erased"].any())
        yield cross_table("enrollment", caption, rows)


def baseline(data: Dataset) -> Iterator[Block]:
    by_arm = {arm: data.people[data.people["arm"] == arm] for arm in data.arms}
    groups = {f"{arm} (n\xa0=\xa0{len(them)})": them for arm, them in by_arm.items()}
    groups |= {f"All (n\xa0=\xa0{len(data.people)})": data.people} if len(groups) > 1 else {}
    roles = {key: role.title["en"] for key, role in data.design.roles.items()}
    rows: list[dict[str, str]] = []
    for name, column in data.tables.codebook["participants"].items():
        label, levels = ("Chosen role", roles) if name == "chosen_role" else (column.label, column.labels)
        is_baseline = label and (column.occasion in BEFORE_AN_ARM or name == "chosen_role")
        if not is_baseline or not (levels or column.is_number) or data.people[name].isna().all():
            continue
        if not levels:
            means = {title: mean_sd()(describe(them[name].dropna())) for title, them in groups.items()}
            rows.append({"Characteristic": f"{label.removesuffix(', before')}, mean (SD)"} | means)
            continue
        for code, level in levels.items():
            if (data.people[name] == code).any():
                shares = {title: _share(them[name].dropna() == code) for title, them in groups.items()}
                rows.append({"Characteristic": f"{label}: {level}"} | shares)
    if rows:
        yield cross_table("baseline", "The arms at intake. Shares are of those who answered.", rows)
    else:
        yield Caution("These people answered no intake or pre-test.")


def _share(are: "pd.Series[bool]") -> str:
    return f"{are.sum():,} ({are.mean():.0%})" if len(are) else MISSING
