"""Reading how the client took the counselor's last message: Algorithm 1's LLM_evaluate."""

from enum import StrEnum

from pydantic import BaseModel

from core.counselors.caplus.desk import Desk


class Feedback(StrEnum):
    POSITIVE = "positive"
    NEGATIVE = "negative"


class Appraisal(BaseModel):
    feedback: Feedback


async def appraise(desk: Desk) -> Appraisal | None:
    return await desk.ask("appraise", Appraisal, desk.turn.messages[-2:])
