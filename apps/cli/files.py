"""Commands on a file, with no study."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import BaseUrl, Json, Model, optional_model
from apps.cli.output import print_rows, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from zoneinfo import ZoneInfo

    from core.llm import ModelSpec
    from core.safety.screen import Finding
    from core.tables import Table
    from study_protocol.importing import Layout

File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or JSON Lines.", show_default=False)]
_COLUMN_HELP = "The file's name for participant, role, text, day, arm, sent_at or messages. Repeatable."
_ROLE_HELP = "Whether a role in the file is client, counselor or skip. Repeatable."
_ZONE_HELP = "Of times with no offset, such as Europe/Berlin. Default: UTC."
Columns = Annotated[list[str] | None, typer.Option(metavar="OURS=THEIRS", help=_COLUMN_HELP)]
Roles = Annotated[list[str] | None, typer.Option(metavar="THEIRS=OURS", help=_ROLE_HELP)]
TimeZone = Annotated[str | None, typer.Option(metavar="ZONE", help=_ZONE_HELP)]
Order = Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read 01/02/2025.")]
_LONG_FILE_CHARACTERS = 10_000


def screen(
    file: File,
    language: Annotated[str, typer.Option(help="en or zh.")] = "en",
    model: Model = None,
    base_url: BaseUrl = None,
    as_json: Json = False,
) -> None:
    """Screen the column `text` for risk. With --model, a chat model also reads each text and can raise its risk."""
    import asyncio

    from core.progress import progress_bar
    from core.safety.screen import Finding, Risk, Screen
    from core.tables import read_table

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"])
    texts = [row["text"].strip() for row in table.rows]
    local = Screen(language)
    with progress_bar() as progress:
        task = progress.add_task("Screening", visible=sum(map(len, texts)) > _LONG_FILE_CHARACTERS)
        findings = [local(text) if text else Finding(Risk.NONE, None) for text in progress.track(texts, task_id=task)]
    if spec:
        findings = asyncio.run(_checked_again(spec, texts, findings))
    print_beside(file, table, findings, ["risk", "category"], as_json)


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


async def _checked_again(spec: "ModelSpec", texts: Sequence[str], findings: Sequence["Finding"]) -> list["Finding"]:
    import asyncio
    from dataclasses import replace

    from core.llm import Chat, Gateway, Models
    from core.progress import progress_bar
    from core.safety.screen import Risk
    from core.safety.second_check import second_check

    results = list(findings)
    raisable = [index for index, text in enumerate(texts) if text and findings[index].risk is not Risk.CRISIS]
    failures: list[ModelError] = []
    async with Models() as models:
        models.connect(spec)
        gateway, waiting = Gateway(models, spec), iter(raisable)
        with progress_bar() as progress:
            task = progress.add_task("Asking the model", total=len(raisable))

            async def work() -> None:
                for index in waiting:
                    try:
                        risk = await second_check(gateway, [Chat("user", texts[index])])
                    except ModelError as error:
                        failures.append(error)
                    else:
                        if risk.rank > findings[index].risk.rank:
                            results[index] = replace(findings[index], risk=risk)
                    progress.advance(task)

            await asyncio.gather(*(work() for _ in range(spec.concurrency)))
    if failures:
        tell(
            f"The model's check failed for {len(failures)} of {len(raisable)} texts, which keep the local result. "
            f"The first failure: {failures[0]}"
        )
    return results


def columns_beside(table: "Table", added: Sequence[str]) -> list[str]:
    """The table's columns, with new names for any that the `added` ones would overwrite."""
    from core.tables import column_key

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
    from core.tables import DateOrder
    from study_protocol.importing import Layout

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
