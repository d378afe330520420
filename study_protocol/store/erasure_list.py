"""What restoring an earlier backup must not undo, in a file beside the backups. It holds pseudonyms and no words."""

import os
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, select

from core.errors import InputError
from core.files.reading import read_text
from study_protocol.store.audit_tables import AuditAction, AuditEntry

LISTED = (
    *(AuditAction.PAUSED, AuditAction.RESUMED, AuditAction.STOPPED_CHATS, AuditAction.RESUMED_CHATS),
    *(AuditAction.RECORDED_DEATH, AuditAction.RETRACTED_DEATH, AuditAction.REMOVED_ADDRESS),
    *(AuditAction.TOOK_BACK_CLAUSE, AuditAction.SIGNED_OUT, AuditAction.REVOKED, AuditAction.LISTED_PAYMENTS),
    *(AuditAction.WITHDREW, AuditAction.ERASED, AuditAction.LOCKED, AuditAction.UNBLINDED),
)
"""Those of one moment are repeated in this order."""
# A new link or passphrase is a secret that no earlier backup has, and the restored link would let its finder in.
LISTED_AS = {deed: deed for deed in LISTED} | dict.fromkeys(
    (AuditAction.REISSUED, AuditAction.SET_PASSPHRASE), AuditAction.REVOKED
)


class ListedAct(NamedTuple):
    at: datetime
    deed: AuditAction
    subject: str
    actor: str

    def __str__(self) -> str:
        return f"{self.at.astimezone(UTC).isoformat()} {self.deed} {self.subject} {self.actor}"


def list_name(fingerprint: str) -> str:
    """Several studies' backups may share a folder."""
    return f"erasures-{fingerprint}.txt"


def logged_acts(session: Session) -> set[ListedAct]:
    entries = session.exec(select(AuditEntry).where(col(AuditEntry.deed).in_(LISTED_AS)))
    return {ListedAct(it.at, LISTED_AS[it.deed], it.subject or "-", it.actor) for it in entries}


def read_lists(paths: Iterable[Path]) -> set[ListedAct]:
    acts = set()
    for path in paths:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            try:
                acts |= {_parse(line)} if line.strip() else set()
            except (ValueError, KeyError):
                problem = f"{path}, line {number}: this is damaged, so someone who was erased might come back."
                raise InputError(f"{problem} Mend or remove the line, and try again.") from None
    return acts


def _parse(line: str) -> ListedAct:
    at, deed, subject, actor = line.strip().split(maxsplit=3)
    return ListedAct(datetime.fromisoformat(at).astimezone(UTC), LISTED_AS[AuditAction(deed)], subject, actor)


def add_to_list(path: Path, acts: Collection[ListedAct]) -> None:
    """Lines are only ever added, so several processes may do it at once."""
    text = path.read_text("utf-8", "replace") if acts and path.exists() else ""
    listed = set(text.splitlines())
    if new := [f"{act}\n" for act in sorted(acts) if str(act) not in listed]:
        path.parent.mkdir(0o700, exist_ok=True)
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(("\n" * (text[-1:] not in "\n") + "".join(new)).encode())
            file.flush()
            os.fsync(file.fileno())
