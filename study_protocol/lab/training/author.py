"""MACBT as the author of a corpus's replies: with no memory, and nobody waiting."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from core.counselors import Message, Setting, Turn
from core.counselors.macbt import MACBT
from core.counselors.macbt.memory import MACBTMemory, Occurrence
from core.counselors.macbt.navigator import (
    CbtStage,
    Direction,
    Goal,
    MessageKind,
    Position,
    navigate,
    position_in,
    steer,
)
from core.counselors.macbt.options import MACBTOptions
from core.errors import ModelError
from core.llm import Call, Gateway
from core.llm.small.flaws import small_flaw
from core.safety.screen import Screen
from study_protocol.lab.training.filters import Flaw, flaw_in

ANSWERED = ("ok", "stopped", "empty", "invalid", "filtered")
"""The outcomes of a call that reached a working model."""
_INVITATIONS = {"en": "What has been on your mind?", "zh": "最近有什么事让你放不下？"}


class ReplyContext(BaseModel):
    """What the counselor made of a client's message: all that is needed to sample a reply to it again.

    `achieved` is the stage whose goal the message met, `heard` the last distortion so far, and `unread` the readings
    that failed."""

    at: Position
    achieved: CbtStage | None = None
    heard: Occurrence | None = None
    objected: bool = False
    closing: bool = False
    unread: list[str] = []


class CorpusReply(BaseModel):
    text: str
    flaw: Flaw | None = None
    trace: dict[str, object] = {}


class Author(MACBT):
    """`MACBT.reply` drafts before the navigator has decided, to save a person's time. Here that would waste calls."""

    strict_length = True

    def __init__(self, gateway: Gateway, language: str, screen: Screen) -> None:
        super().__init__(MACBTOptions(memory="none"), Setting(language, Path(__file__).parent))
        self.gateway, self.screen = gateway, screen
        self.invitation = _INVITATIONS.get(language, _INVITATIONS["en"])
        self.system = self.prompter(self._turn([], None, gateway)).render("socratic", "system", case=MACBTMemory())

    async def read(self, messages: Sequence[Message], heard: Occurrence | None) -> ReplyContext | None:
        """None if the client's last message is one to hand to a person. It is `closing` if they are leaving."""
        turn, before = self._turn(messages, heard, self.gateway), position_in(messages)
        found, _ = await asyncio.gather(navigate(self.prompter(turn), MACBTMemory()), self.reflect(turn))
        at, kind = steer(before, found, messages[-1].text)
        if kind is MessageKind.OUTSIDE_CBT:
            return None
        return ReplyContext(
            at=at,
            achieved=before.stage if found and found.goal is Goal.MET and kind is not MessageKind.OBJECTION else None,
            heard=next(reversed(turn.memory.occurrences), None),
            objected=kind is MessageKind.OBJECTION,
            closing=kind is MessageKind.LEAVING,
            unread=turn.trace.get("fallbacks", []),
        )

    async def write(self, messages: Sequence[Message], cue: ReplyContext) -> CorpusReply:
        def record(call: Call) -> None:
            calls.append(call)
            self.gateway.record(call)

        calls = list[Call]()
        agents = self.agents(turn := self._turn(messages, cue.heard, replace(self.gateway, record=record)))
        course = Direction(cue.at, MessageKind.OBJECTION if cue.objected else MessageKind.SHARING)
        try:
            text = "".join([piece async for piece in (agents.close() if cue.closing else agents.reply(course))]).strip()
        except ModelError:
            if calls[-1].outcome not in ANSWERED:
                raise
            text = ""
        flaw = flaw_in(text, [each.text for each in messages], self.system, self.screen)
        if not flaw and (name := small_flaw(self.gateway.model, text, [self.system])):
            flaw = Flaw(name)
        return CorpusReply(text=text, flaw=flaw, trace=turn.trace | ({} if cue.closing else cue.at._asdict()))

    def _turn(self, messages: Sequence[Message], heard: Occurrence | None, gateway: Gateway) -> Turn[MACBTMemory]:
        """It is not the last day, or every dialogue would end with a farewell for good."""
        case = MACBTMemory(occurrences=[heard] if heard else [], read=len(messages) - 1, read_on=1)
        return Turn(gateway, case, messages, days=2)
