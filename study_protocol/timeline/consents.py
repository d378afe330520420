"""What a person has agreed to, and whether it still covers the study as it now is."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime

from sqlmodel import Session, col, select

from study_protocol.protocol import Design
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.ethics_tables import ConsentChoice
from study_protocol.store.tables import Consent, Participant

AGREED_TO = "agreed_to_"
"""What begins the exported column of an optional clause."""
TRAINING = "training"
"""The clause that the commands which make training data go by."""
LATEST_AGREED = (
    select(Consent.id)
    .where(Consent.participant_id == Participant.id, Consent.agreed)
    .order_by(col(Consent.id).desc())
    .limit(1)
    .correlate(Participant)
    .scalar_subquery()
)


def consents_of(session: Session, who: str) -> Sequence[Consent]:
    """Every decision, oldest first."""
    return session.exec(select(Consent).where(Consent.participant_id == who).order_by(col(Consent.id))).all()


def latest_agreed(session: Session, who: str) -> Consent | None:
    return next((each for each in reversed(consents_of(session, who)) if each.agreed), None)


def is_outdated(design: Design, consent: Consent | None) -> bool:
    """Someone who was never asked, such as an imported person, is not asked again."""
    return consent is not None and (consent.version not in design.consents_in_force or bool(new_hosts(design, consent)))


def new_hosts(design: Design, consent: Consent | None) -> set[str]:
    """The outside hosts that would read their words, and did not when they agreed."""
    return set() if consent is None or consent.hosts is None else design.providers.keys() - consent.hosts


def awaits_host_consent(design: Design, session: Session, who: str) -> bool:
    """Until they agree to each new host, no counselor reflects on their words."""
    return bool(design.providers and new_hosts(design, latest_agreed(session, who)))


def may_send(design: Design, session: Session, who: str, host: str | None, is_approved: bool) -> bool:
    """Their stored words to that host. An ethics board can approve it for someone who was never asked."""
    if host not in design.providers or host not in new_hosts(design, latest_agreed(session, who)):
        return True
    return is_approved and not any(host in (it.hosts or ()) for it in consents_of(session, who) if not it.agreed)


def choices_of(session: Session, who: str) -> Sequence[ConsentChoice]:
    theirs = select(ConsentChoice).where(ConsentChoice.participant_id == who)
    return session.exec(theirs.order_by(col(ConsentChoice.id))).all()


def standing_choices(design: Design, choices: Iterable[ConsentChoice]) -> dict[str, bool]:
    """By clause. An answer to other words is no answer, unless the edit was minor."""
    clauses, last = design.protocol.consent.optional, {each.clause: each for each in choices}
    return {
        name: each.agreed
        for name, each in last.items()
        if name not in clauses or each.text == clauses[name] or each.version in design.consents_in_force
    }


def ticked_in(answers: Mapping[str, str]) -> set[str]:
    """The clauses, from what a page sent."""
    return {name.removeprefix("clause-") for name, it in answers.items() if name.startswith("clause-") and it == "yes"}


def take_back_choices(session: Session, who: str, now: datetime) -> None:
    """Every clause, where it is known only that they took one back."""
    for each in {it.clause: it for it in choices_of(session, who)}.values():
        session.add(ConsentChoice(**each.model_dump(exclude={"id", "agreed", "at"}), agreed=False, at=now))
    session.add(AuditEntry(at=now, actor=who, deed=AuditAction.TOOK_BACK_CLAUSE, subject=who))


def keep_choices(design: Design, session: Session, who: str, ticked: Collection[str], now: datetime) -> None:
    """Only what is new is added."""
    standing: Mapping[str, bool] = standing_choices(design, choices_of(session, who))
    if any(standing.get(name) and name not in ticked for name in design.protocol.consent.optional):
        session.add(AuditEntry(at=now, actor=who, deed=AuditAction.TOOK_BACK_CLAUSE, subject=who))
    for name, text in design.protocol.consent.optional.items():
        if standing.get(name) is not (agreed := name in ticked):
            version = design.consent_version
            session.add(
                ConsentChoice(participant_id=who, clause=name, agreed=agreed, version=version, text=text, at=now)
            )
