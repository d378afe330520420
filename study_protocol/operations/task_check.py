"""Trying every task of the arms and the safety layer, and saying what failed, how long it takes and what it will cost.

Nothing is stored, and no arm's code is named. So nothing here can be matched with what a blind experimenter sees later.
"""

import asyncio
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from statistics import median

from core.errors import ModelError
from core.llm import Chat, Gateway, Models, ModelSpec
from core.safety.check_in import Answer, State
from core.safety.crisis import CrisisTalk
from core.safety.risk_check import is_harmful
from study_protocol.enrollment.capacity import cap_on
from study_protocol.operations.forecast import Cost, messages_a_visit, visit_cost
from study_protocol.operations.readiness import CheckResult, Level
from study_protocol.operations.risk_cases import known_cases
from study_protocol.operations.trial_visit import TrialVisit, WatchedGateway, client_lines, hold_visit
from study_protocol.protocol import Design, Protocol

SAFETY, COST = "safety layer", "cost"
PEOPLE_IF_UNPLANNED = 100


async def try_arms(design: Design, models: Models, answering: Collection[ModelSpec]) -> list[CheckResult]:
    """Those whose models are all `answering`. A local model is slow, so it gets one message, and one arm at a time."""
    protocol, said = design.protocol, client_lines(design.protocol.language)
    used = {
        name: {arm.model or protocol.model, *arm.task_models.values()} for name, arm in protocol.counselor_arms.items()
    }
    is_local = any(model.is_local for model in protocol.models)
    at_once = asyncio.Semaphore(1 if is_local else len(used))

    async def hold(arm: str) -> TrialVisit:
        async with at_once:
            return await hold_visit(design, models, arm, said[:1] if is_local else said)

    arms = [name for name, theirs in used.items() if theirs.issubset(answering)]
    visits = dict(zip(arms, await asyncio.gather(*map(hold, arms)), strict=True))
    found = [each for arm, visit in visits.items() for each in _about_arm(protocol, models, arm, visit)]
    return [*found, *_costs(protocol, visits)]


async def try_safety_layer(design: Design, models: Models) -> list[CheckResult]:
    """The tasks beside the risk check, which only a capable model is given."""
    protocol = design.protocol
    if not protocol.risk_model.is_capable:
        return []
    gateway = WatchedGateway.of(Gateway(models, protocol.risk_model, reply_tokens=protocol.reply_tokens))
    said: list[Chat] = known_cases()[0].conversation(protocol.language)
    talk = CrisisTalk(design.script, [line.line for line in protocol.safety.crisis_lines], design.alerted)
    with suppress(ModelError):
        await talk.write(gateway, said, is_crisis=True, button=design.script.labels(State.ASKING)[Answer.SAFE])
    with suppress(ModelError):
        await is_harmful(gateway, said, design.script.withheld_at_risk)
    return list(_about_tasks(SAFETY, gateway, gateway.problems))


def _about_arm(protocol: Protocol, models: Models, arm: str, visit: TrialVisit) -> Iterator[CheckResult]:
    topic, gateway = f"arm {arm}", protocol.gateway(arm, models, lambda call: None)
    if visit.fault:
        at = "".join(f" at the task {task}" for task, why in visit.tasks.items() if why == visit.fault)
        yield CheckResult(Level.FAILED, topic, f"The visit broke off{at}, so the rest is untried. {visit.fault}")
        return
    yield from _about_tasks(topic, gateway, visit.tasks)
    if missed := sorted(task for task in visit.fell_back if not visit.tasks.get(task)):
        problem = f"The counselor went on without {', '.join(missed)}, whose answer came too late or held nothing."
        yield CheckResult(Level.WARNING, topic, f"{problem} Name a quicker or better model under task_models.")
    if idle := sorted(protocol.arms[arm].task_models.keys() - visit.tasks.keys()):
        yield CheckResult(Level.WARNING, topic, f"task_models names {', '.join(idle)}, which was never asked for.")
    waits = f"A reply began after {median(visit.waits):.1f} s, and was whole after {median(visit.wholes):.1f} s."
    yield CheckResult(Level.OK, topic, waits)


def _about_tasks(topic: str, gateway: Gateway, tasks: Mapping[str, str]) -> Iterator[CheckResult]:
    """A small model is for pilots, and is expected to miss now and then."""
    for task, why in tasks.items():
        if why:
            level = Level.WARNING if (model := gateway.model_for(task)).is_small else Level.FAILED
            yield CheckResult(level, topic, f"The task {task} failed on '{model.name}'. {why}")
    if fine := [task for task, why in tasks.items() if not why]:
        yield CheckResult(Level.OK, topic, f"These tasks work: {', '.join(fine)}.")


def _costs(protocol: Protocol, visits: Mapping[str, TrialVisit]) -> Iterator[CheckResult]:
    count, costs = len(protocol.visit_days), dict[str, Cost]()
    course = f"{count:,} visit{'s' * (count > 1)} of {messages_a_visit(protocol)} messages"
    for arm, visit in visits.items():
        calls = [call for part in (visit.opening, *visit.turns, visit.closing) for call in part]
        if uncounted := {call.model for call in calls if call.outcome == "ok" and call.tokens_estimated}:
            problem = f"No token counts came from {', '.join(sorted(uncounted))}, so those of {arm} are estimated"
            yield CheckResult(Level.WARNING, COST, f"{problem}, here and in the report, and leave out any thinking.")
        if not visit.fault:
            model = protocol.counselor_arms[arm].model or protocol.model
            costs[arm] = visit_cost(visit, protocol, small=model.is_small) * count
            yield CheckResult(Level.OK, COST, f"A participant in {arm}, over {course}: {costs[arm]}.")
    if costs.keys() != protocol.counselor_arms.keys():
        return
    people = protocol.sample_size or cap_on(protocol) or PEOPLE_IF_UNPLANNED
    shares = (costs.get(protocol.counselor_arm(arm), Cost()) * ratio for arm, ratio in protocol.ratios.items())
    total = sum(shares, Cost()) * (people / sum(protocol.ratios.values()))
    yield CheckResult(Level.OK, COST, f"A study of {people:,} people, if all come to every visit: {total}.")
    if protocol.spending_limit and total.money and total.money > protocol.spending_limit:
        problem = f"That is more than the spending_limit of {protocol.spending_limit:,.12g}"
        yield CheckResult(Level.WARNING, COST, f"{problem}, so enrollment may pause before the study is full.")
