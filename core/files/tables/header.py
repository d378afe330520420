"""Finding the table in a grid of cells: its header, and the rows that hold data.

The header is the first row that names the columns which the command needs. A title above it, empty rows, and Qualtrics'
rows of question wording and import ids are skipped. Names match whatever their letter case, and a space matches an
underscore. A repeated name, or a row with more cells than the header, is refused.

If the file has another name for a column, give `--column NAME=COLUMN`, as in `--column text=body`, once for each
column. Like `--encoding`, it applies to `FILE`, `--roster` or `--personas`.

A row of totals or means is refused by `agreement`, `compare`, `metrics` and `import`. Other commands read it as data,
so delete it.
"""

from collections import Counter
from collections.abc import Sequence

from core.errors import InputError
from core.files.limits import check_table
from core.files.tables.table import Record, Table, column_key

HEADER_WITHIN = 50
_QUALTRICS_LABELS = {("startdate", "start date"), ("responseid", "response id"), ("recordeddate", "recorded date")}


def width(cells: Sequence[str]) -> int:
    """Spreadsheets pad short rows with empty cells, which do not count."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def named_header(records: Sequence[Record], required: Sequence[str]) -> Record | None:
    """The first row that names all the `required` columns."""
    wanted = set(map(column_key, required))
    return next((row for row in records[:HEADER_WITHIN] if wanted and wanted <= set(map(column_key, row[1]))), None)


def likely_header(records: Sequence[Record]) -> Record | None:
    """The first row that is as wide as most, since a title is narrower than its table."""
    widths = Counter(filter(None, (width(cells) for _, cells in records[:HEADER_WITHIN])))
    usual = max(widths, key=lambda each: (widths[each], each), default=1)
    return next((row for row in records if width(row[1]) >= usual), None)


def table_in(source: str, records: Sequence[Record], required: Sequence[str]) -> Table:
    header = named_header(records, required) or likely_header(records)
    if header is None:
        raise InputError(f"{source} is empty. It needs a row of column names, and the data below that.")
    start, names = header
    for number, cells in records:
        # A space after a comma marks a title that the comma has split.
        if number == start - 1 and width(cells) >= max(2, width(names)) and _is_full(cells) and cells[-1][:1] != " ":
            raise InputError(
                f"{source}: row {start} has the expected column names, but row {number} looks like a header too. "
                "Delete what is above the real header, and check its column names."
            )
    body = [(number, cells) for number, cells in records if number > start and (width(cells) or _is_kept(names, cells))]
    body = body[_qualtrics_rows(names, body) :]
    check_table(source, len(body), len(names))
    for number, cells in body:
        if width(cells) > len(names):
            raise InputError(
                f"{source}, row {number}: there are {width(cells)} cells, but the header in row {start} has {len(names)}. "
                "Put double quotes around any text that contains the separator, or name the extra column."
            )
    padded = [(number, [*cells, *[""] * (len(names) - len(cells))]) for number, cells in body]
    kept = [index for index, name in enumerate(names) if name.strip() or any(row[index].strip() for _, row in padded)]
    columns = [names[index] if names[index].strip() else f"column {index + 1}" for index in kept]
    return Table.of(source, columns, [(number, [cells[index] for index in kept]) for number, cells in padded])


def _is_full(cells: Sequence[str]) -> bool:
    return all(cell.strip() for cell in cells[: width(cells)])


def _is_kept(names: Sequence[str], blank: Sequence[str]) -> bool:
    """In a file of one column, "" is how a program writes an empty value, as against an empty line."""
    return len(names) == len(blank) == 1


def _qualtrics_rows(names: Sequence[str], body: Sequence[Record]) -> int:
    """Qualtrics puts the questions' wording below the header and, except in a workbook, import ids below that."""
    for index, (_, cells) in enumerate(body[:2]):
        if any(cell.startswith('{"ImportId"') for cell in cells):
            return index + 1
    labels = zip(map(column_key, names), map(column_key, body[0][1] if body else ()), strict=False)
    return 0 if _QUALTRICS_LABELS.isdisjoint(labels) else 1
