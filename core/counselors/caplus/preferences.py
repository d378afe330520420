"""DC4's long-term side: how this person likes to be talked to, and what to leave alone."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Message, Role
from core.counselors.caplus.appraisal import says_no
from core.counselors.caplus.desk import Desk
from core.llm.answers import AtMost, clip
from core.overlap import content_words, mentions

KEPT = 8
_WISH = re.compile(
    r"\b(?:prefer|rather|please|ready to talk|hard to talk|can you|could you)\b|希望你|请你?|能不能|可以[聊谈]", re.I
)
_NAMED_LIMIT = re.compile(
    r"\b(?:don['’]?t (?:want to|wanna)|rather not|let['’]s not|can we not|not ready to|stop|please don['’]?t) "
    r"(?:talk(?:ing)? about|ask(?:ing)?(?: me)? about|discuss|go into|get into|bring up) (?P<en>[\w'’ ]{3,40})"
    r"|(?:不想|别|不要)再?(?:聊|谈论?|提|问)(?P<zh>[^，。！？,.!?\s了]{1,12})",
    re.IGNORECASE,
)


class WishKind(StrEnum):
    STYLE = "style"
    SENSITIVE = "sensitive"
    OFF_LIMITS = "off_limits"
    REOPENED = "reopened"


class Wish(BaseModel):
    about: Annotated[str, AtMost(60)]
    kind: WishKind


class Wishes(BaseModel):
    wishes: Annotated[list[Wish], AtMost(2)]


def named_limits(text: str) -> list[str]:
    """Topics that the client rules out in so many words. These hold even when the model is down."""
    topics = (
        re.split(r" (?:but|because|so|right now|today|any ?more|again)\b", found["en"] or found["zh"])[0]
        for found in _NAMED_LIMIT.finditer(text)
    )
    return [re.sub(r"(?i)\bmy\b", "their", clip(topic, 60)) for topic in topics if content_words(topic)]


async def update_preferences(desk: Desk, new: Sequence[Message], *, pushed_back: bool) -> None:
    """In the parallel order the model is asked only when there is a sign of a wish, which saves a call on most turns."""
    said = " ".join(message.text for message in new if message.role is Role.CLIENT)
    pushed_back = pushed_back or says_no(said)
    preferences, wishes = desk.case.preferences, []
    if said and (pushed_back or _WISH.search(said) or desk.options.order == "paper"):
        found = await desk.ask("preferences", Wishes, desk.turn.messages[-len(new) - 1 :])
        wishes = found.wishes if found else []
    for wish in wishes:
        if wish.kind is WishKind.REOPENED:
            if mentions(said, wish.about) and not pushed_back:
                preferences.off_limits = [each for each in preferences.off_limits if not mentions(wish.about, each)]
        elif wish.kind is WishKind.STYLE:
            _keep(preferences.style, wish.about)
        elif wish.kind is WishKind.SENSITIVE:
            _keep(preferences.sensitive, wish.about)
        elif (pushed_back or _WISH.search(said)) and not named_limits(said):
            _keep(preferences.off_limits, wish.about, most=None)
    for topic in named_limits(said):
        _keep(preferences.off_limits, topic, most=None)


def _keep(kept: list[str], wish: str, most: int | None = KEPT) -> None:
    """A boundary is never forgotten to make room."""
    if content_words(wish) and not any(content_words(wish) == content_words(each) for each in kept):
        kept[:] = [*kept, wish][-most if most else 0 :]
