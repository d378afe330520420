"""Erasing a person. Every row that leads to them by foreign keys goes, so a new table is covered without being named.

What `KEPT` leaves has a use: the arm and outcome for the flow diagram, the bare events for the table of harms, token
counts for spending, and an open episode so that its alerts still go out. A keyed digest of a roster's address stays
apart from the pseudonym, so that loading the roster again does not invite them.
"""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Table, delete, or_, update
from sqlmodel import Session, SQLModel, col, func, select

from core.errors import InputError
from core.logs import log
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.recruitment_tables import DoNotInvite, Recruit, Route
from study_protocol.store.review_tables import Post, Rating, Remark, Topic, Transcript, Unit
from study_protocol.store.safety_tables import Episode, SafetyEvent
from study_protocol.store.tables import Account, Consent, Form, Kind, Participant, Visit
from study_protocol.study import Study
from study_protocol.timeline.ending import outcome_on_leaving
from study_protocol.timeline.timeline import timeline_in

RETENTION = "retention period"
_WAIT_FOR_READERS_SECONDS = 10

KEPT: Mapping[str, Mapping[str, object]] = {
    "account": {},
    "link": {},
    "participant": {"time_zone": "UTC", "days_skipped": 0}
    | dict.fromkeys(
        ("role", "paused_at", "ended_at", "completion_code", "source_id", "stopped_chats_at", "reason_text")
    ),
    "assignment": {"levels": {}},
    "model_call": {"visit_id": None},
    "episode": {},
    "safety_event": dict.fromkeys(("message_id", "form_id", "item", "text", "baseline", "score")),
    "adverse_event": dict.fromkeys(("description", "why_corrected")),
    "staff_action": {"text": None},
    "alert": {},
}
"""The only tables in which their rows stay, and what is blanked there."""


def erase(study: Study, who: str, by: str, now: datetime) -> bool:
    """Whether the old bytes have left the disk too. If a long read holds them, `enforce_retention` finishes the job."""
    erase_rows(study, who, by, now)
    return scrub(study)


def erase_rows(study: Study, who: str, by: str, now: datetime) -> None:
    """Their old bytes stay on the disk until `scrub`."""
    with study.db.write() as session:
        _erase(study, session, find_participant(session, who, lock=True), by, now)


def erase_post(study: Study, post_id: str, by: str, now: datetime) -> bool:
    """A post is no participant's, so it goes by itself, with its replies and all that raters made of them."""
    with study.db.write() as session:
        if session.get(Post, post_id, with_for_update=True):
            _delete_units(session, [post_id])
            session.add(AuditEntry(at=now, actor=by, deed=AuditAction.ERASED, subject=post_id))
    return scrub(study)


def read_participant(study: Study, who: str) -> Participant:
    with study.db.read() as session:
        return find_participant(session, who)


def find_participant(session: Session, who: str, *, lock: bool = False) -> Participant:
    if person := session.get(Participant, who, with_for_update=lock or None):
        return person
    raise InputError(f"This study has no participant {who}. Give their pseudonym, which looks like P-7KQ2MX.")


def enforce_retention(study: Study, now: datetime) -> int:
    """Erase everyone whose last activity is `retention_days` ago, and say how many that was."""
    erased = 0
    if days := study.protocol.retention_days:
        idle = select(Participant.id).join(Account).where(*_idle_since(now - timedelta(days)))
        with study.db.read() as session:
            due = session.exec(idle).all()
        for who in due:
            with study.db.write() as session:
                person = find_participant(session, who, lock=True)
                if session.exec(idle.where(Participant.id == who)).first():  # they may have just come back
                    _erase(study, session, person, RETENTION, now)
                    erased += 1
    if erased:
        scrub(study)
    else:
        study.db.empty_log()
    return erased


def rows_of(who: str, table: Table) -> ColumnElement[bool] | None:
    """The condition for a row to be this person's, or None for a table that holds nobody's."""
    if table.name == Account.__tablename__:
        return table.c.id == who
    paths = [
        key.parent.in_(select(key.column).where(theirs))
        for key in table.foreign_keys
        if key.column.table is not table and (theirs := rows_of(who, key.column.table)) is not None
    ]
    return or_(*paths) if paths else None


def _erase(study: Study, session: Session, person: Participant, by: str, now: datetime) -> None:
    if person.erased_at:
        return
    who, run = person.id, session.connection().execute
    line = timeline_in(session, study.protocol, who, now)
    outcome = line.outcome if by == RETENTION else outcome_on_leaving(line)
    session.exec(select(Visit.id).where(Visit.participant_id == who).with_for_update()).all()
    units = session.exec(select(Transcript.unit_id).where(Transcript.participant_id == who)).all()
    # Whatever a rater wrote about a set may quote any of its members.
    run(delete(Remark).where(col(Remark.unit_id).in_(units), col(Remark.topic) != Topic.GUESS))
    run(delete(Rating).where(col(Rating.unit_id).in_(units), col(Rating.text).is_not(None)))
    if listed := session.exec(select(Recruit.identity).filter_by(account_id=who, route=Route.ROSTER)).first():
        session.merge(DoNotInvite(identity=listed))
    for table in reversed(SQLModel.metadata.sorted_tables):
        if (theirs := rows_of(who, table)) is None:
            continue
        if table.name not in KEPT:
            run(delete(table).where(theirs))
        elif blanks := KEPT[table.name]:
            run(update(table).where(theirs).values(**blanks))
    emptied = {*units} - {*session.exec(select(Transcript.unit_id).where(col(Transcript.unit_id).in_(units)))}
    _delete_units(session, emptied)
    person.outcome, person.erased_at = person.outcome or outcome, now
    session.add(AuditEntry(at=now, actor=by, deed=AuditAction.ERASED, subject=who))


def _delete_units(session: Session, ids: Collection[str]) -> None:
    for kind, unit in ((Remark, Remark.unit_id), (Rating, Rating.unit_id), (Post, Post.id), (Unit, Unit.id)):
        session.connection().execute(delete(kind).where(col(unit).in_(ids)))


def scrub(study: Study) -> bool:
    """Whether the erased rows' bytes have left the disk.

    On SQLite, writers wait meanwhile, and it needs free disk of twice the database's size. On PostgreSQL it does
    nothing: old rows stay in the server's files and logs until they are vacuumed and overwritten.
    """
    study.db.rewrite()
    if not (gone := study.db.empty_log(_WAIT_FOR_READERS_SECONDS)):
        log.warning("Erased rows are still in the database's log, which a long read is holding. It is emptied later.")
    return gone


def _idle_since(then: datetime) -> list[ColumnElement[bool]]:
    """Being invited or imported counts as activity, so that old conversations do not go as soon as they arrive."""
    later = (
        select(Visit.participant_id).where(Visit.active_at > then),
        select(Consent.participant_id).where(Consent.at > then),
        select(Form.participant_id).where(func.coalesce(Form.submitted_at, Form.started_at) > then),
        select(Episode.participant_id).join(SafetyEvent).where(SafetyEvent.at > then),
    )
    return [
        col(Participant.erased_at).is_(None),
        col(Participant.kind) != Kind.SIMULATED,
        col(Account.created_at) <= then,
        *(col(Participant.id).not_in(each) for each in later),
    ]
