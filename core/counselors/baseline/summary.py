"""A prompt arm's memory: one running summary, written anew after each visit from the old one and that visit's messages.

If no summary can be had, the old one stands, and the start of what the client wrote is kept beside it until one can.
"""

import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from core.counselors import Memory, Role
from core.counselors.prompting import Prompter
from core.llm.answers import AtMost, clip

LONGEST_SUMMARY, LONGEST_EXCERPT, MOST_EXCERPTS = 3000, 1500, 3


class RunningSummary(BaseModel):
    summary: Annotated[str, AtMost(LONGEST_SUMMARY)]


class Excerpt(BaseModel):
    date: datetime.date | None
    said: str


class BaselineMemory(Memory):
    """`excerpts` are the client's own words from the latest visits that no model has summarized."""

    summary: str = Field("", exclude_if=lambda kept: not kept)
    excerpts: list[Excerpt] = Field([], exclude_if=lambda kept: not kept)


async def summarize(prompter: Prompter[BaselineMemory]) -> None:
    turn, memory = prompter.turn, prompter.turn.memory
    if not (said := [message.text for message in turn.messages if message.role is Role.CLIENT]):
        return
    written = await prompter.ask("summary", RunningSummary, max_tokens=2000, memory=memory, messages=turn.messages)
    if written and written.summary:
        memory.summary, memory.excerpts = written.summary, []
        turn.trace["summary"] = written.summary
    else:
        excerpt = Excerpt(date=turn.date, said=clip(" ".join(said), LONGEST_EXCERPT))
        memory.excerpts = [*memory.excerpts, excerpt][-MOST_EXCERPTS:]
