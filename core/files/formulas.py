"""Keeping a spreadsheet from running the text of a CSV file as a formula."""

import csv
import io
import re
from collections.abc import Iterable

FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NEGATIVE = re.compile(r"-[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?")


def guarded(text: str) -> str:
    """With an apostrophe in front if it begins like a formula."""
    return f"'{text}" if _is_like_a_formula(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_like_a_formula(cell[1:]) else cell


def _is_like_a_formula(text: str) -> bool:
    return text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r"))


def csv_line(cells: Iterable[object]) -> str:
    """Without its line end. A negative number that was read as text stays a number."""
    safe = (guarded(it) if isinstance(it, str) and not _NEGATIVE.fullmatch(it) else it for it in cells)
    # The writer quotes only the line ends that it uses itself, and a bare one would begin a new, unguarded row.
    csv.writer(line := io.StringIO(), lineterminator="\r\n").writerow(safe)
    return line.getvalue().removesuffix("\r\n")
