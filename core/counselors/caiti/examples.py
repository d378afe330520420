"""The labelled examples that the analyzer learns from: those that ship, and a study's own."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from core.counselors.caiti.dimensions import COUNT, Dimension
from core.errors import InputError
from core.files.tables import Table, column_key, read_table, unguarded

FOLDER = Path(__file__).with_name("data") / "examples"
MOST_OWN = 5000


class Example(NamedTuple):
    text: str
    dimension: int
    score: int


def statements() -> list[Example]:
    return [Example(text, *map(int, label.split())) for text, label in _labelled("statements")]


def subjects() -> list[tuple[str, int]]:
    return [(text, int(label)) for text, label in _labelled("subjects")]


def replies(language: str) -> dict[str, str]:
    """Replies that name no dimension, each with its kind."""
    return dict(_labelled(f"replies-{language}"))


def _labelled(name: str) -> Iterator[tuple[str, str]]:
    label = ""
    for line in (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            yield line, label


def read_examples(path: Path, dimensions: Mapping[int, Dimension]) -> list[Example]:
    """A table of `text`, `dimension` (a number or a name) and `score`."""
    table = read_table(path, ["text"])
    if not 0 < len(table.rows) <= MOST_OWN:
        raise InputError(f"{path} has {len(table.rows):,} examples. Give between 1 and {MOST_OWN:,}.")
    dimension = _column(table, "true_dimension", "dimension", "dimension_name")
    score = _column(table, "true_score", "score")
    numbers = {
        column_key(name): number
        for number, each in dimensions.items()
        for name in (*_spellings(number), each.name, *each.topic.values())
    }
    scores = {name: points for points in range(3) for name in _spellings(points)}
    found = []
    for row in table.rows:
        if not (text := unguarded(row["text"]).strip()):
            raise table.error(row, "text", "it is empty. Write the example, or remove the row.")
        if (number := numbers.get(column_key(row[dimension]))) is None:
            problem = f"'{row[dimension]}' is not a dimension. Give its name, or its number from 1 to {COUNT}."
            raise table.error(row, dimension, problem)
        if (points := scores.get(column_key(row[score]))) is None:
            raise table.error(row, score, f"'{row[score]}' is not a score. Give 0, 1 or 2.")
        found.append(Example(text, number, points))
    return found


def _column(table: Table, *names: str) -> str:
    """The first that is there. A `true_` column comes first, since the one beside it would be a prediction."""
    for name in names:
        if name in table:
            return name
    raise InputError(f"{table.source} has no column '{names[1]}'. Examples need text, dimension and score.")


def _spellings(number: int) -> list[str]:
    plain = [f"{number}{ending}" for ending in ("", ".0", ",0", ".00", ",00")]
    return [f"{number:02}", f"{number:.1e}", f"{number:.2e}", *plain]
