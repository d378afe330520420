"""Reading a corpus to train on. It needs no PyTorch, so a bad line is found before any model loads.

`lab train` reads a folder of JSON Lines files, as `lab corpus` writes it. A message is an object with a `content` and a
`role`, which is `system`, `user` or `assistant`.

- `sft.jsonl` has a dialogue a line, as `{"messages": [MESSAGE, …]}`. It needs two different ones at least.
- `preferences.jsonl` is optional. It has a pair a line, as `{"prompt": [MESSAGE, …], "chosen": [MESSAGE], "rejected":
  [MESSAGE]}`, where the last two are the assistant's.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import InputError
from core.files.limits import TABLE_BYTES
from core.files.reading import read_text
from core.files.tables.json_lines import json_lines_table

Messages = list[dict[str, str]]
VALIDATION_SHARE = 0.1
_ROLES = ("system", "user", "assistant")


@dataclass(frozen=True)
class TrainingDialogue:
    messages: Messages
    where: str = field(compare=False)


@dataclass(frozen=True)
class PreferencePair:
    prompt: Messages
    chosen: Messages
    rejected: Messages
    where: str = field(compare=False)


@dataclass(frozen=True)
class Examples:
    training: list[TrainingDialogue]
    validation: list[TrainingDialogue]
    pairs: list[PreferencePair]


def read_examples(corpus: Path, seed: int) -> Examples:
    if not corpus.is_dir():
        raise InputError(f"{corpus} is not a folder. Give the one that holds sft.jsonl, as `lab corpus` writes it.")
    dialogues = [_dialogue(where, *lists) for where, lists in _lines(corpus / "sft.jsonl", "messages")]
    preferences = corpus / "preferences.jsonl"
    lines = _lines(preferences, "prompt", "chosen", "rejected") if preferences.exists() else ()
    pairs = [_pair(where, *lists) for where, lists in lines]
    # Copies of a dialogue stay on one side, or validation would be on what was learnt.
    keys = [json.dumps(each.messages) for each in dialogues]
    distinct = sorted(set(keys))
    if len(distinct) < 2:
        raise InputError(f"{corpus / 'sft.jsonl'} needs at least two different dialogues, as one is kept to validate.")
    held_out = set(random.Random(seed).sample(distinct, max(1, round(VALIDATION_SHARE * len(distinct)))))
    training = [each for each, key in zip(dialogues, keys, strict=True) if key not in held_out]
    return Examples(training, [each for each, key in zip(dialogues, keys, strict=True) if key in held_out], pairs)


def _dialogue(where: str, messages: Messages) -> TrainingDialogue:
    if all(message["role"] != "assistant" for message in messages):
        raise InputError(f"{where}: there is no turn to learn from. Give the counselor's the role 'assistant'.")
    return TrainingDialogue(messages, where)


def _pair(where: str, prompt: Messages, chosen: Messages, rejected: Messages) -> PreferencePair:
    if any([message["role"] for message in reply] != ["assistant"] for reply in (chosen, rejected)):
        raise InputError(f"{where}: 'chosen' and 'rejected' should each hold one message, with the role 'assistant'.")
    if chosen == rejected:
        raise InputError(f"{where}: 'chosen' and 'rejected' are the same. Correct one, or remove the line.")
    return PreferencePair(prompt, chosen, rejected, where)


def _lines(path: Path, *keys: str) -> Iterator[tuple[str, Sequence[Messages]]]:
    if not (text := read_text(path, TABLE_BYTES)).strip():
        return
    table = json_lines_table(str(path), text)
    for row in table.rows:
        where = f"{path}, line {row.number}"
        yield where, [_messages(f"{where}, '{key}'", row[key] if key in table else "") for key in keys]


def _messages(where: str, cell: str) -> Messages:
    try:
        given = json.loads(cell)
    except ValueError:
        given = None
    if not (given and isinstance(given, list) and all(isinstance(each, dict) for each in given)):
        raise InputError(f'{where}: write a list of messages, such as [{{"role": "assistant", "content": "Hello."}}].')
    for number, message in enumerate(given, 1):
        message["role"] = str(message.get("role")).strip().lower()
        if message["role"] not in _ROLES:
            raise InputError(f"{where}, message {number}: 'role' should be one of {', '.join(_ROLES)}.")
        if not (isinstance(message.get("content"), str) and message["content"].strip()):
            raise InputError(f"{where}, message {number}: 'content' should be text, and not empty.")
    return [{"role": message["role"], "content": message["content"]} for message in given]
