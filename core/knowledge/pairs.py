"""The unit of knowledge: an instruction to a counselor with an example, and its tags."""

import re
from enum import StrEnum
from typing import Annotated, Self

import regex
from pydantic import BeforeValidator, Field, field_validator

from core.files.reading import Settings

LANGUAGES = {"en": "English", "zh": "Chinese"}
LONGEST_EVIDENCE = 600


class _Tag(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        """People write 'CBT' and 'Person-centered'."""
        name = re.sub(r"[\s-]+", "_", str(value).strip().lower()).replace("centered", "centred")
        return next((tag for tag in cls if tag == name), None)


class Approach(_Tag):
    REBT = "rebt"
    CBT = "cbt"
    MOTIVATIONAL_INTERVIEWING = "motivational_interviewing"
    HELPING_SKILLS = "helping_skills"
    ADLERIAN = "adlerian"
    PERSON_CENTRED = "person_centred"
    OTHER = "other"


class Phase(_Tag):
    INITIAL = "initial"
    MIDDLE = "middle"
    ENDING = "ending"


class Function(_Tag):
    EXPLORE = "explore"
    REFLECT_FEELING = "reflect_feeling"
    CLARIFY = "clarify"
    AFFIRM = "affirm"
    EXAMINE_BELIEF = "examine_belief"
    OFFER_IDEA = "offer_idea"
    CONSOLIDATE = "consolidate"
    REPAIR = "repair"


def _one_line(value: object) -> object:
    return " ".join((value or "").split()) if isinstance(value, str | None) else value


Line = Annotated[str, BeforeValidator(_one_line)]


class StoredPair(Settings):
    """A pair as a file holds it. Its texts are bounded because they go into a prompt at every turn."""

    instruction: Line = Field(max_length=300)
    """What the counselor should do."""
    example: Line = Field(max_length=400)
    """What a counselor might say in doing it."""
    situation: Line = Field(max_length=400)
    """When the pair applies, as a client would say it. It is searched together with `instruction`."""
    approach: Approach
    """The school that it comes from."""
    stages: tuple[Phase, ...] = Field(min_length=1)
    """The phases of counseling that it suits, one or more."""
    function: Function
    """What it does in the conversation."""
    evidence: Line = Field("", max_length=LONGEST_EVIDENCE)
    """A research finding about the technique, if the source states one."""

    @field_validator("instruction", "example", "situation")
    @classmethod
    def _is_written(cls, value: str) -> str:
        if not value:
            raise ValueError("it is empty. Write a sentence, or delete the pair.")
        return value

    @field_validator("stages", mode="before")
    @classmethod
    def _from_text(cls, value: object) -> object:
        return value.split(",") if isinstance(value, str) else value

    @property
    def key(self) -> str:
        """What is embedded. Clients do not talk like instructions, so the situation leads."""
        return f"{self.situation} {self.instruction}"


class Pair(StoredPair):
    id: str
    source: str
    language: str


def language_of(text: str) -> str:
    """`zh` if Chinese characters outnumber the words in other scripts, and otherwise `en`."""
    return "zh" if len(regex.findall(r"\p{Han}", text)) > len(regex.findall(r"\p{Latin}+", text)) else "en"
