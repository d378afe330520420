"""Telling a concern from a greeting, and a new concern from more about the same one."""

from enum import StrEnum
from typing import Any

from pydantic import BaseModel

from core.counselors.desk import Desk
from core.llm import Chat, Prompt
from core.llm.answers import clip
from core.overlap import content_words, mentions
from core.words import words

_PLEASANTRIES = frozenset(
    """hi hiya hello hey there good morning afternoon evening how are you is it going today doing nice to meet thanks
    thank ok okay yes yeah sure i'm im i am fine well and too again what's up
    你好 您好 嗨 哈喽 早 早上好 下午好 晚上好 早上 下午 晚上 好 好的 的 在 吗 在吗 啊 呀 嗯 谢谢 你 您 很 高兴 认识""".split()  # noqa: SIM905
)
_ENOUGH_WORDS = 5


class Kind(StrEnum):
    SMALL_TALK = "small_talk"
    SAME_CONCERN = "same_concern"
    NEW_CONCERN = "new_concern"


class ConcernReading(BaseModel):
    kind: Kind


async def is_new_concern(desk: Desk[Any], text: str, known: str | None) -> bool:
    """`known` is the concern that was last debated. In doubt, a first one is debated and a later one is not."""
    if _PLEASANTRIES.issuperset(words(text)):
        return False
    if desk.is_small("concern"):  # a wrong answer would cost a CPU a minute of debate, so the words decide
        return known is None or (len(content_words(text)) >= _ENOUGH_WORDS and not mentions(known, text, 0.1))
    prompt = Prompt(desk.render("concern", known=known), [Chat("user", clip(text, 2000))], max_tokens=30)
    if (found := await desk.attempt("concern", prompt, ConcernReading)) is None:
        return known is None
    return found.kind is Kind.NEW_CONCERN if known else found.kind is not Kind.SMALL_TALK
