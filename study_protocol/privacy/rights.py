"""What a participant may always do: read their consent again, take a copy of their data, and leave."""

from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from core.safety.screen import Risk
from study_protocol import audit
from study_protocol.instruments.items import MAX_TEXT_LENGTH
from study_protocol.privacy import erasure
from study_protocol.privacy.identifiers import keep_masked
from study_protocol.safety.events import note_stray_text, open_episode
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.recruitment_tables import Payment, Recruit, Route, Submission
from study_protocol.store.reminder_tables import ReminderPlan
from study_protocol.store.responses import answers_to, definition
from study_protocol.store.safety_tables import Act, Contact, Episode, SafetyEvent, Source, StaffAction
from study_protocol.store.tables import Consent, Form, Reason, Visit
from study_protocol.study import Study
from study_protocol.timeline.actions import tidy
from study_protocol.timeline.consents import choices_of, consents_of, latest_agreed
from study_protocol.timeline.days import still_in
from study_protocol.timeline.ending import end_part, end_visits, outcome_on_leaving
from study_protocol.timeline.next_step import visit_messages
from study_protocol.timeline.switches import offered, switched_off
from study_protocol.timeline.timeline import timeline_in


def consent_given(study: Study, who: str) -> Consent | None:
    with study.db.read() as session:
        return latest_agreed(session, who)


def own_data(study: Study, who: str, now: datetime) -> dict[str, Any]:
    """What they gave and what they were shown. Their arm stays concealed, so there is no trace, memory, note or model."""
    off = switched_off(study, who)
    with study.db.read() as session:
        person, contact = erasure.find_participant(session, who), session.get(Contact, who)
        recruit, plan = session.get(Recruit, who), session.get(ReminderPlan, who)
        consents = consents_of(session, who)
        visits = session.exec(select(Visit).where(Visit.participant_id == who).order_by(col(Visit.day))).all()
        forms = session.exec(select(Form).where(Form.participant_id == who).order_by(col(Form.id))).all()
        stray = select(SafetyEvent).join(Episode).where(col(SafetyEvent.text).is_not(None))
        stray = stray.where(SafetyEvent.source != Source.CHECK_IN)
        written = session.exec(select(StaffAction).join(Episode).where(Episode.participant_id == who)).all()
        came = session.exec(select(Submission).where(Submission.account_id == who)).all()
        paid = session.exec(select(Payment).where(Payment.account_id == who)).all()
        data = {
            "participant": who,
            "downloaded_at": now,
            "time_zone": person.time_zone,
            "chosen_role": person.role,
            "reason_for_stopping": {"chosen": person.reason, "text": person.reason_text},
            "switched_off": [label for it in offered(study.design) for key, label in it.labels.items() if key in off],
            "consent": [{"agreed": each.agreed, "at": each.at, "text": each.text} for each in consents],
            "optional_clauses": [
                {"agreed": each.agreed, "at": each.at, "text": each.text} for each in choices_of(session, who)
            ],
            "safety_contact": contact and {"country": contact.country, "details": contact.details},
            "recruitment": recruit and {"details": recruit.details, "email": recruit.email},
            "came_from_prolific": [{"part": each.part, "at": each.at} for each in came],
            "payments": [{"part": each.part, "action": each.action, "cents": each.cents} for each in paid],
            "reminders": plan and {"address": plan.address, "at": plan.at},
            "conversations": [_conversation(session, visit) for visit in visits],
            "questionnaires": [_questionnaire(session, form) for form in forms],
            "written_outside_a_conversation": [
                {"at": each.at, "text": each.text} for each in session.exec(stray.where(Episode.participant_id == who))
            ],
            **{
                name: [{"at": each.at, "text": each.text} for each in written if each.act is act and each.text]
                for name, act in (("messages_from_the_team", Act.MESSAGED), ("answers_to_the_team", Act.REPLIED))
            },
        }
    audit.record(study, who, AuditAction.EXPORTED, now, subject=who, detail="own data")
    return dict(to_jsonable_python(data))


