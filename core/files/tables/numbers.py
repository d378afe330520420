"""A column of numbers, with decimal points or decimal commas."""

import math
import re
from collections.abc import Iterable

from core.files.tables.table import Row, Table, column_key, is_missing, unguarded

_NUMBER = re.compile(
    r"[+-]?(?=[.,]?\d)(?:[1-9]\d{0,2}(?P<group>[ '’.,])\d{3}(?:(?P=group)\d{3})*|\d*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])\d*)?(?:e[+-]?\d+)?",
    re.ASCII,
)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def numbers_in(table: Table, column: str) -> list[float | None]:
    """None where a number is missing. Whether 1,234 has a decimal comma is told from the rest of the column."""
    texts = [_plain(row[column]) for row in table.rows]
    marks = _marks(texts)
    if not marks and any(map(_EITHER.fullmatch, texts)):
        # Among decimal commas, or the semicolons that go with them, 1.200 may well be twelve hundred.
        others = _marks(_plain(cell) for row in table.rows for cell in row.cells)
        marks = {"."} if "." in others or not (others or table.separator == ";") else set()
    return [
        None if is_missing(text) else _number(table, row, column, text, marks)
        for row, text in zip(table.rows, texts, strict=True)
    ]


def _marks(texts: Iterable[str]) -> set[str]:
    return {found["mark"] for text in texts if (found := _NUMBER.fullmatch(text)) and found["mark"]}


def _plain(cell: str) -> str:
    return column_key(unguarded(cell)).replace("−", "-")


def _number(table: Table, row: Row, column: str, text: str, marks: set[str]) -> float:
    if either := _EITHER.fullmatch(text):
        decimal, whole = text.replace(",", "."), text.replace(either[1], "")
        if marks != {either[1]}:
            advice = "Write the column with decimal points and no thousands separators, and commas between cells."
            raise table.error(row, column, f"'{text}' could be {decimal} or {whole}. {advice}")
        return float(decimal)
    if found := _NUMBER.fullmatch(text):
        number = float(text.replace(found["group"] or " ", "").replace(",", "."))
        if math.isfinite(number):
            return number
    advice = "Correct it, leave it empty if it is missing, or delete the row if it holds units or notes."
    raise table.error(row, column, f"'{row[column].strip():.40}' is not a number. {advice}")
