"""One dialogue by two-role simulation, with the paper's stopping rules."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from pydantic import BaseModel

from core.clients import ClientPersona, SimulatedClient
from core.counselors import Message, Role
from core.counselors.macbt.navigator import CbtStage
from core.errors import ModelError
from core.llm import Call
from core.llm.small.flaws import small_flaw
from core.safety.screen import Risk
from study_protocol.lab.training.author import ANSWERED, Author, CorpusReply, ReplyContext
from study_protocol.lab.training.filters import Flaw

TRIES = 5


class Stop(StrEnum):
    GOALS_MET = "goals_met"
    CLIENT_READY = "client_ready"
    TURN_LIMIT = "turn_limit"


class CorpusTurn(BaseModel):
    """A turn. `redone` are the replies that were filtered out. Only a dropped dialogue's last lacks a cue or reply."""

    client: str
    risk: Risk = Risk.NONE
    cue: ReplyContext | None = None
    reply: CorpusReply | None = None
    redone: list[CorpusReply] = []


class Dialogue(BaseModel):
    persona: str
    number: int
    stop: Stop | None = None
    dropped: Flaw | None = None
    exchanges: list[CorpusTurn] = []

    def messages(self) -> list[Message]:
        said = []
        for each in self.exchanges:
            said.append(Message(Role.CLIENT, each.client, risk=each.risk))
            if each.reply:
                said.append(Message(Role.COUNSELOR, each.reply.text, each.reply.trace))
        return said

    def cues(self) -> list[ReplyContext]:
        return [each.cue for each in self.exchanges if each.cue]


async def converse(number: int, persona: ClientPersona, author: Author, turns: int) -> Dialogue:
    """It ends as soon as it is known that it cannot be kept. The invitation is no model's, so only the client sees it."""

    def record(call: Call) -> None:
        calls.append(call)
        author.gateway.record(call)

    dialogue, calls = Dialogue(persona=persona.id, number=number), list[Call]()
    client = SimulatedClient(persona, replace(author.gateway, record=record), author.setting.language)
    while not (dialogue.stop or dialogue.dropped):
        try:
            said = await client.say(1, [Message(Role.COUNSELOR, author.invitation), *dialogue.messages()])
        except ModelError:
            if calls[-1].outcome not in ANSWERED:
                raise
            return dialogue.model_copy(update={"dropped": Flaw.INCOMPLETE})
        dialogue.exchanges.append(CorpusTurn(client=said, risk=author.screen(said).risk))
        dialogue.dropped = await _answer(dialogue, author)
        if not (dialogue.stop or dialogue.dropped) and len(dialogue.exchanges) >= turns:
            dialogue.stop = Stop.TURN_LIMIT
    return dialogue


async def _answer(dialogue: Dialogue, author: Author) -> Flaw | None:
    exchange, messages, cues = dialogue.exchanges[-1], dialogue.messages(), dialogue.cues()
    if exchange.risk is Risk.CRISIS:
        return Flaw.CRISIS
    if small_flaw(author.gateway.model, exchange.client):
        return Flaw.BABBLE
    if not (cue := await author.read(messages, cues[-1].heard if cues else None)):
        return Flaw.HANDED_OFF
    if _goals_met([*cues, cue]):
        dialogue.stop = Stop.GOALS_MET
    elif cue.closing:
        dialogue.stop = Stop.CLIENT_READY
        if all(each.at.stage is CbtStage.ASSESSMENT for each in cues):
            return Flaw.INCOMPLETE
    exchange.cue, cue.closing = cue, dialogue.stop is not None
    for _ in range(TRIES):
        reply = await author.write(messages, cue)
        if not reply.flaw:
            exchange.reply = reply
            break
        exchange.redone.append(reply)
    return reply.flaw


def _goals_met(cues: Sequence[ReplyContext]) -> bool:
    """A distortion, an alternative thought and an agreed experiment, and consolidation is over."""
    achieved = {each.achieved for each in cues}
    is_over = cues[-1].achieved is CbtStage.CONSOLIDATION
    return is_over and cues[-1].heard is not None and achieved >= {CbtStage.RESTRUCTURING, CbtStage.EXPERIMENT}
