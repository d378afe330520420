"""The conversations in a file, checked row by row.

`import` and `metrics` read a table with a message a row. Messages are put in order of time, and those with no time keep
the file's order.

| Column | What it holds | Without it |
|---|---|---|
| `participant` | The file's id for the person. | It is required. |
| `role` | Who wrote the message. | It is required. |
| `text` | The message, which cannot be empty. | It is required. |
| `day` | A whole number from 1. | Days are counted from each person's first date. |
| `arm` | Any name, on one or more of a person's rows. | `import` uses `--arm`, or else `imported`. |
| `sent_at` | The date and time, for all of a day's messages or none. | The time metrics are missing. |

Where days are counted from dates, a new one begins only after four hours of silence. With neither days nor times,
everything is day 1.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from core.counselors import Role
from core.errors import InputError
from core.files.tables import (
    Row,
    Table,
    TableOptions,
    arms_in,
    column_key,
    labels_in,
    numbers_in,
    read_table,
    times_in,
    unguarded,
)
from core.safety.check_in import Answer
from study_protocol.analysis import after_waitlist
from study_protocol.analysis.export.long_texts import is_cut_short
from study_protocol.operations.importing.chat_format import id_column, message_table
from study_protocol.operations.importing.layout import Layout

_LAST_DAY = 9999
_NIGHT = timedelta(hours=4)


class ImportedMessage(NamedTuple):
    role: Role
    text: str
    sent_at: datetime | None


@dataclass(frozen=True)
class Conversation:
    """One person's day. Its messages all have times, or none has. `place` is where it starts in the file."""

    source_id: str
    day: int
    arm: str | None
    messages: tuple[ImportedMessage, ...]
    place: str


def read_conversations(path: Path, layout: Layout, encoding: str | None = None) -> tuple[list[Conversation], list[str]]:
    """Also returns notes on whatever was left out or assumed."""
    notes: list[str] = []
    table, left_out = after_waitlist.within_the_trial(_table(path, layout, encoding, notes))
    notes += left_out
    table = _spoken(table, layout, notes)
    people = labels_in(table, layout.column("participant"))
    arms, times = _arms(table, layout, people, notes), _times(table, layout, notes)
    visits = defaultdict[tuple[str, int], list[tuple[Row, ImportedMessage]]](list)
    days = _days(table, layout) or _days_by_date(people, times, layout, notes)
    for row, person, day, sent_at in zip(table.rows, people, days, times, strict=True):
        role = layout.known_roles[column_key(row[layout.column("role")])]
        text = unguarded(row[layout.column("text")]).strip()
        if not role or not text:
            raise table.error(row, layout.column("text"), "it is empty. Fill it in, or delete the row.")
        if is_cut_short(text):
            raise table.error(row, layout.column("text"), "the workbook holds only its beginning. Use a CSV export.")
        visits[person, day].append((row, ImportedMessage(role, text, sent_at)))
    conversations = [
        Conversation(
            layout.prefix + person,
            day,
            arms[person],
            _in_order(table, layout, rows),
            f"{path}, row {rows[0][0].number}",
        )
        for (person, day), rows in visits.items()
    ]
    if moved := sum(
        each.messages != tuple(said for _, said in rows)
        for each, rows in zip(conversations, visits.values(), strict=True)
    ):
        notes.append(f"Conversations whose rows were put in order of time: {moved}.")
    timed = [each.messages for each in conversations if each.messages[0].sent_at]
    if repeated := sum(len(messages) - len(set(messages)) for messages in timed):
        notes.append(f"Messages that repeat another's role, text and time, and are all kept: {repeated}.")
    return conversations, notes


def _table(path: Path, layout: Layout, encoding: str | None, notes: list[str]) -> Table:
    required = [layout.column(name) for name in dict.fromkeys(["participant", "role", "text", *layout.columns])]
    try:
        table = read_table(path, required, TableOptions(encoding))
    except InputError as as_table:
        try:
            table = read_table(path, [layout.column("messages")], TableOptions(encoding))
        except InputError as as_chat:
            if "messages" in layout.columns or str(as_chat) == str(as_table):
                raise
            raise InputError(
                f"{as_table} To keep the file's own names, add --column, as in --column text=utterance."
            ) from None
    is_chat = layout.column("messages") in table and layout.column("role") not in table
    own = [layout.column(name) for name in ("day", "arm", *(["messages"] if is_chat else ["role", "text", "sent_at"]))]
    used = set(map(column_key, [*own, id_column(table, layout), after_waitlist.COLUMN]))
    if unused := [name for name in table.columns if column_key(name) not in used]:
        notes.append(f"Columns left out: {', '.join(unused)}.")
    return message_table(table, layout) if is_chat else table


