"""The command that brings in conversations held elsewhere."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.files import File
from apps.cli.options import Folder, Json
from apps.cli.output import print_rows, tell
from core.errors import InputError

if TYPE_CHECKING:
    from zoneinfo import ZoneInfo

    from study_protocol.importing import Imported

_COLUMN_HELP = "The file's name for participant, role, text, day, arm, sent_at or messages. Repeatable."
_ROLE_HELP = "Whether a role in the file is client, counselor or skip. Repeatable."


def import_conversations(
    folder: Folder,
    file: File,
    column: Annotated[list[str] | None, typer.Option(metavar="OURS=THEIRS", help=_COLUMN_HELP)] = None,
    role: Annotated[list[str] | None, typer.Option(metavar="THEIRS=OURS", help=_ROLE_HELP)] = None,
    arm: Annotated[
        str,
        typer.Option(metavar="NAME", help="For people with no arm in the file. Default: imported.", show_default=False),
    ] = "",
    prefix: Annotated[
        str, typer.Option(help="Put before each id, for a file that reuses another's ids.", show_default=False)
    ] = "",
    time_zone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Of times with no offset, such as Europe/Berlin. Default: UTC.")
    ] = None,
    date_order: Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read 01/02/2025.")] = None,
    as_json: Json = False,
) -> None:
    """Add conversations held elsewhere, from a table or chat-format JSON Lines."""
    from core.tables import DateOrder
    from study_protocol.importing import Layout, add_conversations, read_conversations
    from study_protocol.study import open_study, wall_clock

    if date_order and date_order.lower() not in list(DateOrder):
        raise InputError("--date-order is dmy, for the day first, or mdy, for the month first.")
    layout = Layout(
        columns=_pairs("--column", column, "text=utterance"),
        roles=_pairs("--role", role, "coach=counselor"),
        arm=arm.strip() or None,
        prefix=prefix.strip(),
        time_zone=_zone(time_zone) if time_zone else None,
        date_order=DateOrder(date_order.lower()) if date_order else None,
    )
    conversations, notes = read_conversations(file, layout)
    with open_study(folder) as study:
        results = add_conversations(study, conversations, wall_clock())
    print_rows([_row(each) for each in results], as_json)
    tell("\n".join([*notes, _summary(results)]))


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


def _row(result: "Imported") -> dict[str, object]:
    return {
        "source_id": result.conversation.source_id,
        "participant": result.participant,
        "arm": result.arm,
        "day": result.conversation.day,
        "messages": len(result.conversation.messages),
        "status": "added" if result.added else "skipped",
    }


def _summary(results: Sequence["Imported"]) -> str:
    added = [each for each in results if each.added]
    people, messages = {each.participant for each in added}, sum(len(each.conversation.messages) for each in added)
    summary = f"Conversations added: {len(added)} (people: {len(people)}, messages: {messages}). "
    summary += f"Skipped as already imported: {len(results) - len(added)}."
    if retimed := sum(each.times_differ for each in results):
        summary += f" The times differ in {retimed} of those, and the study keeps the ones it had."
    return summary
