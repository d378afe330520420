"""Accounts, which are pseudonyms, and the personal links that sign them in."""

import hashlib
import secrets
import string
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol.enrollment.lock import refuse_if_locked
from study_protocol.protocol.schema import Status
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.ethics_tables import DIED
from study_protocol.store.recruitment_tables import OpenLink, Recruit, Route
from study_protocol.store.sign_in_tables import Device, Passphrase
from study_protocol.store.tables import SIMULATED_RATER, Access, Account, Kind, Link, Participant
from study_protocol.study import Study, lock_study

OPEN = "open"
"""What the open link goes by, in place of an account's id."""
NO_OPEN_LINK = "This study has no open link. Add 'recruitment: {open_link: true}' to its protocol."
_UNMISTAKABLE = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
TOKEN_LENGTH = 32
_OWNER = select(Account).join(Link).where(Link.digest == bindparam("digest"))  # every request asks


@dataclass(frozen=True)
class Invitation:
    id: str
    role: Access
    token: str


def random_code(length: int) -> str:
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(length))


def add_account(session: Session, role: Access, now: datetime) -> str:
    """The pseudonym is random, so it says nothing of the order in which people joined."""
    letter = "M" if role is Access.COMMITTEE else role[0].upper()  # for monitor, since C is the clinician's
    while session.get(Account, pseudonym := f"{letter}-{random_code(6)}"):
        pass
    session.add(Account(id=pseudonym, role=role, created_at=now))
    session.flush()
    return pseudonym


def add_participant(session: Session, kind: Kind, now: datetime) -> Participant:
    refuse_if_locked(session, kind)
    participant = Participant(id=add_account(session, Access.PARTICIPANT, now), kind=kind)
    session.add(participant)
    session.flush()
    return participant


def kind_now(study: Study) -> Kind:
    """Participants invited to a live study are real, and those invited to a pilot stay pilots for good."""
    return Kind.REAL if study.protocol.status is Status.LIVE else Kind.PILOT


