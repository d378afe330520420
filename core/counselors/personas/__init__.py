"""Personas: the manners that a counselor can take on. A study can add its own, or replace these.

A counselor's persona is `personas/KEY.yaml` in the study's folder, and replaces a built-in one with that key. The
protocol's `roles` and CA+'s option `persona` name it. CA+ takes on the whole persona. The baseline, and CA+ without
`empathy`, are told only its description.
"""

import re
from pathlib import Path

from core.errors import InputError
from core.files.reading import Settings, YamlFile, suggest
from core.knowledge.pairs import Approach

BUILT_IN = Path(__file__).parent


class Persona(Settings):
    """`title` and `description` are what a participant chooses by. The rest goes into the prompts."""

    title: dict[str, str]
    """The name that participants see, by language, as in `{en: Brisk and upbeat}`. English stands in for a missing
    language."""
    description: dict[str, str]
    """A sentence for participants about it, by language."""
    manner: str
    """How the counselor works and speaks, written to it as "You"."""
    principles: str = ""
    """What its school holds about people and change."""
    methods: str = ""
    """The techniques that it uses."""
    ethics: str = ""
    """The ethical commitments that it keeps."""
    approaches: tuple[Approach, ...] = ()
    """The approaches whose knowledge pairs it draws on."""


def load_persona(key: str, folder: Path, language: str) -> Persona:
    """English stands in for a title or description that is not there in `language`."""
    files = {path.stem: path for place in (BUILT_IN, folder / "personas") for path in place.glob("*.yaml")}
    if not re.fullmatch(r"[\w-]+", key) or key not in files:
        raise InputError(f"there is no persona '{key}'. {suggest(key, sorted(files))}")
    file = YamlFile.read(files[key])
    persona = file.validate(Persona)
    texts = {"title": persona.title, "description": persona.description}
    for name, text in texts.items():
        if language not in text and "en" not in text:
            raise InputError(file.describe([name], f"add a line for the study's language, '{language}'."))
    english = {name: {language: text["en"]} | text for name, text in texts.items() if language not in text}
    return persona.model_copy(update=english)
