"""The sheets of an xlsx workbook, as text."""

import io
import re
import warnings
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from core.errors import InputError
from core.files.limits import DAMAGED_ZIP, check_table, check_unpacked
from core.files.tables.header import named_header, width
from core.files.tables.table import Record


def sheet_records(source: str, raw: bytes, required: Sequence[str]) -> list[Record]:
    """The one visible sheet that has the `required` columns."""
    sheets = {name: rows for name, rows in _sheets(source, raw).items() if any(width(cells) for _, cells in rows)}
    fitting = [name for name, rows in sheets.items() if not required or named_header(rows, required)]
    if len(fitting) > 1:
        raise InputError(
            f"{source} has several sheets that could be the table: {', '.join(fitting)}. "
            "Save the one you mean as a file of its own."
        )
    return sheets[fitting[0]] if fitting else max(sheets.values(), key=len, default=[])


def _sheets(source: str, raw: bytes) -> dict[str, list[Record]]:
    try:
        check_unpacked(source, io.BytesIO(raw))
        # openpyxl warns of every style and extension that it skips.
        with warnings.catch_warnings(action="ignore"):
            # Unless it is read-only, it makes every cell up to the furthest one that is merged or formatted.
            values, formulas = (
                load_workbook(io.BytesIO(raw), read_only=True, data_only=computed) for computed in (True, False)
            )
            pairs = zip(values.worksheets, formulas.worksheets, strict=True)
            return {
                sheet.title: _rows(source, sheet, typed) for sheet, typed in pairs if sheet.sheet_state == "visible"
            }
    except (*DAMAGED_ZIP, LookupError, OSError, SyntaxError, TypeError, ValueError):
        raise InputError(f"{source} is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.") from None


def _rows(source: str, sheet: Any, typed: Any) -> list[Record]:
    for each in (sheet, typed):
        each.reset_dimensions()  # some programs write a wrong size
    rows, filled, widest, longest = list[list[str]](), 0, 0, 0
    for cells, entries in zip(sheet.rows, typed.values, strict=True):
        # A formula that no spreadsheet has computed has no value, and is often a text that starts with "=".
        texts = [
            _text(entry if cell.value is None and cell.data_type == "n" else cell.value, cell.number_format)
            for cell, entry in zip(cells, entries, strict=True)
        ]
        rows.append(texts if (used := width(texts)) else [])
        filled, widest, longest = filled + bool(texts), max(widest, used), max(longest, len(texts))
        check_table(source, len(rows))
        check_table(source, filled, longest)
    return [(number, row and [*row, *[""] * widest][:widest]) for number, row in enumerate(rows, 1)]


def _text(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() if re.fullmatch("0+", number_format):
            return str(value).zfill(len(number_format))
        case float():
            return f"{value:.15g}"  # Excel shows no more digits than these.
        case datetime() if value.time() == time() and "h" not in number_format.lower():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case _:
            return unescape(str(value)).replace("\r\n", "\n")
