"""The control arm: one short prompt, today's messages, and no memory."""

from collections.abc import AsyncIterator
from pathlib import Path

from core.counselors import Counselor, Memory, Move, Options, Setting, Turn
from core.llm import Prompt, Templates


class Baseline(Counselor[Options, Memory]):
    def __init__(self, options: Options, setting: Setting) -> None:
        super().__init__(options, setting)
        self._templates = Templates(setting.folder / "prompts/baseline", Path(__file__).with_name("prompts"))
        self._system = self._templates.render("system")

    def open(self, turn: Turn[Memory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.OPEN, self._templates.render("open"))

    def reply(self, turn: Turn[Memory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.REPLY, "")

    def close(self, turn: Turn[Memory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.CLOSE, self._templates.render("close"))

    def _speak(self, turn: Turn[Memory], move: Move, note: str) -> AsyncIterator[str]:
        return turn.gateway.speak(move, Prompt(self._system, turn.history, note))
