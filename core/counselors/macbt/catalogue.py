"""The cognitive distortions, the techniques that answer each, and the forms in which a model names them.

`macbt/distortions.yaml` in the study's folder replaces `core/counselors/macbt/distortions.yaml`.
"""

import re
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, Field, create_model, model_validator

from core.counselors.prompting import one_of
from core.files.reading import MisplacedError, Settings, YamlFile, suggest
from core.llm.answers import AtMost

OWN_FILE = Path("macbt/distortions.yaml")
NO_TECHNIQUE = "none"
Sentence = Annotated[str, AtMost(400)]
_Severity = Literal[1, 2, 3, 4, 5]
_SIGNS = ("attitude_shift", "feels_better", "willing_to_try")


class Distortion(Settings):
    sign: str
    """How the model can recognize it."""
    cues: tuple[str, ...] = ()
    """Beginnings of words that are taken for it while no model reads the message."""
    techniques: tuple[str, ...] = Field(min_length=1)
    """The techniques that answer it, in the order in which they are recommended until it is known which work."""

    def is_cued_in(self, text: str) -> bool:
        text = text.replace("’", "'")
        return any(re.search(rf"\b{re.escape(cue)}", text, re.IGNORECASE) for cue in self.cues)


class Catalogue(Settings):
    techniques: dict[str, str]
    """Each technique's instruction to the counselor, by name."""
    distortions: dict[str, Distortion] = Field(min_length=1)
    """The cognitive distortions, by name."""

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


class Sign(StrEnum):
    ABSENT = "absent"
    SHOWN = "shown"


class Answers(NamedTuple):
    detection: Any
    response: Any
    rescoring: Any


def answers_for(catalogue: Catalogue) -> Answers:
    """A study can have its own catalogue, so these are built from it."""
    return _built(tuple(catalogue.distortions), tuple(catalogue.techniques))


def efficacy_of(answer: BaseModel) -> float:
    """The share of the paper's three signs."""
    return round(sum(getattr(answer, sign) is Sign.SHOWN for sign in _SIGNS) / len(_SIGNS), 2)


@cache
def _built(distortions: tuple[str, ...], techniques: tuple[str, ...]) -> Answers:
    distortion, technique = one_of(*distortions), one_of(NO_TECHNIQUE, *techniques)
    signs: dict[str, Any] = dict.fromkeys(_SIGNS, Sign)
    state = one_of("under_way", "over")
    found = create_model("FoundDistortion", quote=Sentence, distortion=distortion, severity=_Severity)
    rated = create_model("RescoredDistortion", distortion=distortion, reason=Sentence, severity=_Severity)
    tried = create_model("RescoredTechnique", technique=technique, distortion=distortion, quote=Sentence, **signs)
    return Answers(
        create_model("Detection", distortions=_some(found, 5)),
        create_model("Response", technique=technique, distortion=distortion, state=state, **signs),
        create_model("Rescoring", distortions=_some(rated, len(distortions)), techniques=_some(tried, 10)),
    )


def _some(kind: Any, most: int) -> Any:
    return Annotated[list[kind], AtMost(most)]
