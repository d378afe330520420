"""The cognitive distortions, and the techniques that answer each."""

import re
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from core.files.reading import MisplacedError, Settings, YamlFile, suggest

OWN_FILE = Path("macbt/distortions.yaml")


class Distortion(Settings):
    sign: str
    cues: tuple[str, ...] = ()
    techniques: tuple[str, ...] = Field(min_length=1)

    def is_cued_in(self, text: str) -> bool:
        text = text.replace("’", "'")
        return any(re.search(rf"\b{re.escape(cue)}", text, re.IGNORECASE) for cue in self.cues)


class Catalogue(Settings):
    techniques: dict[str, str]
    distortions: dict[str, Distortion] = Field(min_length=1)

    @model_validator(mode="after")
    def _techniques_exist(self) -> Self:
        for name, distortion in self.distortions.items():
            for index, technique in enumerate(distortion.techniques):
                if technique not in self.techniques:
                    problem = f"there is no such technique. {suggest(technique, self.techniques)}"
                    raise MisplacedError(["distortions", name, "techniques", index], problem)
        return self


def load_catalogue(folder: Path) -> Catalogue:
    own = folder / OWN_FILE
    return YamlFile.read(own if own.exists() else Path(__file__).with_name(OWN_FILE.name)).validate(Catalogue)


def in_words(name: str) -> str:
    return name.replace("_", " ")