def _conversation(session: Session, visit: Visit) -> dict[str, object]:
    said = [
        {"role": each.role, "text": each.text, "sent_at": each.sent_at, "input_mode": each.input_mode}
        for each in visit_messages(session, visit)
    ]
    return {"day": visit.day, "date": visit.local_date, "messages": said}


def _questionnaire(session: Session, form: Form) -> dict[str, object]:
    instrument, answers = definition(session, form.version), []
    for number, given in answers_to(session, form).items():
        item = instrument.items[number - 1]
        meaning = item.meaning(given)
        answers.append({"question": item.text or f"{item.left} / {item.right}", "answer": given, "meaning": meaning})
    return {"name": instrument.name, "day": form.day, "submitted_at": form.submitted_at, "answers": answers}


def give_reason(study: Study, who: str, reason: Reason | None, words: str, now: datetime) -> None:
    """For stopping the chats or withdrawing, and before either. Their words are screened as any others are."""
    words = tidy(words)  # kept whole, since nobody may be refused their leaving. Of a huge text, both ends are screened
    ends = f"{words[:MAX_TEXT_LENGTH]}\n{words[-MAX_TEXT_LENGTH:]}" if len(words) > 2 * MAX_TEXT_LENGTH else words
    if words and (finding := study.screen(ends)).risk is not Risk.NONE:
        note_stray_text(study, who, words, finding, now)
    with study.db.write() as session:
        if (reason or words) and (person := still_in(session, who)):
            person.reason, person.reason_text = reason or person.reason, words or person.reason_text


def stop_chats(study: Study, who: str, now: datetime, *, by: str | None = None) -> None:
    """They stay in the study, and are still asked its assessments."""
    with study.db.write() as session:
        if (person := still_in(session, who)) and timeline_in(session, study.protocol, who, now).can_stop_chats:
            person.stopped_chats_at = now
            end_visits(session, who)
            session.add(AuditEntry(at=now, actor=by or who, deed=AuditAction.STOPPED_CHATS, subject=who))


def resume_chats(study: Study, who: str, now: datetime) -> None:
    """The visits that went by meanwhile count as missed."""
    with study.db.write() as session:
        if (person := still_in(session, who)) and person.stopped_chats_at:
            person.stopped_chats_at = person.reason = person.reason_text = None
            session.add(AuditEntry(at=now, actor=who, deed=AuditAction.RESUMED_CHATS, subject=who))


def withdraw(study: Study, who: str, now: datetime, *, erase: bool, by: str) -> None:
    """Someone whose part was over keeps their outcome. Whoever leaves their data can still have it erased later."""
    with study.db.write() as session:
        person = erasure.find_participant(session, who, lock=True)
        if not (person.erased_at or _withdrew(session, who)):
            session.add(AuditEntry(at=now, actor=by, deed=AuditAction.WITHDREW, subject=who))
        if person.outcome is None:
            outcome = outcome_on_leaving(timeline_in(session, study.protocol, who, now))
            end_part(study.protocol, session, person, outcome, now)
        drop_contact_if_withdrawn(session, who)
    if erase:
        erasure.erase(study, who, by, now)


def drop_contact_if_withdrawn(session: Session, who: str) -> None:
    """While a safety episode is open, the clinician may need to reach them."""
    if _withdrew(session, who) and not open_episode(session, who):
        keep_masked(session, who)
        run = session.connection().execute
        run(delete(Contact).where(col(Contact.participant_id) == who))
        run(update(ReminderPlan).where(col(ReminderPlan.participant_id) == who).values(address=None))
        # A platform's id stays, to pay them by, and so does the digest that keeps a roster from inviting them again.
        listed = col(Recruit.account_id) == who, col(Recruit.route) == Route.ROSTER
        run(update(Recruit).where(*listed).values(details={}, email=None))


def _withdrew(session: Session, who: str) -> bool:
    entries = select(AuditEntry.id).where(AuditEntry.deed == AuditAction.WITHDREW, AuditEntry.subject == who)
    return session.exec(entries).first() is not None
