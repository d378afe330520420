"""What the study knows of a person that must not show in their transcripts."""

import re

from sqlmodel import Session, select

from core.files.tables import column_key, is_missing
from study_protocol.privacy.redaction import DetailKind, Term, terms_in
from study_protocol.store.recruitment_tables import Recruit, Route
from study_protocol.store.review_tables import Masking
from study_protocol.store.safety_tables import Contact
from study_protocol.store.tables import Message, Visit

_NAME_COLUMN = re.compile(r".*name.*|first|last|participant|person|student|姓名|名字|姓|名")


def personal_terms(session: Session, who: str) -> list[Term]:
    contact = session.get(Contact, who)
    return [*(terms_in(contact.details) if contact and contact.details else []), *_recruited_terms(session, who)]


def keep_masked(session: Session, who: str) -> None:
    """Before contact and roster details are dropped, keep those that the person also wrote, so that they stay masked."""
    said = "\n".join(session.exec(select(Message.text).join(Visit).where(Visit.participant_id == who))).casefold()
    if written := [
        term for term in personal_terms(session, who) if any(word in said for word in term.text.casefold().split())
    ]:
        changes = session.get(Masking, who) or Masking(participant_id=who)
        changes.hide = {
            it.text: str(it.label) for it in written if it.text.casefold() not in changes.keep
        } | changes.hide
        session.add(changes)


def _recruited_terms(session: Session, who: str) -> list[Term]:
    """A name column needs no guessing, so Hope and Sunny count. With its capital, the everyday word is left alone."""
    if (recruit := session.get(Recruit, who)) is None:
        return []
    if recruit.route is not Route.ROSTER:
        return [Term(given, DetailKind.ACCOUNT) for given in recruit.details.values()]
    names = (cell for name, cell in recruit.details.items() if _NAME_COLUMN.fullmatch(column_key(name)))
    terms = [Term(name.replace(",", "").title(), DetailKind.PERSON) for name in names if not is_missing(name)]
    return [*terms, Term(recruit.email, DetailKind.EMAIL)] if recruit.email else terms
