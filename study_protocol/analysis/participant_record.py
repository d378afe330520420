"""One participant's record, as an experimenter may see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from core.errors import InputError
from study_protocol.analysis.blinding import arm_codes
from study_protocol.instruments import score
from study_protocol.safety.alerts import level_of
from study_protocol.store.responses import answers_to, definition
from study_protocol.store.safety_tables import Episode, SafetyEvent
from study_protocol.store.tables import (
    Account,
    Assignment,
    Consent,
    CounselorMemory,
    Form,
    InterviewNote,
    Message,
    Participant,
    Reflection,
    Visit,
)
from study_protocol.study import Study

OCCASIONS = ("Day 1 interview", "Final interview", "Other notes")
Trace = Mapping[str, Any]


@dataclass(frozen=True)
class RecordedMessage:
    """`plan` is how the counselor came to this message, and `notes` what it made of it afterwards."""

    message: Message
    text: str
    plan: Trace
    notes: Sequence[Trace]


def timeline(study: Study, who: str) -> list[tuple[datetime, str]]:
    """It holds nothing that they wrote, and no arm."""
    with study.db.read() as session:
        rows, person = session.exec, session.get_one(Participant, who)
        found: list[tuple[datetime | None, str]] = [(session.get_one(Account, who).created_at, "Invited")]
        for consent in rows(select(Consent).filter_by(participant_id=who)):
            found.append((consent.at, "Consented" if consent.agreed else "Declined"))
        for form in rows(select(Form).filter_by(participant_id=who).order_by(col(Form.id))).all():
            instrument = definition(session, form.version)
            total = score(instrument, instrument.counted(answers_to(session, form))).get("total")
            scored = "" if total is None else f" (score {total:.4g})"
            occasion = f" for {form.assessment}" if form.assessment else ""
            found.append((form.submitted_at, f"Handed in{occasion}: {instrument.name}{scored}"))
        found += [(it.at, "Got an arm") for it in rows(select(Assignment).filter_by(participant_id=who))]
        found += [(it.started_at, f"Began day {it.day}") for it in rows(select(Visit).filter_by(participant_id=who))]
        for event in rows(select(SafetyEvent).join(Episode).where(Episode.participant_id == who)):
            found.append((event.at, f"Safety event: {level_of(event)}"))
        found += [(person.paused_at, "Paused by a clinician"), (person.erased_at, "Erased")]
        found.append((person.stopped_chats_at, "Stopped the chats"))
        found.append((person.ended_at, (person.outcome or "").replace("_", " ").capitalize()))
    return sorted(((at, what) for at, what in found if at), key=lambda pair: pair[0])


def conversations(study: Study, who: str, *, opened: bool) -> dict[int, list[RecordedMessage]]:
    """By day. Anonymized and with no traces, unless `opened`, which the caller logs. Traces need unblinding too."""
    # Imported only now: the lexicons are slow to load, and the export reads this module's notes.
    from study_protocol.privacy.redaction import joined
    from study_protocol.review.transcripts import masked_together

    traced, days = opened and not arm_codes(study), dict[int, list[RecordedMessage]]()
    with study.db.read() as session:
        said = select(Visit.day, Message).join(Message).where(Visit.participant_id == who)
        rows = session.exec(said.order_by(col(Visit.day), col(Message.position))).all()
        thought = select(Reflection).join(Visit).where(Visit.participant_id == who).order_by(col(Reflection.id))
        reflections = session.exec(thought).all() if traced else []
        texts = [message.text for _, message in rows]
        shown = texts if opened else list(map(joined, masked_together(session, who, texts)))
    for (day, message), text in zip(rows, shown, strict=True):
        after = message.visit_id, message.position + 1
        notes = [it.trace for it in reflections if (it.visit_id, it.messages) == after]
        days.setdefault(day, []).append(RecordedMessage(message, text, (message.trace or {}) if traced else {}, notes))
    return days


def reason_in_words(study: Study, person: Participant) -> str | None:
    """What they wrote on stopping, anonymized."""
    if not person.reason_text:
        return None
    from study_protocol.privacy.identifiers import messages_of
    from study_protocol.privacy.redaction import joined
    from study_protocol.review.transcripts import masked_together

    with study.db.read() as session:
        return joined(masked_together(session, person.id, [*messages_of(session, person.id), person.reason_text])[-1])


def counselors_memory(study: Study, who: str) -> Trace:
    with study.db.read() as session:
        stored = None if arm_codes(study) else session.get(CounselorMemory, who)
        return stored.state if stored else {}


def interviews_of(study: Study, who: str) -> dict[str, InterviewNote]:
    """By occasion."""
    with study.db.read() as session:
        return {note.occasion: note for note in interview_notes(session, who)}


def interview_notes(session: Session, who: str | None = None) -> list[InterviewNote]:
    """The notes that stand."""
    query = select(InterviewNote).order_by(col(InterviewNote.id))
    found = session.exec(query.where(InterviewNote.participant_id == who) if who else query)
    return [note for note in {(it.participant_id, it.occasion): it for it in found}.values() if note.text]


def write_interview_note(study: Study, who: str, occasion: str, text: str, by: str, now: datetime) -> None:
    with study.db.write() as session:
        if session.get_one(Participant, who, with_for_update=True).erased_at:
            raise InputError("This person’s data have been erased, so nothing more can be kept about them.")
        session.add(InterviewNote(participant_id=who, author_id=by, occasion=occasion, text=text.strip(), at=now))
