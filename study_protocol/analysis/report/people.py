"""How people moved through the study, and who they were."""

from collections.abc import Iterator, Mapping

import pandas as pd

from study_protocol.analysis.report import figures
from study_protocol.analysis.report.blocks import MISSING, Block, Caution, Figure, cross_table, mean_sd
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.analysis.statistics.comparison import describe
from study_protocol.enrollment.recruiting import turned_away

_BEFORE_AN_ARM = {
    "invited": "Did not answer the invitation",
    "declined": "Declined",
    "screened_out": "Not eligible",
    "consented": "Did not finish the intake",
    "withdrawn": "Withdrew",
}
_WITH_AN_ARM = {
    "completed": "Completed",
    "withdrawn": "Withdrew",
    "dropped_out": "Lost to follow-up",
    "active": "Still taking part",
    "paused": "Paused",
}
_ALWAYS_SHOWN = ("declined", "screened_out", "completed", "dropped_out")


def flow(data: Dataset) -> Iterator[Block]:
    without = data.everyone[data.everyone["arm"].isna()]
    stages: dict[str, list[str]] = {"Allocation": [], "Follow-up": [], "Analysis": []}
    for arm in data.arms:
        theirs = data.means[data.means["arm"] == arm]
        began, measured = (theirs["visits"] > 0).sum(), theirs[data.outcomes[0]].notna().sum()
        erased = theirs["erased"].sum()
        stages["Allocation"].append(_box({arm: len(theirs), "Did not begin": len(theirs) - began - erased}))
        stages["Follow-up"].append(_box(_by_status(theirs, _WITH_AN_ARM)))
        analysed = {"Analysed": measured, "No primary outcome": len(theirs) - measured - erased}
        analysed |= {"Data erased": erased} if erased else {}
        stages["Analysis"].append(_box(analysed | {"Per protocol": theirs["per_protocol"].sum()}))
    drawn = data.people["randomized"].sum()
    allocated = {"Randomized": drawn}
    allocated |= {"Arm not drawn": len(data.people) - drawn} if drawn < len(data.people) else {}
    if len(data.protocol.arms) == len(data.arms) == 1:
        allocated = {"Enrolled": len(data.people)}
    away = turned_away(data.tables.data.session, data.tables.data.kinds)  # at the open link, with nothing stored
    excluded = {"Excluded": len(without) + away} | _by_status(without, _BEFORE_AN_ARM)
    excluded["Not eligible"] += away
    svg = figures.flow_diagram(_box({"Invited": len(data.everyone) + away}), _box(excluded), _box(allocated), stages)
    yield Figure("flow", "CONSORT flow diagram. Analysed is everyone with a value for the primary outcome.", svg)
    if away:
        yield Caution(f"Of those not eligible, {away:,} were tries at the open link, where one person can count twice.")
    if data.people.empty:
        yield Caution("Nobody has an arm yet, so there are no results.")


def _by_status(people: pd.DataFrame, labels: Mapping[str, str]) -> dict[str, int]:
    counts = {status: int((people["status"] == status).sum()) for status in labels}
    return {labels[status]: count for status, count in counts.items() if count or status in _ALWAYS_SHOWN}


def _box(counts: Mapping[str, float]) -> str:
    return "\n".join(f"{label} (n\xa0=\xa0{count:,.0f})" for label, count in counts.items())


def baseline(data: Dataset) -> Iterator[Block]:
    by_arm = {arm: data.people[data.people["arm"] == arm] for arm in data.arms}
    groups = {f"{arm} (n\xa0=\xa0{len(them)})": them for arm, them in by_arm.items()}
    groups |= {f"All (n\xa0=\xa0{len(data.people)})": data.people} if len(groups) > 1 else {}
    roles = {key: role.title["en"] for key, role in data.design.roles.items()}
    rows: list[dict[str, str]] = []
    for name, column in data.tables.codebook["participants"].items():
        label, levels = ("Chosen role", roles) if name == "chosen_role" else (column.label, column.labels)
        if not label or name.startswith("post_") or not (levels or column.is_number) or data.people[name].isna().all():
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
