"""How many people have reached each point of the study."""

from collections.abc import Collection

import pandas as pd
from sqlmodel import col, func, select

from study_protocol.store.tables import Assignment, Consent, Outcome, Participant, Visit
from study_protocol.study import Study


def progress_table(study: Study) -> pd.DataFrame:
    """A row for each kind of participant. It shows no arm."""
    people = select(Participant.kind, func.count()).group_by(col(Participant.kind))
    queries = {
        "Invited": people,
        "Consented": people.join(Consent).where(Consent.agreed),
        "Randomized": people.join(Assignment).where(col(Assignment.method).is_not(None)),
        "Completed": people.where(Participant.outcome == Outcome.COMPLETED),
        "Visits": people.join(Visit),
    }
    with study.db.read() as session:
        counts = {name: {str(kind): count for kind, count in session.exec(query)} for name, query in queries.items()}
    return pd.DataFrame(counts).fillna(0).astype(int)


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
