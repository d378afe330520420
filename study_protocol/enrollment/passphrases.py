"""In a live study, a link only says who a member of staff claims to be. Their passphrase begins a session.

A passphrase is stored as an Argon2id hash. A browser in which it was given needs only the passphrase for the next
session, and any other needs the link as well.
"""

import os
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

from cryptography.exceptions import InvalidKey
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from sqlalchemy import delete
from sqlmodel import Session, col, func, select

from core.errors import InputError
from study_protocol.audit import COMMAND_LINE
from study_protocol.enrollment import links
from study_protocol.protocol.schema import Status
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.sign_in_tables import Device, Passphrase
from study_protocol.store.tables import Access, Account, Link
from study_protocol.study import Study, lock_study

SESSION, DEVICE_KNOWN_FOR = timedelta(hours=12), timedelta(days=90)
SHORTEST, _FEWEST_DIFFERENT = 12, 5
DAYS_TO_CHOOSE = 14
EXPIRED = (
    f"This link has expired, since no passphrase was chosen within {DAYS_TO_CHOOSE} days. "
    "Ask whoever runs the study to reissue it."
)


@dataclass(frozen=True)
class Claimant:
    """Whoever showed `token`. It is a link's, or that of a known device, whose session lasts `until` then."""

    account: Account
    token: str
    has_passphrase: bool
    until: datetime | None

    def is_signed_in(self, now: datetime) -> bool:
        return self.until is not None and now < self.until


def are_needed(study: Study) -> bool:
    return study.protocol.status is Status.LIVE


def claimant(study: Study, token: object, now: datetime) -> Claimant | None:
    """Never a participant."""
    if not isinstance(token, str):
        return None
    with study.db.read() as session:
        return _claimant(session, token, now)


def note_serving(study: Study, now: datetime) -> None:
    """The time to choose a passphrase runs from when the study was served live, and anew if it was a pilot in between."""
    with study.db.write() as session:
        lock_study(session)
        if are_needed(study) != (_asked_since(session) is not None):
            deed = AuditAction.SERVED_LIVE if are_needed(study) else AuditAction.SERVED_AS_PILOT
            session.add(AuditEntry(at=now, actor=COMMAND_LINE, deed=deed))


def has_expired(study: Study, claim: Claimant, now: datetime) -> bool:
    """Whoever opens a link first chooses its passphrase, so one that lies unused in a mailbox must not work for ever."""
    if claim.has_passphrase:
        return False
    with study.db.read() as session:
        return now >= _expiry(session, claim.account, now)


def not_yet_chosen(study: Study, now: datetime, *roles: Access) -> dict[str, datetime]:
    """Those in a live study who have a link and no passphrase, each with the time at which the link expires."""
    lack_one = col(Account.role).in_(roles), col(Account.id).not_in(select(Passphrase.account_id))
    query = select(Account).join(Link).where(*lack_one).order_by(col(Account.id))
    with study.db.read() as session:
        return {it.id: _expiry(session, it, now) for it in session.exec(query).all()} if are_needed(study) else {}


def choose(study: Study, claim: Claimant, passphrase: str, now: datetime) -> str:
    """At first use only. Gives the device's token."""
    if has_expired(study, claim, now):
        raise InputError(EXPIRED)
    typed = _normal(passphrase)
    if len(typed) < SHORTEST or len(set(typed)) < _FEWEST_DIFFERENT:
        raise InputError(f"Use at least {SHORTEST} characters, and not the same few repeated. Four words will do.")
    if claim.token in typed:
        raise InputError("The passphrase must not be your link.")
    hasher = Argon2id(salt=os.urandom(16), length=32, iterations=3, lanes=1, memory_cost=32 * 1024)
    hashed, who = hasher.derive_phc_encoded(typed.encode()), claim.account.id
    with study.db.write() as session:
        token = _begin_session(session, claim, now)
        session.add(Passphrase(account_id=who, hashed=hashed))
        session.add(AuditEntry(at=now, actor=who, deed=AuditAction.SET_PASSPHRASE, subject=who))
    return token


