"""Keeping the experimenter blind to which arm is which, until somebody decides otherwise.

It guards against seeing by accident. A conversation's style can still give its arm away, and with it the code.
"""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime

from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol import audit
from study_protocol.protocol import Protocol
from study_protocol.protocol.schema import Status
from study_protocol.review import examples
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.review_tables import Round, Transcript, Unit
from study_protocol.store.tables import Access, Account, Assignment, Kind, Participant
from study_protocol.study import Study

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


def unblinding(study: Study) -> AuditEntry | None:
    """A pilot's does not carry over into the live study."""
    with study.db.read() as session:
        return unblinding_in(session, study.protocol)


def unblinding_in(session: Session, protocol: Protocol) -> AuditEntry | None:
    return session.exec(select(AuditEntry).filter_by(deed=AuditAction.UNBLINDED, subject=protocol.status)).first()


def arm_codes(study: Study) -> Mapping[str, str]:
    """A neutral code for each arm with a counselor. There are none once the study is unblinded, or if only one has.

    An arm with no counselor keeps its name, since anyone can see that its people have no visits.
    A code comes from the arm's name and the study's key, so it says nothing of the arm's place in the protocol.
    """
    protocol = study.protocol
    with study.db.read() as session:
        stored = session.exec(select(Assignment.arm).where(Assignment.arm != examples.ARM).distinct()).all()
    return _codes(
        study, dict.fromkeys([*protocol.counselor_arms, *filter(protocol.has_counselor, sorted(stored))]), "Arm", ""
    )


def known_kinds(protocol: Protocol) -> set[Kind]:
    """In a live study, its test people: a pilot's unblinding, its reports and `simulate` have all named their arms."""
    return {Kind.PILOT, Kind.SIMULATED} if protocol.status is Status.LIVE else set()


def is_arm_known(protocol: Protocol, person: Participant) -> bool:
    """Such a person must never show under a code. Whoever skips the forms had their arm chosen, in `talk` or the console."""
    return person.skips_forms or person.kind in known_kinds(protocol)


def round_codes(study: Study, of: Round, codes: Mapping[str, str]) -> Mapping[str, str]:
    """The study's `codes`, unless someone whose arm is known was rated. The round then has codes of its own."""
    rated = select(Participant).join(Transcript).join(Unit).where(Unit.round_id == of.id)
    with study.db.read() as session:
        has_known = any(is_arm_known(study.protocol, person) for person in session.exec(rated))
    return _codes(study, codes, "Group", f"/round {of.id}") if has_known else codes


def giveaways(protocol: Protocol) -> Iterator[str]:
    """What lets staff tell the arms with a counselor apart in spite of their codes."""
    arms, forms = protocol.counselor_arms, protocol.questionnaires
    if len({arm.ratio for arm in arms.values()}) > 1:
        yield "The arms differ in size, so staff who see them under neutral codes can tell them apart."
    if keys := [key for key, asked in forms.only_in_arms.items() if 0 < len(arms.keys() & asked) < len(arms)]:
        yield f"Only some of the arms with a counselor are asked {', '.join(keys)}, so staff can tell them apart by that."


def reply_codes(study: Study) -> Mapping[str, str]:
    """Codes of their own for arms whose replies are ranked.

    Whoever has the file of replies can tell which is which, and must not learn the participants' arms from that.
    """
    with study.db.read() as session:
        rounds = session.exec(select(Round).order_by(col(Round.id))).all()
    return _codes(study, dict.fromkeys(arm for each in rounds for arm in each.ranked_arms), "System", "/replies")


def _codes(study: Study, arms: Collection[str], word: str, salt: str) -> dict[str, str]:
    codes = dict[str, str]()
    for arm in arms if len(arms) > 1 and not unblinding(study) else ():
        drawn = hashlib.sha256(f"{study.db.fingerprint}{salt}/{study.protocol.status}/{arm}".encode()).digest()
        letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in drawn)
        tries = (f"{word} {letters[at : at + size]}" for size in range(1, len(letters)) for at in range(len(letters)))
        codes[arm] = next(code for code in tries if code not in codes.values())
    return codes


def unblind(study: Study, by: Account, reason: str, now: datetime) -> None:
    """For every experimenter, and for good. Recruitment goes on, since an emergency may call for this mid-study."""
    if by.role is not Access.EXPERIMENTER:
        raise InputError("Only an experimenter can unblind the study.")
    if not reason.strip():
        raise InputError("Give the reason first. It goes into the audit log.")
    audit.record(study, by.id, AuditAction.UNBLINDED, now, subject=study.protocol.status, detail=reason.strip())
