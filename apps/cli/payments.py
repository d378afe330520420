"""The command that says whom to pay, and whom to invite back."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from apps.cli.options import Folder, Json
from apps.cli.output import print_json, print_rows, tell
from core.errors import InputError

if TYPE_CHECKING:
    from study_protocol.operations.payments import Batch
    from study_protocol.study import Study

_OUT_HELP = "Put all that is owed into a new batch, and write its lists under this folder. No later batch repeats it."
_BATCH_HELP = "With --out, write the lists of this earlier batch again."
_ALLOW_HELP = "Print the Prolific ids to invite now to this part, from 2."


def payments(
    folder: Folder,
    out: Annotated[Path | None, typer.Option(metavar="FOLDER", help=_OUT_HELP)] = None,
    batch: Annotated[int | None, typer.Option(metavar="N", min=1, max=1_000_000, help=_BATCH_HELP)] = None,
    allow_list: Annotated[int | None, typer.Option(metavar="PART", help=_ALLOW_HELP)] = None,
    pilots: Annotated[bool, typer.Option("--pilots", help="In a live study, also those who joined its pilot.")] = False,
    as_json: Json = False,
) -> None:
    """Say who has earned what on Prolific or SONA. It shows their ids, and is logged.

    It prints a row for each person and each thing that they earned or began: `participant`, `platform`, `platform_id`,
    `status`, `part`, `reason`, `action`, `amount` and `batch`.

    With --out, it writes the lists that have anyone in them to FOLDER/batch-N. approve-part-N.txt is for Prolific's
    bulk approval, and bonuses.txt is to be pasted once into its bulk bonus. screened-out.txt has those who were given
    the screen-out code. sona-credit.txt has those who completed, and sona-unfinished.txt those who did not.
    """
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.enrollment.links import kind_now
    from study_protocol.operations import payments as ledger
    from study_protocol.store.tables import Kind
    from study_protocol.study import open_study, wall_clock

    if allow_list is not None and (out or batch):
        raise InputError("--allow-list does not go with --out or --batch. Give one of them.")
    if batch and not out:
        raise InputError("--batch needs --out, the folder to write its lists in.")
    with open_study(folder) as study:
        if not (study.protocol.recruitment.prolific or study.protocol.recruitment.sona):
            advice = "Other people's codes are in the export, as completion_code."
            raise InputError(f"This study's protocol has neither recruitment.prolific nor recruitment.sona. {advice}")
        kinds, now = {kind_now(study), *[Kind.PILOT] * pilots}, wall_clock()
        if allow_list is not None:
            found = ledger.allow_list(study, allow_list, kinds, COMMAND_LINE, now)
            for each in found.ids:
                print_json({"platform_id": each}) if as_json else print(each)
            tell(f"Part {allow_list} is open for {len(found.ids):,}.")
            if found.all_open_at:
                tell(f"It opens for {found.waiting:,} more by {_time(study, found.all_open_at)}. Add them then.")
            return
        if out:
            out.mkdir(parents=True, exist_ok=True)
        if out and batch:
            _write(again := ledger.batch_again(study, batch, COMMAND_LINE, now), out, as_json)
            tell(f"These were first listed on {_time(study, again.at)}. Bonuses that are pasted twice are paid twice.")
        elif out and (made := ledger.make_batch(study, kinds, COMMAND_LINE, now)):
            tell(f"This is batch {made.number}. If its lists are lost, --batch {made.number} writes them again.")
            _write(made, out, as_json)
        elif out:
            tell("Nothing is owed that is not in a batch already, so none was made.")
        else:
            print_rows(rows := ledger.statement(study, kinds, COMMAND_LINE, now), as_json)
            owed = sum(row["action"] is not None and row["batch"] is None for row in rows)
            tell(f"In no batch yet: {owed:,}." + " Add --out FOLDER for the lists that pay them." * bool(owed))
            if unpriced := sum(row["action"] is None for row in rows):
                tell(f"With no action: {unpriced:,}. Set 'pay' or 'part_pay' in the protocol to pay those by a bonus.")
        if gone := ledger.erased(study, kinds):
            tell(f"Erased, and so in no list: {gone:,}. Approve any submission left over that has the right code.")


def _write(batch: "Batch", out: Path, as_json: bool) -> None:
    (folder := out / f"batch-{batch.number}").mkdir(mode=0o700, exist_ok=True)
    for name, text in batch.files.items():
        (folder / name).write_text(text, encoding="utf-8")
    print_rows(
        [{"file": str(folder / name), "people": text.count("\n")} for name, text in batch.files.items()], as_json
    )


def _time(study: "Study", at: datetime) -> str:
    return f"{at.astimezone(ZoneInfo(study.protocol.time_zone)):%d %b %Y %H:%M %Z}"