def new_token() -> str:
    """Letters and digits only, since mail clients take a last - or _ for punctuation."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(TOKEN_LENGTH))


def add_invited(session: Session, role: Access, kind: Kind, now: datetime) -> Invitation:
    who = add_participant(session, kind, now).id if role is Access.PARTICIPANT else add_account(session, role, now)
    return Invitation(who, role, _add_link(session, who))


def _add_link(session: Session, account_id: str) -> str:
    token = new_token()
    session.add(Link(digest=digest(token), token=token, account_id=account_id))
    return token


def invite(study: Study, role: Access, now: datetime, count: int = 1) -> list[Invitation]:
    with study.db.write() as session:
        return [add_invited(session, role, kind_now(study), now) for _ in range(count)]


def url(study: Study, token: str) -> str:
    """Of a personal link."""
    return f"{study.base_url}/join/{token}"


def open_url(study: Study, token: str) -> str:
    return f"{study.base_url}/enroll/{token}"


def revoke(study: Study, account_id: str, by: str, now: datetime) -> None:
    """The link stops working, in the browsers that it signed in as well. The person and their data stay."""
    with study.db.write() as session:
        _drop_link(session, account_id, now)
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.REVOKED, subject=account_id))


def reissue(study: Study, account_id: str, by: str, now: datetime) -> Invitation:
    """A new link for the same person, or a new open link, in place of the old one. Staff choose a new passphrase."""
    with study.db.write() as session:
        role = _drop_link(session, account_id, now)
        if account_id == OPEN:
            if not study.protocol.recruitment.open_link:
                raise InputError(NO_OPEN_LINK)
            refuse_if_locked(session, kind_now(study))
            token = session.get_one(OpenLink, OPEN).token = new_token()
        else:
            person = session.get(Participant, account_id)
            if person and (person.erased_at or person.kind not in (Kind.REAL, Kind.PILOT)):
                raise InputError(f"{account_id} was {'erased' if person.erased_at else person.kind}, so has no link.")
            if person and person.played_by:  # or somebody could chat with no clinician watching
                raise InputError(f"{account_id} was played by an experimenter in the console, so has no link.")
            token = _add_link(session, account_id)
        session.add(AuditEntry(at=now, actor=by, deed=AuditAction.REISSUED, subject=account_id))
    return Invitation(account_id, role, token)


def _drop_link(session: Session, account_id: str, now: datetime) -> Access:
    lock_study(session)
    if account_id == OPEN:
        session.merge(OpenLink(id=OPEN, token=None, at=now))
        return Access.PARTICIPANT
    if (account := session.get(Account, account_id)) is None:
        raise InputError(f"Nobody in this study has the id '{account_id:.40}'. Give one such as P-7KQ2MX, or {OPEN}.")
    for table in (Link, Device, Passphrase):
        session.connection().execute(delete(table).where(col(table.account_id) == account_id))
    if recruit := session.get(Recruit, account_id):
        recruit.nonce_expires = None  # or sending the open link's form again would fetch the new link
    return account.role


def invitations(study: Study, role: Access) -> list[Invitation]:
    """Those that are not revoked, oldest first."""
    with study.db.read() as session:
        rows = session.exec(select(Account, Link).join(Link).where(Account.role == role)).all()
        ordered = sorted(rows, key=lambda row: row[0].created_at)
        return [Invitation(account.id, role, link.token) for account, link in ordered]


def first_invitation(study: Study, role: Access, now: datetime) -> Invitation:
    """It is made if there is none."""
    return (invitations(study, role) or invite(study, role, now))[0]


def sign_in(study: Study, token: object) -> Account | None:
    """Whose link this is. Nothing is spent or changed, so opening a link twice is the same as opening it once."""
    if not isinstance(token, str):
        return None
    with study.db.read() as session:
        return session.exec(_OWNER, params={"digest": digest(token)}).first()


def is_open_link(study: Study, token: str) -> bool:
    with study.db.read() as session:
        link = session.get(OpenLink, OPEN)
    return bool(link and link.token and digest(link.token) == digest(token))


def is_open_link_revoked(study: Study) -> bool:
    with study.db.read() as session:
        link = session.get(OpenLink, OPEN)
    return link is not None and link.token is None


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def link_to_keep(study: Study, who: str) -> str | None:
    """Only for someone who came by the open link, and so was never sent their own."""
    with study.db.read() as session:
        recruit = session.get(Recruit, who)
        if recruit is None or recruit.route is Route.ROSTER:
            return None
        token = session.exec(select(Link.token).where(Link.account_id == who)).first()
    return token and url(study, token)


def have_left(study: Study) -> set[str]:
    """Whoever withdrew, died or was erased, at whatever stage. Their link still opens their data, and is not to be sent."""
    left = col(AuditEntry.deed).in_([AuditAction.WITHDREW, AuditAction.ERASED])
    with study.db.read() as session:
        return {who for who in session.exec(select(AuditEntry.subject).where(left)) if who} | {*session.exec(DIED)}


def pilots(study: Study) -> set[str]:
    with study.db.read() as session:
        return set(session.exec(select(Participant.id).where(Participant.kind == Kind.PILOT)))


def linked_accounts(study: Study) -> dict[str, Access]:
    """Those who can have a link."""
    made_up = col(Participant.kind).in_([Kind.SIMULATED, Kind.IMPORTED])
    linkless = select(Participant.id).where(made_up | col(Participant.played_by).is_not(None))
    can_sign_in = col(Account.id).not_in(linkless) & ~col(Account.id).startswith(SIMULATED_RATER)
    query = select(Account.id, Account.role).where(can_sign_in).order_by(col(Account.created_at))
    with study.db.read() as session:
        return {who: Access(role) for who, role in session.exec(query)}
