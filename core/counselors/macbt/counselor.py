"""MACBT's four moves."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from core.counselors import Correction, Counselor, Note, Setting, Turn
from core.counselors.desk import LONGEST_HOLD_SECONDS, Desk, require_phrases
from core.counselors.macbt.agents import Agents, Focus, focus_of
from core.counselors.macbt.catalogue import OWN_FILE, load_catalogue
from core.counselors.macbt.memory import Case
from core.counselors.macbt.monitor import review
from core.counselors.macbt.navigator import Goal, Kind, is_beyond_cbt, navigate, position_in
from core.counselors.macbt.noticing import notice
from core.counselors.macbt.options import MACBTOptions
from core.counselors.macbt.reports import after_visit, before_visit
from core.drafts import drafted
from core.llm import Templates
from core.llm.embeddings import embed
from core.safety.screen import Finding, Risk

_PROMPTS = Path(__file__).with_name("prompts")


class MACBT(Counselor[MACBTOptions, Case]):
    options_type = MACBTOptions
    memory_type = Case

    def __init__(self, options: MACBTOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._templates = Templates(own := setting.folder / "prompts/macbt", _PROMPTS)
        require_phrases(self._templates, setting.language, "handoff", _PROMPTS, own)
        self._catalogue = load_catalogue(setting.folder)

    def prepare(self) -> None:
        if self.options.has_cd_memory and self.setting.language == "en":
            embed(["Hello"])

    def files(self) -> list[Path]:
        return [OWN_FILE] if (self.setting.folder / OWN_FILE).exists() else []

    def open(self, turn: Turn[Case]) -> AsyncIterator[str]:
        return self._agents(turn).open()

    async def reply(self, turn: Turn[Case]) -> AsyncIterator[str]:
        """The present stage's agent drafts while the navigator reads, and is overruled only if the course changes."""
        agents, at = self._agents(turn), position_in(turn.messages)
        if is_beyond_cbt(turn.messages[-1].text):
            yield self._hand_off(agents.desk)
            return
        planned, navigating = at.next(goal_met=False), asyncio.create_task(navigate(agents.desk, at.stage))
        try:
            async with drafted(agents.reply(planned)) as draft:
                if not (in_time := await draft.wait_for(navigating, LONGEST_HOLD_SECONDS)):
                    agents.desk.note("fallbacks", "navigate")
                found = navigating.result() if in_time else None
                turn.trace["navigation"] = found and found.model_dump(mode="json")
                kind = found.kind if found else Kind.SHARING
                if agents.desk.is_small("navigate") and kind is Kind.OUTSIDE_CBT:
                    kind = Kind.SHARING
                course = at.next(goal_met=bool(found and found.goal is Goal.MET))
                if kind is Kind.SHARING and course == planned:
                    async for sentence in draft:
                        yield sentence
                    return
        finally:
            navigating.cancel()
        for of_the_draft in turn.trace.keys() - {"navigation", "fallbacks"}:
            del turn.trace[of_the_draft]
        if kind is Kind.OUTSIDE_CBT:
            yield self._hand_off(agents.desk)
            return
        objected = kind is Kind.OBJECTION
        async for sentence in agents.reply(at if objected else course, objected=objected):
            yield sentence

    def close(self, turn: Turn[Case]) -> AsyncIterator[str]:
        agents = self._agents(turn)
        return agents.set_words("close_fallback") if agents.desk.small else agents.close()

    async def reflect(self, turn: Turn[Case]) -> None:
        desk = self.desk(turn)
        if turn.memory.read_on != turn.day:
            turn.memory.read, turn.memory.read_on = 0, turn.day
        await notice(desk, self.options, self._catalogue)
        if turn.closed:
            await review(desk, self.options, self._catalogue)
        case = turn.memory.corrected(turn.corrections)
        turn.note = after_visit(case, turn.day, turn.messages, self._next_focus(case), self._catalogue)
        if turn.closed and self.options.memory != "full":
            turn.memory = Case(summary=turn.memory.summary)

    def preview(self, memory: Case, corrections: Mapping[str, Correction]) -> Note:
        case = memory.corrected(corrections)
        return before_visit(case, memory, self._next_focus(case), self._catalogue)

    def desk(self, turn: Turn[Case]) -> Desk[Case]:
        return Desk(turn, self._templates, self.setting.language)

    def _next_focus(self, case: Case) -> Focus:
        return focus_of(case, case.read_on + 1, self.options, self._catalogue)

    def _hand_off(self, desk: Desk[Case]) -> str:
        """The clinician is told through the safety layer, and the stage waits."""
        desk.turn.trace["handoff"], desk.turn.alarm = True, Finding(Risk.CONCERN, None)
        return desk.phrase("handoff")

    def _agents(self, turn: Turn[Case]) -> Agents:
        return Agents(self.desk(turn), turn.memory.corrected(turn.corrections), self.options, self._catalogue)
