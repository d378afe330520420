"""A corpus's folder: the settings that it was begun with, and results that appear whole or not at all."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from core.errors import InputError
from core.files.journal import journal

WORK = "work"


class CorpusSettings(BaseModel):
    """What all of a corpus's dialogues share, under the names of the options. `personas` is a digest."""

    model: str
    language: str
    turns: int
    personas: str


@contextmanager
def claimed(folder: Path, recipe: CorpusSettings) -> Iterator[None]:
    """The folder is new, or was begun with this recipe, and nobody else is writing to it."""
    recipes, dialogues = folder / WORK / "recipe.jsonl", folder / WORK / "dialogues.jsonl"
    if not recipes.exists() and any(path.is_file() for path in folder.rglob("[!.]*")):
        raise InputError(f"{folder} holds files that are not a corpus's. Give --out a new or empty folder.")
    recipes.parent.mkdir(parents=True, exist_ok=True)
    with journal(recipes, CorpusSettings) as begun:
        last = begun.entries[-1] if begun.entries else None
        other = [(name, value) for name, value in last or () if value != getattr(recipe, name)]
        # A run that made nothing, as with a misspelt model, binds nobody.
        if other and dialogues.exists() and dialogues.stat().st_size:
            was = " and ".join("other --personas" if name == "personas" else f"--{name} {it}" for name, it in other)
            raise InputError(f"{folder} was begun with {was}. Give the same to go on, or give --out a new folder.")
        if last != recipe:
            begun.add(recipe)
        yield


def write_rows(path: Path, rows: Iterable[Mapping[str, object]]) -> None:
    draft = path.with_name(f".{path.name}.part")
    with draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
    draft.replace(path)
