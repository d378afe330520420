"""What the study knows of a person that must not show in their transcripts."""

import re
import unicodedata
from collections.abc import Iterator

from sqlmodel import Session, col, select

from core.files.tables import column_key, is_missing, unguarded
from study_protocol.privacy.redaction import DetailKind, Term, is_everyday, terms_in
from study_protocol.store.ethics_tables import AdverseEvent
from study_protocol.store.recruitment_tables import Recruit, Route
from study_protocol.store.review_tables import Masking
from study_protocol.store.safety_tables import Contact, Episode, StaffAction
from study_protocol.store.tables import Answer, Form, InterviewNote, Message, Participant, Visit

_NAME_COLUMN = re.compile(r".*(name|goes by|known as).*|first|last|participant|person|student|nom|姓名|名字|姓|名")
_CLASS_COLUMN = re.compile(
    r"(.* )?(group|cohort|arm|condition|wave|status|role|sex|gender|pronouns|language|year|level|time ?-?zone|tz)"
    r"|时区|性别|组别|分组|年级|语言"
)
_SAYS_NOTHING = re.compile(r"yes|no|true|false|[\W\d]{0,3}|[a-z]", re.IGNORECASE)


def personal_terms(session: Session, who: str) -> list[Term]:
    contact, person = session.get(Contact, who), session.get(Participant, who)
    terms = [*(terms_in(contact.details) if contact and contact.details else []), *_recruited_terms(session, who)]
    if person and person.source_id and not is_everyday(person.source_id.lower()):
        terms += _terms_of_cell(person.source_id)
    return terms


def messages_of(session: Session, who: str) -> list[str]:
    said = select(Message.text).join(Visit).where(Visit.participant_id == who)
    return list(session.exec(said.order_by(col(Visit.day), col(Message.position))))


def written_outside_the_chat(session: Session, who: str) -> list[str]:
    """By them, or by staff about them. A name that is plain in one of these may be hard to see in the chat."""
    queries = (
        select(Answer.text).join(Form).where(Form.participant_id == who, col(Answer.text).is_not(None)),
        select(Participant.reason_text).where(Participant.id == who),
        select(StaffAction.text).join(Episode).where(Episode.participant_id == who),
        select(AdverseEvent.description).where(AdverseEvent.participant_id == who),
        select(InterviewNote.text).where(InterviewNote.participant_id == who),
    )
    return [text for query in queries for text in session.connection().scalars(query) if text]


def keep_masked(session: Session, who: str) -> None:
    """Before contact and roster details are dropped, keep those that were also written, so that they stay masked."""
    said = "\n".join([*messages_of(session, who), *written_outside_the_chat(session, who)]).casefold()
    if written := [
        term for term in personal_terms(session, who) if any(word in said for word in term.text.casefold().split())
    ]:
        changes = session.get(Masking, who) or Masking(participant_id=who)
        changes.hide = {
            it.text: str(it.label) for it in reversed(written) if it.text.casefold() not in changes.keep
        } | changes.hide
        session.add(changes)


def _recruited_terms(session: Session, who: str) -> list[Term]:
    """Every cell of a roster's row, but those that only sort people into classes."""
    if (recruit := session.get(Recruit, who)) is None:
        return []
    if recruit.route is not Route.ROSTER:
        return [Term(given, DetailKind.ACCOUNT) for given in recruit.details.values()]
    names, others = list[Term](), list[Term]()
    for column, cell in recruit.details.items():
        if is_missing(cell) or _CLASS_COLUMN.fullmatch(column_key(column)):
            continue
        if _NAME_COLUMN.fullmatch(column_key(column)) and not any(map(str.isdigit, cell)):
            # It needs no guessing, so Hope and Sunny count. With its capital, the verb "will" is left alone.
            names.append(Term(unguarded(cell).replace(",", "").title(), DetailKind.PERSON))
        else:
            others += _terms_of_cell(unguarded(cell))
    if recruit.email:
        words = re.findall(r"[^\W\d_]{4,}", recruit.email.partition("@")[0].lower())
        others += [Term(word.title(), DetailKind.PERSON) for word in words if not is_everyday(word)]
        names.append(Term(recruit.email, DetailKind.EMAIL))
    return list(dict.fromkeys(each for term in (*names, *others) for each in (term, _unaccented(term))))


def _terms_of_cell(cell: str) -> Iterator[Term]:
    if _SAYS_NOTHING.fullmatch(cell):
        return
    has_digits = any(map(str.isdigit, cell))
    if " " in cell or "@" in cell or not has_digits:
        yield from terms_in(cell)
    yield Term(cell, DetailKind.NUMBER if has_digits else DetailKind.DETAIL)


def _unaccented(term: Term) -> Term:
    """As it is often typed."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", term.text))
    return Term(unicodedata.normalize("NFC", bare), term.label)
