"""The words of the safety layer, which need no model."""

import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from core.errors import InputError
from core.files.reading import MisplacedError, Settings, YamlFile
from core.text.words import normalized

LANGUAGES = ("en", "zh")
"""Those that the safety layer can read, and has a script for."""
SCRIPTS = Path(__file__).with_name("text")

_BREAK = re.compile(r"[.,!;¡。、،।\n]")

Line = Annotated[str, Field(min_length=1)]
Variants = Annotated[tuple[Line, ...], Field(min_length=1)]


class FirstWords(Settings):
    suicide: Variants
    self_harm: Variants
    overdose: Variants
    harm_to_others: Variants
    abuse: Variants
    panic: Variants
    unknown: Variants


class Script(Settings):
    language: str
    first: FirstWords
    lines: Line
    lines_reminder: Line
    ask_safe: Variants
    yes_or_no: Line
    means_safe: Variants
    means_unsafe: Variants
    unsafe: Variants
    listening: Variants
    steps: Variants
    confirm: Variants
    passed: Variants
    open: Variants
    close: Variants
    withheld: Variants
    withheld_open: Variants
    withheld_close: Variants
    watched_by_nobody: Line
    watched: Line

    @model_validator(mode="after")
    def _no_answer_means_both(self) -> Self:
        for index, answer in enumerate(self.means_safe):
            if clauses(answer) in map(clauses, self.means_unsafe):
                raise MisplacedError(("means_safe", index), f"'{answer}' is under means_unsafe too. Remove one.")
        return self


def clauses(answer: str) -> tuple[str, ...]:
    """Without letter case or punctuation, except that a question stays a question."""
    parts = _BREAK.split(normalized("NFKC", answer).casefold().replace("’", "'"))
    return tuple(" ".join(part.split()) for part in parts if part.strip())


def load_script(folder: Path, language: str) -> Script:
    """A study can reword any entry, and can empty none. In a language of its own, it must give them all."""
    shipped = YamlFile.read(SCRIPTS / f"{language}.yaml").data if language in LANGUAGES else {}
    path = folder / f"safety/{language}.yaml"
    if shipped and not path.exists():
        return Script(**shipped, language=language)
    own = YamlFile.read(path)
    if not isinstance(own.data, dict):
        raise InputError(f"{path} should hold entries such as 'ask_safe: [Are you safe right now?]'.")
    merged = shipped | own.data | {"language": language}
    if shipped and isinstance(merged["first"], dict):
        merged["first"] = shipped["first"] | merged["first"]
    return own.validate_part(Script, merged, ())
