"""The inter-session loop: after a visit, the monitoring agent reviews it, and plans the next."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel

from core.counselors import Message, Role
from core.counselors.desk import AnswerT, Desk
from core.counselors.macbt.agents import focus_of
from core.counselors.macbt.catalogue import Catalogue
from core.counselors.macbt.memory import Case, Experiment, Outcome, Plan, keep
from core.counselors.macbt.navigator import Stage, position_in
from core.counselors.macbt.options import MACBTOptions
from core.llm import Chat, Prompt
from core.llm.answers import AtMost, clip
from core.overlap import mentions

_MESSAGES_READ = 24
_FOLLOW_UP_MESSAGES = 6
_FIRST_PERSON = re.compile(r"\b(?:I|my)\b")  # a small model writes as the client
Short = Annotated[str, AtMost(120)]


class Agreed(StrEnum):
    NOT_AGREED = "not_agreed"
    AGREED = "agreed"


class SmartExperiment(BaseModel):
    """Specific and achievable in `action`, time-bound in `when`, measurable in `measure`, and relevant in `tests`."""

    action: Short
    when: Short
    measure: Short
    tests: Short
    client: Agreed


class Completion(BaseModel):
    experiment: Literal["not_discussed", "done", "partly_done", "not_done"]


class NextVisit(BaseModel):
    plan: Annotated[str, AtMost(240)]


class Summary(BaseModel):
    summary: Annotated[str, AtMost(400)]


async def review(desk: Desk[Case], options: MACBTOptions, catalogue: Catalogue) -> None:
    turn, case = desk.turn, desk.turn.memory
    if not any(message.role is Role.CLIENT for message in turn.messages):
        return
    if options.memory == "summary" and (
        told := await _ask(desk, "summary", Summary, turn.messages, before=case.summary)
    ):
        case.summary = told.summary
    await _follow_up(desk)
    await _new_experiment(desk)
    if options.memory == "full" and options.planning:
        known = case.corrected(turn.corrections)
        focus, reached = focus_of(known, turn.day + 1, options, catalogue), position_in(turn.messages).stage
        planned = await _ask(desk, "plan", NextVisit, turn.messages, case=known, focus=focus, reached=reached)
        if planned and planned.plan and not (desk.small and _FIRST_PERSON.search(planned.plan)):
            case.plans = [Plan(id=f"plan-{turn.day}", day=turn.day, text=planned.plan)]
            turn.trace["plan"] = planned.plan


async def _follow_up(desk: Desk[Case]) -> None:
    turn = desk.turn
    if experiment := turn.memory.corrected(turn.corrections).open_experiment:
        told = await _ask(desk, "completion", Completion, turn.messages[:_FOLLOW_UP_MESSAGES], experiment=experiment)
        if told and told.experiment != "not_discussed":
            outcome = turn.trace["experiment_outcome"] = Outcome(told.experiment)
            # Under a new id, so that a clinician's earlier "still open" does not outlast this.
            settled = experiment.model_copy(
                update={"id": f"experiment-{experiment.day}-{turn.day}", "outcome": outcome}
            )
            turn.memory.experiments = [settled if it.id == experiment.id else it for it in turn.memory.experiments]


async def _new_experiment(desk: Desk[Case]) -> None:
    messages, day = desk.turn.messages, desk.turn.day
    places = [place for place, message in enumerate(messages) if message.trace.get("stage") == Stage.EXPERIMENT]
    talk = messages[places[0] : places[-1] + 2] if places else []
    if not any(message.role is Role.CLIENT for message in talk):
        return
    made = await _ask(desk, "smart", SmartExperiment, talk)
    if made and made.client is Agreed.AGREED and made.action:
        if desk.small and not mentions(" ".join(message.text for message in talk), made.action):
            return
        experiment = Experiment(id=f"experiment-{day}", day=day, **made.model_dump(exclude={"client"}))
        keep(desk.turn.memory.experiments, experiment)
        desk.turn.trace["experiment"] = experiment.action


async def _ask(
    desk: Desk[Case], task: str, answer: type[AnswerT], messages: Sequence[Message], **values: object
) -> AnswerT | None:
    lines = [f"{message.role.capitalize()}: {clip(message.text, 500)}" for message in messages[-_MESSAGES_READ:]]
    prompt = Prompt(
        desk.render("monitor"), [Chat("user", "\n".join(lines))], desk.render(task, **values), max_tokens=250
    )
    return await desk.attempt(task, prompt, answer)
