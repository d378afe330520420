"""DC1: goals, session agenda and action sequence, planned downwards and adjusted upwards (Algorithm 1)."""

from collections.abc import Sequence
from enum import IntEnum, StrEnum
from typing import Annotated

from pydantic import BaseModel, Field

from core.counselors import Message
from core.counselors.caplus.appraisal import Feedback
from core.counselors.caplus.memory import CAPlusMemory
from core.counselors.prompting import Prompter
from core.knowledge import Phase
from core.llm.answers import AtMost

TYPICAL_ROUNDS = 17  # the mean of the paper's CA+ visits
MISFITS_THAT_CONTINUE = 2
REVIEWS_THAT_LAST = 2
_Items = Annotated[list[Annotated[str, AtMost(500)]], Field(min_length=1), AtMost(3)]


class Layer(IntEnum):
    NONE = 0
    ACTIONS = 1
    AGENDA = 2
    GOALS = 3


class AgendaState(StrEnum):
    HOLDS = "holds"
    TOPIC_FINISHED = "topic_finished"
    OVERTAKEN = "overtaken"


class Goals(BaseModel):
    goals: _Items


class Agenda(BaseModel):
    agenda: _Items


class Actions(BaseModel):
    review: Annotated[str, AtMost(800)] = ""
    agenda: AgendaState = AgendaState.HOLDS
    actions: _Items


async def run_planning(
    prompter: Prompter[CAPlusMemory], messages: Sequence[Message], feedback: Sequence[Feedback | None], at_least: Layer
) -> None:
    """Plan the next actions, after revising each higher layer that the client's feedback reaches."""
    case, plan = prompter.turn.memory, prompter.turn.memory.plan
    misfit = max((escalate(case, each) for each in feedback), default=Layer.NONE)
    # A used-up agenda grows, since only the client ends a visit.
    layer = max(misfit, at_least, Layer.ACTIONS if plan.agenda else Layer.AGENDA if plan.goals else Layer.GOALS)

    async def revise(top: Layer) -> None:
        if top >= Layer.GOALS and (
            goals := await prompter.ask("goals", Goals, messages=messages, misfit=misfit >= Layer.GOALS)
        ):
            plan.goals = goals.goals
            prompter.note("replanned", "goals")
        if top >= Layer.AGENDA and (
            agenda := await prompter.ask("agenda", Agenda, messages=messages, misfit=misfit >= Layer.AGENDA)
        ):
            plan.agenda = list(dict.fromkeys(agenda.agenda))
            prompter.note("replanned", "agenda")

    await revise(layer)
    taken = [action for message in messages if (action := message.trace.get("action"))][-3:]
    planned = await prompter.ask("actions", Actions, messages=messages, misfit=bool(misfit), taken=taken)
    if planned is None:
        plan.actions = [] if misfit else plan.actions  # what the client turned down is dropped all the same
        return
    plan.review, plan.actions = planned.review, planned.actions
    prompter.note("replanned", "actions")
    if layer < Layer.AGENDA and planned.agenda is AgendaState.TOPIC_FINISHED:
        plan.covered, plan.agenda = [*plan.covered, plan.agenda[0]], plan.agenda[1:]
    elif layer < Layer.AGENDA and planned.agenda is AgendaState.OVERTAKEN:
        await revise(Layer.GOALS if case.phase is Phase.INITIAL else Layer.AGENDA)


def escalate(case: CAPlusMemory, feedback: Feedback | None) -> Layer:
    """Section 4.2.1: one refusal reaches the actions, continued misfit the agenda, and a lasting one the goals."""
    plan, negative = case.plan, feedback is Feedback.NEGATIVE
    plan.turns_since_review += 1
    plan.misfits_since_review += negative
    if plan.turns_since_review >= review_interval(case):
        continued = plan.misfits_since_review >= MISFITS_THAT_CONTINUE
        plan.misfit_reviews = plan.misfit_reviews + 1 if continued else 0
        plan.turns_since_review = plan.misfits_since_review = 0
        if plan.misfit_reviews >= REVIEWS_THAT_LAST:
            plan.misfit_reviews = 0
            return Layer.GOALS
        if continued:
            return Layer.AGENDA
    return Layer.ACTIONS if negative else Layer.NONE


def review_interval(case: CAPlusMemory) -> int:
    """A third of a visit, going by how long this person's last one was."""
    return max(3, round((case.last_visit.rounds if case.last_visit else TYPICAL_ROUNDS) / 3))
