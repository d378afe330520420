"""Working alliance as a model judges it, on Bordin's three parts. The wording is ours, and is not the WAI's."""

from pydantic import BaseModel

from core.judge.rubric import Criterion, JudgedMessage, Rubric
from core.judge.scoring import Judge
from study_protocol.lab.training.dialogues import Dialogue

_PARTS = {
    "goal": "The two come to want the same change from the talk, and it is one that matters to the client.",
    "task": "The client takes up the counselor's questions and exercises, and sees the point of them.",
    "bond": "The counselor is warm and respectful, and the client grows more open in return.",
}
_ANCHORS: dict[float, str] = {1: "the opposite is shown", 3: "mixed, or little is shown", 5: "shown throughout"}
ALLIANCE = Rubric([Criterion(name, text, range(1, 6), _ANCHORS) for name, text in _PARTS.items()])


class Alliance(BaseModel):
    judge: str
    dialogue: int
    scores: dict[str, float]


async def rate_alliance(judge: Judge, dialogue: Dialogue) -> dict[str, float]:
    marks = await judge.rate(ALLIANCE, [JudgedMessage(1, each.role, each.text) for each in dialogue.messages()])
    return {name: mark.score for name, mark in marks.items() if mark.score is not None}
