"""DC1: goals, session agenda and action sequence, planned downwards and adjusted upwards (Algorithm 1)."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Annotated

from pydantic import BaseModel, Field

from core.counselors.caplus.appraisal import Feedback
from core.counselors.caplus.desk import Desk
from core.counselors.caplus.memory import Action, Case
from core.llm.answers import AtMost

TYPICAL_ROUNDS = 17  # the mean of the paper's CA+ visits
MISFITS_THAT_CONTINUE = 2
REVIEWS_THAT_LAST = 2


class Layer(IntEnum):
    NONE = 0
    ACTIONS = 1
    AGENDA = 2
    GOALS = 3


class Goals(BaseModel):
    goals: Annotated[list[Annotated[str, AtMost(100)]], Field(min_length=1), AtMost(2)]


class Agenda(BaseModel):
    agenda: Annotated[list[Annotated[str, AtMost(80)]], Field(min_length=1), AtMost(3)]


class Actions(BaseModel):
    actions: Annotated[list[Action], Field(min_length=1), AtMost(3)]


async def run_planning(desk: Desk, feedback: Sequence[Feedback | None], at_least: Layer = Layer.NONE) -> None:
    """Carry on with the plan, or make it anew from the highest layer that the client's feedback reaches."""
    plan = desk.case.plan
    misfit = max((escalate(desk.case, each) for each in feedback), default=Layer.NONE)
    layer = max(misfit, at_least, Layer.NONE if plan.goals else Layer.GOALS)
    if layer is Layer.NONE and not plan.actions:
        plan.covered, plan.agenda = [*plan.covered, *plan.agenda[:1]][-6:], plan.agenda[1:]
        layer = Layer.ACTIONS if plan.agenda else Layer.AGENDA  # a used-up agenda grows; only the client ends a visit
    if misfit:
        plan.actions = []  # what the client turned down is dropped even if nothing can be planned in its place

    if layer >= Layer.GOALS and (goals := await desk.ask("goals", Goals, misfit=misfit >= Layer.GOALS)):
        plan.goals = goals.goals
        desk.note("replanned", "goals")
    if layer >= Layer.AGENDA and (agenda := await desk.ask("agenda", Agenda, misfit=misfit >= Layer.AGENDA)):
        plan.agenda = list(dict.fromkeys(agenda.agenda))
        desk.note("replanned", "agenda")
    if layer >= Layer.ACTIONS and (actions := await desk.ask("actions", Actions, misfit=misfit >= Layer.ACTIONS)):
        plan.actions = actions.actions
        desk.note("replanned", "actions")


def escalate(case: Case, feedback: Feedback | None) -> Layer:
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


def review_interval(case: Case) -> int:
    """A third of a visit, going by how long this person's last one was."""
    return max(3, round((case.last_visit.rounds if case.last_visit else TYPICAL_ROUNDS) / 3))