def prove(study: Study, claim: Claimant, passphrase: str, now: datetime) -> str:
    """Gives the device's token, which is new each time, so that a copy of an old cookie never comes back to life."""
    with study.db.read() as session:
        stored = session.get(Passphrase, claim.account.id)
    is_right = stored is not None and _matches(passphrase, stored.hashed)
    with study.db.write() as session:
        if is_right:
            return _begin_session(session, claim, now)
        session.add(AuditEntry(at=now, actor=claim.account.id, deed=AuditAction.WRONG_PASSPHRASE))
    raise InputError("That is not your passphrase.")


def sign_out(study: Study, token: str, now: datetime) -> None:
    """The device is forgotten too."""
    with study.db.write() as session:
        if device := session.get(Device, links.digest(token), with_for_update=True):
            session.delete(device)
            session.add(
                AuditEntry(at=now, actor=device.account_id, deed=AuditAction.SIGNED_OUT, subject=device.account_id)
            )


def forget_devices(session: Session, who: str, now: datetime) -> None:
    """All of them, where it is known only that they signed out of one."""
    session.connection().execute(delete(Device).where(col(Device.account_id) == who))
    session.add(AuditEntry(at=now, actor=who, deed=AuditAction.SIGNED_OUT, subject=who))


def _asked_since(session: Session) -> datetime | None:
    served = select(AuditEntry).where(col(AuditEntry.deed).in_([AuditAction.SERVED_LIVE, AuditAction.SERVED_AS_PILOT]))
    last = session.exec(served.order_by(col(AuditEntry.id).desc())).first()
    return last.at if last and last.deed is AuditAction.SERVED_LIVE else None


def _expiry(session: Session, account: Account, now: datetime) -> datetime:
    theirs = AuditEntry.deed == AuditAction.REISSUED, AuditEntry.subject == account.id
    issued = session.exec(select(func.max(AuditEntry.at)).where(*theirs)).one() or account.created_at
    return max(_asked_since(session) or now, issued) + timedelta(DAYS_TO_CHOOSE)


def _claimant(session: Session, token: str, now: datetime) -> Claimant | None:
    device = session.get(Device, digest := links.digest(token))
    if device and now < device.signed_in_at + DEVICE_KNOWN_FOR:
        return Claimant(session.get_one(Account, device.account_id), token, True, device.signed_in_at + SESSION)
    owner = select(Account).join(Link).where(Link.digest == digest, Account.role != Access.PARTICIPANT)
    if (account := session.exec(owner).first()) is None:
        return None
    return Claimant(account, token, session.get(Passphrase, account.id) is not None, None)


def _begin_session(session: Session, claim: Claimant, now: datetime) -> str:
    """Hashing takes a while, in which the link may have been revoked, or a passphrase set in another browser."""
    lock_study(session)
    still = _claimant(session, claim.token, now)
    if still is None or still.has_passphrase != claim.has_passphrase:
        raise InputError("Your sign-in has just changed. Please try again.")
    spent = (col(Device.digest) == links.digest(claim.token)) | (col(Device.signed_in_at) <= now - DEVICE_KNOWN_FOR)
    session.connection().execute(delete(Device).where(spent))
    session.add(Device(digest=links.digest(token := links.new_token()), account_id=claim.account.id, signed_in_at=now))
    session.add(AuditEntry(at=now, actor=claim.account.id, deed=AuditAction.SIGNED_IN))
    return token


def _matches(passphrase: str, hashed: str) -> bool:
    try:
        Argon2id.verify_phc_encoded(_normal(passphrase).encode(), hashed)
    except InvalidKey:
        return False
    return True


def _normal(passphrase: str) -> str:
    """Keyboards differ in how they write an accent, and a phone's adds a space after a word."""
    return unicodedata.normalize("NFKC", passphrase).strip()
