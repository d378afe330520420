"""Results go to standard output: JSON lines if asked, a table on a terminal, and CSV in a pipe."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from core.files.formulas import csv_line

if TYPE_CHECKING:
    import pandas as pd

    from core.files.tables import Table
    from core.llm.jobs import Progress

OUTPUT_HELP = (
    "Results go to standard output: a table on a terminal, CSV in a pipe, or one JSON object a line with `--json`, in "
    "which what is missing is `null`. Progress, warnings and whatever was assumed or left out go to standard error.\n\n"
    "The exit status is 0 when done, 2 for bad input, and 1 for any other failure."
)
_FOLDED_WIDTH = 30


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print_json(row)
    elif rows and sys.stdout.isatty():
        _print_table(rows)
    elif rows:
        print(csv_line(rows[0]))
        sys.stdout.writelines(csv_line(map(row.get, rows[0])) + "\n" for row in rows)
    sys.stdout.flush()


def columns_beside(table: "Table", added: Sequence[str]) -> list[str]:
    """The table's columns, with new names for any that the `added` ones would overwrite."""
    from core.files.tables import column_key

    columns, by_key = list(map(table.as_written, table.columns)), {column_key(name): name for name in added}
    for index, column in enumerate(columns):
        if name := by_key.get(column_key(column)):
            while column_key(name) in map(column_key, columns):
                name = f"input_{name}"
            columns[index] = name
            tell(f"The file's own column '{column}' is printed as '{name}'.")
    return columns


def rows_of(frame: "pd.DataFrame") -> list[dict[str, object]]:
    return [{str(name): printable(value) for name, value in row.items()} for row in frame.to_dict("records")]


def printable(value: object) -> object:
    """None for what is missing. A float keeps the export's twelve significant digits, so no small p becomes 0."""
    if isinstance(value, float):
        return float(f"{value:.12g}") if math.isfinite(value) else None
    return None if value == "" else value


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row, ensure_ascii=False), flush=True)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def tell_table(rows: Sequence[Mapping[str, object]]) -> None:
    """For a person to read, so it stays out of a pipe."""
    _print_table(rows, stderr=True)


@contextmanager
def stages(first: str = "Preparing") -> Iterator["Progress"]:
    from core.progress import progress_bar

    with progress_bar() as bar:
        task = bar.add_task(first, total=None)
        yield lambda doing, done, of: bar.update(task, description=doing, completed=done, total=of)
        bar.update(task, completed=1, total=1)


@contextmanager
def one_stage(doing: str) -> Iterator[Callable[[int, int], object]]:
    with stages(doing) as report:
        yield partial(report, doing)


def _print_table(rows: Sequence[Mapping[str, object]], *, stderr: bool = False) -> None:
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Column, Table

    # A link that was wrapped or cut could not be copied.
    console = Console(
        stderr=stderr, markup=False, emoji=False, highlight=False, width=1000 if "link" in rows[0] else None
    )
    cells = {name: [_shown(row[name]) for row in rows] for name in rows[0]}
    widths = {name: max(len(name), min(_FOLDED_WIDTH, max(map(cell_len, cells[name])))) + 2 for name in cells}
    # Columns that do not fit go below in a block of their own, since a number folded over lines cannot be read.
    first, *others = cells
    blocks = [[first]]
    for name in others:
        if len(blocks[-1]) > 1 and sum(widths[each] for each in [*blocks[-1], name]) - 2 > console.width:
            blocks.append([first])
        blocks[-1].append(name)
    for block in blocks:
        columns = (Column(name, overflow="fold", no_wrap=widths[name] < _FOLDED_WIDTH) for name in block)
        table = Table(*columns, box=None, pad_edge=False)
        for row in zip(*(cells[name] for name in block), strict=True):
            table.add_row(*row)
        if block is not blocks[0]:
            console.print()
        console.print(table)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1 else f"{round(value, 3):.12g}"
    return "" if value is None else str(value)
