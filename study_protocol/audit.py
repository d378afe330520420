"""Who did what with a study's data."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import col, select

from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.study import Study

COMMAND_LINE = "command line"


def record(
    study: Study, actor: str, deed: AuditAction, now: datetime, *, subject: str | None = None, detail: str = ""
) -> None:
    with study.db.write() as session:
        session.add(AuditEntry(at=now, actor=actor, deed=deed, subject=subject, detail=detail))


def entries(study: Study) -> Sequence[AuditEntry]:
    """Newest first."""
    with study.db.read() as session:
        return session.exec(select(AuditEntry).order_by(col(AuditEntry.id).desc())).all()
