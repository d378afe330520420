"""Accounts, which are pseudonyms, and the personal links that sign them in."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, select

from study_protocol.protocol.schema import Status
from study_protocol.store.tables import Access, Account, Kind, Link, Participant
from study_protocol.study import Study

_UNMISTAKABLE = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


@dataclass(frozen=True)
class Invitation:
    id: str
    role: Access
    token: str


def random_code(length: int) -> str:
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(length))


def add_account(session: Session, role: Access, now: datetime) -> str:
    """The pseudonym is random, so it says nothing of the order in which people joined."""
    while session.get(Account, pseudonym := f"{role[0].upper()}-{random_code(6)}"):
        pass
    session.add(Account(id=pseudonym, role=role, created_at=now))
    session.flush()
    return pseudonym


def add_participant(session: Session, kind: Kind, now: datetime) -> Participant:
    participant = Participant(id=add_account(session, Access.PARTICIPANT, now), kind=kind)
    session.add(participant)
    session.flush()
    return participant


def invite(study: Study, role: Access, now: datetime, count: int = 1) -> list[Invitation]:
    """Participants invited to a live study are real, and those invited to a pilot stay pilots for good."""
    kind = Kind.REAL if study.protocol.status is Status.LIVE else Kind.PILOT
    invitations = []
    with study.db.write() as session:
        for _ in range(count):
            is_participant = role is Access.PARTICIPANT
            account = add_participant(session, kind, now).id if is_participant else add_account(session, role, now)
            token = secrets.token_urlsafe(24)
            session.add(Link(digest=_digest(token), token=token, account_id=account))
            invitations.append(Invitation(account, role, token))
    return invitations


def invitations(study: Study, role: Access) -> list[Invitation]:
    """Oldest first."""
    with study.db.read() as session:
        rows = session.exec(select(Account, Link).join(Link).where(Account.role == role)).all()
        ordered = sorted(rows, key=lambda row: row[0].created_at)
        return [Invitation(account.id, role, link.token) for account, link in ordered]


def sign_in(study: Study, token: object) -> Account | None:
    """Whose link this is. Nothing is spent or changed, so opening a link twice is the same as opening it once."""
    if not isinstance(token, str):
        return None
    with study.db.read() as session:
        return session.exec(select(Account).join(Link).where(Link.digest == _digest(token))).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
