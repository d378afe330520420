"""DC4's long-term side: how this person likes to be helped, and what to leave alone."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Message
from core.counselors.caplus.memory import CAPlusMemory
from core.counselors.prompting import Prompter
from core.llm.answers import AtMost

_Lines = Annotated[list[Annotated[str, AtMost(240)]], AtMost(8)]


class Wishes(BaseModel):
    """Boundaries are added and lifted one by one, so that none is lost by being left out."""

    style: _Lines
    sensitive: _Lines
    newly_off_limits: _Lines
    reopened: list[int]


async def update_preferences(prompter: Prompter[CAPlusMemory], messages: Sequence[Message]) -> None:
    kept = prompter.turn.memory.preferences
    if wishes := await prompter.ask("preferences", Wishes, messages=messages):
        kept.style, kept.sensitive = wishes.style or kept.style, wishes.sensitive or kept.sensitive
        standing = [topic for number, topic in enumerate(kept.off_limits, 1) if number not in wishes.reopened]
        kept.off_limits = list(dict.fromkeys(filter(None, [*standing, *wishes.newly_off_limits])))
