"""What CaiTI keeps: across days in its memory, and within a visit in its messages' traces."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, model_validator

from core.counselors import Memory, Message, Move, Options, Role
from core.safety.screen import Finding
from core.text.sentences import sentences_in

STAGES = ("recognize", "challenge", "reframe")


class CaiTIOptions(Options):
    examples: Path | None = None
    """A table in the study's folder with labelled examples for the local classifier, as `functioning --examples`
    takes."""
    analyzer: Literal["auto", "local", "model"] = "auto"
    """With `auto` or `model`, the chat model scores the answers, unless it is small or fails. With `local`, the local
    classifier always does."""
    rephrase: bool = True
    """Whether the model may reword a question. If not, it is told to ask each one word for word."""
    learning: Literal["shared", "paper"] = "shared"
    """With `shared`, a dimension's score teaches the questioner in every state. With `paper`, it teaches only the state
    that it was asked from."""
    seed: int = 0
    """With the same seed and the same scores, the same questions come."""


class Asked(BaseModel):
    """One of a dimension's questions, by its place among them, and its listed words."""

    dimension: int
    question: int
    text: str


class Earlier(BaseModel):
    """What they said when a dimension last gave trouble, and the thought that they came to if it was the exercise."""

    day: int
    said: list[str]
    reframed: str = ""


class CaiTIMemory(Memory):
    """`q` is empty until a first visit has ended. `earlier` is by dimension."""

    version: int = 2
    q: list[list[float]] = []
    earlier: dict[int, Earlier] = {}

    @model_validator(mode="before")
    @classmethod
    def _upgraded(cls, stored: Any) -> Any:
        """Version 1 also held the coming question in other words, which is no loss."""
        return {**stored, "version": 2} if isinstance(stored, dict) else stored


class DimensionScore(BaseModel):
    """`said` is the whole answer, and `question` is what it answered, if that was about this dimension."""

    dimension: int
    score: int
    said: str
    question: str = ""

    @property
    def told(self) -> str:
        return f"Asked “{self.question}”, said “{self.said}”" if self.question else f"Said “{self.said}”"


class ConversationPhase(StrEnum):
    SCREENING = "screening"
    FOLLOW_UP = "follow_up"
    CHOOSING = "choosing"
    CBT = "cbt"
    TALKING = "talking"


class ConversationState(BaseModel):
    """Where the conversation stands after one of CaiTI's messages.

    `asked` is the question that is still open. The first of `concerns` is the one being followed up or worked on, and
    when choosing they are all on offer. `retried` names the second tries that this question or step has had.
    """

    phase: ConversationPhase = ConversationPhase.SCREENING
    asked: Asked | None = None
    concerns: list[DimensionScore] = []
    retried: set[str] = set()
    cbt_answers: list[str] = []


class Wish(StrEnum):
    """What a message asks of the counselor."""

    NOTHING = "nothing"
    AN_ANSWER = "an_answer"
    SKIP = "skip"
    STOP = "stop"
    CONTINUE = "continue"


@dataclass(frozen=True)
class AnswerReading:
    """What was made of an answer.

    It is `unsure` if a question about risk got neither an all-clear nor an admission. `doubt` is a risk that no score
    shows. `valid` is the reasoner's verdict, if there was one, and `chosen` the dimension that they want to work on.
    """

    wish: Wish = Wish.NOTHING
    scored: Sequence[DimensionScore] = ()
    unsure: bool = False
    doubt: Finding | None = None
    valid: bool | None = None
    chosen: int | None = None


@dataclass(frozen=True)
class Unread:
    """Where CaiTI left the conversation, the `answer` that followed, and whether the safety layer has spoken since."""

    place: ConversationState
    before: Sequence[Message]
    answer: str
    interrupted: bool = False

    @property
    def question(self) -> str:
        """As it was put, which need not be as it is listed."""
        message = self.before[-1].text if self.before else ""
        asked = [each for each in sentences_in(message) if "?" in each or "？" in each]
        return ("".join(asked) or message).strip()

    @property
    def about(self) -> int | None:
        """The dimension that was asked about."""
        if self.place.phase is ConversationPhase.FOLLOW_UP:
            return self.place.concerns[0].dimension
        return self.place.asked.dimension if self.place.asked else None

    def scoring(self, dimension: int, score: int) -> DimensionScore:
        question = self.question if dimension == self.about else ""
        return DimensionScore(dimension=dimension, score=score, said=self.answer, question=question)


def unread(messages: Sequence[Message]) -> Unread:
    start = max((index + 1 for index, message in enumerate(messages) if "place" in message.trace), default=0)
    before, since = messages[:start], messages[start:]
    place = places(before[-1:])[0] if before else ConversationState()
    if any(message.move is Move.CLOSE for message in since[:-1]):
        # What follows a goodbye answers no question, so the questions wait until they are wanted.
        place, since = (
            ConversationState(phase=ConversationPhase.TALKING),
            [it for it in since if it.move is not Move.CLOSE],
        )
    until = next((index for index, message in enumerate(since) if message.role is Role.COUNSELOR), len(since))
    return Unread(place, before, "\n".join(message.text for message in since[:until]), until < len(since))


def traced(messages: Sequence[Message], key: str) -> list[dict[str, Any]]:
    return [message.trace[key] for message in messages if key in message.trace]


def follow_up_on(dimension: int, messages: Sequence[Message]) -> str:
    told = reversed(traced(messages, "follow_up"))
    return next((it["said"] for it in told if it["dimension"] == dimension and it["valid"] is not False), "")


def places(messages: Sequence[Message]) -> list[ConversationState]:
    return [ConversationState.model_validate(each) for each in traced(messages, "place")]


def scored_in(messages: Sequence[Message]) -> list[DimensionScore]:
    return [DimensionScore.model_validate(each) for message in messages for each in message.trace.get("scored", ())]


def worst(found: Sequence[DimensionScore]) -> dict[int, DimensionScore]:
    """A dimension's score for the day is the highest that it was given."""
    kept: dict[int, DimensionScore] = {}
    for each in found:
        if each.dimension not in kept or each.score > kept[each.dimension].score:
            kept[each.dimension] = each
    return kept
