"""What CA+ does with new messages: documents and preferences, then the phase, then the plan."""

import asyncio
from collections.abc import Sequence

from core.counselors import Message, Role
from core.counselors.caplus.appraisal import CONTEXT_MESSAGES, Feedback, Stance, Want
from core.counselors.caplus.documents import (
    determine_phase,
    file_record,
    update_preferences,
    update_profile,
    update_record,
)
from core.counselors.caplus.memory import CAPlusMemory
from core.counselors.caplus.options import CAPlusOptions
from core.counselors.caplus.planning import Layer, run_planning
from core.counselors.prompting import Prompter


async def think(
    prompter: Prompter[CAPlusMemory], options: CAPlusOptions, just_given: Sequence[Feedback | None] = ()
) -> None:
    """After a visit it reads the whole of it again, and plans the next one."""
    turn, case = prompter.turn, prompter.turn.memory
    if case.record.day not in (None, turn.day):  # the last visit's closing reflection failed
        case.messages_read = 0
        await file_record(prompter)
    case.record.day, case.record.date = turn.day, turn.date
    new, case.messages_read = turn.messages[case.messages_read :], 0 if turn.closed else len(turn.messages)
    feedback = [*take_in(case, new), *just_given]
    messages = turn.messages if turn.closed else turn.messages[-CONTEXT_MESSAGES - len(new) :]
    has_news = any(message.role is Role.CLIENT for message in (turn.messages if turn.closed else new))
    at_least = Layer.GOALS if turn.closed else Layer.NONE

    steps = []
    if options.profile and has_news:
        steps += [update_profile(prompter, messages), update_record(prompter, every_turn=options.order == "paper")]
    if options.empathy and has_news and (turn.closed or just_given or any(map(_may_hold_a_wish, new))):
        steps.append(update_preferences(prompter, messages))
    await asyncio.gather(*steps)
    if turn.closed:
        await file_record(prompter)
        case.plan.covered = []
    if options.profile:
        phase, case.phase = case.phase, determine_phase(case, options.middle_phase_at)
        at_least = Layer.GOALS if case.phase is not phase else at_least
    if options.planning and has_news and not (turn.closed and turn.day == turn.days):
        await run_planning(prompter, messages, feedback, at_least)
    turn.trace["case"] = case.model_dump(mode="json", exclude={"records"})  # or every trace would repeat every visit


def take_in(case: CAPlusMemory, new: Sequence[Message]) -> list[Feedback | None]:
    """Strike off the actions that these messages took, and return the feedback not yet heeded."""
    taken = [message.trace.get("action") for message in new]
    case.plan.actions = [action for action in case.plan.actions if action not in taken]
    unheeded = [each.trace["feedback"] for each in new if "feedback" in each.trace and "case" not in each.trace]
    return [Feedback(each) if each else None for each in unheeded]


def _may_hold_a_wish(reply: Message) -> bool:
    """By the appraisal of the message that it answers. This saves a call on most turns."""
    if "appraisal" not in reply.trace:
        return False
    appraisal = reply.trace["appraisal"] or {}
    return appraisal.get("stance") != Stance.OPEN or appraisal.get("wants") == Want.CHANGE
