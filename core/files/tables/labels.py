"""A column of ids or names, by which rows are grouped.

Ids are text, so `007` keeps its zeros. These are refused, since they could join two people or split one:

- Two ids that differ only in letter case, leading zeros or a last stop, such as `Ann` and `ann`, or `007` and `7`.
- An id that stands for a missing value, such as `NA`, `?`, `-99`, `unknown` or `#REF!`.
- An id that a spreadsheet has rounded, such as `1.23457E+14`.

An arm that is empty or `NA` is taken from the person's other rows. `none` is an arm's name.
"""

import re
import unicodedata
from collections.abc import Sequence

from core.files.formulas import unguarded
from core.files.tables.table import Table, column_key, is_missing

_PADDED_NUMBER = re.compile(r"(?<![\d.])0*(\d+)(?:\.0)?$")
_ROUNDED = re.compile(r"\d(?:[.,](?P<decimals>\d+))?e\+(?P<power>\d{2,3})", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[-–—?#]+|-9+|#[a-z/0]+[!?]|unknown|missing|undefined|anonymous", re.IGNORECASE)
_ALSO_NAMES = ("Na", "Nan", "none")
_SUMMARY = re.compile(
    r"(?:.+ )?(?:(?:sub-?)?totals?|mean|average)|(?:total|mean|average) .+"
    r"|sum|avg|median|sd|std|stdev|overall|summe|gesamt|mittelwert|moyenne|合计|总计|平均值?",
    re.IGNORECASE,
)


def label_key(label: str) -> str:
    """What is left of a label however it is typed or saved again: a spreadsheet turns 007 into 7, and pandas 7.0."""
    return _PADDED_NUMBER.sub(r"\1", column_key(label).rstrip(".,;。"))


def labels_in(table: Table, column: str, *, optional: bool = False) -> list[str]:
    """Two spellings of one label are refused, since either joining or parting them could be wrong."""
    cells = (unicodedata.normalize("NFC", unguarded(row[column])) for row in table.rows)
    labels = [" ".join(cell.replace("\u200b", "").split()) for cell in cells]
    first: dict[str, tuple[str, int]] = {}
    for row, label in zip(table.rows, labels, strict=True):
        if not label and not optional:
            raise table.error(
                row, column, "it is empty. Fill it in on every row, and delete any row of totals, units or notes."
            )
        if label_key(label) not in first and (problem := _why_no_label(label, optional)):
            raise table.error(row, column, f"'{label:.40}' {problem}")
        spelling, number = first.setdefault(label_key(label), (label, row.number))
        if spelling != label:
            raise table.error(
                row,
                column,
                f"'{label:.40}' may or may not be the '{spelling:.40}' of row {number}. Spell them alike, or clearly apart.",
            )
    return labels


def _why_no_label(label: str, optional: bool) -> str | None:
    """Rows that have nothing in common would be grouped by it."""
    # R writes 100000 as 1e+05 and loses nothing, while a spreadsheet turns to powers at twelve digits.
    if (found := _ROUNDED.fullmatch(label)) and int(found["power"]) > (len(found["decimals"] or "") or 10):
        return (
            "is a long number that a spreadsheet has rounded, so different ids may have become one. "
            "Go back to the original file, and open this column as text."
        )
    if not optional and label not in _ALSO_NAMES and (is_missing(label) or _PLACEHOLDER.fullmatch(label)):
        return "stands for a missing value. Fill it in, or delete the row. If it is a real id, give it another name."
    return None


def arms_in(table: Table, column: str, people: Sequence[str]) -> dict[str, str]:
    """The arm of each person who has one. `people` says whose each row is, and one of a person's rows is enough."""
    arms: dict[str, str] = {}
    for row, person, arm in zip(table.rows, people, labels_in(table, column, optional=True), strict=True):
        if is_missing(arm) and arm.lower() != "none":  # An arm with no treatment may well be called that.
            continue
        if arms.setdefault(person, arm) != arm:
            problem = f"'{person:.40}' is in both '{arms[person]:.40}' and '{arm:.40}'. A person has one arm."
            raise table.error(row, column, f"{problem} If these are two people, give each their own id.")
    return arms


def refuse_summaries(table: Table, columns: Sequence[str]) -> None:
    """A row of totals or means would otherwise count as one more observation."""
    for row in table.rows:
        for column in columns:
            if _SUMMARY.fullmatch(label := row[column].strip(" :")):
                advice = f"Delete the row, or rename the {column} if it is one."
                raise table.error(row, column, f"'{label:.40}' looks like a summary of other rows. {advice}")
