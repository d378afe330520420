"""A column of ids or names, by which rows are grouped."""

import re
import unicodedata

from core.tables.table import Table, column_key

_PADDED_NUMBER = re.compile(r"(?<![\d.])0*(\d+)(?:\.0)?$")


def label_key(label: str) -> str:
    """What is left of a label however it is typed or saved again: a spreadsheet turns 007 into 7, and pandas 7.0."""
    return _PADDED_NUMBER.sub(r"\1", column_key(label))


def labels_in(table: Table, column: str, *, optional: bool = False) -> list[str]:
    """Two spellings of one label are refused, since either joining or parting them could be wrong."""
    labels = [" ".join(unicodedata.normalize("NFC", row[column]).replace("\u200b", "").split()) for row in table.rows]
    first: dict[str, tuple[str, int]] = {}
    for row, label in zip(table.rows, labels, strict=True):
        if not label and not optional:
            raise table.error(
                row, column, "it is empty. Fill it in on every row, and delete any row of totals, units or notes."
            )
        spelling, number = first.setdefault(label_key(label), (label, row.number))
        if spelling != label:
            raise table.error(
                row,
                column,
                f"'{label:.40}' may or may not be the '{spelling:.40}' of row {number}. Spell them alike, or clearly apart.",
            )
    return labels
