"""Putting a question in other words. What Yes scores belongs to the question, so its polarity must not change."""

import re
from enum import StrEnum

from pydantic import BaseModel

from core.counselors.caiti.dimensions import Question
from core.counselors.caiti.state import CaiTIMemory
from core.counselors.desk import Desk
from core.llm import Chat, Prompt
from core.safety.guard import breach

_NEGATION = re.compile(
    r"\b(?:not|no|never|without|hardly|rarely|cannot)\b|n['’]t|(?<!是)不(?!是)|(?<!有)没|无", re.IGNORECASE
)
_ONE_QUESTION = re.compile(r"(?!(?:how|what|why|when|which|who)\b(?!.*,))[^.?!。？！\n]+[?？]", re.IGNORECASE)


class Rephrasing(BaseModel):
    question: str


class Meaning(StrEnum):
    DOING_WELL = "doing_well"
    HAS_A_PROBLEM = "has_a_problem"
    NOT_YES_OR_NO = "not_a_yes_or_no_question"


class Polarity(BaseModel):
    yes_means: Meaning


async def rephrase(desk: Desk[CaiTIMemory], question: Question) -> str | None:
    """None unless it passes two checks: of its form and negations, and by a model that has not seen the original."""
    original = question.text[desk.language]
    made = await desk.attempt("rephrase", Prompt(desk.render("rephrase"), [Chat("user", original)]), Rephrasing)
    text = made.question.strip() if made else ""
    same_negations = len(_NEGATION.findall(text)) == len(_NEGATION.findall(original))
    if _ONE_QUESTION.fullmatch(text) and same_negations and len(text) < 2 * len(original) and not breach(text):
        read = await desk.attempt("polarity", Prompt(desk.render("polarity"), [Chat("user", text)]), Polarity)
        if read and read.yes_means is (Meaning.HAS_A_PROBLEM if question.yes > question.no else Meaning.DOING_WELL):
            return text
    desk.turn.trace["rephrasing_refused"] = text
    return None
