"""Finding instruments and their wording: those that ship, and those in a study's folder.

The published instruments come with their structure, scoring and citation, but not their official text. Their wording is
a model-written stand-in that has not been validated, so published norms do not apply to it. The Chinese wording is a
model-written translation of the English, and the raters' rubrics have none.

The details of the citations, and the order of the items of `seq`, `brs`, `gse`, `bus11`, `wai_sr` and `ccs`, were
recalled and not checked against a source. Compare them with your official copy.
"""

import os
import re
from functools import cache, lru_cache
from pathlib import Path
from uuid import uuid4

from ruamel.yaml import YAML

from core.errors import InputError
from core.files.reading import MisplacedError, YamlFile, read_text, suggest
from study_protocol.instruments.items import SLUG, AnswerFormat
from study_protocol.instruments.schema import Instrument
from study_protocol.instruments.wording import Words, reword
from study_protocol.instruments.wording_files import read_words

_BUILT_IN = Path(__file__).parent / "data"
_UNTITLED = {"zh": "几个问题"}
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}")


def instrument_keys(folder: Path | None = None) -> list[str]:
    return sorted(_files(folder))


def load_instrument(key: str, folder: Path | None = None, language: str = "en") -> Instrument:
    """The study's own definition or else the built-in one, in the study's wording for `language` if it has any."""
    instrument = _definition(key, folder, language)
    if folder is not None and (path := _wording_path(folder, key, language)).exists():
        return _reworded(instrument, path)[0]
    return instrument


def install_wording(folder: Path, key: str, file: Path, language: str = "en") -> Instrument:
    """Keep the wording in `file` as the study's, in place of any earlier one. A misfit changes nothing."""
    if not folder.is_dir():
        raise InputError(f"There is no study folder at {folder}.")
    instrument, words = _reworded(_definition(key, folder, language), file)
    _save(words, _wording_path(folder, key, language))
    return instrument


def _files(folder: Path | None) -> dict[str, Path]:
    return _built_in_files() | (_files_in(folder / "instruments") if folder else {})


@cache
def _built_in_files() -> dict[str, Path]:
    return _files_in(_BUILT_IN)


def _files_in(place: Path) -> dict[str, Path]:
    return {
        path.stem.lower(): path
        for suffix in (".yml", ".yaml")
        for path in sorted(place.glob("*"))
        if path.suffix.lower() == suffix and SLUG.fullmatch(path.stem.lower())
    }


def _definition(key: str, folder: Path | None, language: str) -> Instrument:
    """Our translation is for our definition alone, and is no more official than the words that it translates."""
    files = _files(folder)
    if key not in files:
        rule = "" if SLUG.fullmatch(key) else " A key holds only lower-case letters, digits and _."
        raise InputError(f"There is no instrument '{key}'.{rule} {suggest(key, sorted(files))}")
    instrument = _parse(key, read_text(files[key]), str(files[key]))
    if files[key].parent == _BUILT_IN:
        if (translation := _wording_path(_BUILT_IN, key, language)).exists():
            unchanged = {"wording": instrument.wording, "still_stand_in": instrument.still_stand_in}
            return _reworded(instrument, translation)[0].model_copy(update=unchanged)
    elif "title" not in instrument.model_fields_set and language in _UNTITLED:
        return instrument.model_copy(update={"title": _UNTITLED[language]})
    return instrument


@lru_cache(maxsize=128)
def _parse(key: str, text: str, name: str) -> Instrument:
    file = YamlFile.parse(text, name)
    if not isinstance(file.data, dict):
        return file.validate(Instrument)
    if file.data.get("key", key) != key:
        raise InputError(file.describe(("key",), f"the file's name gives the key, '{key}'. Remove this line."))
    if "response" in file.data:
        # Checked first, so that a fault in it is reported once and on its own line, not for every item.
        file.validate_part(AnswerFormat, file.data["response"], ("response",))
    return file.validate_part(Instrument, file.data | {"key": key}, ())


def _wording_path(folder: Path, key: str, language: str) -> Path:
    if not LANGUAGE_CODE.fullmatch(language):
        raise InputError(f"'{language}' is not a language code. Use one such as en, zh or pt-BR.")
    return folder / "wording" / f"{key}.{language}.yaml"


def _reworded(instrument: Instrument, file: Path) -> tuple[Instrument, Words]:
    words, describe = read_words(file)
    try:
        return reword(instrument, words), words
    except MisplacedError as error:
        raise InputError(describe(error.location, str(error))) from None


def _save(words: Words, path: Path) -> None:
    yaml = YAML()
    yaml.width = 10_000
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        path.parent.mkdir(exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8") as stream:
                yaml.dump(words.model_dump(exclude_none=True), stream)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
