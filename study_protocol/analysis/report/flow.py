"""How people moved through the study. Their use of the counselor and their giving of outcomes are counted apart."""

from collections import Counter
from collections.abc import Iterator, Mapping

import pandas as pd

from study_protocol.analysis.export.codebook import fixed_columns
from study_protocol.analysis.report import figures
from study_protocol.analysis.report.blocks import Block, Caution, Figure
from study_protocol.analysis.report.dataset import Dataset
from study_protocol.enrollment.recruiting import count_ineligible
from study_protocol.protocol.schedule import POST_TEST

_BEFORE_AN_ARM = {
    "invited": "Did not answer the invitation",
    "declined": "Declined",
    "screened_out": "Not eligible",
    "consented": "Did not finish the intake",
    "turned_away": "Found no place left",
    "withdrawn": "Withdrew",
}
_USE = {
    "to_the_end": "Came to the end",
    "under_way": "Still using it",
    "stopped_coming": "Stopped coming",
    "asked_to_stop": "Asked to stop",
}
_NOT_GIVEN = {
    "unfinished": "Gave part of it",
    "missed": "Missed it",
    "cancelled": "Had left before it",
    "to_come": "Can still give it",
    "erased": "Data erased",
}
_WITH_AN_ARM = {
    "completed": "Completed",
    "dropped_out": "Lost to follow-up",
    "active": "Still taking part",
    "paused": "Paused",
    "withdrawn": "Withdrew",
}
_ALWAYS_SHOWN = ("declined", "screened_out", "completed", "dropped_out", "to_the_end")
_WITH_REASONS = ("withdrawn", "asked_to_stop")
_INDENT = "\xa0" * 4


def flow(data: Dataset) -> Iterator[Block]:
    by_arm = {arm: data.means[data.means["arm"] == arm] for arm in data.arms}
    stages = {"Allocation": [_box({arm: len(theirs)}) for arm, theirs in by_arm.items()]}
    if data.people["counselor_use"].notna().any():
        stages["Use"] = [_use(data, arm, theirs) for arm, theirs in by_arm.items()]
    if len(asked := data.of_people(data.tables["assessments"])):
        stages["Assessments"] = [_assessments(data, asked[asked["arm"] == arm]) for arm in by_arm]
    stages["Follow-up"] = [_box(_counts(theirs, "status", _WITH_AN_ARM)) for theirs in by_arm.values()]
    stages["Analysis"] = [_analysed(data, arm, theirs) for arm, theirs in by_arm.items()]

    drawn = data.people["randomized"].sum()
    allocated = {"Randomized": drawn}
    allocated |= {"Arm not drawn": len(data.people) - drawn} if drawn < len(data.people) else {}
    if len(data.protocol.arms) == len(data.arms) == 1:
        allocated = {"Enrolled": len(data.people)}
    without = data.everyone[data.everyone["arm"].isna()]
    away = count_ineligible(data.tables.data.session, data.tables.data.kinds)  # at the open link, with nothing stored
    excluded = {"Excluded": len(without) + away} | _counts(without, "status", _BEFORE_AN_ARM)
    excluded["Not eligible"] += away
    svg = figures.flow_diagram(_box({"Invited": len(data.everyone) + away}), _box(excluded), _box(allocated), stages)
    completed = "gave their last assessment" if "Assessments" in stages else "finished the last visit"
    completed = "finished a visit" if data.protocol.visits.is_free and "Assessments" not in stages else completed
    caption = f"Those who completed {completed}. Analysed is everyone whom the primary result draws on."
    yield Figure("flow", f"CONSORT flow diagram. {caption}", svg)
    if away:
        yield Caution(f"Of those not eligible, {away:,} were tries at the open link, where one person can count twice.")
    if data.people.empty:
        yield Caution("Nobody has an arm yet, so there are no results.")


def _use(data: Dataset, arm: str, people: pd.DataFrame) -> str:
    if arm not in data.chat_arms:
        later = {"Used one after the trial": (people["visits_after_waitlist"] > 0).sum()}
        return "\n".join(["Had no counselor", *[_box(later)] * bool(data.protocol.arms[arm].then)])
    began = {"Began to chat": people["counselor_use"].isin(_USE).sum()}
    then = {_INDENT + label: count for label, count in _counts(people, "counselor_use", _USE).items()}
    others = {"Did not begin": people["counselor_use"].eq("not_started").sum()}
    others |= {"Data erased": erased} if (erased := people["erased"].sum()) else {}
    return figures.PARAGRAPH.join([_box(began | then), _box(others)])


def _assessments(data: Dataset, rows: pd.DataFrame) -> str:
    rows, parts = rows.replace({"status": dict.fromkeys(("upcoming", "open", "under_way"), "to_come")}), []
    for name in data.protocol.questionnaires.outcomes_at:
        theirs, title = rows[rows["assessment"] == name], "the post-test" if name == POST_TEST else name
        gave = {f"Gave {title}": theirs["status"].eq("completed").sum()} | _counts(theirs, "status", _NOT_GIVEN)
        parts.append(f"Not asked {title}" if theirs["status"].eq("not_asked").any() else _box(gave))
    return figures.PARAGRAPH.join(parts)


def _analysed(data: Dataset, arm: str, people: pd.DataFrame) -> str:
    if arm not in data.arms_with(data.outcomes[0]):
        return "The primary outcome is not measured in this arm"
    measured, erased = people.index.isin(data.model(data.outcomes[0]).analysed.index), people["erased"].sum()
    counts = {"Analysed": measured.sum(), f"{_INDENT}Per protocol": people.loc[measured, "per_protocol"].sum()}
    if elsewhen := people.loc[measured, data.outcomes[0]].isna().sum():
        counts[f"{_INDENT}From another time only"] = elsewhen
    counts["No primary outcome"] = len(people) - measured.sum() - erased
    return _box(counts | ({"Data erased": erased} if erased else {}))


def _counts(rows: pd.DataFrame, column: str, labels: Mapping[str, str]) -> dict[str, float]:
    counts, found = dict[str, float](), Counter(rows[column].tolist())
    for value, label in labels.items():
        if found[value] or value in _ALWAYS_SHOWN:
            counts[label] = found[value]
        if found[value] and value in _WITH_REASONS:
            reasons = rows["reason"][rows[column] == value]
            given = reasons.map(fixed_columns()["participants"]["reason"].labels).value_counts()
            counts |= {f"{_INDENT}{reason}": count for reason, count in given.items()}
            counts |= {f"{_INDENT}No reason given": rest} if (rest := found[value] - given.sum()) else {}
    return counts


def _box(counts: Mapping[str, float]) -> str:
    return "\n".join(f"{label} (n\xa0=\xa0{count:,.0f})" for label, count in counts.items())
