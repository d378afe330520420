"""CaiTI's four moves."""

from collections.abc import AsyncGenerator, AsyncIterator
from functools import partial
from pathlib import Path

from core.counselors import Counselor, Setting, Switches, Turn
from core.counselors.caiti import questioner
from core.counselors.caiti.analyzer import Analyzer
from core.counselors.caiti.dimensions import OWN_FILE, load_dimensions
from core.counselors.caiti.flow import Flow
from core.counselors.caiti.listening import Listener, expected
from core.counselors.caiti.plan import MessagePlan
from core.counselors.caiti.rare_tasks import rare_tasks
from core.counselors.caiti.report import remember, write_note
from core.counselors.caiti.screening import Screening, switch
from core.counselors.caiti.state import CaiTIMemory, CaiTIOptions, scored_in, unread, worst
from core.counselors.interface import Tries
from core.counselors.prompting import Prompter, Prompts
from core.errors import InputError, ModelError

_HERE = Path(__file__).parent


class CaiTI(Counselor[CaiTIOptions, CaiTIMemory]):
    options_type = CaiTIOptions
    memory_type = CaiTIMemory
    version = "2"

    def __init__(self, options: CaiTIOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        folder, language = setting.folder, setting.language
        self._prompts = Prompts(_HERE / "prompts", setting)
        self._dimensions = load_dimensions(folder)
        for each in self._dimensions.values():
            if not all(language in words for words in (each.topic, *(question.text for question in each.questions))):
                raise InputError(
                    f"CaiTI's dimension {each.number} has no wording in '{language}'. Add it to a copy of "
                    f"{_HERE / 'data' / OWN_FILE.name} at {folder / OWN_FILE}, and translate prompts/phrases.j2 too."
                )
        try:
            title, explanation = self._phrase("switches"), self._phrase("switches_text")
        except InputError:
            raise InputError(
                f"Copy {_HERE / 'prompts/phrases.j2'} to {folder / 'prompts/caiti/phrases.j2'}, "
                f'change "en" to "{language}", and translate every phrase under it.'
            ) from None
        self._analyzer = Analyzer(self._dimensions, language, options.examples and folder / options.examples)
        labels = {switch(number): each.topic[language] for number, each in self._dimensions.items()}
        self._switches = Switches(title, explanation, labels)

    def prepare(self) -> None:
        self._analyzer.prepare()

    def files(self) -> list[Path]:
        own = [OWN_FILE] if (self.setting.folder / OWN_FILE).exists() else []
        return [*own, self.options.examples] if self.options.examples else own

    def switches(self) -> Switches:
        return self._switches

    def open(self, turn: Turn[CaiTIMemory]) -> AsyncIterator[str]:
        screening, prompter = self._begin(turn)
        turn.trace |= (plan := Flow(screening).open()).trace
        return self._say(prompter, plan)

    async def reply(self, turn: Turn[CaiTIMemory]) -> AsyncIterator[str]:
        """While a model reads the answer, the message that an untroubled answer would get is already being written."""
        screening, prompter = self._begin(turn)
        listener, left = Listener(screening, prompter, self._analyzer), unread(turn.messages)

        async def read() -> MessagePlan:
            plan = Flow(screening).reply(left, await listener.read(left))
            turn.trace |= plan.trace
            turn.alarm = plan.alarm
            return plan

        def instead(plan: MessagePlan | None) -> AsyncIterator[str] | None:
            return self._say(prompter, plan) if plan and (plan.task, plan.cues) != (likely.task, likely.cues) else None

        if listener.by_model:
            likely = Flow(screening).reply(left, expected(left))
            said = prompter.draft_beside("read", read(), self._say(prompter, likely), instead, is_needed=True)
        else:
            said = self._say(prompter, await read())
        async for sentence in said:
            yield sentence

    def close(self, turn: Turn[CaiTIMemory]) -> AsyncIterator[str]:
        screening, prompter = self._begin(turn)
        return self._say(prompter, Flow(screening).close())

    async def reflect(self, turn: Turn[CaiTIMemory]) -> None:
        screening, prompter = self._begin(turn)
        missed = await Listener(screening, prompter, self._analyzer).unscored(unread(turn.messages))
        scored = worst([*scored_in(turn.messages), *screening.wanted(missed)])
        turn.note = write_note(turn.messages, scored, self._dimensions, screening.switched_on)
        if turn.closed:
            # A visit reaches each state once at most, so learning at its end is the same as learning at each step.
            shared = self.options.learning == "shared"
            order = dict.fromkeys([*screening.asked_today, *(scored if shared else ())])
            steps = [(number, scored[number].score if number in scored else None) for number in order]
            turn.memory.q = questioner.learn(screening.q, steps, screening.switched_on, shared=shared)
            remember(turn, scored)

    def rare_tasks(self, turn: Turn[CaiTIMemory]) -> Tries:
        screening, prompter = self._begin(turn)
        return rare_tasks(Listener(screening, prompter, self._analyzer), partial(self._say, prompter))

    def _begin(self, turn: Turn[CaiTIMemory]) -> tuple[Screening, Prompter[CaiTIMemory]]:
        screening = Screening(turn, self.options, self._dimensions, self.setting.language)
        values = {
            "dimensions": self._dimensions,
            "switched_off": [number for number in self._dimensions if number not in screening.switched_on],
            "earlier": {n: each for n, each in turn.memory.earlier.items() if n in screening.switched_on},
        }
        return screening, Prompter(turn, self._prompts, values)

    async def _say(self, prompter: Prompter[CaiTIMemory], plan: MessagePlan) -> AsyncGenerator[str]:
        """The model's message, whole. The questions need no model, so without one they go on in set words."""
        if prompter.is_asked(plan.task):
            begun = False
            try:
                async for sentence in prompter.speak(plan.task, "steps", cues=plan.cues):
                    begun = True
                    yield sentence
                return
            except ModelError:
                if begun:
                    raise
                prompter.note("fallbacks", plan.task)
        said = (
            it.question or self._phrase(it.name, topic=it.topic, topics=it.topics, said=it.said) for it in plan.cues
        )
        yield ("" if self.setting.language == "zh" else " ").join(said)

    def _phrase(self, name: str, **values: object) -> str:
        return self._prompts.full.render("phrases", phrase=name, language=self.setting.language, **values)
