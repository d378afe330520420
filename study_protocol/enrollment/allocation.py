"""Concealed allocation. No list is made in advance: each arm is drawn in the transaction that stores it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random

from sqlmodel import Session, col, select

from study_protocol.enrollment.capacity import cap_on, randomized
from study_protocol.protocol.schema import AllocationMethod
from study_protocol.store.responses import answers_to, definition
from study_protocol.store.tables import Assignment, Form, Participant, Stage
from study_protocol.study import Study, lock_study

WIDEST_GAP = 2
Levels = Mapping[str, str]


def arm_of(session: Session, who: str) -> str | None:
    return session.exec(select(Assignment.arm).where(Assignment.participant_id == who)).first()


def allocate(study: Study, who: str, now: datetime, chance: Random) -> None:
    """Give this person an arm if they need one and the cap allows, balancing them against others of their kind."""
    rules, arms = study.protocol.allocation, list(study.protocol.arms)
    with study.db.write() as session:
        lock_study(session)
        if arm_of(session, who) is not None:
            return
        person = session.get_one(Participant, who, with_for_update=True)
        kind, cap = person.kind, cap_on(study.protocol, person.kind)
        if person.outcome or person.erased_at or (cap is not None and randomized(session, kind) >= cap):
            return
        drawn = select(Assignment).join(Participant).where(col(Assignment.method).is_not(None))
        earlier = session.exec(drawn.where(Participant.kind == kind).order_by(col(Assignment.id))).all()
        levels = intake_levels(session, who, rules.factors)
        left: list[str] = []
        if rules.method is AllocationMethod.MINIMIZATION:
            arm = minimize(arms, [(each.arm, each.levels) for each in earlier], levels, rules.probability, chance)
        else:
            last = next((each.left_in_block for each in reversed(earlier) if each.levels == levels), [])
            arm, left = draw_from_block(arms, last, rules.per_arm_in_a_block, chance)
        session.add(
            Assignment(participant_id=who, arm=arm, method=rules.method, levels=levels, left_in_block=left, at=now)
        )


def minimize(
    arms: Sequence[str], earlier: Sequence[tuple[str, Levels]], levels: Levels, probability: float, chance: Random
) -> str:
    """Pocock and Simon's method with the variance as the measure, and the arm's total as one more factor."""
    totals = Counter(arm for arm, _ in earlier)
    smallest = min(totals[arm] for arm in arms)
    alike = {arm: totals[arm] for arm in arms if totals[arm] - smallest < WIDEST_GAP}
    for arm, theirs in earlier:
        if arm in alike:
            alike[arm] += len(levels.items() & theirs.items())
    best = [arm for arm in alike if alike[arm] == min(alike.values())]
    others = [arm for arm in alike if arm not in best]
    return chance.choice(others if others and chance.random() >= probability else best)


def draw_from_block(
    arms: Sequence[str], left: Sequence[str], per_arm: Sequence[int], chance: Random
) -> tuple[str, list[str]]:
    """The next arm in a stratum, and what then remains of its block. A new block has a random size."""
    block = [arm for arm in left if arm in arms] or list(arms) * chance.choice(per_arm)
    return block.pop(chance.randrange(len(block))), block


def intake_levels(session: Session, who: str, factors: Sequence[str]) -> dict[str, str]:
    form = session.exec(select(Form).where(Form.participant_id == who, Form.stage == Stage.INTAKE)).first()
    if form is None:
        return {}
    answers = answers_to(session, form)
    items = enumerate(definition(session, form.version).items, 1)
    return {item.name: item.level(answers.get(number)) for number, item in items if item.name and item.name in factors}
