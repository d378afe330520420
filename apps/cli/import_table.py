"""The command that brings in conversations held elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.files import Columns, File, Order, Roles, TimeZone, layout_of
from apps.cli.options import Encoding, Folder, Json
from apps.cli.output import print_rows, tell

if TYPE_CHECKING:
    from study_protocol.operations.importing import Imported


def import_(
    folder: Folder,
    file: File,
    column: Columns = None,
    role: Roles = None,
    arm: Annotated[
        str,
        typer.Option(metavar="NAME", help="For people with no arm in the file. Default: imported.", show_default=False),
    ] = "",
    prefix: Annotated[
        str, typer.Option(help="Put before each id, for a file that reuses another's ids.", show_default=False)
    ] = "",
    time_zone: TimeZone = None,
    date_order: Order = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Add conversations held elsewhere, from a table or chat-format JSON Lines."""
    from study_protocol.operations.importing import add_conversations, read_conversations
    from study_protocol.study import open_study, wall_clock

    layout = replace(layout_of(column, role, time_zone, date_order), arm=arm.strip() or None, prefix=prefix.strip())
    conversations, notes = read_conversations(file, layout, encoding)
    with open_study(folder) as study:
        results = add_conversations(study, conversations, wall_clock())
    print_rows([_row(each) for each in results], as_json)
    tell("\n".join([*notes, _summary(results)]))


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
