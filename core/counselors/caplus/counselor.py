"""CA+'s four moves, and the paper's communication form module, where all that it knows meets in one prompt."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from core.counselors import Counselor, Move, Role, Setting, Turn
from core.counselors.caplus.appraisal import Appraisal, Emotion, Feedback, Pathway, appraise
from core.counselors.caplus.documents import file_record
from core.counselors.caplus.memory import CAPlusMemory, ProfileSection
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.caplus.thinking import take_in, think
from core.counselors.interface import Tries
from core.counselors.personas import Persona, load_persona
from core.counselors.prompting import Prompter, Prompts
from core.errors import InputError
from core.knowledge import Approach, Function, KnowledgeBase, Pair
from core.knowledge.pairs import LANGUAGES
from core.llm.answers import clip

TIPS_OFFERED = 3


@dataclass(frozen=True)
class Intent:
    """What a reply sets out to do. A repair drops the plan. A draft begun before the appraisal has none."""

    action: str | None = None
    pathway: Pathway = Pathway.GUIDANCE
    repair: bool = False
    appraisal: Appraisal | None = None


class CAPlus(Counselor[CAPlusOptions, CAPlusMemory]):
    options_type = CAPlusOptions
    memory_type = CAPlusMemory
    version = "2"

    def __init__(self, options: CAPlusOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        folder, language = setting.folder, setting.language
        if options.knowledge and language not in LANGUAGES:  # leaving it out unasked would change the arm
            advice = "Add 'options: {knowledge: false}', since only English and Chinese can be searched."
            raise InputError(f"CA+ is not ready for the language '{language}'.\n{advice}")
        self._prompts = Prompts(Path(__file__).with_name("prompts"), setting)
        self._persona = load_persona(options.persona, folder, language)
        starter = options.starter_knowledge
        self._knowledge = KnowledgeBase(folder, language, starter=starter) if options.knowledge else None

    @property
    def reads_intake(self) -> bool:
        return self.options.from_intake

    def prepare(self) -> None:
        if self._knowledge:
            self._knowledge.prepare()

    def open(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        if last := turn.memory.last_visit:
            turn.trace["recalled_day"] = last.day
        return self._prompter(turn).speak(Move.OPEN, "open")

    def reply(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        return self._think_then_speak(turn) if self.options.order == "paper" else self._draft_beside_appraisal(turn)

    def close(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        _adopt(turn)
        turn.trace["closes"] = True
        has_talked = any(message.role is Role.CLIENT for message in turn.messages)
        return self._prompter(turn).speak(Move.CLOSE, "close" if has_talked else "goodbye")

    async def reflect(self, turn: Turn[CAPlusMemory]) -> None:
        _adopt(turn)
        if turn.closed or self.options.order == "parallel":
            await think(self._prompter(turn), self.options)
            tips = await self._find_tips(turn, Intent(next(iter(turn.memory.plan.actions), None)))
            turn.memory.tips = [tip.id for tip in tips]

    def rare_tasks(self, turn: Turn[CAPlusMemory]) -> Tries:
        """Records are summed up once there is a second, and a slow appraisal is given up."""
        turn.memory.record = turn.memory.last_visit or turn.memory.record
        return {"summary": partial(file_record, self._prompter(turn)), "appraise": partial(self._appraise, turn)}

    async def _think_then_speak(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        _adopt(turn)
        appraisal = await self._appraise(turn)
        await think(self._prompter(turn), self.options, [appraisal.feedback if appraisal else None])
        async for sentence in self._respond(turn, self._steer(turn, _planned(turn), appraisal)):
            yield sentence

    def _draft_beside_appraisal(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        """Draft on the current plan, and redraft only if the appraisal changes the course."""
        planned = _planned(turn)

        def instead(appraisal: Appraisal | None) -> AsyncIterator[str] | None:
            intent = self._steer(turn, planned, appraisal)
            return None if intent is planned else self._respond(turn, intent)

        return self._prompter(turn).draft_beside(
            "appraise", self._appraise(turn), self._respond(turn, planned), instead
        )

    async def _appraise(self, turn: Turn[CAPlusMemory]) -> Appraisal | None:
        return await appraise(self._prompter(turn)) if self.options.planning or self.options.empathy else None

    def _steer(self, turn: Turn[CAPlusMemory], planned: Intent, appraisal: Appraisal | None) -> Intent:
        """A draft has read the client's message too, so only an objection or new, acute distress overrules it."""
        intent, pathway = planned, appraisal.pathway if appraisal and self.options.empathy else planned.pathway
        newly_overwhelmed = appraisal and appraisal.emotion is Emotion.OVERWHELMED and pathway is not planned.pathway
        if appraisal and self.options.planning and appraisal.feedback is Feedback.NEGATIVE:
            intent = Intent(pathway=pathway, repair=True, appraisal=appraisal)
        elif appraisal and (self.options.order == "paper" or newly_overwhelmed):
            intent = replace(planned, pathway=pathway, appraisal=appraisal)
        turn.trace |= {
            "phase": turn.memory.phase,
            "appraisal": appraisal and appraisal.model_dump(mode="json"),
            "feedback": appraisal and appraisal.feedback,
            "calls_for": pathway,
            "course": "repair" if intent.repair else intent.pathway,
            "action": intent.action if intent.pathway is Pathway.GUIDANCE else None,
        }
        return intent

    async def _respond(self, turn: Turn[CAPlusMemory], intent: Intent) -> AsyncGenerator[str]:
        """A draft on the current plan has the tips that were found with that plan, so that no search delays it."""
        pairs = self._knowledge.by_id if self._knowledge and not intent.appraisal else {}
        tips = [pairs[each] for each in turn.memory.tips if each in pairs] or await self._find_tips(turn, intent)
        turn.trace |= {
            "knowledge": [{"id": tip.id, "source": tip.source} for tip in tips],
            "evidence": [tip.evidence for tip in tips if tip.evidence],
        }
        async for sentence in self._prompter(turn).speak(Move.REPLY, "reply", intent=intent, tips=tips):
            yield sentence

    async def _find_tips(self, turn: Turn[CAPlusMemory], intent: Intent) -> list[Pair]:
        """The nearest few, of which the model that writes the reply takes one only if it finds it apt."""
        case, persona = turn.memory, self._persona_in(turn)
        said = [message.text for message in turn.messages if message.role is Role.CLIENT]
        if not (self._knowledge and said):
            return []
        query = said[-1], intent.action or case.profile.get(ProfileSection.PROBLEMS, "")
        is_repair = intent.repair and intent.pathway is Pathway.GUIDANCE
        hits = await asyncio.to_thread(
            self._knowledge.search,
            "\n".join(clip(text, 300) for text in (query if intent.appraisal else reversed(query))),
            approaches=(*persona.approaches, Approach.HELPING_SKILLS, Approach.OTHER) if persona else (),
            stage=case.phase if case.profile else None,
            function=Function.REPAIR if is_repair else None,
            limit=4 * TIPS_OFFERED,
        )
        # A tip on mending a rupture would prompt an apology where there was none.
        return [hit.pair for hit in hits if is_repair or hit.pair.function is not Function.REPAIR][:TIPS_OFFERED]

    def _persona_in(self, turn: Turn[CAPlusMemory]) -> Persona | None:
        return (turn.role or self._persona) if self.options.empathy else None

    def _prompter(self, turn: Turn[CAPlusMemory]) -> Prompter[CAPlusMemory]:
        known = {"memory": turn.memory, "intake": turn.intake, "is_over": turn.closed}
        return Prompter(turn, self._prompts, {"options": self.options, "persona": self._persona_in(turn), **known})


def _planned(turn: Turn[CAPlusMemory]) -> Intent:
    """Reflection may be a turn or two behind, so allow for what has happened since it last ran."""
    case = turn.memory.model_copy(update={"plan": turn.memory.plan.model_copy()})
    turned_down = Feedback.NEGATIVE in take_in(case, turn.messages[case.messages_read :])
    called_for = next((each.trace["calls_for"] for each in turn.messages[::-1] if "calls_for" in each.trace), None)
    return Intent(None if turned_down else next(iter(case.plan.actions), None), Pathway(called_for or Pathway.GUIDANCE))


def _adopt(turn: Turn[CAPlusMemory]) -> None:
    """In the paper's order a reply does the thinking, and leaves the result in its trace for `reflect` to store."""
    for message in turn.messages[turn.memory.messages_read :]:
        if "case" in message.trace:
            turn.memory = CAPlusMemory.model_validate({"records": turn.memory.records, **message.trace["case"]})
