"""How many people and visits each arm has."""

from collections.abc import Collection

from sqlmodel import col, select

from study_protocol.store.tables import Assignment, Visit
from study_protocol.study import Study


def arm_counts(study: Study, people: Collection[str]) -> list[dict[str, object]]:
    """How many of `people` are in each arm, and how many visits they made."""
    visits = select(Assignment.arm, Visit.participant_id).join(
        Visit, col(Visit.participant_id) == Assignment.participant_id
    )
    wanted = set(people)
    with study.db.read() as session:
        made = [(arm, who) for arm, who in session.exec(visits) if who in wanted]
    by_arm = {name: [who for arm, who in made if arm == name] for name in study.protocol.arms}
    return [
        {"arm": arm, "participants": len(set(visitors)), "visits": len(visitors)} for arm, visitors in by_arm.items()
    ]
