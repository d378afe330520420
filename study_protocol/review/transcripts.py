"""The copies of visits that raters read. They hold no arm, model, participant or date."""

from dataclasses import dataclass
from random import Random

from sqlmodel import col, select

from core.counselors import Role
from core.llm.spec import DRY_RUN
from study_protocol.participation.links import random_code
from study_protocol.participation.steps import visit_messages
from study_protocol.protocol.schema import Status
from study_protocol.review.redaction import mask_contacts
from study_protocol.store.tables import Kind, Message, ModelCall, Participant, Transcript, Visit, VisitState
from study_protocol.study import Study, lock_study


@dataclass(frozen=True)
class Reading:
    """`made_up` is true where a script or a model played the client, or a dry run the counselor."""

    lines: list[dict[str, str]]
    made_up: bool


def copy_finished_visits(study: Study) -> None:
    """Freeze a masked copy of each finished visit in which the client spoke, unless it has one."""
    spoke = select(Message.visit_id).where(Message.role == Role.CLIENT)
    uncopied = select(Visit).where(
        col(Visit.state).not_in([VisitState.TALKING, VisitState.CLOSING]),
        col(Visit.id).in_(spoke),
        col(Visit.id).not_in(select(Transcript.visit_id)),
    )
    with study.db.read() as session:
        visits = session.exec(uncopied).all()
    for visit in visits:
        with study.db.write() as session:
            lock_study(session)
            if not session.exec(select(Transcript.id).where(Transcript.visit_id == visit.id)).first():
                messages = visit_messages(session, visit)
                masked = mask_contacts([message.text for message in messages])
                lines = [{"role": each.role, "text": text} for each, text in zip(messages, masked, strict=True)]
                session.add(Transcript(id=f"T-{random_code(8)}", visit_id=visit.id, lines=lines))


def transcripts_for(study: Study, rater_id: str) -> list[str]:
    """In this rater's own random order. A live study's raters get only real conversations."""
    query = select(Transcript.id).join(Visit).join(Participant)
    if study.protocol.status is Status.LIVE:
        query = query.where(Participant.kind == Kind.REAL)
    with study.db.read() as session:
        return sorted(session.exec(query), key=lambda transcript: Random(rater_id + transcript).random())


def read_transcript(study: Study, transcript_id: str) -> Reading:
    with study.db.read() as session:
        query = select(Transcript, Participant.kind).select_from(Transcript).join(Visit).join(Participant)
        transcript, kind = session.exec(query.where(Transcript.id == transcript_id)).one()
        dry = select(ModelCall.id).where(ModelCall.visit_id == transcript.visit_id, ModelCall.model == DRY_RUN)
        return Reading(transcript.lines, kind is Kind.SIMULATED or session.exec(dry).first() is not None)
