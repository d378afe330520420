"""What CaiTI keeps: across days in its memory, and within a visit in its messages' traces."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from core.counselors import Memory, Message, Options


class CaiTIOptions(Options):
    examples: Path | None = None
    analyzer: Literal["auto", "local", "model"] = "auto"
    rephrase: bool = True
    learning: Literal["shared", "paper"] = "shared"
    seed: int = 0


class Asked(BaseModel):
    """One of a dimension's questions, by its place among them, and the words that it is put in."""

    dimension: int
    question: int
    text: str


class CaiTIMemory(Memory):
    """`q` is empty until a first visit has ended. `rephrased` is the question that is likely to come next."""

    q: list[list[float]] = []
    rephrased: Asked | None = None


class Scored(BaseModel):
    """`question` is what `said` answered, if it was an answer."""

    dimension: int
    score: int
    said: str
    question: str = ""

    @property
    def told(self) -> str:
        return f"{self.question} {self.said}".strip()


class Phase(StrEnum):
    SCREENING = "screening"
    FOLLOW_UP = "follow_up"
    CHOOSING = "choosing"
    CBT = "cbt"
    TALKING = "talking"


class Place(BaseModel):
    """Where the conversation stands after one of CaiTI's messages.

    `asked` is the question that is still open. The first of `concerns` is the one being followed up or worked on, and
    when choosing they are all on offer. `retried` names the second tries that this question or step has had.
    """

    phase: Phase = Phase.SCREENING
    asked: Asked | None = None
    concerns: list[Scored] = []
    retried: set[str] = set()
    cbt_answers: list[str] = []


def places(messages: Sequence[Message]) -> list[Place]:
    return [Place.model_validate(message.trace["place"]) for message in messages if "place" in message.trace]


def scored_in(messages: Sequence[Message]) -> list[Scored]:
    return [Scored.model_validate(each) for message in messages for each in message.trace.get("scored", ())]


def worst(found: Sequence[Scored]) -> dict[int, Scored]:
    """A dimension's score for the day is the highest that it was given."""
    kept: dict[int, Scored] = {}
    for each in found:
        if each.dimension not in kept or each.score > kept[each.dimension].score:
            kept[each.dimension] = each
    return kept
