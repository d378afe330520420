"""Once the data are locked, nobody new can come to count in the results."""

from datetime import datetime

from sqlmodel import Session, func, select

from core.errors import InputError
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.tables import Kind
from study_protocol.study import Study, lock_study

_FIRST_LOCKED = select(func.min(AuditEntry.at)).where(AuditEntry.deed == AuditAction.LOCKED)


def locked_at(study: Study) -> datetime | None:
    with study.db.read() as session:
        return session.exec(_FIRST_LOCKED).one()


def is_locked_to(session: Session, kind: Kind) -> bool:
    """Pilot and simulated people count in no result, so they can still be added."""
    return kind in (Kind.REAL, Kind.IMPORTED) and session.exec(_FIRST_LOCKED).one() is not None


def refuse_if_locked(session: Session, kind: Kind) -> None:
    """Otherwise it cannot be locked until this transaction ends."""
    if kind in (Kind.REAL, Kind.IMPORTED):
        lock_study(session)
    if is_locked_to(session, kind):
        raise InputError("This study’s data are locked, so nobody new can join it. Start a new study for more people.")
