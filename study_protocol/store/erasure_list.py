"""What restoring an earlier backup must not undo, in a file beside the backups.

It is copied wherever they are, and tells who was paused or died and when, so each line is encrypted. With AES-SIV the
same act always gives the same line, and so is listed once.
"""

import os
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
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
_PADDED_TO = 96  # or a line's length would tell its deed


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


def read_lists(paths: Iterable[Path], key: bytes) -> set[ListedAct]:
    acts, cipher = set(), _cipher(key)
    for path in paths:
        for number, line in enumerate(read_text(path).split("\n"), 1):
            try:
                acts |= {_parse(cipher.decrypt(bytes.fromhex(line), None).decode())} if line.strip() else set()
            except (ValueError, KeyError, InvalidTag):
                problem = f"{path}, line {number}: this is damaged, so someone who was erased might come back."
                raise InputError(f"{problem} Use another copy, or remove the line, and try again.") from None
    return acts


def _cipher(key: bytes) -> AESSIV:
    return AESSIV(HKDF(SHA256(), 64, None, b"list of erasures").derive(key))


def _parse(line: str) -> ListedAct:
    at, deed, subject, actor = line.strip().split(maxsplit=3)
    return ListedAct(datetime.fromisoformat(at).astimezone(UTC), LISTED_AS[AuditAction(deed)], subject, actor)


def add_to_list(path: Path, acts: Collection[ListedAct], key: bytes) -> None:
    """Lines are only ever added, so several processes may do it at once."""
    text = path.read_text("utf-8", "replace") if acts and path.exists() else ""
    listed, cipher = set(text.splitlines()), _cipher(key)
    lines = (cipher.encrypt(str(act).encode().ljust(_PADDED_TO), None).hex() for act in sorted(acts))
    if new := [f"{line}\n" for line in lines if line not in listed]:
        path.parent.mkdir(0o700, exist_ok=True)
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(("\n" * (text[-1:] not in "\n") + "".join(new)).encode())
            file.flush()
            os.fsync(file.fileno())
