"""Between the database and a counselor: what it is handed for a move, and the record of its model calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import bindparam, insert
from sqlmodel import Session, select

from core import counselors
from core.counselors import Counselor, Turn
from core.errors import InputError
from core.llm import Call, Models
from core.safety.screen import Risk
from study_protocol.chat.intake import intake_lines
from study_protocol.clinical.corrections import corrections_of
from study_protocol.store.tables import Assignment, CounselorMemory, Message, ModelCall, Participant, Visit
from study_protocol.study import Study
from study_protocol.timeline.switches import switched_off

_ARM_ROLE_AND_MEMORY = (
    select(Assignment.arm, Participant.role, CounselorMemory.state)
    .select_from(Participant)
    .join(Assignment)
    .outerjoin(CounselorMemory)
    .where(Participant.id == bindparam("who"))
)


@dataclass(frozen=True)
class Briefing:
    arm: str
    counselor: Counselor[Any, Any]
    turn: Turn[Any]
    visit: Visit
    calls: list[Call]

    @property
    def instructions(self) -> list[str]:
        """The standing part of each prompt spoken from. Its later lines are memories, which may be repeated."""
        return [system.partition("\n")[0] for system in self.turn.gateway.systems]

    @property
    def trace(self) -> dict[str, Any]:
        return dict(to_jsonable_python(self.turn.trace, fallback=repr))


def keep_calls(session: Session, calls: Sequence[Call], visit: Visit, now: datetime) -> None:
    if calls:
        session.connection().execute(insert(ModelCall), [vars(it) | {"visit_id": visit.id, "at": now} for it in calls])


def brief(study: Study, models: Models, visit: Visit, messages: Sequence[Message], *, background: bool) -> Briefing:
    with study.db.read() as session:
        name, role, stored = session.exec(_ARM_ROLE_AND_MEMORY, params={"who": visit.participant_id}).one()
        corrections = corrections_of(session, visit.participant_id)
        if name not in study.protocol.arms:
            raise InputError(f"{visit.participant_id} is in the arm '{name}', which the protocol no longer has.")
        counselor, calls = study.design.counselors[name], list[Call]()
        intake = intake_lines(session, visit.participant_id) if counselor.reads_intake else []
    turn = Turn(
        gateway=study.protocol.gateway(name, models, calls.append, background=background),
        memory=counselor.memory_type.model_validate(stored or {}),
        messages=[
            counselors.Message(message.role, message.text, message.trace or {}, message.risk or Risk.NONE)
            for message in messages
        ],
        day=visit.day,
        days=study.protocol.days,
        date=visit.local_date,
        intake=intake,
        closed=visit.chat_is_over,
        role=study.design.roles.get(role or ""),
        corrections=corrections,
        switched_off=switched_off(study, visit.participant_id),
    )
    return Briefing(name, counselor, turn, visit, calls)
