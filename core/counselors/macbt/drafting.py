"""The paper's own use of MACBT: a draft of the next reply, for a clinician who pastes in a conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Message, Role, Turn
from core.counselors.macbt.catalogue import in_words
from core.counselors.macbt.counselor import MACBT
from core.counselors.macbt.memory import Case
from core.counselors.macbt.navigator import RULES, Stage
from core.errors import InputError
from core.llm import Chat, Gateway, Prompt
from core.llm.answers import AtMost

_MESSAGES_NOTICED = 12


class Placement(BaseModel):
    reason: Annotated[str, AtMost(200)]
    stage: Stage


@dataclass(frozen=True)
class DraftReply:
    text: str
    stage: str
    reasoning: Sequence[str]


async def draft_reply(counselor: MACBT, gateway: Gateway, messages: Sequence[Message]) -> DraftReply:
    """It reads no participant's memory, and stores nothing."""
    if not messages or messages[-1].role is not Role.CLIENT:
        raise InputError("The conversation should end with something that the client said.")
    turn = Turn(gateway, Case(read=max(0, len(messages) - _MESSAGES_NOTICED), read_on=1), messages, days=2)
    desk, lines = counselor.desk(turn), "\n".join(f"{each.role.capitalize()}: {each.text}" for each in messages)
    prompt = Prompt(desk.render("monitor"), [Chat("user", lines)], desk.render("place", rules=RULES), max_tokens=120)
    placed = await gateway.ask("place", prompt, Placement)
    await counselor.reflect(turn)
    # With no turns counted, the navigator keeps to the stage that was just chosen.
    first = replace(messages[0], trace={"stage": placed.stage, "turns": 0})
    turn = Turn(gateway, turn.memory, [first, *messages[1:]], days=2)
    text, trace = "".join([piece async for piece in counselor.reply(turn)]).strip(), turn.trace
    if trace.get("handoff"):
        return DraftReply(text, "hand-off", ["The last message is outside what CBT covers."])
    reasoning = [placed.reason, f"The turn went to the {trace['agent']} agent.", trace["why"]]
    reasoning += [
        f"Heard {in_words(it.distortion)}, severity {it.severity}: “{it.utterance}”" for it in turn.memory.occurrences
    ]
    reasoning += [f"Technique: {in_words(trace['technique'])}."] if trace["technique"] else []
    return DraftReply(text, trace["stage"], reasoning)
