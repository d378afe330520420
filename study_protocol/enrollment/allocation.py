"""Concealed allocation. No list is made in advance: each arm is drawn in the transaction that stores it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random
from typing import TypeVar

from sqlmodel import Session, col, select

from study_protocol.enrollment.capacity import cap_on, randomized
from study_protocol.enrollment.lock import is_locked_to
from study_protocol.instruments import score
from study_protocol.instruments.items import band_of
from study_protocol.protocol.allocation import AllocationMethod, ScoreFactor
from study_protocol.store.responses import answers_to, definition
from study_protocol.store.tables import BEFORE_AN_ARM, Assignment, Form, Participant, Stage
from study_protocol.study import Study, lock_study

WIDEST_GAP = 2
Levels = Mapping[str, str]
ArmT = TypeVar("ArmT")


def arm_of(session: Session, who: str) -> str | None:
    return session.exec(select(Assignment.arm).where(Assignment.participant_id == who)).first()


def allocate(study: Study, who: str, now: datetime, chance: Random) -> None:
    """Give this person an arm if they need one and the cap allows, balancing them against others of their kind."""
    rules, arms = study.protocol.allocation, virtual_arms(study.protocol.ratios)
    with study.db.write() as session:
        lock_study(session)
        if arm_of(session, who) is not None:
            return
        person = session.get_one(Participant, who, with_for_update=True)
        kind, cap = person.kind, cap_on(study.protocol, person.kind)
        is_full = is_locked_to(session, kind) or (cap is not None and randomized(session, kind) >= cap)
        if person.outcome or person.erased_at or is_full:
            return
        drawn = select(Assignment).join(Participant).where(col(Assignment.method).is_not(None))
        earlier = session.exec(drawn.where(Participant.kind == kind).order_by(col(Assignment.id))).all()
        levels = levels_of(session, who, rules.factors)
        made = Assignment(participant_id=who, arm="", method=rules.method, levels=levels, at=now)
        if rules.method is AllocationMethod.MINIMIZATION:
            placed = [((each.arm, each.virtual_arm), each.levels) for each in earlier]
            made.arm, made.virtual_arm = minimize(arms, placed, levels, rules.probability, chance)
        else:
            last = next((each.left_in_block for each in reversed(earlier) if each.levels == levels), [])
            names = [name for name, _ in arms]
            made.arm, made.left_in_block = draw_from_block(names, last, rules.per_arm_in_a_block, chance)
        session.add(made)


def virtual_arms(ratios: Mapping[str, int]) -> list[tuple[str, int]]:
    """An arm with a ratio of 2 is drawn as two equal arms.

    None of those is favoured, so the ratio is every person's chance, whatever their place in the queue (Kuznetsova and
    Tymofyeyev, 2012). Weighting the counts instead would give the first person one chance and the second another.
    """
    return [(arm, number) for arm, ratio in ratios.items() for number in range(ratio)]


def minimize(
    arms: Sequence[ArmT], earlier: Sequence[tuple[ArmT, Levels]], levels: Levels, probability: float, chance: Random
) -> ArmT:
    """Pocock and Simon's method with the variance as the measure, and the arm's total as one more factor.

    The arm that balances best is taken with this `probability`. One that is `WIDEST_GAP` ahead is never taken.
    """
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


def levels_of(session: Session, who: str, factors: Sequence[str | ScoreFactor]) -> dict[str, str]:
    levels = intake_levels(session, who, [factor for factor in factors if isinstance(factor, str)])
    return levels | {it.key: _score_level(session, who, it) for it in factors if isinstance(it, ScoreFactor)}


def _score_level(session: Session, who: str, factor: ScoreFactor) -> str:
    before = col(Form.stage).in_(BEFORE_AN_ARM)
    theirs = select(Form).where(Form.participant_id == who, Form.instrument == factor.instrument, before)
    form = session.exec(theirs).first()
    scores = score(definition(session, form.version), answers_to(session, form)) if form else {}
    return "missing" if (value := scores.get(factor.score)) is None else band_of(value, factor.bands)


def intake_levels(session: Session, who: str, factors: Sequence[str]) -> dict[str, str]:
    form = session.exec(select(Form).where(Form.participant_id == who, Form.stage == Stage.INTAKE)).first()
    if form is None:
        return {}
    answers = answers_to(session, form)
    items = enumerate(definition(session, form.version).items, 1)
    return {item.name: item.level(answers.get(number)) for number, item in items if item.name and item.name in factors}
