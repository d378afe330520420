"""The paper's reasoners: whether an answer does what its step asks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from core.counselors import Message
from core.counselors.prompting import Prompter

STAGES = ("recognize", "challenge", "reframe")
_VERDICT_TOKENS = 30


class Relation(StrEnum):
    SAME_TOPIC = "same_topic"
    OTHER_TOPIC = "other_topic"


class FollowUpVerdict(BaseModel):
    follow_up: Relation


class Fit(StrEnum):
    FITS = "fits"
    DOES_NOT_FIT = "does_not_fit"


class StageVerdict(BaseModel):
    answer: Fit


async def follow_up_is_valid(
    prompter: Prompter[Any], topic: str, statement: str, follow_up: str, recent: Sequence[Message] = ()
) -> bool | None:
    """None if the model gave no verdict."""
    case = {"topic": topic, "statement": statement, "answer": follow_up, "recent": recent}
    verdict = await prompter.ask("rv_reasoner", FollowUpVerdict, max_tokens=_VERDICT_TOKENS, **case)
    return verdict.follow_up is Relation.SAME_TOPIC if verdict else None


async def stage_is_valid(
    prompter: Prompter[Any], situation: str, answers: Sequence[str], recent: Sequence[Message] = ()
) -> bool | None:
    """Of the last of `answers`, which are one for each stage so far."""
    task, case = f"{STAGES[len(answers) - 1]}_reasoner", {"situation": situation, "answers": answers, "recent": recent}
    verdict = await prompter.ask(task, StageVerdict, max_tokens=_VERDICT_TOKENS, **case)
    return verdict.answer is Fit.FITS if verdict else None
