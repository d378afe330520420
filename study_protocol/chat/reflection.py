"""The counselor's reflection. What is due is read from the database, so a restart only delays it."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from sqlmodel import col, func, select

from core.counselors import Role
from core.llm import Models
from core.logs import describe, log
from study_protocol.chat.briefing import Briefing, brief, keep_calls
from study_protocol.clinical.case_notes import keep_note
from study_protocol.store.tables import CounselorMemory, Message, Participant, Reflection, Visit, VisitState
from study_protocol.study import Clock, Study, lock_person
from study_protocol.timeline.days import GRACE, Calendar, taking_part
from study_protocol.timeline.steps import end_visit, visit_messages


async def catch_up(study: Study, models: Models, participant_id: str, clock: Clock) -> None:
    """Reflect until nothing is due. A counselor that fails keeps the memory and the note that it had."""
    while due := await asyncio.to_thread(_due, study, participant_id):
        briefing = await asyncio.to_thread(brief, study, models, *due, background=True)
        try:
            await briefing.counselor.reflect(briefing.turn)
            state = briefing.turn.memory.model_dump(mode="json")
        except Exception as error:
            log.error("Reflection for %s failed: %s", participant_id, describe(error))
            briefing.turn.trace["error"], state = describe(error), None
        await asyncio.to_thread(_keep, study, briefing, state, clock())


def still_open(study: Study) -> Sequence[str]:
    """The participants who may have a reflection due."""
    with study.db.read() as session:
        unfinished = ~col(Visit.closing_reflected), col(Participant.outcome).is_(None)
        return session.exec(select(Visit.participant_id).join(Participant).where(*unfinished).distinct()).all()


def left_unreflected(study: Study) -> Sequence[str]:
    """The people whose chat is over, and not yet reflected on."""
    over = col(Visit.state).not_in((VisitState.TALKING, VisitState.CLOSING)), ~col(Visit.closing_reflected)
    with study.db.read() as session:
        return session.exec(select(Visit.participant_id).join(Participant).where(*taking_part(), *over)).all()


def lapse_abandoned(study: Study, now: datetime) -> None:
    """End the visits left unfinished on an earlier day, as their people's next steps would."""
    unfinished = select(Visit, Participant).join(Participant).where(*taking_part(), Visit.active_at < now - GRACE)
    with study.db.read() as session:
        rows = session.exec(unfinished.where(col(Visit.state).not_in((VisitState.DONE, VisitState.LAPSED)))).all()
    for visit, person in rows:
        if Calendar(study.protocol, person).has_lapsed(visit, now):
            end_visit(study, visit, VisitState.LAPSED)


def _due(study: Study, participant_id: str) -> tuple[Visit, Sequence[Message]] | None:
    with study.db.read() as session:
        unfinished = select(Visit).where(Visit.participant_id == participant_id, ~col(Visit.closing_reflected))
        visit = session.exec(unfinished.order_by(col(Visit.day))).first()
        if visit is None:
            return None
        if visit.chat_is_over:
            return visit, visit_messages(session, visit)
        spoken = select(func.max(Message.position)).where(Message.visit_id == visit.id, Message.role == Role.COUNSELOR)
        answered = (session.exec(spoken).one() or 0) + 1
        return (
            (visit, visit_messages(session, visit)[:answered]) if answered > max(1, visit.messages_reflected) else None
        )


def _keep(study: Study, briefing: Briefing, state: dict[str, object] | None, now: datetime) -> None:
    seen, turn = briefing.visit, briefing.turn
    with study.db.write() as session:
        lock_person(session, seen.participant_id)
        visit = session.get_one(Visit, seen.id, with_for_update=True)
        keep_calls(session, briefing.calls, seen, now)
        if visit.closing_reflected or visit.messages_reflected != seen.messages_reflected:
            return  # another process was quicker
        visit.messages_reflected, visit.closing_reflected = len(turn.messages), turn.closed
        if state is not None:
            session.merge(CounselorMemory(participant_id=visit.participant_id, state=state))
            if turn.note:
                keep_note(session, visit, turn.note, now)
        if turn.trace:
            session.add(Reflection(visit_id=visit.id, messages=len(turn.messages), trace=briefing.trace))
