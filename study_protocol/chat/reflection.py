"""The counselor's reflection. What is due is read from the database, so a restart only delays it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlmodel import col, select

from core.counselors import Note, Role
from core.llm import Call, Models
from core.logs import describe, log
from study_protocol.chat.briefing import Briefing, keep_calls, read_briefing, stored_trace
from study_protocol.chat.content_filter import FilterTries
from study_protocol.clinical.case_notes import keep_note
from study_protocol.store.tables import CounselorMemory, Participant, Reflection, Visit, VisitState
from study_protocol.study import Clock, Study, lock_person
from study_protocol.timeline.consents import awaits_host_consent
from study_protocol.timeline.days import GRACE, Calendar, taking_part
from study_protocol.timeline.next_step import lapse, visit_messages
from study_protocol.timeline.steps import ChatStep


@dataclass
class _Result:
    tries: FilterTries
    calls: list[Call] = field(default_factory=list)
    trace: dict[str, Any] = field(default_factory=dict)
    memory: dict[str, Any] | None = None
    note: Note | None = None


async def catch_up(study: Study, models: Models, participant_id: str, clock: Clock) -> None:
    """Reflect until nothing is due."""
    while due := await asyncio.to_thread(_due, study, participant_id):
        await reflect_on(*due, models, clock)


def is_due(step: ChatStep, briefing: Briefing) -> bool:
    """A counselor that keeps no memory has only the end of a visit marked."""
    has_news = len(step.messages) > max(1, step.visit.messages_reflected)
    return step.visit.is_final or (briefing.reflects and has_news)


async def reflect_on(step: ChatStep, briefing: Briefing, models: Models, clock: Clock) -> bool:
    """Whether the result was stored. A counselor that fails keeps the memory and the note that it had."""
    result = _Result(FilterTries(briefing, step.messages))
    try:
        turn = briefing.turn(step, models, result.calls, background=True)
        try:
            await result.tries.reflect(turn)
            result.memory, result.note = turn.memory.model_dump(mode="json"), turn.note
        finally:
            result.trace = stored_trace(turn)
    except Exception as error:
        log.error("Reflection for %s failed: %s", step.participant.id, describe(error))
        result.trace["error"] = describe(error)
    return await asyncio.to_thread(_commit, briefing.study, step, result, clock())


def still_open(study: Study) -> Sequence[str]:
    """The participants who may have a reflection due."""
    with study.db.read() as session:
        unfinished = ~col(Visit.closing_reflected), col(Participant.outcome).is_(None)
        return session.exec(select(Visit.participant_id).join(Participant).where(*unfinished).distinct()).all()


def left_unreflected(study: Study) -> Sequence[str]:
    """The people whose chat is over, and not yet reflected on."""
    over = (
        col(Visit.state).not_in((VisitState.TALKING, VisitState.CLOSING)),
        ~col(Visit.closing_reflected),
        ~col(Visit.can_reopen),
    )
    with study.db.read() as session:
        return session.exec(select(Visit.participant_id).join(Participant).where(*taking_part(), *over)).all()


def lapse_abandoned(study: Study, now: datetime) -> None:
    """End the visits left unfinished on an earlier day, or left to be opened again."""
    unfinished = select(Visit, Participant).join(Participant).where(*taking_part(), Visit.active_at < now - GRACE)
    with study.db.read() as session:
        is_open = col(Visit.state).not_in((VisitState.DONE, VisitState.LAPSED)) | col(Visit.can_reopen)
        rows = session.exec(unfinished.where(is_open)).all()
    for visit, person in rows:
        if Calendar(study.protocol, person).has_lapsed(visit, now):
            lapse(study, visit)


def _due(study: Study, who: str) -> tuple[ChatStep, Briefing] | None:
    unfinished = select(Participant, Visit).join(Visit).where(Participant.id == who, ~col(Visit.closing_reflected))
    with study.db.read() as session:
        if (first := session.exec(unfinished.order_by(col(Visit.id))).first()) is None:
            return None
        if awaits_host_consent(study.design, session, who):
            return None
        person, visit = first
        messages, briefing = list(visit_messages(session, visit)), read_briefing(study, session, who)
    while messages and messages[-1].role is Role.CLIENT and not visit.chat_is_over:
        messages.pop()  # it is still being answered
    step = ChatStep(person, visit, messages)
    return (step, briefing) if is_due(step, briefing) else None


def _commit(study: Study, step: ChatStep, result: _Result, now: datetime) -> bool:
    """A turn's third transaction."""
    seen, who = step.visit, step.participant.id
    with study.db.write() as session:
        lock_person(session, who)
        if (visit := session.get(Visit, seen.id, with_for_update=True)) is None:
            return False  # erased meanwhile
        keep_calls(session, result.calls, seen, now)
        if visit.closing_reflected or visit.messages_reflected != seen.messages_reflected:
            return False  # another reflection was quicker
        if result.memory is not None:
            session.merge(CounselorMemory(participant_id=who, state=result.memory))
            result.tries.keep(session)
        if result.note:
            keep_note(session, visit, result.note, now)
        visit.messages_reflected, visit.closing_reflected = len(step.messages), seen.is_final
        if result.trace:
            session.add(Reflection(visit_id=visit.id, messages=len(step.messages), trace=result.trace))
    return True
