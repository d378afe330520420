"""CA+'s four moves."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from core.counselors import Counselor, Move, Role, Setting, Turn
from core.counselors.caplus.appraisal import Appraisal, Feedback, Pathway, appraise, says_no
from core.counselors.caplus.desk import Desk
from core.counselors.caplus.memory import Case
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.caplus.thinking import take_in, think
from core.counselors.caplus.voice import Course, Voice
from core.counselors.desk import LONGEST_HOLD_SECONDS
from core.counselors.editing import Editor
from core.counselors.personas import load_persona
from core.drafts import drafted
from core.errors import InputError
from core.knowledge import KnowledgeBase
from core.knowledge.pairs import LANGUAGES
from core.llm import Templates
from core.overlap import mentions

_PHRASES = ("farewell", "follow_up", "invite", "open", "reply", "close", "homework", "goodbye")


class CAPlus(Counselor[CAPlusOptions, Case]):
    options_type = CAPlusOptions
    memory_type = Case

    def __init__(self, options: CAPlusOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        folder, language = setting.folder, setting.language
        self._templates = Templates(folder / "prompts/caplus", Path(__file__).with_name("prompts"))
        if language not in LANGUAGES:
            self._check_own_language()
        self._persona = load_persona(options.persona, folder, language)
        self._knowledge = (
            KnowledgeBase(folder, language, starter=options.starter_knowledge) if options.knowledge else None
        )

    def _check_own_language(self) -> None:
        """Now, and not at the end of someone's visit. Leaving the knowledge out unasked would change the arm."""
        folder, language, steps = self.setting.folder, self.setting.language, []
        try:
            for phrase in _PHRASES:
                self._templates.render("phrases", language=language, phrase=phrase, last_day=False)
        except InputError:
            ours, own = Path(__file__).with_name("prompts") / "phrases.j2", folder / "prompts/caplus/phrases.j2"
            steps.append(f'Copy {ours} to {own}, change "en" to "{language}", and translate every phrase under it.')
        if self.options.knowledge:
            steps.append("Add 'options: {knowledge: false}', since only English and Chinese can be searched.")
        if steps:
            raise InputError("\n".join([f"CA+ is not ready for the language '{language}'.", *steps]))

    def prepare(self) -> None:
        if self._knowledge:
            self._knowledge.prepare()

    def open(self, turn: Turn[Case]) -> AsyncIterator[str]:
        if last := turn.memory.last_visit:
            turn.trace["recalled_day"] = last.day
        return self._voice(turn).open()

    def reply(self, turn: Turn[Case]) -> AsyncIterator[str]:
        return self._think_then_speak(turn) if self.options.order == "paper" else self._draft_beside_appraisal(turn)

    async def close(self, turn: Turn[Case]) -> AsyncIterator[str]:
        _adopt(turn)
        voice = self._voice(turn)
        if not any(message.role is Role.CLIENT for message in turn.messages):
            async for sentence in voice.say(Move.CLOSE, "goodbye", Editor(may_ask=False, most_sentences=2)):
                yield sentence
            return
        async with (
            drafted(
                voice.say(Move.CLOSE, "close", Editor(may_ask=False, most_sentences=2 if voice.desk.small else 4))
            ) as summary,
            drafted(voice.homework()) as homework,
        ):
            async for sentence in summary:
                yield sentence
            yield "\n\n"
            turn.trace["homework"] = "".join([sentence async for sentence in homework]).strip()
        yield voice.desk.phrase("farewell", homework=turn.trace["homework"])

    async def reflect(self, turn: Turn[Case]) -> None:
        _adopt(turn)
        if turn.closed or self.options.order == "parallel":
            await think(self._voice(turn).desk)

    async def _think_then_speak(self, turn: Turn[Case]) -> AsyncIterator[str]:
        _adopt(turn)
        voice = self._voice(turn)
        appraisal = await self._appraise(voice.desk)
        await think(voice.desk, [_feedback(turn, appraisal)])
        async for sentence in voice.reply(self._steer(turn, self._planned(turn), appraisal)):
            yield sentence

    async def _draft_beside_appraisal(self, turn: Turn[Case]) -> AsyncIterator[str]:
        """Draft on the current plan, and redraft only if the appraisal changes the course."""
        voice, planned = self._voice(turn), self._planned(turn)
        appraising = asyncio.create_task(self._appraise(voice.desk))
        try:
            async with drafted(voice.reply(planned)) as draft:
                if not (appraised := await draft.wait_for(appraising, LONGEST_HOLD_SECONDS)):
                    voice.desk.note("fallbacks", "appraise")
                course = self._steer(turn, planned, appraising.result() if appraised else None)
                if course is planned:
                    async for sentence in draft:
                        yield sentence
                    return
        finally:
            appraising.cancel()
        turn.trace["redrafted"] = True
        for of_the_draft in ("edits", "withheld"):
            turn.trace.pop(of_the_draft, None)
        async for sentence in voice.reply(course):
            yield sentence

    async def _appraise(self, desk: Desk) -> Appraisal | None:
        return await appraise(desk) if self.options.planning or self.options.empathy else None

    def _planned(self, turn: Turn[Case]) -> Course:
        """Reflection may be a turn or two behind, so allow for what has happened since it last ran."""
        case = turn.memory.model_copy(deep=True)
        turned_down = Feedback.NEGATIVE in take_in(case, turn.messages[case.messages_read :])
        allowed = (a for a in case.plan.actions if not any(mentions(a.topic, no) for no in case.preferences.off_limits))
        called_for = next((each.trace["calls_for"] for each in turn.messages[::-1] if "calls_for" in each.trace), None)
        return Course(
            action=None if turned_down else next(allowed, None),
            pathway=Pathway(called_for or Pathway.GUIDANCE),
            repair=self.options.planning and says_no(turn.messages[-1].text),
        )

    def _steer(self, turn: Turn[Case], planned: Course, appraisal: Appraisal | None) -> Course:
        """A draft that is gentler than it need be is still released, and guidance resumes with the next turn."""
        feedback, course = _feedback(turn, appraisal), planned
        nothing_drafted = self.options.order == "paper"
        pathway = appraisal.pathway if appraisal and self.options.empathy else planned.pathway
        if self.options.planning and feedback is Feedback.NEGATIVE:
            course = planned if planned.repair else Course(repair=True)
        elif appraisal and pathway is not planned.pathway and (pathway is Pathway.EMPATHY or nothing_drafted):
            course = replace(planned, pathway=pathway, emotion=appraisal.emotion)
        taken = course.action if course.pathway is Pathway.GUIDANCE and not course.repair else None
        turn.trace |= {
            "phase": turn.memory.phase,
            "appraisal": appraisal and appraisal.model_dump(mode="json"),
            "feedback": feedback,
            "calls_for": pathway,
            "course": "repair" if course.repair else course.pathway,
            "action": taken and taken.model_dump(mode="json"),
        }
        return course

    def _voice(self, turn: Turn[Case]) -> Voice:
        desk = Desk(turn, self._templates, self.setting.language, self.options)
        return Voice(desk, (turn.role or self._persona) if self.options.empathy else None, self._knowledge)


def _feedback(turn: Turn[Case], appraisal: Appraisal | None) -> Feedback | None:
    return Feedback.NEGATIVE if says_no(turn.messages[-1].text) else appraisal.feedback if appraisal else None


def _adopt(turn: Turn[Case]) -> None:
    """In the paper's order a reply does the thinking, and leaves the result in its trace for `reflect` to store."""
    for message in turn.messages[turn.memory.messages_read :]:
        if "case" in message.trace:
            turn.memory = Case.model_validate(message.trace["case"])
