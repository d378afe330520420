"""How the study as it was run and analysed differs from its plan."""

from collections.abc import Iterator

from study_protocol.analysis.departures import Departure, PlanHistory
from study_protocol.analysis.report.blocks import MISSING, Block, Caution, cross_table
from study_protocol.analysis.report.dataset import Dataset


def departures(data: Dataset) -> Iterator[Block]:
    course = data.course
    yield Caution(" ".join(_yardstick(course)))
    if course.departures:
        caption = "Each change to a setting or file that bears on the results. The reasons are the authors’ to give."
        yield cross_table("departures", caption, list(map(_row, course.departures)), is_prose=True)
    elif course.planned:
        yield Caution("No setting or file that bears on the results has changed since.")
    is_over = course.first_allocation and not data.people["status"].isin(["active", "paused"]).any()
    planned, people = course.planned and course.planned.sample_size, data.people["kind"].eq("real").sum()
    if planned and (people > planned or (is_over and people < planned)):
        yield Caution(f"The planned sample was {planned:,}, and {people:,} people have been given an arm.")


def departure_cautions(data: Dataset) -> Iterator[str]:
    """A plan that is chosen once the data are in proves less, so a reader must be told."""
    if (planned := data.course.planned) and (topics := dict.fromkeys(it.topic for it in data.course.departures)):
        primary = planned.analysis.primary_outcome
        then = f" The planned primary outcome was {primary}." * (primary != data.protocol.analysis.primary_outcome)
        yield f"The study departed from its plan, in: {', '.join(topics).lower()}.{then} A table below lists each change."


def _yardstick(course: PlanHistory) -> Iterator[str]:
    if plan := course.plan:
        yield f"The plan was written on {plan.at:%Y-%m-%d at %H:%M} UTC, before any real participant had an arm."
        yield f"It is of version {plan.version} of the protocol, and its file’s SHA-256 is {plan.record.sha256}."
        if earlier := course.plans[: course.plans.index(plan)]:
            yield f"It took the place of {'one' if len(earlier) == 1 else len(earlier)} from {earlier[0].at:%Y-%m-%d}{' on' * (len(earlier) > 1)}."
    elif course.planned:
        yield f"No plan was written with this software before the first allocation, on {course.first_allocation:%Y-%m-%d}."
        yield f"The study is compared with version {course.version} of the protocol, which was in force then."
    else:
        yield "No plan has been written and no real participant has an arm, so there is nothing to depart from."
    for late in (it for it in course.plans if it.randomized):
        yield f"A plan was written on {late.at:%Y-%m-%d}, when {late.randomized:,} had an arm, so it is no preregistration."


def _row(it: Departure) -> dict[str, object]:
    when = f"{it.at:%Y-%m-%d %H:%M}" if it.at else "Hidden while blind" if it.randomized is None else "For this report"
    randomized = MISSING if it.randomized is None else it.randomized
    return {"When (UTC)": when, "Randomized by then": randomized, "Topic": it.topic, "Change": it.what}
