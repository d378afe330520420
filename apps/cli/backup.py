"""Commands that keep a study's data safe, and that remove a person's."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from apps.cli.options import Folder
from apps.cli.output import stages, tell
from core.errors import CounselLabError, InputError

_REPEATED = {
    "withdrew": "Withdrawn again: {}.",
    "erased": "Erased again: {}.",
    "took_back_clause": "These people took back an optional clause since, and now agree to none: {}.",
    "revoked": "These links were revoked, replaced or given a passphrase since, and need `invite --reissue`: {}.",
    "signed_out": "Signed out again, in every browser: {}.",
    "paused": "Paused since, and again. Whoever is still paused has an open episode, for the clinician to resume: {}.",
    "resumed": "Resumed again: {}.",
    "stopped_chats": "These people stopped the chats since, which holds unless they took them up again: {}.",
    "recorded_death": "A death is recorded again, without its details. Correct it under Adverse events: {}.",
    "retracted_death": "A death was corrected since, and is struck out. Check it under Adverse events: {}.",
    "removed_address": "These people stopped their reminders or changed their address since, and get no mail: {}.",
    "locked": "The data were locked since, and are locked again.",
    "unblinded": "The {} study was unblinded since, and stays so.",
    "listed_payments": "Payments were listed since. Compare the next batch's bonuses with those that Prolific has paid.",
}


def backup(folder: Folder, out: Annotated[Path, typer.Option(metavar="FILE", help="A new file to write.")]) -> None:
    """Write the database and the study's own files as one encrypted file. The study may be running."""
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.operations.backup import back_up
    from study_protocol.study import open_study, wall_clock

    with open_study(folder) as study, stages("Backing up"):
        back_up(study, out, COMMAND_LINE, wall_clock())
    print(out)
    tell(
        f"It cannot be restored without {folder / 'secret.key'}, which is not in it. Keep the two in different places."
    )


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup.", show_default=False)],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder with no study in it.", show_default=False)],
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The study's key, if it is not at DIR/secret.key.")
    ] = None,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="An empty database to move to: postgresql://USER@HOST/NAME.")
    ] = None,
) -> None:
    """Make a study from a backup, and repeat the erasures that came after it. Nothing is ever overwritten."""
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.operations import backup
    from study_protocol.study import wall_clock

    with stages("Restoring"):
        restored = backup.restore(file, folder, COMMAND_LINE, wall_clock(), key_file=key, url=database)
    print(folder)
    tell(f"Restored as it was at {restored.made_at:%Y-%m-%d %H:%M %Z}.")
    for deed, words in _REPEATED.items():
        if subjects := dict.fromkeys(act.subject for act in restored.repeated if act.deed == deed):
            tell(words.format(", ".join(subjects)))
    if restored.lists:
        tell(f"Later erasures and withdrawals were looked for in {', '.join(map(str, restored.lists))}.")
    else:
        tell(
            f"No list of erasures was found. If anyone has withdrawn or been erased since, put {restored.list_name} "
            "from the study's backups/ beside this backup and restore it again, or repeat that before you serve it."
        )


def erase(
    folder: Folder,
    participant: Annotated[str, typer.Argument(metavar="PARTICIPANT", help="Their pseudonym.", show_default=False)],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase all that one participant gave, for good."""
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.privacy import erasure
    from study_protocol.study import open_study, wall_clock

    who = participant.strip().upper()
    with open_study(folder) as study:
        before = erasure.read_participant(study, who).erased_at
        if not (yes or before):
            if not sys.stdin.isatty():
                raise InputError(
                    f"Erasing cannot be undone, and there is no terminal to ask on. To erase {who}, add --yes."
                )
            typer.confirm(f"Erase {who}'s messages, answers and contact details for good?", abort=True, err=True)
        gone = erasure.erase(study, who, COMMAND_LINE, wall_clock())
    if not gone:
        raise CounselLabError(
            f"{who} is erased, but still in study.db's log. Run this again when no export is running."
        )
    tell(f"{who} {'was already' if before else 'is'} erased. Earlier backups and exports still hold their data.")
