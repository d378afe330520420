"""The paper's reasoners: whether an answer does what its step asks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from core.counselors.desk import Desk
from core.llm import Chat, Prompt
from core.llm.answers import clip

STAGES = ("recognize", "challenge", "reframe")
_LONGEST = 600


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


async def follow_up_is_valid(desk: Desk[Any], topic: str, statement: str, follow_up: str) -> bool | None:
    """None if the model gave no verdict."""
    prompt = _prompt(desk, "rv_reasoner", {"Topic": topic, "Statement": statement, "Follow-up": follow_up})
    verdict = await desk.attempt("rv_reasoner", prompt, FollowUpVerdict)
    return verdict.follow_up is Relation.SAME_TOPIC if verdict else None


async def stage_is_valid(desk: Desk[Any], situation: str, answers: Sequence[str]) -> bool | None:
    """Of the last of `answers`, which are one for each stage so far."""
    task, earlier = (
        f"{STAGES[len(answers) - 1]}_reasoner",
        dict(zip(("Thought", "Challenge"), answers[:-1], strict=False)),
    )
    verdict = await desk.attempt(
        task, _prompt(desk, task, {"Situation": situation, **earlier, "Answer": answers[-1]}), StageVerdict
    )
    return verdict.answer is Fit.FITS if verdict else None


def _prompt(desk: Desk[Any], name: str, lines: dict[str, str]) -> Prompt:
    system, examples = desk.templates.few_shot(name)
    case = "\n".join(f"{label}: {clip(text, _LONGEST)}" for label, text in lines.items())
    return Prompt(system, [*examples, Chat("user", case)], max_tokens=30)
