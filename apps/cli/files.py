"""What the commands on a file share."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from apps.cli.output import print_rows, stages, tell
from core.errors import InputError

if TYPE_CHECKING:
    from zoneinfo import ZoneInfo

    from core.files.tables import Table
    from core.llm import Gateway, ModelSpec
    from study_protocol.operations.importing import Layout

AnswerT = TypeVar("AnswerT")
File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or JSON Lines.", show_default=False)]
_COLUMN_HELP = "The file's name for participant, role, text, day, arm, sent_at or messages. Repeatable."
_ROLE_HELP = "Whether a role in the file is client, counselor or skip. Repeatable."
_ZONE_HELP = "Of times with no offset, such as Europe/Berlin. Default: UTC."
Columns = Annotated[list[str] | None, typer.Option(metavar="OURS=THEIRS", help=_COLUMN_HELP)]
Roles = Annotated[list[str] | None, typer.Option(metavar="THEIRS=OURS", help=_ROLE_HELP)]
TimeZone = Annotated[str | None, typer.Option(metavar="ZONE", help=_ZONE_HELP)]
Order = Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read 01/02/2025.")]


def print_beside(file: Path, table: "Table", found: Sequence[object], added: Sequence[str], as_json: bool) -> None:
    """Each row, followed by the `added` attributes of what was found in it."""
    columns = columns_beside(table, added)
    rows = [
        dict(zip(columns, row.cells, strict=True)) | {name: getattr(each, name) for name in added}
        for row, each in zip(table.rows, found, strict=True)
    ]
    print_rows(rows, as_json)
    if not rows:
        tell(f"{file} has no rows below its header.")


async def ask_about_each(
    spec: "ModelSpec", texts: Mapping[int, str], ask: Callable[["Gateway", str], Awaitable[AnswerT]]
) -> dict[int, AnswerT]:
    """By row. One for which the model fails is left out, to keep its local result."""
    from core.llm import Gateway, Models
    from core.llm.jobs import work_through

    answers: dict[int, AnswerT] = {}

    async def answer(row: int) -> None:
        answers[row] = await ask(Gateway(models, spec), texts[row])

    async with Models() as models:
        models.connect(spec)
        with stages() as report:
            failures = await work_through(list(texts), answer, spec.concurrency, partial(report, "Asking the model"))
    if failures:
        tell(
            f"The model failed for {len(failures)} of {len(texts)} texts, which keep the local result. "
            f"The first failure: {failures[min(failures)]}"
        )
    return answers


def columns_beside(table: "Table", added: Sequence[str]) -> list[str]:
    """The table's columns, with new names for any that the `added` ones would overwrite."""
    from core.files.tables import column_key

    columns, by_key = list(table.columns), {column_key(name): name for name in added}
    for index, column in enumerate(table.columns):
        if name := by_key.get(column_key(column)):
            while name in table:
                name = f"input_{name}"
            columns[index] = name
            tell(f"The file's own column '{column}' is printed as '{name}'.")
    return columns


def layout_of(columns: Columns, roles: Roles, time_zone: TimeZone, date_order: Order) -> "Layout":
    """How to read a file of conversations, from the options that say so."""
    from core.files.tables import DateOrder
    from study_protocol.operations.importing import Layout

    if date_order and date_order.lower() not in list(DateOrder):
        raise InputError("--date-order is dmy, for the day first, or mdy, for the month first.")
    return Layout(
        columns=_pairs("--column", columns, "text=utterance"),
        roles=_pairs("--role", roles, "coach=counselor"),
        time_zone=_zone(time_zone) if time_zone else None,
        date_order=DateOrder(date_order.lower()) if date_order else None,
    )


def _pairs(option: str, given: Sequence[str] | None, example: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for each in given or ():
        name, _, value = (part.strip() for part in each.partition("="))
        if not name or not value:
            raise InputError(f"{option} {each}: give two names, as in {option} {example}.")
        if pairs.setdefault(name.lower(), value) != value:
            raise InputError(f"{option} is given twice for '{name}'. Keep one.")
    return pairs


def _zone(name: str) -> "ZoneInfo":
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"--time-zone: '{name}' is not a time zone. Give a name such as Europe/Berlin.") from None
