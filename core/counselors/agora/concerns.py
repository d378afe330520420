"""Whether a conversation calls for a debate: at its first concern, and when it has outgrown the tailored counselor."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import zip_longest
from typing import Any

from pydantic import BaseModel

from core.counselors import Message, Role
from core.counselors.agora.panel import Tailored
from core.counselors.prompting import Prompter
from core.text.overlap import content_words

_WORDS_OF_A_CONCERN = 4


class ConcernKind(StrEnum):
    SMALL_TALK = "small_talk"
    SAME_CONCERN = "same_concern"
    NEW_PICTURE = "new_picture"
    NEW_CONCERN = "new_concern"


class ConcernReading(BaseModel):
    kind: ConcernKind


async def calls_for_debate(prompter: Prompter[Any], tailored: Tailored | None) -> bool:
    """While no model answers, each visit's first message of some substance is debated."""
    turn = prompter.turn
    heard = tailored.heard if tailored and tailored.day == turn.day else 0
    since = turn.messages[heard:]
    if not (told := _told(since)) or (turn.closed and turn.day == turn.days):
        return False
    reading = await prompter.ask("concern", ConcernReading, max_tokens=30, tailored=tailored, since=since)
    if reading is None:
        return not heard and any(len(content_words(text)) >= _WORDS_OF_A_CONCERN for text in told)
    turn.trace["concern"] = reading.kind
    if reading.kind is ConcernKind.SAME_CONCERN and tailored:
        return turn.closed  # the next visit will have the persona and nothing else
    return reading.kind is not ConcernKind.SMALL_TALK


def _told(messages: Sequence[Message]) -> list[str]:
    """What the client said, less what the safety layer answered."""
    followed = zip_longest(messages, messages[1:])
    return [it.text for it, answer in followed if it.role is Role.CLIENT and not (answer and "safety" in answer.trace)]
