"""Text whose cells are separated by commas, semicolons, tabs or bars, or that has only one column.

The separator is the one that splits a row into the needed column names, or else the one that gives most rows the
header's width. `csv.Sniffer` is misled by quotations and short rows, and CleverCSV cuts a lone column of sentences at
its commas, so neither is used.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from core.errors import InputError
from core.files.limits import check_table
from core.files.tables.header import HEADER_WITHIN, likely_header, named_header, width
from core.files.tables.table import Record

_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?\n')
_LONE_CELL = re.compile(r'"(?P<quoted>(?:[^"]++|"")*+)"(?:\n|\Z)|(?P<bare>[^\n]*)(?:\n|\Z)')
_SENTENCE = re.compile(r"^ |[.!?。！？]$")


def delimited_records(source: str, text: str, required: Sequence[str]) -> tuple[list[Record], str | None]:
    """And their separator, if they have one. Blank rows are counted, and not kept."""
    check_table(source, text.count("\n"))
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    if declared := _DECLARED.match(text):
        return _split(source, text[declared.end() :], declared[1]), declared[1]
    samples = {each: list(islice(_rows(text, each), HEADER_WITHIN)) for each in _SEPARATORS}
    headers = [
        (each, row) for each, sample in samples.items() for row in sample if named_header([row], required) is not None
    ]
    separator = _by_names(source, headers) if headers else _by_shape(samples)
    return _split(source, text, separator) if separator else _lone_column(source, text), separator


def _by_names(source: str, headers: Sequence[tuple[str, Record]]) -> str | None:
    split = [(number, each) for each, (number, names) in headers if len(names) > 1]
    if not split:
        return None
    number, separator = min(split)
    if (first := min(row for _, (row, _) in headers)) < number:
        raise InputError(
            f"{source}: either row {first} or row {number} could be the header. "
            "Delete any title, and put double quotes around texts that contain a comma or a semicolon."
        )
    return separator


def _by_shape(samples: dict[str, list[Record]]) -> str | None:
    """The separator that gives the most rows as many cells as their header. Ties go to the one that is rarer in text."""
    fits = Counter[str]()
    for separator, sample in samples.items():
        if (header := likely_header(sample)) is None:
            continue
        start, names = header
        is_prose = start > 1 and any(map(_SENTENCE.search, names))
        if len(names) > 1 and not is_prose:
            fits[separator] = sum(len(cells) == len(names) for number, cells in sample if number >= start)
        elif len(sample[0][1]) > 1 and width(sample[0][1]) > 1:
            fits[separator] = 0
    return fits.most_common(1)[0][0] if fits else None


def _rows(text: str, separator: str) -> Iterator[Record]:
    rows = enumerate(csv.reader(io.StringIO(text), delimiter=separator), 1)
    return ((number, cells) for number, cells in rows if "".join(cells).strip())


def _split(source: str, text: str, separator: str) -> list[Record]:
    records, number = list[Record](), 0
    try:
        for number, cells in enumerate(csv.reader(io.StringIO(text), delimiter=separator, strict=True), 1):
            if cells == [""] or "".join(cells).strip():
                records.append((number, cells))
    except csv.Error:
        raise _bad_quotes(source, number + 1) from None
    return records


def _lone_column(source: str, text: str) -> list[Record]:
    """The csv module would cut these texts at their commas, and drop the marks from one that opens with a quotation."""
    records: list[Record] = []
    for number, cell in enumerate(_LONE_CELL.finditer(text), 1):
        if (bare := cell["bare"]) is None:
            records.append((number, [cell["quoted"].replace('""', '"')]))
        elif bare.startswith('"') and bare.count('"') % 2:
            raise _bad_quotes(source, number)
        elif bare.strip():
            records.append((number, [bare]))
    return records


def _bad_quotes(source: str, number: int) -> InputError:
    return InputError(
        f"{source}, row {number}: a cell opens with a double quote and does not end with one. "
        'Put quotes around the whole cell, and write each quote inside it twice ("").'
    )
