"""Whether the study is taking more people: its cap, its spending limit, and the lock on its data.

Whoever is randomized keeps their place, even if they drop out. The spending limit stops only newcomers, so spending
passes it while those who have consented carry on.
"""

from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import union
from sqlmodel import Session, col, func, select

from study_protocol.enrollment.lock import is_locked_to
from study_protocol.protocol import Protocol
from study_protocol.store.recruitment_tables import Recruit, Route
from study_protocol.store.tables import Answer, Assignment, Consent, Form, Kind, Participant
from study_protocol.study import Study

HELD_FOR = timedelta(hours=1)


class Closure(StrEnum):
    FULL = "full"
    PAUSED = "paused"


def cap_on(protocol: Protocol, kind: Kind = Kind.REAL) -> int | None:
    """Pilots have places of their own, and simulated people need none."""
    rules = protocol.recruitment
    if kind not in (Kind.REAL, Kind.PILOT):
        return None
    return protocol.sample_size if rules.cap is None and rules.open_link else rules.cap


def is_paused(study: Study, kind: Kind) -> bool:
    if study.protocol.spending_limit is None or kind is Kind.SIMULATED:
        return False
    from study_protocol.spending import over_limit

    return over_limit(study)


def is_full(protocol: Protocol, session: Session, kind: Kind, now: datetime, who: str | None = None) -> bool:
    """Whether there is no place for a newcomer, or for `who`, who has no arm yet. To act on it, lock the study."""
    if is_locked_to(session, kind):
        return True
    if (cap := cap_on(protocol, kind)) is None:
        return False
    left, holders = cap - randomized(session, kind), _holders(session, kind, now)
    return left <= (0 if who in holders else len(holders))


def randomized_if_full(study: Study, kind: Kind, now: datetime) -> int | None:
    with study.db.read() as session:
        return randomized(session, kind) if is_full(study.protocol, session, kind, now) else None


def randomized(session: Session, kind: Kind) -> int:
    drawn = select(func.count()).select_from(Assignment).join(Participant)
    return session.exec(drawn.where(Participant.kind == kind, col(Assignment.method).is_not(None))).one()


def _holders(session: Session, kind: Kind, now: datetime) -> set[str]:
    """Those on their way to an arm, who lately came by the open link, consented or answered a question."""
    since, who = now - HELD_FOR, col(Participant.id)
    decided = select(Consent.participant_id)
    arrived = select(Recruit.account_id).where(Recruit.route != Route.ROSTER, Recruit.at > since)
    active = union(
        arrived.where(col(Recruit.account_id).not_in(decided)), decided.where(Consent.agreed, Consent.at > since)
    )
    answering = select(Answer.id).join(Form).where(Form.participant_id == who, Answer.at > since).exists()
    waiting = select(Participant.id).where(
        Participant.kind == kind,
        col(Participant.outcome).is_(None),
        col(Participant.erased_at).is_(None),
        who.not_in(select(Assignment.participant_id)),
        who.in_(active) | answering,
    )
    return set(session.exec(waiting))
