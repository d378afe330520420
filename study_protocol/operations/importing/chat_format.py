"""Chat-format JSON Lines, a conversation a line, laid out as a table with a message a row.

In chat-format JSON Lines, each line is one person's day:

```json
{"id": "a1", "day": 1, "arm": "pilot", "messages": [{"role": "user", "content": "I slept badly."}]}
```

Only `messages` is required. The id is `participant`, or `id` in a file with no such key, and a line with no id is a
person of its own. A message may have `sent_at`, and its `content` may be a list of text parts. With `--column`, the
names `role`, `text` and `sent_at` stand for a message's keys.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from core.errors import InputError
from core.files.limits import check_table
from core.files.tables import Row, Table, column_key, label_key
from study_protocol.operations.importing.layout import Layout

_EXAMPLE = 'Write it as [{"role": "user", "content": "Hello"}].'


def id_column(table: Table, layout: Layout) -> str:
    return layout.columns.get("participant", "participant" if "participant" in table else "id")


def message_table(chats: Table, layout: Layout) -> Table:
    """Each message keeps its line's number. A line with no id is known by its words, so it can move in the file."""
    for name in ("participant", "day", "arm"):
        if name in layout.columns and layout.column(name) not in chats:
            raise InputError(f"{chats.source} has no key named '{layout.column(name)}'. Check --column.")
    names = id_column(chats, layout), layout.column("day"), layout.column("arm")
    records, copies = [], Counter[str]()
    lines: dict[tuple[str, str], int] = {}
    for row in chats.rows:
        messages = list(_messages(chats, row, layout))
        person, day, arm = (row[name].strip() if name in chats else "" for name in names)
        if not person:
            words = json.dumps([text.split() for role, text, _ in messages if layout.known_roles.get(column_key(role))])
            copies[digest := hashlib.sha256(words.encode()).hexdigest()[:12]] += 1
            person = f"{digest}-{copies[digest]}"
        if (first := lines.setdefault((label_key(person), label_key(day)), row.number)) != row.number:
            problem = f"'{person:.40}' already has a conversation in row {first}. Give each its own id or day."
            raise chats.error(row, names[0], problem)
        records += [(row.number, (person, day, arm, *message)) for message in messages]
        check_table(chats.source, len(records))
    columns = [layout.column(name) for name in ("participant", "day", "arm", "role", "text", "sent_at")]
    return Table.of(chats.source, columns, records)


def _messages(chats: Table, row: Row, layout: Layout) -> Iterator[tuple[str, str, str]]:
    """Each one's role, text and time."""
    column, messages = layout.column("messages"), None
    with suppress(ValueError, RecursionError):
        messages = json.loads(row[column])
    if not isinstance(messages, list) or not messages or not all(isinstance(each, dict) for each in messages):
        raise chats.error(row, column, f"it is not a list of messages. {_EXAMPLE}")
    keys = layout.column("role"), layout.columns.get("text", "content"), layout.column("sent_at")
    for number, message in enumerate(messages, 1):
        values = {column_key(key): value for key, value in message.items()}
        role, content, sent_at = (values.get(column_key(key)) for key in keys)
        if role is None:
            raise chats.error(row, column, f"message {number} has no '{keys[0]}'. {_EXAMPLE}")
        text = _text(content)
        if not text.strip() and layout.known_roles.get(column_key(str(role))):
            problem = f"the '{keys[1]}' of message {number} is missing, or is not all text. {_EXAMPLE}"
            raise chats.error(row, column, problem)
        yield str(role), text, "" if sent_at is None else str(sent_at)


def _text(content: object) -> str:
    match content:
        case str(text) | {"text": str(text)}:
            return text
        case int() | float() if not isinstance(content, bool):
            return str(content)
        case list() if all(parts := [_text(part) for part in content]):
            return "\n".join(parts)
        case _:
            return ""
