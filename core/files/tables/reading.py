"""Telling a file's format from its contents, since names are often wrong.

Every command that reads a table takes CSV, TSV, xlsx and JSON Lines, and tells which it is from the contents. An SPSS
`.sav`, an `.xls` and a workbook with a password are refused.

- Cells may be separated by commas, semicolons, tabs or bars. Excel's `sep=;` line and a Markdown code fence are
  recognized. In a file of one column, each line is one text.
- Of a workbook, the one visible sheet that has the needed columns is read. Formulas give their saved values.
- In JSON Lines, every key is a column, and `null` or an absent key is an empty cell.

A cell that cannot be read stops the command, and is named by row and column. Row numbers are those that a spreadsheet
shows, or line numbers in JSON Lines.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.files.limits import TABLE_BYTES, read_bytes
from core.files.reading import decode_text
from core.files.tables.delimited import delimited_records
from core.files.tables.header import table_in
from core.files.tables.json_lines import json_lines_table
from core.files.tables.table import Table, column_key

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SPSS = (b"$FL2", b"$FL3")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_COLUMNS_SHOWN = 20


@dataclass(frozen=True)
class TableOptions:
    """What a user says of a file. `columns` goes from our name to the file's, and is None where they cannot say."""

    encoding: str | None = None
    columns: Mapping[str, str] | None = None


def read_table(path: Path, required: Sequence[str] = (), options: TableOptions | None = None) -> Table:
    """Name the `required` columns where they are known: they also tell the header from a title above it."""
    options = options or TableOptions()
    names = {name: name for name in required} | dict(options.columns or {})
    table = _parse(path, read_bytes(path, TABLE_BYTES), list(names.values()), options.encoding)
    if missing := [ours for ours, theirs in names.items() if theirs not in table]:
        advice = "Rename the one you mean" if options.columns is None else f"Say which with --column {missing[0]}=NAME"
        raise InputError(f"{lacking(table, [names[name] for name in missing])} {advice}, or add a row of column names.")
    return _renamed(table, names) if options.columns else table


def lacking(table: Table, names: Sequence[str]) -> str:
    """Says that the table has none of these columns, and which it has."""
    missing = " or ".join(f"'{name}'" for name in names)
    found = ", ".join(f"'{table.as_written(name):.40}'" for name in table.columns[:_COLUMNS_SHOWN])
    verb = "include" if len(table.columns) > _COLUMNS_SHOWN else "are"
    return f"{table.source} has no column named {missing}. Its columns {verb} {found}."


def _renamed(table: Table, names: Mapping[str, str]) -> Table:
    """A column of the file's that has one of our names, and is not the one meant, steps aside."""
    ours: dict[str, str] = {}
    for name, theirs in names.items():
        if (first := ours.setdefault(column_key(theirs), name)) != name:
            raise InputError(f"--column: '{theirs}' cannot be both '{first}' and '{name}'. Give each its own column.")
    columns, taken = [], set(map(column_key, names))
    for column in table.columns:
        name = ours.get(column_key(column), column)
        if column_key(column) not in ours and column_key(column) in taken:
            while name in table:
                name = f"input_{name}"
        columns.append(name)
    rows = Table.of(table.source, columns, [(row.number, row.cells) for row in table.rows]).rows
    return replace(table, columns=tuple(columns), rows=rows, renamed=dict(zip(columns, table.columns, strict=True)))


def _parse(path: Path, raw: bytes, required: Sequence[str], encoding: str | None) -> Table:
    source = str(path)
    if raw.startswith(_OLD_OFFICE):
        raise InputError(f"{source} is an old .xls workbook, or has a password. Save it as plain xlsx or CSV.")
    if raw.startswith(_SPSS):
        raise InputError(f"{source} is an SPSS file. Save it as CSV or xlsx, with values and not their labels.")
    if raw.startswith(_ZIP):
        from core.files.tables.workbook import sheet_records

        return table_in(source, sheet_records(source, raw, required), required)
    text = decode_text(raw, source, encoding)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if _JSON.match(text) or path.suffix.lower() in (".jsonl", ".ndjson"):
        return json_lines_table(source, text)
    records, separator = delimited_records(source, text, required)
    return replace(table_in(source, records, required), separator=separator)
