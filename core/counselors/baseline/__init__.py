"""The control arm: one short prompt, today's messages, and no memory. The prompt can be the study's own."""

from collections.abc import AsyncIterator
from pathlib import Path

from core.counselors import Counselor, Memory, Move, Options, Setting, Turn
from core.files.reading import read_text
from core.llm import Prompt, Templates


class BaselineOptions(Options):
    prompt: Path | None = None


class Baseline(Counselor[BaselineOptions, Memory]):
    options_type = BaselineOptions
    version = "2"

    def __init__(self, options: BaselineOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._templates = Templates(setting.folder / "prompts/baseline", Path(__file__).with_name("prompts"))
        own = options.prompt
        self._prompt = read_text(setting.folder / own).strip() if own else self._templates.render("aims")

    def files(self) -> list[Path]:
        return [self.options.prompt] if self.options.prompt else []

    def open(self, turn: Turn[Memory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.OPEN, self._templates.render("open"))

    def reply(self, turn: Turn[Memory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.REPLY, "")

    def close(self, turn: Turn[Memory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.CLOSE, self._templates.render("close", last_day=turn.day == turn.days))

    def _speak(self, turn: Turn[Memory], move: Move, note: str) -> AsyncIterator[str]:
        system = self._templates.render("system", prompt=self._prompt, role=turn.role, language=self.setting.language)
        return turn.gateway.speak(move, Prompt(system, turn.history, note))
