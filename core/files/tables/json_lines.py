"""A JSON object a line, whose keys are the columns."""

import json

from core.errors import InputError
from core.files.limits import check_table
from core.files.tables.table import Table, column_key


def json_lines_table(source: str, text: str) -> Table:
    check_table(source, text.count("\n"))
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{source} is empty. It needs a JSON object on each line.")
    rows = [(number, _row(f"{source}, line {number}", line)) for number, line in lines]
    names: dict[str, str] = {}
    for _, row in rows:
        for key, (name, _) in row.items():
            names.setdefault(key, name)
    check_table(source, len(rows), len(names))
    records = [(number, [row[key][1] if key in row else "" for key in names]) for number, row in rows]
    return Table.of(source, list(names.values()), records)


def _row(where: str, line: str) -> dict[str, tuple[str, str]]:
    """Each column's key, with its name and cell."""
    try:
        values = json.loads(line)
        # A second reading keeps numbers as they are spelt, and repeated keys, which the first would drop.
        pairs = json.loads(line, parse_int=str, parse_float=str, object_pairs_hook=list)
    except (ValueError, RecursionError) as error:
        problem = getattr(error, "msg", "too large")
        raise InputError(f"{where} is not valid JSON ({problem}). Write one whole object on each line.") from None
    if not isinstance(values, dict):
        raise InputError(f'{where} is not a JSON object. Write one on each line, such as {{"text": "Hello"}}.')
    row: dict[str, tuple[str, str]] = {}
    for name, value in pairs:
        if column_key(name) in row:
            raise InputError(f"{where}: two keys are both named '{name}'. Rename or remove one.")
        if not isinstance(value, str):
            value = "" if value is None else json.dumps(values[name], ensure_ascii=False)
        # An export that cuts a text short can leave half of an emoji, which no encoder accepts.
        row[column_key(name)] = name, value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return row
