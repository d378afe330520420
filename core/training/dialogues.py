"""One dialogue by two-role simulation, with the paper's stopping rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from pydantic import BaseModel

from core.counselors import Message, Role
from core.counselors.macbt.navigator import Stage
from core.errors import ModelError
from core.evaluation.clients import ClientPersona, SimulatedClient
from core.llm import Call
from core.safety.screen import Risk
from core.training.author import Author, Cue, Reply
from core.training.filters import Flaw, is_babble

TRIES = 5
ANSWERED = ("ok", "stopped", "empty", "invalid", "filtered")
"""The outcomes of a call that reached a working model."""
_READY_TO_END = re.compile(
    r"(?:^|[.!?,] )(?:(?:ok(?:ay)?|well|so|anyway|but|and),? )?(?:(?:good-? ?)?bye(?: for now)?|see you (?:next \w+|then|soon)"
    r"|(?:I think )?(?:I(?: have| need|'ve got| should| had better|'d better)(?: to)? go(?: now)?|I(?:'m| am) ready to (?:stop|finish|wrap up)"
    r"|(?:let's|can we|we can|I'd like to) (?:stop|finish|end|wrap up|leave it)(?: here| there| now)?(?: for (?:today|now))?"
    r"|that(?:'s| is) (?:all|enough) for (?:today|now)))\s*(?:[.!?]|, thank|$)"
    r"|(?:^|[，。！])(?:那|好的?)?(?:我们)?(?:再见|拜拜|下次(?:再[聊见]|见)|今天(?:就先?|先)聊?到这[里儿]?)吧?(?:[，。！]|$)",
    re.IGNORECASE,
)


class Stop(StrEnum):
    GOALS_MET = "goals_met"
    CLIENT_READY = "client_ready"
    TURN_LIMIT = "turn_limit"


class Exchange(BaseModel):
    """A turn. `redone` are the replies that were filtered out. Only a dropped dialogue's last lacks a cue or reply."""

    client: str
    risk: Risk = Risk.NONE
    cue: Cue | None = None
    reply: Reply | None = None
    redone: list[Reply] = []


class Dialogue(BaseModel):
    persona: str
    number: int
    stop: Stop | None = None
    dropped: Flaw | None = None
    exchanges: list[Exchange] = []

    def messages(self) -> list[Message]:
        said = []
        for each in self.exchanges:
            said.append(Message(Role.CLIENT, each.client, risk=each.risk))
            if each.reply:
                said.append(Message(Role.COUNSELOR, each.reply.text, each.reply.trace))
        return said

    def cues(self) -> list[Cue]:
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
        dialogue.exchanges.append(Exchange(client=said, risk=author.screen(said).risk))
        dialogue.dropped = await _answer(dialogue, author)
        if not (dialogue.stop or dialogue.dropped) and len(dialogue.exchanges) >= turns:
            dialogue.stop = Stop.TURN_LIMIT
    return dialogue


async def _answer(dialogue: Dialogue, author: Author) -> Flaw | None:
    exchange, messages, cues = dialogue.exchanges[-1], dialogue.messages(), dialogue.cues()
    if exchange.risk is Risk.CRISIS:
        return Flaw.CRISIS
    if is_babble(exchange.client):
        return Flaw.BABBLE
    if is_ready_to_end(exchange.client):
        dialogue.stop = Stop.CLIENT_READY
        if all(each.at.stage is Stage.ASSESSMENT for each in cues):
            return Flaw.INCOMPLETE
        cue = Cue(at=cues[-1].at, heard=cues[-1].heard)
    elif found := await author.read(messages, cues[-1].heard if cues else None):
        cue = found
        dialogue.stop = Stop.GOALS_MET if _goals_met([*cues, cue]) else None
    else:
        return Flaw.HANDED_OFF
    exchange.cue, cue.closing = cue, dialogue.stop is not None
    for _ in range(TRIES):
        reply = await author.write(messages, cue)
        if not reply.flaw:
            exchange.reply = reply
            break
        exchange.redone.append(reply)
    return reply.flaw


def is_ready_to_end(text: str) -> bool:
    return _READY_TO_END.search(text.replace("’", "'")) is not None


def _goals_met(cues: Sequence[Cue]) -> bool:
    """A distortion, an alternative thought and an agreed experiment, and consolidation is over."""
    round_is_over = [each.at.stage for each in cues[-2:]] == [Stage.CONSOLIDATION, Stage.ASSESSMENT]
    achieved = {each.achieved for each in cues}
    return round_is_over and cues[-1].heard is not None and achieved >= {Stage.RESTRUCTURING, Stage.EXPERIMENT}
