"""A short reading of the client's message in its context: Algorithm 1's LLM_evaluate, and DC4's real-time detection."""

from enum import StrEnum

from pydantic import BaseModel

from core.counselors.caplus.memory import CAPlusMemory
from core.counselors.prompting import Prompter

CONTEXT_MESSAGES = 10
"""How many messages before the newest one a step reads, as in the paper."""


class Want(StrEnum):
    LISTENING = "listening"
    ANSWER = "answer"
    ADVICE = "advice"
    PLAN = "plan"
    CHANGE = "change"


class Emotion(StrEnum):
    CALM = "calm"
    HOPEFUL = "hopeful"
    SAD = "sad"
    ANXIOUS = "anxious"
    ANGRY = "angry"
    ASHAMED = "ashamed"
    OVERWHELMED = "overwhelmed"


class Stance(StrEnum):
    OPEN = "open"
    GUARDED = "guarded"
    OBJECTS = "objects"


class Feedback(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"


class Pathway(StrEnum):
    """Which of the two leads. Every reply has some of both."""

    GUIDANCE = "guidance"
    EMPATHY = "empathy"


class Appraisal(BaseModel):
    """Three labels, so that it is in by the time the draft has a first sentence."""

    wants: Want
    emotion: Emotion
    stance: Stance

    @property
    def feedback(self) -> Feedback:
        return Feedback.NEGATIVE if self.stance is Stance.OBJECTS else Feedback.POSITIVE

    @property
    def pathway(self) -> Pathway:
        held_back = self.emotion is Emotion.OVERWHELMED or self.stance is Stance.GUARDED
        return Pathway.EMPATHY if held_back else Pathway.GUIDANCE


async def appraise(prompter: Prompter[CAPlusMemory]) -> Appraisal | None:
    *before, newest = prompter.turn.messages[-CONTEXT_MESSAGES - 1 :]
    action = before[-1].trace.get("action") if before else None
    return await prompter.ask("appraise", Appraisal, max_tokens=100, before=before, newest=newest, action=action)
