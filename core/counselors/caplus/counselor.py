"""CA+'s four moves."""

from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from core.counselors import Counselor, Move, Role, Setting, Turn
from core.counselors.caplus.appraisal import Appraisal, Emotion, Feedback, Pathway, appraise
from core.counselors.caplus.memory import CAPlusMemory
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.caplus.responding import Intent, Responder
from core.counselors.caplus.thinking import take_in, think
from core.counselors.personas import load_persona
from core.counselors.prompting import Prompter, Prompts
from core.errors import InputError
from core.knowledge import KnowledgeBase
from core.knowledge.pairs import LANGUAGES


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
        self._knowledge = (
            KnowledgeBase(folder, language, starter=options.starter_knowledge) if options.knowledge else None
        )

    @property
    def reads_intake(self) -> bool:
        return self.options.from_intake

    def prepare(self) -> None:
        if self._knowledge:
            self._knowledge.prepare()

    def open(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        if last := turn.memory.last_visit:
            turn.trace["recalled_day"] = last.day
        return self._responder(turn).prompter.speak(Move.OPEN, "open")

    def reply(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        return self._think_then_speak(turn) if self.options.order == "paper" else self._draft_beside_appraisal(turn)

    def close(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        _adopt(turn)
        turn.trace["closes"] = True
        has_talked = any(message.role is Role.CLIENT for message in turn.messages)
        return self._responder(turn).prompter.speak(Move.CLOSE, "close" if has_talked else "goodbye")

    async def reflect(self, turn: Turn[CAPlusMemory]) -> None:
        _adopt(turn)
        if turn.closed or self.options.order == "parallel":
            await think((responder := self._responder(turn)).prompter, self.options)
            tips = await responder.find_tips(Intent(next(iter(turn.memory.plan.actions), None)))
            turn.memory.tips = [tip.id for tip in tips]

    async def _think_then_speak(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        _adopt(turn)
        responder = self._responder(turn)
        appraisal = await self._appraise(responder.prompter)
        await think(responder.prompter, self.options, [appraisal.feedback if appraisal else None])
        async for sentence in responder.reply(self._steer(turn, _planned(turn), appraisal)):
            yield sentence

    def _draft_beside_appraisal(self, turn: Turn[CAPlusMemory]) -> AsyncIterator[str]:
        """Draft on the current plan, and redraft only if the appraisal changes the course."""
        responder, planned = self._responder(turn), _planned(turn)

        def instead(appraisal: Appraisal | None) -> AsyncIterator[str] | None:
            intent = self._steer(turn, planned, appraisal)
            return None if intent is planned else responder.reply(intent)

        return responder.prompter.draft_beside(
            "appraise", self._appraise(responder.prompter), responder.reply(planned), instead
        )

    async def _appraise(self, prompter: Prompter[CAPlusMemory]) -> Appraisal | None:
        return await appraise(prompter) if self.options.planning or self.options.empathy else None

    def _steer(self, turn: Turn[CAPlusMemory], planned: Intent, appraisal: Appraisal | None) -> Intent:
        """A draft has read the client's message too, so only an objection or new, acute distress overrules it."""
        intent, pathway = planned, appraisal.pathway if appraisal and self.options.empathy else planned.pathway
        if appraisal and self.options.planning and appraisal.feedback is Feedback.NEGATIVE:
            intent = Intent(pathway=pathway, repair=True, appraisal=appraisal)
        elif appraisal and (
            self.options.order == "paper"
            or (pathway is not planned.pathway and appraisal.emotion is Emotion.OVERWHELMED)
        ):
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

    def _responder(self, turn: Turn[CAPlusMemory]) -> Responder:
        persona = (turn.role or self._persona) if self.options.empathy else None
        values = {
            "memory": turn.memory,
            "options": self.options,
            "persona": persona,
            "intake": turn.intake,
            "is_over": turn.closed,
        }
        return Responder(Prompter(turn, self._prompts, values), persona, self._knowledge)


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