def _spoken(table: Table, layout: Layout, notes: list[str]) -> Table:
    """The rows in which a client or a counselor speaks. In our own export, a tap on a check-in's button is a row too."""
    column, rows = layout.column("role"), []
    for row in table.rows:
        if not (name := row[column].strip()):
            raise table.error(row, column, "it is empty. Fill it in, or delete the row if it is not a message.")
        if column_key(name) not in layout.known_roles:
            advice = f"Say who it is with --role '{name:.40}=client', =counselor or =skip."
            raise table.error(row, column, f"'{name:.40}' is not a known role. {advice}")
        is_tap = "safety_state" in table and row["safety_state"] in set(Answer)
        if layout.known_roles[column_key(name)] and not is_tap:
            rows.append(row)
    if not rows:
        raise InputError(f"{table.source} has no message from a client or a counselor.")
    if skipped := len(table.rows) - len(rows):
        notes.append(f"Messages left out, as the system's, as taps on a button or by --role: {skipped}.")
    return replace(table, rows=tuple(rows))


def _days(table: Table, layout: Layout) -> list[int]:
    column = layout.column("day")
    days = numbers_in(table, column) if column in table else []
    if all(day is None for day in days):
        return []
    for row, day in zip(table.rows, days, strict=True):
        if day is None or day % 1 or not 1 <= day <= _LAST_DAY:
            raise table.error(
                row, column, f"'{row[column].strip():.40}' is not a day. Number each person's days 1, 2, 3."
            )
    return [int(day) for day in days if day]


def _days_by_date(
    people: Sequence[str], times: Sequence[datetime | None], layout: Layout, notes: list[str]
) -> list[int]:
    """Counted from each person's first date. A conversation that runs past midnight stays whole."""
    days, last = [1] * len(people), dict[str, tuple[datetime, datetime, int]]()
    for time, index in sorted((time, index) for index, time in enumerate(times) if time):
        first, previous, day = last.get(people[index], (time, time, 1))
        if time - previous >= _NIGHT:
            day = max(day, (time.date() - first.date()).days + 1)
        days[index], last[people[index]] = day, (first, time, day)
    how = "they are counted from each person's first date" if max(days) > 1 else "all of a person's messages are day 1"
    notes.append(f"There are no days in '{layout.column('day')}', so {how}.")
    return days


def _arms(table: Table, layout: Layout, people: Sequence[str], notes: list[str]) -> dict[str, str | None]:
    column = layout.column("arm")
    named = arms_in(table, column, people) if column in table else {}
    for row, person in zip(table.rows, people, strict=True):
        if layout.needs_arms and named and person not in named and not layout.arm:
            raise table.error(row, column, "it is empty, but other people have an arm. Fill it in, or add --arm.")
    if named and layout.arm:
        notes.append(f"--arm applies only to people with nothing in the column '{column}'.")
    return {person: named.get(person, layout.arm) for person in people}


def _times(table: Table, layout: Layout, notes: list[str]) -> list[datetime | None]:
    column = layout.column("sent_at")
    times = (
        times_in(table, column, layout.time_zone, layout.date_order) if column in table else [None] * len(table.rows)
    )
    naive = [row for row, time in zip(table.rows, times, strict=True) if time and not time.tzinfo]
    if naive and any(time and time.tzinfo for time in times):
        raise table.error(naive[0], column, "it has no offset from UTC, but other times have. Add --time-zone.")
    if naive:
        notes.append("The times have no offset, and no --time-zone was given, so they are taken as UTC.")
    if not any(times):
        notes.append(f"There are no times in '{column}', so the time metrics will be missing.")
    return [time and time.replace(tzinfo=time.tzinfo or UTC) for time in times]


def _in_order(table: Table, layout: Layout, rows: Sequence[tuple[Row, ImportedMessage]]) -> tuple[ImportedMessage, ...]:
    untimed = [row for row, said in rows if not said.sent_at]
    if 0 < len(untimed) < len(rows):
        problem = "it is empty, but other messages of this conversation have times. Give all of them one, or none."
        raise table.error(untimed[0], layout.column("sent_at"), problem)
    messages = [said for _, said in rows]
    times = list(map(_seconds, messages))
    # In a file with the newest message first, those that share a time are backwards too.
    if times[0] > times[-1] and times == sorted(times, reverse=True):
        messages.reverse()
    return tuple(sorted(messages, key=_seconds))


def _seconds(said: ImportedMessage) -> float:
    return said.sent_at.timestamp() if said.sent_at else 0
