"""A column of numbers, with decimal points or decimal commas.

`4.5`, `4,5`, `−2`, `1e3`, `1 234,5` and `1,234.5` are all read as numbers. Where a mark could set off either decimals
or thousands, the other numbers decide:

- `4,333` is a decimal if the column's other numbers have decimal commas only, and is otherwise refused.
- `4.333` is a decimal. It is refused if the column also has decimal commas, or if the file has decimal commas or
  semicolons and no clear decimal point.

Codes such as `-99` are read as numbers, so empty those cells first. `score`, `compare` and `agreement` catch the usual
ones.
"""

import math
from collections.abc import Iterable

from babel import Locale
from babel.numbers import parse_decimal

from core.files.formulas import unguarded
from core.files.tables.table import Row, Table, column_key, is_missing

_LOCALES = {".": Locale("en"), ",": Locale("de")}
_OTHER = {".": ",", ",": "."}
_SAME_DIGITS = str.maketrans("23456789", "1" * 8)


def is_number(cell: str) -> bool:
    text = _plain(cell)
    return any(_read(text, mark) is not None for mark in (",." if "," in text else "."))


def numbers_in(table: Table, column: str) -> list[float | None]:
    """None where a number is missing. Whether 1,234 has a decimal comma is told from the rest of the column."""
    texts = [_plain(row[column]) for row in table.rows]
    marks = _evident_marks(texts)
    if not marks and any("." in text for text in texts):
        # Among decimal commas, or the semicolons that go with them, 1.200 may well be twelve hundred.
        others = _evident_marks(_plain(cell) for row in table.rows for cell in row.cells)
        marks = {"."} if "." in others or not (others or table.separator == ";") else set()
    return [
        None if is_missing(text) else _number(table, row, column, text, marks)
        for row, text in zip(table.rows, texts, strict=True)
    ]


def _plain(cell: str) -> str:
    return column_key(unguarded(cell)).replace("−", "-")


def _read(text: str, mark: str) -> float | None:
    """With this decimal mark, and thousands set off by the other mark, spaces or apostrophes."""
    group = _OTHER[mark]
    if group not in text:
        text = text.replace(" ", group).replace("'", group).replace("’", group)
    try:
        if group in text:  # Babel is many times slower than `float`
            number = float(parse_decimal(text.removeprefix("+"), _LOCALES[mark], strict=True))
        else:
            number = float(text.replace(mark, "."))
    except (ValueError, ArithmeticError):
        return None
    return number if math.isfinite(number) else None


def _evident_marks(texts: Iterable[str]) -> set[str]:
    shapes = {text.translate(_SAME_DIGITS) for text in set(texts)}
    fits = ([mark for mark in _OTHER if _read(text, mark) is not None] for text in shapes if "." in text or "," in text)
    return {marks[0] for marks in fits if len(marks) == 1}


def _number(table: Table, row: Row, column: str, text: str, marks: set[str]) -> float:
    is_settled = len(marks) == 1 and _OTHER[min(marks)] not in text
    readings = {number for mark in (marks if is_settled else _OTHER) if (number := _read(text, mark)) is not None}
    if len(readings) == 1:
        return readings.pop()
    if readings:
        doubt = f"'{text}' could be {text.replace(',', '.')} or {max(readings, key=abs):.0f}."
        advice = "Write the column with decimal points and no thousands separators, and commas between cells."
        raise table.error(row, column, f"{doubt} {advice}")
    advice = "Correct it, leave it empty if it is missing, or delete the row if it holds units or notes."
    raise table.error(row, column, f"'{row[column].strip():.40}' is not a number. {advice}")
