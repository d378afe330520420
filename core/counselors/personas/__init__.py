"""Personas: the manners that a counselor can take on. A study can add its own, or replace these."""

import re
from pathlib import Path

from core.errors import InputError
from core.files.reading import Settings, YamlFile, suggest
from core.knowledge.pairs import Approach


class Persona(Settings):
    """`title` and `description` are what a participant chooses by, in each language. The rest goes into the prompts."""

    title: dict[str, str]
    description: dict[str, str]
    manner: str
    principles: str = ""
    methods: str = ""
    ethics: str = ""
    approaches: tuple[Approach, ...] = ()


def load_persona(key: str, folder: Path, language: str) -> Persona:
    """English stands in for a title or description that is not there in `language`."""
    files = {path.stem: path for place in (Path(__file__).parent, folder / "personas") for path in place.glob("*.yaml")}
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
