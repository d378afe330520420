"""Who did what with a study's data."""

from datetime import datetime

from study_protocol.store.audit_tables import AuditEntry, Deed
from study_protocol.study import Study

COMMAND_LINE = "command line"


def record(
    study: Study, actor: str, deed: Deed, now: datetime, *, subject: str | None = None, detail: str = ""
) -> None:
    with study.db.write() as session:
        session.add(AuditEntry(at=now, actor=actor, deed=deed, subject=subject, detail=detail))
