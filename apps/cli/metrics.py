"""The command that computes the behavioral metrics, on a file of messages."""

from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, NamedTuple

from apps.cli.files import Columns, File, Order, Roles, TimeZone, layout_of
from apps.cli.options import Encoding, Json
from apps.cli.output import print_rows, printable, tell

if TYPE_CHECKING:
    from study_protocol.operations.importing import Conversation

_LONG_FILE_CONVERSATIONS = 1000
_NO_TIME = datetime.fromtimestamp(0, UTC)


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
    """Measure each person's day, from the columns `participant`, `day`, `role`, `text` and `sent_at`."""
    from core.progress import progress_bar
    from study_protocol.operations.importing import read_conversations

    layout = replace(layout_of(column, role, time_zone, date_order), needs_arms=False)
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
