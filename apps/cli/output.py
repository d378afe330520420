"""Results go to standard output: JSON lines if asked, a table on a terminal, and CSV in a pipe."""

import csv
import json
import sys
from collections.abc import Mapping, Sequence


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print_json(row)
    elif rows and sys.stdout.isatty():
        _print_table(rows)
    elif rows:
        writer = csv.DictWriter(sys.stdout, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    sys.stdout.flush()


def print_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row, ensure_ascii=False), flush=True)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _print_table(rows: Sequence[Mapping[str, object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    # A link that was wrapped or cut could not be copied.
    console = Console(markup=False, emoji=False, highlight=False, width=1000 if "link" in rows[0] else None)
    table = Table(*(Column(name, overflow="fold") for name in rows[0]), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*("" if value is None else str(value) for value in row.values()))
    console.print(table)
