"""The answers that name distortions and techniques. A study can have its own, so these are built from its catalogue."""

from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, create_model

from core.counselors.macbt.catalogue import Catalogue
from core.llm.answers import AtMost

NO_TECHNIQUE = "none"
Sentence = Annotated[str, AtMost(400)]
_Severity = Literal[1, 2, 3, 4, 5]
_SIGNS = ("attitude_shift", "feels_better", "willing_to_try")


class Sign(StrEnum):
    ABSENT = "absent"
    SHOWN = "shown"


class Answers(NamedTuple):
    detection: Any
    response: Any
    rescoring: Any


def answers_for(catalogue: Catalogue) -> Answers:
    return _built(tuple(catalogue.distortions), tuple(catalogue.techniques))


def efficacy_of(answer: BaseModel) -> float:
    """The share of the paper's three signs."""
    return round(sum(getattr(answer, sign) is Sign.SHOWN for sign in _SIGNS) / len(_SIGNS), 2)


@cache
def _built(distortions: tuple[str, ...], techniques: tuple[str, ...]) -> Answers:
    distortion, technique = _one_of(*distortions), _one_of(NO_TECHNIQUE, *techniques)
    signs: dict[str, Any] = dict.fromkeys(_SIGNS, Sign)
    found = _model("FoundDistortion", quote=Sentence, distortion=distortion, severity=_Severity)
    rated = _model("RescoredDistortion", distortion=distortion, reason=Sentence, severity=_Severity)
    tried = _model("RescoredTechnique", technique=technique, distortion=distortion, quote=Sentence, **signs)
    return Answers(
        _model("Detection", distortions=_some(found, 5)),
        _model("Response", technique=technique, distortion=distortion, state=_one_of("under_way", "over"), **signs),
        _model("Rescoring", distortions=_some(rated, len(distortions)), techniques=_some(tried, 10)),
    )


def _model(name: str, /, **fields: Any) -> Any:
    required: dict[str, Any] = {field: (kind, ...) for field, kind in fields.items()}
    return create_model(name, **required)


def _one_of(*names: str) -> Any:
    return Literal.__getitem__(names)


def _some(kind: Any, most: int) -> Any:
    return Annotated[list[kind], AtMost(most)]
