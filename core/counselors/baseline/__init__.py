"""The control arm: one short prompt and today's messages. The prompt can be the study's own, and can have a memory.

The shipped prompt, `prompts/aims.j2`, has the four aims of the CA+ paper's control: empathy, suggestions from
psychology, support and encouragement. `summary.py` keeps the optional memory.

Departures from the paper:

- The words are our own, and model-written.
- It is told not to end the conversation, since only the client ends a visit.
- It greets and says goodbye, knowing which visit is the last, so that a visit has the same shape in every arm.
"""

from collections.abc import AsyncIterator
from pathlib import Path

from core.counselors import Counselor, Move, Options, Setting, Turn
from core.counselors.baseline.summary import BaselineMemory, summarize
from core.counselors.prompting import Prompter, Prompts
from core.files.reading import read_text


class BaselineOptions(Options):
    """The baseline is one short prompt and today's messages. An arm can give both options directly, outside
    `options`."""

    prompt: Path | None = None
    """A text file in the study's folder that replaces the system prompt. An empty file sends none."""
    memory: bool = False
    """Whether it remembers earlier visits, by a running summary that is written after each."""


class Baseline(Counselor[BaselineOptions, BaselineMemory]):
    options_type = BaselineOptions
    memory_type = BaselineMemory
    version = "2"

    def __init__(self, options: BaselineOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._prompts, own = Prompts(Path(__file__).with_name("prompts"), setting), options.prompt
        self._prompt = read_text(setting.folder / own).strip() if own else self._prompts.full.render("aims")

    @property
    def reflects_on_replies(self) -> bool:
        return False

    def files(self) -> list[Path]:
        return [self.options.prompt] if self.options.prompt else []

    def open(self, turn: Turn[BaselineMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.OPEN, "open")

    def reply(self, turn: Turn[BaselineMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.REPLY, None)

    def close(self, turn: Turn[BaselineMemory]) -> AsyncIterator[str]:
        return self._speak(turn, Move.CLOSE, "close")

    async def reflect(self, turn: Turn[BaselineMemory]) -> None:
        if self.options.memory and turn.closed:
            await summarize(Prompter(turn, self._prompts))

    def _speak(self, turn: Turn[BaselineMemory], move: Move, note: str | None) -> AsyncIterator[str]:
        memory = turn.memory if self.options.memory else None
        prompter = Prompter(turn, self._prompts, {"prompt": self._prompt, "memory": memory})
        return prompter.speak(move, note, system=("system", "earlier"))
