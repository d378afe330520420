"""MACBT's four moves."""

from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from core.counselors import Correction, Counselor, Note, Setting, Turn
from core.counselors.interface import Tries
from core.counselors.macbt.agents import Agents
from core.counselors.macbt.catalogue import OWN_FILE, in_words, load_catalogue
from core.counselors.macbt.focus import Focus, focus_of
from core.counselors.macbt.memory import MACBTMemory
from core.counselors.macbt.monitor import review
from core.counselors.macbt.navigator import Direction, MessageKind, Navigation, Position, navigate, position_in, steer
from core.counselors.macbt.noticing import notice
from core.counselors.macbt.options import MACBTOptions
from core.counselors.macbt.rare_tasks import rare_tasks
from core.counselors.macbt.reports import after_visit, before_visit
from core.counselors.prompting import Prompter, Prompts
from core.llm.embeddings import embed
from core.safety.screen import Category, Finding, Risk


class MACBT(Counselor[MACBTOptions, MACBTMemory]):
    options_type = MACBTOptions
    memory_type = MACBTMemory
    version = "2"
    strict_length = False
    """Whether it asks for the corpus's limit in every message, and not only as a rule."""

    def __init__(self, options: MACBTOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._prompts = Prompts(Path(__file__).with_name("prompts"), setting)
        self._catalogue = load_catalogue(setting.folder)

    def prepare(self) -> None:
        if self.options.has_cd_memory and self.setting.language == "en":
            embed(["Hello"])

    def files(self) -> list[Path]:
        return [OWN_FILE] if (self.setting.folder / OWN_FILE).exists() else []

    def open(self, turn: Turn[MACBTMemory]) -> AsyncIterator[str]:
        return self.agents(turn).open()

    def reply(self, turn: Turn[MACBTMemory]) -> AsyncIterator[str]:
        """The present stage's agent drafts while the navigator reads, and is overruled only if the course changes."""
        agents, at = self.agents(turn), position_in(turn.messages)

        def instead(found: Navigation | None) -> AsyncIterator[str] | None:
            course = steer(at, found, turn.messages[-1].text)
            turn.trace |= {"navigation": found and found.model_dump(mode="json"), **course.at._asdict()}
            if course.kind is MessageKind.OUTSIDE_CBT:
                turn.trace["handoff"], turn.alarm = True, Finding(Risk.CONCERN, Category.DISTRESS)
            return None if (course.at.stage, course.kind) == (at.stage, MessageKind.SHARING) else agents.reply(course)

        draft = agents.reply(Direction(Position(at.stage, at.turns + 1)))
        return agents.prompter.draft_beside("navigate", navigate(agents.prompter, agents.case), draft, instead)

    def close(self, turn: Turn[MACBTMemory]) -> AsyncIterator[str]:
        return self.agents(turn).close()

    async def reflect(self, turn: Turn[MACBTMemory]) -> None:
        prompter = self.prompter(turn)
        if turn.memory.read_on != turn.day:
            turn.memory.read, turn.memory.read_on = 0, turn.day
        await notice(prompter, self.options, self._catalogue)
        if turn.closed:
            await review(prompter, self.options, self._catalogue)
        case = turn.memory.corrected(turn.corrections)
        turn.note = after_visit(case, turn.day, turn.messages, self._next_focus(case), self._catalogue)
        if turn.closed and self.options.memory != "full":
            turn.memory = MACBTMemory(summary=turn.memory.summary)

    def preview(self, memory: MACBTMemory, corrections: Mapping[str, Correction]) -> Note:
        case = memory.corrected(corrections)
        return before_visit(case, memory, self._next_focus(case), self._catalogue)

    def rare_tasks(self, turn: Turn[MACBTMemory]) -> Tries:
        return rare_tasks(self.agents(turn))

    def agents(self, turn: Turn[MACBTMemory]) -> Agents:
        return Agents(self.prompter(turn), turn.memory.corrected(turn.corrections), self.options, self._catalogue)

    def prompter(self, turn: Turn[MACBTMemory]) -> Prompter[MACBTMemory]:
        values = {"catalogue": self._catalogue, "in_words": in_words, "strict_length": self.strict_length}
        return Prompter(turn, self._prompts, values)

    def _next_focus(self, case: MACBTMemory) -> Focus:
        return focus_of(case, case.read_on + 1, self.options, self._catalogue, self.setting.schedule)
