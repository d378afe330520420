"""The YAML files that hold pairs: the starter base, and a study's own in its `knowledge` folder.

Each YAML file in the study's `knowledge` folder has a list of `passages`, and each passage has its instruction-example
pairs. `counsel-lab knowledge add` writes one file for each book. You can edit or delete those, or write your own, and
the server reads them when it starts. Every pair must be in the study's language, which must be English or Chinese.
"""

import hashlib
import io
from functools import lru_cache
from pathlib import Path

from pydantic import Field, field_validator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from core.errors import InputError
from core.files.reading import Settings, YamlFile, read_text
from core.knowledge.pairs import LANGUAGES, Line, Pair, StoredPair, language_of

FOLDER = "knowledge"
STARTER = Path(__file__).with_name("starter")
_HEADER = """\
# A model wrote these pairs from a book, and no clinician has reviewed them. Correct or delete any pair.
# A passage's digest marks it as done. Delete the whole passage to have `knowledge add` distil it again.
"""


class DistilledPassage(Settings):
    """A passage holds the pairs that came from one place in a book."""

    source: Line = Field(min_length=1)
    """Where they come from, such as a title, chapter and page."""
    model: str = ""
    """The model that distilled them. Leave it out of a passage of your own."""
    digest: str = ""
    """It marks the passage as done, so a deleted pair stays deleted. A deleted passage is distilled again when the book
    is next added."""
    pairs: tuple[StoredPair, ...]
    """The passage's pairs."""

    @field_validator("pairs", mode="before")
    @classmethod
    def _all_deleted(cls, value: object) -> object:
        return () if value is None else value


class _File(Settings):
    passages: tuple[DistilledPassage, ...] | None


def study_files(folder: Path) -> list[Path]:
    return sorted(path for path in (folder / FOLDER).glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))


def read_passages(path: Path, language: str) -> tuple[DistilledPassage, ...]:
    return _parse(read_text(path), str(path), language)


def read_pairs(path: Path, language: str) -> tuple[Pair, ...]:
    return _pairs(read_text(path), str(path), language)


@lru_cache(maxsize=64)
def _pairs(text: str, name: str, language: str) -> tuple[Pair, ...]:
    """An id follows from the pair's words, so it survives a reordering and changes with an edit.

    Cached, because each arm of a study reads the same files.
    """
    return tuple(
        Pair(
            **dict(entry),
            id=hashlib.sha256(ascii((entry.key, entry.example)).encode()).hexdigest()[:10],
            source=f"{passage.source} (distilled by {passage.model})" if passage.model else passage.source,
            language=language,
        )
        for passage in _parse(text, name, language)
        for entry in passage.pairs
    )


def _parse(text: str, name: str, language: str) -> tuple[DistilledPassage, ...]:
    file = YamlFile.parse(text, name)
    passages = file.validate(_File).passages or ()
    for index, passage in enumerate(passages):
        for number, entry in enumerate(passage.pairs):
            if (found := language_of(entry.key)) != language:
                message = (
                    f"this pair is in {LANGUAGES[found]}, so a study in {LANGUAGES[language]} cannot search it. "
                    f"Translate it, or move the file out of {FOLDER} and add the book again."
                )
                raise InputError(file.describe(("passages", index, "pairs", number), message))
    return passages


class BookFile:
    """Adds passages to the end of a file, keeping whatever the experimenter has changed in it."""

    def __init__(self, path: Path, language: str) -> None:
        self._path, self._language, self._written = path, language, ""

    def append(self, passage: DistilledPassage) -> None:
        data = passage.model_dump(mode="json", exclude_defaults=True)
        for pair in data["pairs"]:
            pair["stages"] = CommentedSeq(pair["stages"])
            pair["stages"].fa.set_flow_style()
        text = read_text(self._path) if self._path.exists() else ""
        if text and text == self._written:
            # Parsing and writing a whole book after each passage would take longer than the model does.
            text += _dump([data])
        elif text and read_passages(self._path, self._language):
            edited = YAML().load(text)
            edited.fa.set_block_style()
            edited["passages"].fa.set_block_style()
            edited["passages"].append(data)
            text = _dump(edited)
        else:
            text = _HEADER + _dump({"passages": [data]})
        draft = self._path.with_name(f".{self._path.name}.part")
        draft.write_text(text, encoding="utf-8")
        draft.replace(self._path)
        self._written = text


def _dump(data: object) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.dump(data, text)
    return text.getvalue()
