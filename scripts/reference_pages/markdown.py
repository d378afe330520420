"""The bits of Markdown that the pages are made of."""

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A column with nothing in it is left out."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in zip(*columns, strict=True))
    first, *rest = (f"| {' | '.join(row)} |" for row in cells)
    return "\n".join([first, "|---" * len(columns) + "|", *rest])


def codes(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def anchor(heading: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
