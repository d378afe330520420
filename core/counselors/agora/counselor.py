"""MentalAgora's four moves. The paper answers one post, so when to debate in a conversation is our own choice."""

import re
from collections.abc import AsyncIterator
from contextlib import aclosing
from pathlib import Path

from core.counselors import Counselor, Memory, Move, Role, Setting, Turn
from core.counselors.agora.attributes import OWN_FILE, load_attributes
from core.counselors.agora.concerns import is_new_concern
from core.counselors.agora.options import AgoraOptions
from core.counselors.agora.panel import Panel, Tailored
from core.counselors.desk import Desk
from core.llm import Prompt, Templates

_RECITING = re.compile(r"\b(?:(?:the|this) client|this counsell?or|private notes)\b|来访者|这位咨询师", re.IGNORECASE)
_TALK_OF_CLIENTS = re.compile(r"client|counsell?or|来访者|咨询师", re.IGNORECASE)


class AgoraMemory(Memory):
    """`read` counts the messages of the day `read_on` that reflection has been through."""

    tailored: Tailored | None = None
    read: int = 0
    read_on: int = 0


class Agora(Counselor[AgoraOptions, AgoraMemory]):
    options_type = AgoraOptions
    memory_type = AgoraMemory

    def __init__(self, options: AgoraOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._templates = Templates(setting.folder / "prompts/agora", Path(__file__).with_name("prompts"))
        every = load_attributes(setting.folder)
        self._seats = options.seats(every)
        self._attributes = {name: every[name] for name in self._seats}

    def files(self) -> list[Path]:
        return [OWN_FILE] if (self.setting.folder / OWN_FILE).exists() else []

    def open(self, turn: Turn[AgoraMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.OPEN, _latest(turn))

    async def reply(self, turn: Turn[AgoraMemory]) -> AsyncIterator[str]:
        tailored = _latest(turn)
        if self.options.has_agents and (tailored is None or self.options.every_turn):
            is_post = len(turn.messages) == 1
            if is_post or tailored or await is_new_concern(self._desk(turn), turn.messages[-1].text, None):
                tailored = await self._tailor(turn, len(turn.messages) - 1) or tailored
        async for sentence in self._speak(turn, Move.REPLY, tailored):
            yield sentence

    def close(self, turn: Turn[AgoraMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.CLOSE, _latest(turn))

    async def reflect(self, turn: Turn[AgoraMemory]) -> None:
        """Keeps what a reply's own debate made, and debates again if the concern has shifted since."""
        memory, messages, shifted_at = turn.memory, turn.messages, None
        for place in range(memory.read if memory.read_on == turn.day else 0, len(messages) - 1):
            answer = messages[place + 1].trace
            if messages[place].role is Role.COUNSELOR or "safety" in answer:
                continue
            if "tailored" in answer:
                memory.tailored, shifted_at = Tailored.model_validate(answer["tailored"]), None
            elif memory.tailored and await is_new_concern(
                self._desk(turn), messages[place].text, memory.tailored.concern
            ):
                shifted_at = place
        if shifted_at is not None:
            memory.tailored = await self._tailor(turn, shifted_at) or memory.tailored
        memory.read, memory.read_on = len(messages), turn.day

    async def _tailor(self, turn: Turn[AgoraMemory], place: int) -> Tailored | None:
        panel = Panel(self._desk(turn), self.options, self._attributes, self._seats)
        if tailored := await panel.tailor(turn.messages[: place + 1]):
            turn.trace["tailored"] = tailored.model_dump()
        return tailored

    async def _speak(self, turn: Turn[AgoraMemory], move: Move, tailored: Tailored | None) -> AsyncIterator[str]:
        """The third stage. A reply ends where it starts to recite the persona, and is written without one if that is at once."""
        theirs = " ".join(each.text for each in turn.messages if each.role is Role.CLIENT)
        spoke, is_their_word = False, _TALK_OF_CLIENTS.search(theirs)
        async with aclosing(turn.gateway.speak(move, self._prompt(turn, move, tailored))) as draft:
            async for sentence in draft:
                if tailored and tailored.persona and not is_their_word and _RECITING.search(sentence):
                    self._desk(turn).note("edits" if spoke else "fallbacks", "recited_persona")
                    break
                spoke = True
                yield sentence
        if tailored and not spoke:
            async for sentence in self._speak(turn, move, tailored.model_copy(update={"persona": ""})):
                yield sentence

    def _prompt(self, turn: Turn[AgoraMemory], move: Move, tailored: Tailored | None) -> Prompt:
        """Until there is a tailored counselor, an arm with agents speaks as the single agent does."""
        desk, influences = self._desk(turn), tailored.influences if tailored else self.options.influences
        attributes = self._attributes if tailored or not self.options.has_agents else {}
        if attributes and influences:
            turn.trace["influences"] = dict(influences)
        persona = tailored.persona if tailored else ""
        system = desk.render("system", persona=persona, attributes=attributes, influences=influences)
        return Prompt(system, turn.history, "" if move is Move.REPLY else desk.render(move))

    def _desk(self, turn: Turn[AgoraMemory]) -> Desk[AgoraMemory]:
        return Desk(turn, self._templates, self.setting.language)


def _latest(turn: Turn[AgoraMemory]) -> Tailored | None:
    """What a reply's debate made is only in its trace, until reflection has caught up."""
    unread = turn.messages[turn.memory.read if turn.memory.read_on == turn.day else 0 :]
    made = [message.trace["tailored"] for message in unread if "tailored" in message.trace]
    return Tailored.model_validate(made[-1]) if made else turn.memory.tailored
