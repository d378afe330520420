"""What a rater's page changes, one answer or note at a time, and what stands afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import cast

from core.errors import InputError
from study_protocol.review.rating import RaterDesk
from study_protocol.review.tasks import Task
from study_protocol.store.responses import Value
from study_protocol.store.review_tables import RANK, Topic

TAKEN_BACK = "The research team has taken this back."
CLOSED = "This round has closed."


@dataclass(frozen=True)
class Change:
    """`name` is as in `Task.by_name`, and no `value` clears it. It was made `at` that time, by the server's clock."""

    name: str
    value: Value
    at: datetime


def store_changes(desk: RaterDesk, unit_id: str, changes: Sequence[Change]) -> dict[str, str]:
    """Returns, by name, why a change was not stored. Raises if the unit takes none just now.

    A change may come twice or late, after a lost connection, so it never replaces one that was made after it.
    """
    problems = {}
    for change in sorted(changes, key=lambda each: each.at):
        if (task := desk.task(unit_id)) is None or task.closed:
            raise InputError(CLOSED if task else TAKEN_BACK)
        if change.value == task.by_name.get(change.name):
            continue
        if task.changed_at.get(change.name, change.at) > change.at:
            problems[change.name] = "You changed this later in another window, and that answer stands."
            continue
        try:
            _store(_as_of(desk, change.at), task, change.name, change.value)
        except InputError as error:
            problems[change.name] = str(error)
    return problems


def _as_of(desk: RaterDesk, at: datetime) -> RaterDesk:
    return replace(desk, clock=lambda: min(at, desk.clock()))


def _store(desk: RaterDesk, task: Task, name: str, value: Value) -> None:
    sheet, _, item = name.partition("/")
    transcript, _, line = name.partition("#")
    if name in (Topic.OVERALL, Topic.GUESS):
        desk.remark(task.id, Topic(name), str(value or ""))
    elif line.isdecimal():
        desk.remark(task.id, Topic.MESSAGE, str(value or ""), transcript, int(line))
    elif sheet not in task.sheets or not item.isdecimal():
        raise InputError("That question is not on this form. Please reload the page.")
    elif int(item) == RANK:
        desk.rank(task.id, _swapped(task, sheet, value))
    else:
        try:
            desk.rate(task.id, sheet, int(item), value)
        except InputError:
            desk.rate(task.id, sheet, int(item), None)  # or the 15 that was saved on the way to 150 would stand
            raise


def _swapped(task: Task, letter: str, rank: Value) -> list[int | None]:
    """A reply that had this rank takes the one that is given up."""
    ranks = {each: task.answers.get((each, RANK)) for each in task.sheets}
    ranks |= {each: ranks[letter] for each, held in ranks.items() if held is not None and held == rank} | {letter: rank}
    whole = [int(each) if isinstance(each, float) and each.is_integer() else each for each in ranks.values()]
    return cast("list[int | None]", whole)  # `rank` refuses anything else
