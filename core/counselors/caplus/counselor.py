"""CA+'s four moves."""

from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from core.counselors import Counselor, Message, Move, Role, Setting, Turn
from core.counselors.caplus.appraisal import Feedback, appraise
from core.counselors.caplus.desk import Desk
from core.counselors.caplus.documents import close_record, determine_phase, update_documents
from core.counselors.caplus.drafts import drafted
from core.counselors.caplus.memory import Action, Case
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.caplus.planning import Layer, run_planning
from core.llm import Prompt, Templates
from core.llm.answers import clip


class CAPlus(Counselor[CAPlusOptions, Case]):
    options_type = CAPlusOptions
    memory_type = Case

    def __init__(self, options: CAPlusOptions, setting: Setting) -> None:
        super().__init__(options, setting)
        self._templates = Templates(setting.folder / "prompts/caplus", Path(__file__).with_name("prompts"))

    async def open(self, turn: Turn[Case]) -> AsyncIterator[str]:
        turn.trace["phase"] = turn.memory.phase
        if last := turn.memory.last_visit:
            turn.trace["recalled_day"] = last.day
        async for sentence in self._speak(turn, Move.OPEN, "open"):
            yield sentence

    async def reply(self, turn: Turn[Case]) -> AsyncIterator[str]:
        """Draft on the current plan while the appraisal runs, and redraft only if the client turned the plan down."""
        action = _next_action(turn)
        async with drafted(self._speak(turn, Move.REPLY, "reply", action=action)) as draft:
            appraisal = await appraise(self._desk(turn))
            turn.trace |= {"phase": turn.memory.phase, "feedback": appraisal and appraisal.feedback}
            if not appraisal or appraisal.feedback is Feedback.POSITIVE:
                turn.trace["action"] = action and action.model_dump(mode="json")
                async for sentence in draft:
                    yield sentence
                return
        async for sentence in self._speak(turn, Move.REPLY, "repair"):
            yield sentence

    async def close(self, turn: Turn[Case]) -> AsyncIterator[str]:
        """The homework is written apart from the summary, so that the next visit recalls exactly what was set."""
        if not any(message.role is Role.CLIENT for message in turn.messages):
            async for sentence in self._speak(turn, Move.CLOSE, "goodbye"):
                yield sentence
            return
        async with drafted(self._speak(turn, Move.CLOSE, "homework")) as homework:
            async for sentence in self._speak(turn, Move.CLOSE, "close"):
                yield sentence
            yield "\n\n"
            task = "".join([sentence async for sentence in homework]).strip()
        turn.trace["homework"] = task
        yield self._templates.render("farewell", homework=task, last_day=turn.day == turn.days)

    async def reflect(self, turn: Turn[Case]) -> None:
        desk, case = self._desk(turn), turn.memory
        new = turn.messages[case.messages_read :]
        case.messages_read = 0 if turn.closed else len(turn.messages)
        feedback = _take_in(case, new)
        await update_documents(desk, new)
        if turn.closed:
            await close_record(desk)
        phase, case.phase = case.phase, determine_phase(case, self.options.middle_phase_at)
        at_least = Layer.GOALS if case.phase is not phase else Layer.AGENDA if turn.closed else Layer.NONE
        if (turn.day < turn.days and case.last_visit) if turn.closed else feedback:
            await run_planning(desk, feedback, at_least)
        turn.trace["case"] = case.model_dump(mode="json")

    def _desk(self, turn: Turn[Case]) -> Desk:
        return Desk(turn, self.options, self._templates)

    def _speak(self, turn: Turn[Case], move: Move, template: str, **values: object) -> AsyncIterator[str]:
        values |= {"case": turn.memory, "options": self.options, "last_day": turn.day == turn.days}
        system, note = (self._templates.render(name, **values) for name in ("system", template))
        return turn.gateway.speak(move, Prompt(system, turn.history, note, max_tokens=200))


def _next_action(turn: Turn[Case]) -> Action | None:
    """Reflection may be a turn or two behind, so allow for what has happened since it last ran."""
    case = turn.memory.model_copy(deep=True)
    if Feedback.NEGATIVE in _take_in(case, turn.messages[case.messages_read :]):
        return None
    return next(iter(case.plan.actions), None)


def _take_in(case: Case, new: Sequence[Message]) -> list[Feedback | None]:
    """Strike off the actions that these messages took, keep their homework, and return each reply's feedback."""
    for message in new:
        if (taken := message.trace.get("action")) and (action := Action.model_validate(taken)) in case.plan.actions:
            case.plan.actions.remove(action)
        case.record.homework = clip(message.trace.get("homework", case.record.homework), 400)
    appraised = [message.trace["feedback"] for message in new if "feedback" in message.trace]
    return [Feedback(each) if each else None for each in appraised]
