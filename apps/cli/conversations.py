"""Commands on a file of conversations held elsewhere: bringing them into a study, and measuring them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, NamedTuple
from zoneinfo import ZoneInfo

import typer

from apps.cli.options import Encoding, File, Folder, Json, pairs
from apps.cli.output import print_rows, printable, tell
from core.errors import InputError

if TYPE_CHECKING:
    from study_protocol.operations.importing import Conversation, Imported, Layout

_COLUMN_HELP = "The file's name for participant, role, text, day, arm, sent_at or messages. Repeatable."
_ROLE_HELP = "Whether a role in the file is client, counselor or skip. Repeatable."
_ZONE_HELP = "Of times with no offset, such as Europe/Berlin. Default: UTC."
Columns = Annotated[list[str] | None, typer.Option(metavar="NAME=COLUMN", help=_COLUMN_HELP)]
Roles = Annotated[list[str] | None, typer.Option(metavar="THEIRS=OURS", help=_ROLE_HELP)]
TimeZone = Annotated[str | None, typer.Option(metavar="ZONE", help=_ZONE_HELP)]
Order = Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read 01/02/2025.")]
_LONG_FILE_CONVERSATIONS = 1000
_NO_TIME = datetime.fromtimestamp(0, UTC)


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
    """Add conversations held elsewhere, from a table or chat-format JSON Lines.

    A table has the columns `participant`, `role` and `text`, and optionally `day`, `arm` and `sent_at`. Imported text
    is not screened for risk, and raises no alert.

    It prints a row for each person and day: `source_id`, the pseudonym as `participant`, `arm`, `day`, `messages`, and
    a `status` of added or skipped. Repeat the import to see again which id has which pseudonym.
    """
    from study_protocol.operations.importing import add_conversations, read_conversations
    from study_protocol.study import open_study, wall_clock

    layout = replace(_layout(column, role, time_zone, date_order), arm=arm.strip() or None, prefix=prefix.strip())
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


class _Timed(NamedTuple):
    role: str
    text: str
    sent_at: datetime


def metrics(
    file: File,
    column: Columns = None,
    role: Roles = None,
    time_zone: TimeZone = None,
    date_order: Order = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Measure each person's day, from the columns `participant`, `day`, `role`, `text` and `sent_at`.

    The file is read as `import` reads it, so chat-format JSON Lines will do, and `day` and `sent_at` are optional.

    It prints a row for each person and day: `participant`, `arm` if the file has any, `day`, `session_minutes`,
    `rounds`, `words_per_response`, `entropy_bits`, `informativeness`, `response_seconds` and `wait_minutes`. A day with
    no times has no time metrics.
    """
    from core.progress import progress_bar
    from study_protocol.operations.importing import read_conversations

    layout = replace(_layout(column, role, time_zone, date_order), needs_arms=False)
    conversations, notes = read_conversations(file, layout, encoding)
    people = {person: place for place, person in enumerate(dict.fromkeys(each.source_id for each in conversations))}
    conversations.sort(key=lambda each: (people[each.source_id], each.day))
    has_arms = any(each.arm for each in conversations)
    with progress_bar() as progress:
        task = progress.add_task("Measuring", visible=len(conversations) > _LONG_FILE_CONVERSATIONS)
        rows = [
            {"participant": each.source_id, **({"arm": each.arm} if has_arms else {}), "day": each.day}
            | _measured(each)
            for each in progress.track(conversations, task_id=task)
        ]
    print_rows(rows, as_json)
    for note in notes:
        tell(note)


def _measured(conversation: "Conversation") -> dict[str, object]:
    from study_protocol.instruments.metrics import TIMED_METRICS, visit_metrics

    # Python subtracts two times of one zone by the wall clock, which is an hour out when the clocks change.
    messages = [_Timed(role, text, (at or _NO_TIME).astimezone(UTC)) for role, text, at in conversation.messages]
    found = {name: printable(value) for name, value in asdict(visit_metrics(messages)).items()}
    if conversation.messages[0].sent_at is None:
        found |= dict.fromkeys(TIMED_METRICS)
    return found


def _layout(columns: Columns, roles: Roles, time_zone: TimeZone, date_order: Order) -> "Layout":
    """How to read a file of conversations, from the options that say so."""
    from core.files.tables import DateOrder
    from study_protocol.operations.importing import Layout

    if date_order and date_order.lower() not in list(DateOrder):
        raise InputError("--date-order is dmy, for the day first, or mdy, for the month first.")
    return Layout(
        columns=pairs("--column", columns, "text=utterance"),
        roles=pairs("--role", roles, "coach=counselor"),
        time_zone=_zone(time_zone) if time_zone else None,
        date_order=DateOrder(date_order.lower()) if date_order else None,
    )


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"--time-zone: '{name}' is not a time zone. Give a name such as Europe/Berlin.") from None
