"""The assessment navigator: it reads the stage so far, and says which agent speaks next. No stage is ever skipped."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from pydantic import BaseModel

from core.counselors import Message
from core.counselors.macbt.catalogue import Sentence
from core.counselors.macbt.memory import MACBTMemory
from core.counselors.prompting import Prompter

UNREAD_TURNS = 3
"""How long a stage lasts while no model answers the navigator."""
_EARLIER_MESSAGES, _STAGE_MESSAGES = 12, 30
_ASKS_FOR_A_DOCTOR = re.compile(
    r"\b(?:should|can) I (?:stop|quit|double|mix|come off)(?: \w+){0,3} (?:dose|meds|medic\w+|pills|tablets|antidep\w+)"
    r"|\bdiagnose me\b|\bhearing voices\b|(?:能不能|可以|该不该|要不要)[停换加减]药|该吃什么药|幻听|给我诊断",
    re.IGNORECASE,
)
_SAYS_GOODBYE = re.compile(
    r"(?:^|[.!?,] |[，。！])(?:(?:good)?bye|I (?:have|need) to go(?: now)?|that(?:['’]s| is) (?:all|enough) for today"
    r"|再见|拜拜|今天就先?到这里吧?)[.!。！]?$",
    re.IGNORECASE,
)


class CbtStage(StrEnum):
    ASSESSMENT = "assessment"
    SOCRATIC = "socratic"
    RESTRUCTURING = "restructuring"
    EXPERIMENT = "experiment"
    CONSOLIDATION = "consolidation"


class MessageKind(StrEnum):
    SHARING = "sharing"
    OBJECTION = "objection"
    NEW_PROBLEM = "new_problem"
    LEAVING = "leaving"
    OUTSIDE_CBT = "outside_cbt"


class Goal(StrEnum):
    NOT_YET = "not_yet"
    MET = "met"
    SET_ASIDE = "set_aside"


class Navigation(BaseModel):
    """It has to be in before the draft's first sentence is, so it gives no reasons."""

    kind: MessageKind
    goal: Goal


class Placement(BaseModel):
    reason: Sentence
    stage: CbtStage


class Position(NamedTuple):
    """`turns` are the counselor's in this stage so far. For the last `unread` of them, the navigator had no answer."""

    stage: CbtStage = CbtStage.ASSESSMENT
    turns: int = 0
    unread: int = 0


class Direction(NamedTuple):
    """Where the next reply stands, and the kind of message that it answers."""

    at: Position
    kind: MessageKind = MessageKind.SHARING


async def navigate(prompter: Prompter[MACBTMemory], case: MACBTMemory) -> Navigation | None:
    messages = prompter.turn.messages
    stage = position_in(messages).stage
    before = [place for place, it in enumerate(messages) if it.trace.get("stage", stage) != stage]
    # The client's answer to the last stage's last question belongs to that stage.
    begun = before[-1] + 2 if before else 0
    earlier, so_far = messages[:begun][-_EARLIER_MESSAGES:], messages[begun:][-_STAGE_MESSAGES:]
    return await prompter.ask(
        "navigate", Navigation, max_tokens=60, case=case, stage=stage, earlier=earlier, messages=so_far
    )


async def place(prompter: Prompter[MACBTMemory]) -> Placement | None:
    """The stage of a conversation that was held elsewhere."""
    return await prompter.ask("place", Placement, messages=prompter.turn.messages)


def steer(at: Position, found: Navigation | None, said: str) -> Direction:
    """Consolidation lasts until the client brings something new, since only they end a visit."""
    following = Position([*CbtStage, CbtStage.ASSESSMENT][list(CbtStage).index(at.stage) + 1], 1)
    kind = found.kind if found else _kind_without_a_model(said)
    if kind in (MessageKind.OUTSIDE_CBT, MessageKind.LEAVING):
        return Direction(at, kind)
    if found is None:
        if at.unread >= UNREAD_TURNS:
            return Direction(following._replace(unread=1))
        return Direction(Position(at.stage, at.turns + 1, at.unread + 1))
    if kind is MessageKind.NEW_PROBLEM:
        return Direction(Position(CbtStage.ASSESSMENT, 1), kind)
    is_over = found.goal is Goal.SET_ASIDE or (found.goal is Goal.MET and kind is MessageKind.SHARING)
    moves_on = is_over and at.stage is not CbtStage.CONSOLIDATION
    return Direction(following if moves_on else Position(at.stage, at.turns + 1), kind)


def position_in(messages: Sequence[Message]) -> Position:
    traces = (message.trace for message in reversed(messages) if "stage" in message.trace)
    return next((Position(CbtStage(it["stage"]), it["turns"], it.get("unread", 0)) for it in traces), Position())


def _kind_without_a_model(said: str) -> MessageKind:
    if _ASKS_FOR_A_DOCTOR.search(said):
        return MessageKind.OUTSIDE_CBT
    return MessageKind.LEAVING if _SAYS_GOODBYE.search(said.strip()) else MessageKind.SHARING
