"""The paper's own use of MACBT: a draft of the next reply, for a clinician who pastes in a conversation."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from core.counselors import Message, Role, Turn
from core.counselors.macbt.catalogue import in_words
from core.counselors.macbt.counselor import MACBT
from core.counselors.macbt.memory import MACBTMemory
from core.counselors.macbt.navigator import CbtStage, Direction, MessageKind, Position, navigate, place, steer
from core.errors import InputError, ModelError
from core.llm import Gateway

_MESSAGES_NOTICED = 12


@dataclass(frozen=True)
class DraftReply:
    text: str
    stage: str
    reasoning: Sequence[str]


async def draft_reply(counselor: MACBT, gateway: Gateway, messages: Sequence[Message]) -> DraftReply:
    """It reads no participant's memory, and stores nothing."""
    if not messages or messages[-1].role is not Role.CLIENT:
        raise InputError("The conversation should end with something that the client said.")
    turn = Turn(gateway, MACBTMemory(read=max(0, len(messages) - _MESSAGES_NOTICED), read_on=1), messages, days=2)
    prompter = counselor.prompter(turn)
    if not (placed := await place(prompter)):
        raise ModelError("The model did not say which stage the conversation is in. Try again.")
    found, _ = await asyncio.gather(navigate(prompter, MACBTMemory()), counselor.reflect(turn))
    at = Position(placed.stage, 1)
    kind, agents = steer(at, found, messages[-1].text).kind, counselor.agents(turn)
    text = "".join([piece async for piece in agents.reply(Direction(at, kind))]).strip()
    if kind is MessageKind.OUTSIDE_CBT:
        return DraftReply(text, "hand-off", ["The last message is outside what CBT covers."])
    reasoning = [placed.reason, f"The turn went to the {turn.trace['agent']} agent.", agents.focus.why]
    reasoning += [f"Heard {it.described}" for it in turn.memory.occurrences]
    if placed.stage is CbtStage.RESTRUCTURING and agents.focus.targets:
        reasoning.append(f"Techniques recommended: {in_words(', '.join(agents.focus.targets[0].use))}.")
    return DraftReply(text, placed.stage, reasoning)
