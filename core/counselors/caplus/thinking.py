"""What CA+ does with new messages: documents, preferences, phase and plan, in the paper's order."""

from collections.abc import Sequence

from core.counselors import Message
from core.counselors.caplus.appraisal import Feedback
from core.counselors.caplus.desk import Desk
from core.counselors.caplus.documents import close_record, determine_phase, update_documents
from core.counselors.caplus.memory import Action, Case
from core.counselors.caplus.planning import Layer, run_planning
from core.counselors.caplus.preferences import update_preferences
from core.llm.answers import clip


async def think(desk: Desk, just_given: Sequence[Feedback | None] = ()) -> None:
    turn, case, options = desk.turn, desk.case, desk.options
    new = turn.messages[case.messages_read :]
    case.messages_read = 0 if turn.closed else len(turn.messages)
    feedback, at_least = [*take_in(case, new), *just_given], Layer.AGENDA if turn.closed else Layer.NONE
    if options.empathy:
        await update_preferences(desk, new, pushed_back=Feedback.NEGATIVE in feedback)
    if options.profile:
        await update_documents(desk, new)
        if turn.closed:
            await close_record(desk)
        phase, case.phase = case.phase, determine_phase(case, options.middle_phase_at)
        at_least = Layer.GOALS if case.phase is not phase else at_least
    has_more_to_plan = turn.day < turn.days and len(turn.messages) > 2 if turn.closed else bool(feedback)
    if options.planning and has_more_to_plan:
        await run_planning(desk, feedback, at_least)
    turn.trace["case"] = case.model_dump(mode="json")


def take_in(case: Case, new: Sequence[Message]) -> list[Feedback | None]:
    """Strike off the actions that these messages took, keep their homework, and return the feedback not yet heeded."""
    for message in new:
        if (taken := message.trace.get("action")) and (action := Action.model_validate(taken)) in case.plan.actions:
            case.plan.actions.remove(action)
        if (homework := message.trace.get("homework")) and homework in message.text:  # unless it was withheld
            case.record.homework = clip(homework, 400)
    unheeded = [each.trace["feedback"] for each in new if "feedback" in each.trace and "case" not in each.trace]
    return [Feedback(each) if each else None for each in unheeded]
