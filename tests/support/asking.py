"""One prompt and one schema, for tests of the gateway."""

from typing import Annotated

from pydantic import BaseModel

from core.llm import Chat, Prompt
from core.llm.answers import AtMost

PROMPT = Prompt("Be kind.", [Chat("user", "I am tired.")], max_tokens=300)


class Note(BaseModel):
    text: Annotated[str, AtMost(30)]
    tags: Annotated[list[str], AtMost(2)] = []


async def speak(gateway, prompt=PROMPT):
    return [sentence async for sentence in gateway.speak("reply", prompt)]


def delta(**fields):
    return {"choices": [{"index": 0, "delta": fields}]}
