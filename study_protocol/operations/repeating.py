"""Doing again, in a restored study, what must not be lost of the time since its backup was made."""

from collections.abc import Collection
from pathlib import Path

from sqlmodel import Session, select

from core.safety.script import load_script
from study_protocol import audit
from study_protocol.clinical import adverse_events, duty
from study_protocol.enrollment import links, passphrases
from study_protocol.operations.payments import make_batch
from study_protocol.privacy import erasure, rights
from study_protocol.protocol import Design, Protocol
from study_protocol.reminders.choices import remove_address
from study_protocol.safety.events import open_episode
from study_protocol.store import Database
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.erasure_list import LISTED, ListedAct, logged_acts
from study_protocol.store.review_tables import Post
from study_protocol.store.safety_tables import Episode
from study_protocol.store.tables import Account, Kind, Participant
from study_protocol.study import Study
from study_protocol.timeline.consents import take_back_choices
from study_protocol.timeline.ending import lock_data


def repeat(folder: Path, protocol: Protocol, database: Database, acts: Collection[ListedAct]) -> list[ListedAct]:
    """Each as of its own time, so that the audit log has it as before. Returns those that the study lacked."""
    # With no counselors or questionnaires, since a backup lacks any of their files that lay outside the folder.
    study = Study(
        Design(folder, protocol, {}, {}, {}, "", "", load_script(folder, protocol.language), {}, {}, ()), database
    )
    with study.db.read() as session:
        posts, logged = set(session.exec(select(Post.id))), logged_acts(session)
        present = {*session.exec(select(Account.id)), *posts, links.OPEN}
    of_all = AuditAction.LOCKED, AuditAction.UNBLINDED, AuditAction.LISTED_PAYMENTS
    due = [act for act in acts if act not in logged and (act.subject in present or act.deed in of_all)]
    due.sort(key=lambda act: (act.at, LISTED.index(act.deed)))
    for act in due:
        at, deed, subject, by = act
        match deed:
            case AuditAction.ERASED if subject in posts:
                erasure.erase_post(study, subject, by, at)
            case AuditAction.ERASED:
                erasure.erase_rows(study, subject, by, at)
            case AuditAction.WITHDREW:
                rights.withdraw(study, subject, at, erase=False, by=by)
            case AuditAction.STOPPED_CHATS:
                rights.stop_chats(study, subject, at, by=by)
            case AuditAction.RESUMED_CHATS:
                rights.resume_chats(study, subject, at)
            case AuditAction.REVOKED:
                links.revoke(study, subject, by, at)
            case AuditAction.LOCKED:
                lock_data(study, by, at)
            case AuditAction.LISTED_PAYMENTS:  # or the next batch would pay the same bonuses again
                make_batch(study, [*map(Kind, subject.split(","))], by, at, if_empty=True)
            case AuditAction.UNBLINDED:
                audit.record(study, by, deed, at, subject=subject, detail="Its reason came after the restored backup.")
            case _:
                with study.db.write() as session:
                    _repeat_in(session, protocol, act)
    with study.db.write() as session:
        for who, paused_at in session.exec(select(Participant.id, Participant.paused_at)).all():
            if paused_at and not open_episode(session, who):  # the only place from which a clinician resumes someone
                session.add(Episode(participant_id=who, opened_at=paused_at))
    if any(act.deed is AuditAction.ERASED for act in due):
        erasure.scrub(study)
    return due


def _repeat_in(session: Session, protocol: Protocol, act: ListedAct) -> None:
    at, deed, subject, by = act
    match deed:
        case AuditAction.TOOK_BACK_CLAUSE:
            take_back_choices(session, subject, at)
        case AuditAction.PAUSED:
            duty.pause(session, session.get_one(Participant, subject), by, at)
        case AuditAction.RESUMED:
            duty.resume(protocol, session, session.get_one(Participant, subject), by, at)
        case AuditAction.RECORDED_DEATH | AuditAction.RETRACTED_DEATH:
            adverse_events.restore_death(session, subject, by, at, has_died=deed is AuditAction.RECORDED_DEATH)
        case AuditAction.REMOVED_ADDRESS:
            remove_address(session, subject, at)
        case AuditAction.SIGNED_OUT:
            passphrases.forget_devices(session, subject, at)
