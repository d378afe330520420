"""A table whose cells are text, exactly as written."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from core.errors import InputError

Record = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""

MISSING = frozenset({"", ".", "na", "n/a", "#n/a", "#null!", "<na>", "nan", "null", "none"})


def column_key(name: str) -> str:
    """What two spellings of one column's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("\u200b", "").replace("_", " ").casefold().split())


def is_missing(cell: str) -> bool:
    """Whether this is how a spreadsheet, R, SPSS or Python writes that a number or a time is absent."""
    return column_key(cell) in MISSING


_name_key = lru_cache(maxsize=1024)(column_key)


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows beside the row. `cells` are in the order of the table's columns."""

    number: int
    cells: tuple[str, ...]
    _positions: Mapping[str, int] = field(repr=False, compare=False)

    def __getitem__(self, column: str) -> str:
        return self.cells[self._positions[_name_key(column)]]


@dataclass(frozen=True)
class Table:
    """`renamed` has the file's own name for each column that goes by another here."""

    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    source: str = field(compare=False)
    separator: str | None = field(default=None, compare=False)
    renamed: Mapping[str, str] = field(default_factory=dict, compare=False)

    def __contains__(self, column: str) -> bool:
        return column_key(column) in map(column_key, self.columns)

    def as_written(self, column: str) -> str:
        return self.renamed.get(column, column)

    def error(self, row: Row, column: str, problem: str) -> InputError:
        return InputError(f"{self.source}, row {row.number}, column '{self.as_written(column)}': {problem}")

    @classmethod
    def of(cls, source: str, columns: Sequence[str], records: Sequence[Record]) -> "Table":
        positions: dict[str, int] = {}
        for index, column in enumerate(columns):
            if (first := positions.setdefault(column_key(column), index)) != index:
                raise InputError(
                    f"{source}: columns {first + 1} and {index + 1} are both named '{column.strip()}'. "
                    "Rename or remove one."
                )
        return cls(tuple(columns), tuple(Row(number, tuple(cells), positions) for number, cells in records), source)
