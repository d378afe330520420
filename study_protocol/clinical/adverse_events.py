"""Adverse events that staff heard of outside the study's pages. A correction is a new row, so nothing is overwritten."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, timedelta

from sqlmodel import Session, col, func, select

from core.errors import InputError
from core.safety.screen import Risk
from study_protocol.instruments.items import MAX_TEXT_LENGTH
from study_protocol.safety.alerts import PEOPLE, queue_adverse_event
from study_protocol.safety.events import file_event
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.ethics_tables import DIED, AdverseEvent, Relatedness, Seriousness
from study_protocol.store.safety_tables import SafetyEvent, Source
from study_protocol.store.tables import Access, Account, Participant
from study_protocol.study import Study, lock_study
from study_protocol.timeline.actions import tidy

SERIOUSNESS = {
    Seriousness.NOT_SERIOUS: "Not serious",
    Seriousness.DEATH: "Serious: death",
    Seriousness.LIFE_THREATENING: "Serious: life-threatening",
    Seriousness.HOSPITALIZATION: "Serious: a stay in hospital, or a longer one",
    Seriousness.DISABILITY: "Serious: lasting or marked disability",
    Seriousness.OTHER_SERIOUS: "Serious: another medically important event",
}
RELATEDNESS = {
    Relatedness.NOT_ASSESSED: "Not yet assessed",
    Relatedness.UNRELATED: "Unrelated",
    Relatedness.UNLIKELY: "Unlikely to be related",
    Relatedness.POSSIBLE: "Possibly related",
    Relatedness.PROBABLE: "Probably related",
    Relatedness.DEFINITE: "Definitely related",
}
EXPECTED = {None: "Not yet assessed", True: "Expected", False: "Unexpected"}
RELATED = Relatedness.POSSIBLE, Relatedness.PROBABLE, Relatedness.DEFINITE
_FURTHEST_ZONE = timedelta(hours=14)
_BEFORE_JOINING = timedelta(days=31)


@dataclass(frozen=True)
class Details:
    """What staff say of an event."""

    began_on: date
    seriousness: Seriousness
    relatedness: Relatedness
    description: str
    expected: bool | None = None
    struck_out: bool = False


def histories(session: Session) -> Mapping[int, Sequence[AdverseEvent]]:
    """By number, each event as it was first recorded and then corrected."""
    found = dict[int, list[AdverseEvent]]()
    for row in session.exec(select(AdverseEvent).order_by(col(AdverseEvent.id))):
        found.setdefault(row.number, []).append(row)
    return found


def read_histories(study: Study) -> Mapping[int, Sequence[AdverseEvent]]:
    with study.db.read() as session:
        return histories(session)


def people(study: Study) -> Sequence[Participant]:
    """Those of whom one can be recorded."""
    query = select(Participant).where(PEOPLE, col(Participant.erased_at).is_(None)).order_by(col(Participant.id))
    with study.db.read() as session:
        return session.exec(query).all()


def record(study: Study, staff: Account, who: str, details: Details, now: datetime) -> int:
    """Returns its number. The same again, as from a double click, is the same event."""
    with study.db.write() as session:
        lock_study(session)
        details = _checked(session, staff, who, details, now)
        for *_, last in histories(session).values():
            if last.participant_id == who and not _changes(last, details):
                return last.number
        number = _next_number(session)
        row = AdverseEvent(number=number, participant_id=who, author_id=staff.id, at=now, **asdict(details))
        _add(session, row)
        detail = f"adverse event {number}"
        session.add(AuditEntry(at=now, actor=staff.id, deed=AuditAction.RECORDED, subject=who, detail=detail))
        _tell_the_clinician(study, session, row)
    return number


def correct(study: Study, staff: Account, seen: AdverseEvent, details: Details, why: str, now: datetime) -> None:
    """Refused if a colleague has corrected it since it was `seen`. The clinician hears of one that has become serious."""
    who, why = seen.participant_id, tidy(why)
    with study.db.write() as session:
        lock_study(session)
        details, last = _checked(session, staff, who, details, now), histories(session)[seen.number][-1]
        if last.id != seen.id:
            raise InputError(f"{last.author_id} has corrected this event meanwhile. Read that first.")
        if not (changed := _changes(last, details)):
            raise InputError("Nothing was changed, so there is no correction to save.")
        if not 0 < len(why) <= MAX_TEXT_LENGTH:
            raise InputError(f"Say why it is being corrected, in up to {MAX_TEXT_LENGTH:,} characters.")
        row = AdverseEvent(number=last.number, participant_id=who, author_id=staff.id, at=now, **asdict(details))
        row.why_corrected = why
        _add(session, row)
        detail = f"adverse event {last.number}: {', '.join(changed).replace('_', ' ')}"
        session.add(AuditEntry(at=now, actor=staff.id, deed=AuditAction.CORRECTED, subject=who, detail=detail))
        if row.is_serious and not row.struck_out and {"seriousness", "struck_out"} & {*changed}:
            _tell_the_clinician(study, session, row)


def restore_death(session: Session, who: str, by: str, at: datetime, *, has_died: bool) -> None:
    """In a study that was restored from an earlier backup, where only the fact is known, and who recorded it."""
    if session.get(Account, by) is None:  # they were invited since
        role = Access.CLINICIAN if by.startswith("C") else Access.EXPERIMENTER
        session.add(Account(id=by, role=role, created_at=at))
    lost = "Its details came after the restored backup, and are lost. Enter them again as a correction."
    if has_died:
        details = asdict(Details(at.date(), Seriousness.DEATH, Relatedness.NOT_ASSESSED, lost))
        _add(session, AdverseEvent(number=_next_number(session), participant_id=who, author_id=by, at=at, **details))
    for *_, last in () if has_died else histories(session).values():
        if last.participant_id == who and last.seriousness is Seriousness.DEATH:
            row = AdverseEvent(**last.model_dump(exclude={"id"}))
            row.struck_out, row.why_corrected, row.author_id, row.at = True, lost, by, at
            _add(session, row)


def _next_number(session: Session) -> int:
    return (session.exec(select(func.max(AdverseEvent.number))).one() or 0) + 1


def _add(session: Session, row: AdverseEvent) -> None:
    """A death has an entry of its own in the audit log, so that restoring a backup does not undo it."""
    had_died = row.participant_id in session.exec(DIED).all()
    session.add(row)
    if had_died != (row.participant_id in session.exec(DIED).all()):
        deed = AuditAction.RETRACTED_DEATH if had_died else AuditAction.RECORDED_DEATH
        session.add(AuditEntry(at=row.at, actor=row.author_id, deed=deed, subject=row.participant_id))


def in_words(event: AdverseEvent) -> str:
    about = f"{SERIOUSNESS[event.seriousness]}. {RELATEDNESS[event.relatedness]}. Began on {event.began_on}."
    return "\n".join(filter(None, ["Struck out as an error." * event.struck_out, about, event.description]))


def _checked(session: Session, staff: Account, who: str, details: Details, now: datetime) -> Details:
    if staff.role not in (Access.CLINICIAN, Access.EXPERIMENTER):
        raise InputError("Only a clinician or an experimenter can record an adverse event.")
    if (person := session.exec(select(Participant).where(Participant.id == who, PEOPLE)).first()) is None:
        raise InputError(f"This study has no real or pilot participant {who}.")
    if person.erased_at:
        raise InputError("This person’s data have been erased, so nothing more can be kept about them.")
    if not 0 < len(description := tidy(details.description)) <= MAX_TEXT_LENGTH:
        raise InputError(f"Say what happened, in up to {MAX_TEXT_LENGTH:,} characters.")
    if details.began_on > (now + _FURTHEST_ZONE).date():
        raise InputError(f"{details.began_on} is still to come. Give the day on which it began.")
    if details.began_on < ((invited := session.get_one(Account, who).created_at) - _BEFORE_JOINING).date():
        raise InputError(f"{details.began_on} is long before {who} was invited, on {invited:%Y-%m-%d}. Check the date.")
    return replace(details, description=description)


def _changes(row: AdverseEvent, details: Details) -> list[str]:
    return [name for name, value in asdict(details).items() if getattr(row, name) != value]


def _tell_the_clinician(study: Study, session: Session, row: AdverseEvent) -> None:
    """In their queue, and for a serious one by an alert at once. The participant's page shows nothing of it."""
    person = session.get_one(Participant, row.participant_id, with_for_update=True)
    event = SafetyEvent(at=row.at, risk=Risk.CONCERN, source=Source.STAFF, adverse_event=row.number)
    episode = file_event(session, person.id, event)
    if row.is_serious:
        event.reported = bool(study.protocol.safety.alerts.notify)
        queue_adverse_event(study, session, person, episode, row.at)
