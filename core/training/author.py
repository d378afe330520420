"""MACBT as the author of a corpus's replies: with no memory, nobody waiting, and no words but a model's."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from core.counselors import Message, Setting, Turn
from core.counselors.desk import Desk
from core.counselors.macbt import MACBT
from core.counselors.macbt.memory import Case, Occurrence
from core.counselors.macbt.navigator import Goal, Kind, Position, Stage, is_beyond_cbt, navigate, position_in
from core.counselors.macbt.options import MACBTOptions
from core.llm import Gateway, Templates
from core.safety.screen import Screen
from core.training.filters import Flaw, flaw_in

_PROMPTS = Templates(Path(__file__).with_name("prompts"))


class Cue(BaseModel):
    """What the counselor made of a client's message: all that is needed to sample a reply to it again.

    `achieved` is the stage whose goal the message met, `heard` the last distortion so far, and `unread` the readings
    that failed."""

    at: Position
    achieved: Stage | None = None
    heard: Occurrence | None = None
    objected: bool = False
    closing: bool = False
    unread: list[str] = []


class Reply(BaseModel):
    text: str
    flaw: Flaw | None = None
    trace: dict[str, object] = {}


class _Unaided(Desk[Case]):
    def phrase(self, name: str, /, **values: object) -> str:
        """No stock phrase stands in for the model."""
        return ""

    def render(self, template: str, /, **values: object) -> str:
        text = super().render(template, **values)
        if template in ("reply", "close"):
            self.turn.trace["plan"] = text
        brevity = _PROMPTS.render("brevity", language=self.language) if template == "system" else ""
        return f"{text}\n{brevity}".strip()


class Author(MACBT):
    """`MACBT.reply` drafts before the navigator has decided, to save a person's time. Here that would waste calls."""

    def __init__(self, gateway: Gateway, language: str, screen: Screen) -> None:
        super().__init__(MACBTOptions(memory="none"), Setting(language, Path(__file__).parent))
        self.gateway, self.screen = gateway, screen
        desk = super().desk(Turn(gateway, Case()))
        self.system, self.invitation = desk.render("system", case=Case()), desk.phrase("invite")

    def desk(self, turn: Turn[Case]) -> Desk[Case]:
        return _Unaided(turn, self._templates, self.setting.language)

    async def read(self, messages: Sequence[Message], heard: Occurrence | None) -> Cue | None:
        """None if the client's last message is one to hand to a person."""
        if is_beyond_cbt(messages[-1].text):
            return None
        turn, at = self._turn(messages, heard), position_in(messages)
        desk = self.desk(turn)
        found, _ = await asyncio.gather(navigate(desk, at.stage), self.reflect(turn))
        kind, met = found.kind if found else Kind.SHARING, bool(found and found.goal is Goal.MET)
        if kind is Kind.OUTSIDE_CBT and not desk.small:
            return None
        heard, unread = next(reversed(turn.memory.occurrences), None), turn.trace.get("fallbacks", [])
        if kind is Kind.OBJECTION:
            return Cue(at=at, heard=heard, objected=True, unread=unread)
        return Cue(at=at.next(goal_met=met), achieved=at.stage if met else None, heard=heard, unread=unread)

    async def write(self, messages: Sequence[Message], cue: Cue) -> Reply:
        agents = self._agents(turn := self._turn(messages, cue.heard))
        speech = agents.close() if cue.closing else agents.reply(cue.at, objected=cue.objected)
        text = "".join([piece async for piece in speech]).strip()
        flaw = flaw_in(text, [each.text for each in messages], [self.system, turn.trace.pop("plan")], self.screen)
        return Reply(text=text, flaw=flaw, trace=turn.trace)

    def _turn(self, messages: Sequence[Message], heard: Occurrence | None) -> Turn[Case]:
        case = Case(occurrences=[heard] if heard else [], read=len(messages) - 1, read_on=1)
        return Turn(self.gateway, case, messages)
