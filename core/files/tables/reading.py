"""Telling a file's format from its contents, since names are often wrong."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from core.files.limits import TABLE_BYTES, read_bytes
from core.files.reading import decode_text
from core.files.tables.delimited import delimited_records
from core.files.tables.header import table_in
from core.files.tables.json_lines import json_lines_table
from core.files.tables.table import Table

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SPSS = (b"$FL2", b"$FL3")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)
_COLUMNS_SHOWN = 20


def read_table(path: Path, required: Sequence[str] = (), encoding: str | None = None) -> Table:
    """Name the `required` columns where they are known: they also tell the header from a title above it."""
    table = _parse(path, read_bytes(path, TABLE_BYTES), required, encoding)
    if missing := [f"'{name}'" for name in required if name not in table]:
        found = ", ".join(f"'{name:.40}'" for name in table.columns[:_COLUMNS_SHOWN])
        raise InputError(
            f"{path} has no column named {' or '.join(missing)}. Its columns {'include' if len(table.columns) > _COLUMNS_SHOWN else 'are'} {found}. "
            "Rename the one you mean, or add a row of column names."
        )
    return table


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
