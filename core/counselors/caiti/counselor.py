"""CaiTI's four moves."""

from collections.abc import AsyncIterator
from pathlib import Path

from core.counselors import Counselor, Setting, Switches, Turn
from core.counselors.caiti import questioner
from core.counselors.caiti.analyzer import Analyzer
from core.counselors.caiti.dimensions import OWN_FILE, load_dimensions
from core.counselors.caiti.flow import Flow, unread
from core.counselors.caiti.rephraser import rephrase
from core.counselors.caiti.report import write_note
from core.counselors.caiti.screening import Screening, switch
from core.counselors.caiti.state import CaiTIMemory, CaiTIOptions, Phase, scored_in, worst
from core.counselors.desk import Desk, require_phrases
from core.errors import InputError
from core.llm import Templates

_HERE = Path(__file__).parent


class CaiTI(Counselor[CaiTIOptions, CaiTIMemory]):
    options_type = CaiTIOptions
    memory_type = CaiTIMemory

    def __init__(self, options: CaiTIOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        folder, language = setting.folder, setting.language
        self._templates = Templates(own := folder / "prompts/caiti", _HERE / "prompts")
        self._dimensions = load_dimensions(folder)
        for each in self._dimensions.values():
            if not all(language in words for words in (each.topic, *(question.text for question in each.questions))):
                raise InputError(
                    f"CaiTI's dimension {each.number} has no wording in '{language}'. Add it to a copy of "
                    f"{_HERE / 'data' / OWN_FILE.name} at {folder / OWN_FILE}, and translate prompts/phrases.j2 too."
                )
        require_phrases(self._templates, language, "welcome", _HERE / "prompts", own)
        self._analyzer = Analyzer(
            self._dimensions, self._templates, language, options.examples and folder / options.examples
        )
        title, explanation = (
            self._templates.render("phrases", phrase=name, language=language) for name in ("switches", "switches_text")
        )
        self._switches = Switches(
            title, explanation, {switch(n): it.topic[language] for n, it in self._dimensions.items()}
        )

    def prepare(self) -> None:
        self._analyzer.prepare()

    def files(self) -> list[Path]:
        own = [OWN_FILE] if (self.setting.folder / OWN_FILE).exists() else []
        return [*own, self.options.examples] if self.options.examples else own

    def switches(self) -> Switches:
        return self._switches

    def open(self, turn: Turn[CaiTIMemory]) -> AsyncIterator[str]:
        return self._flow(turn).open()

    def reply(self, turn: Turn[CaiTIMemory]) -> AsyncIterator[str]:
        return self._flow(turn).reply()

    def close(self, turn: Turn[CaiTIMemory]) -> AsyncIterator[str]:
        return self._flow(turn).close()

    async def reflect(self, turn: Turn[CaiTIMemory]) -> None:
        flow = self._flow(turn)
        screening, found, left = flow.screening, scored_in(turn.messages), unread(turn.messages)
        if left.answer and left.place.phase is Phase.SCREENING:  # the safety layer took it, or it got no reply
            found += (await screening.read(left.answer, left.place.asked)).scored
        scored = worst(found)
        turn.note = write_note(turn.messages, scored, self._dimensions, screening.switched_on)
        if turn.closed:
            # A visit reaches each state once at most, so learning at its end is the same as learning at each step.
            shared = self.options.learning == "shared"
            order = dict.fromkeys([*screening.asked_today, *(scored if shared else ())])
            steps = [(number, scored[number].score if number in scored else None) for number in order]
            turn.memory.q = questioner.learn(screening.q, steps, screening.switched_on, shared=shared)
        elif left.place.phase in (Phase.SCREENING, Phase.FOLLOW_UP):
            await self._rephrase_ahead(flow)

    async def _rephrase_ahead(self, flow: Flow) -> None:
        """While the client answers one question, the next is put in other words. Those about risk never are."""
        turn, coming = flow.desk.turn, flow.screening.next_question()
        if (
            coming is None
            or coming == turn.memory.rephrased
            or flow.desk.is_small("rephrase")
            or not self.options.rephrase
        ):
            return
        dimension = self._dimensions[coming.dimension]
        if not dimension.risk.rank:
            text = await rephrase(flow.desk, dimension.questions[coming.question])
            turn.memory.rephrased = coming.model_copy(update={"text": text or coming.text})

    def _flow(self, turn: Turn[CaiTIMemory]) -> Flow:
        language = self.setting.language
        return Flow(
            Desk(turn, self._templates, language),
            Screening(turn, self.options, self._dimensions, self._analyzer, language),
        )
