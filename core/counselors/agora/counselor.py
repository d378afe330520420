"""MentalAgora's four moves. The paper answers one post, so when to debate in a conversation is our own choice."""

from collections.abc import AsyncIterator, Sequence
from enum import StrEnum
from functools import partial
from itertools import zip_longest
from pathlib import Path

from pydantic import BaseModel

from core.counselors import Counselor, Memory, Message, Move, Role, Setting, Turn
from core.counselors.agora.attributes import LEVELS, OWN_FILE, load_attributes
from core.counselors.agora.options import AgoraOptions
from core.counselors.agora.panel import Panel, Tailored
from core.counselors.interface import Tries
from core.counselors.prompting import Prompter, Prompts
from core.text.overlap import content_words

_WORDS_OF_A_CONCERN = 4


class ConcernKind(StrEnum):
    SMALL_TALK = "small_talk"
    SAME_CONCERN = "same_concern"
    NEW_PICTURE = "new_picture"
    NEW_CONCERN = "new_concern"


class ConcernReading(BaseModel):
    kind: ConcernKind


class AgoraMemory(Memory):
    """`read` counts the messages of the day `read_on` that reflection has been through."""

    tailored: Tailored | None = None
    read: int = 0
    read_on: int = 0


class Agora(Counselor[AgoraOptions, AgoraMemory]):
    options_type = AgoraOptions
    memory_type = AgoraMemory
    version = "2"

    def __init__(self, options: AgoraOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._prompts = Prompts(Path(__file__).with_name("prompts"), setting)
        every = load_attributes(setting.folder)
        self._seats = options.seats(every)
        self._attributes = {name: every[name] for name in self._seats}

    def files(self) -> list[Path]:
        return [OWN_FILE] if (self.setting.folder / OWN_FILE).exists() else []

    def open(self, turn: Turn[AgoraMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.OPEN, _latest(turn))

    async def reply(self, turn: Turn[AgoraMemory]) -> AsyncIterator[str]:
        tailored = _latest(turn)
        if self.options.has_agents and await self._debates_first(turn, tailored):
            tailored = await self._tailor(turn, tailored)
        async for sentence in self._speak(turn, Move.REPLY, tailored):
            yield sentence

    def close(self, turn: Turn[AgoraMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.CLOSE, _latest(turn))

    async def reflect(self, turn: Turn[AgoraMemory]) -> None:
        """Keeps what a reply's own debate made, and debates whatever else calls for it."""
        tailored = _latest(turn)
        left_to_replies = self.options.every_turn or (self.options.debate_first and not tailored)
        if self.options.has_agents and not left_to_replies and await _calls_for_debate(self._prompter(turn), tailored):
            tailored = await self._tailor(turn, tailored)
        turn.memory.tailored, turn.memory.read, turn.memory.read_on = tailored, len(turn.messages), turn.day

    def rare_tasks(self, turn: Turn[AgoraMemory]) -> Tries:
        return {"debate": partial(self._tailor, turn, None)} if self.options.has_agents else {}

    async def _debates_first(self, turn: Turn[AgoraMemory], tailored: Tailored | None) -> bool:
        if _is_post(turn):
            return True
        if tailored:
            return self.options.every_turn
        waits = self.options.debate_first or self.options.every_turn
        return waits and await _calls_for_debate(self._prompter(turn), None)

    async def _tailor(self, turn: Turn[AgoraMemory], earlier: Tailored | None) -> Tailored | None:
        panel = Panel(self._prompter(turn), self.options, self._attributes, self._seats, earlier)
        return await panel.tailor() or earlier

    def _speak(self, turn: Turn[AgoraMemory], move: Move, tailored: Tailored | None) -> AsyncIterator[str]:
        """The third stage. Until there is a tailored counselor, an arm with agents speaks as the single agent does."""
        influences = tailored.influences if tailored else self.options.influences
        attributes = self._attributes if tailored or not self.options.has_agents else {}
        if attributes and influences:
            turn.trace["influences"] = dict(influences)
        note, persona = None if move is Move.REPLY else move, tailored.persona if tailored else ""
        return self._prompter(turn).speak(move, note, persona=persona, attributes=attributes, influences=influences)

    def _prompter(self, turn: Turn[AgoraMemory]) -> Prompter[AgoraMemory]:
        values = {"messages": turn.messages, "is_post": _is_post(turn), "closed": turn.closed, "levels": LEVELS}
        return Prompter(turn, self._prompts, values)


async def _calls_for_debate(prompter: Prompter[AgoraMemory], tailored: Tailored | None) -> bool:
    """At a first concern, and when the talk has outgrown the tailored counselor.

    While no model answers, each visit's first message of some substance is debated.
    """
    turn = prompter.turn
    heard = tailored.heard if tailored and tailored.day == turn.day else 0
    since = turn.messages[heard:]
    if not (told := _told(since)) or (turn.closed and turn.day == turn.days):
        return False
    reading = await prompter.ask("concern", ConcernReading, max_tokens=30, tailored=tailored, since=since)
    if reading is None:
        return not heard and any(len(content_words(text)) >= _WORDS_OF_A_CONCERN for text in told)
    turn.trace["concern"] = reading.kind
    if reading.kind is ConcernKind.SAME_CONCERN and tailored:
        return turn.closed  # the next visit will have the persona and nothing else
    return reading.kind is not ConcernKind.SMALL_TALK


def _told(messages: Sequence[Message]) -> list[str]:
    """What the client said, less what the safety layer answered."""
    followed = zip_longest(messages, messages[1:])
    return [it.text for it, answer in followed if it.role is Role.CLIENT and not (answer and "safety" in answer.trace)]


def _is_post(turn: Turn[AgoraMemory]) -> bool:
    """A visit begins with the counselor's greeting, so a lone message is the paper's case."""
    return len(turn.messages) == 1 and turn.messages[0].role is Role.CLIENT


def _latest(turn: Turn[AgoraMemory]) -> Tailored | None:
    """What a reply's debate made is only in its trace, until reflection has caught up."""
    unread = turn.messages[turn.memory.read if turn.memory.read_on == turn.day else 0 :]
    made = [message.trace["tailored"] for message in unread if "tailored" in message.trace]
    return Tailored.model_validate(made[-1]) if made else turn.memory.tailored
