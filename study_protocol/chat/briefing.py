"""Between the database and a counselor: what it is handed for a move, and the record of its model calls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import String, bindparam, insert
from sqlmodel import Session, col, exists, func, select

from core import counselors
from core.counselors import Correction, Counselor, Role, Turn
from core.errors import InputError
from core.llm import Call, Models
from core.safety.crisis import COUNSELORS_NOTE, METHODS_WITHHELD
from core.safety.risk_check import NOT_PASSED_ON
from core.safety.screen import Category, Risk
from study_protocol.chat.intake import intake_lines
from study_protocol.clinical.corrections import corrections_of
from study_protocol.store.counselor_tables import EntryCorrection
from study_protocol.store.tables import Assignment, CounselorMemory, Kind, Message, ModelCall, Visit
from study_protocol.study import Study
from study_protocol.timeline.days import Calendar
from study_protocol.timeline.steps import ChatStep
from study_protocol.timeline.switches import read_switched_off

HIDDEN = "hidden_by_filter"
"""In the trace of a message that the counselor's provider refused to read."""
_WHO = bindparam("who", type_=String)
_THEIRS = col(Visit.participant_id) == _WHO
_WROTE = exists().where(col(Message.visit_id) == Visit.id, col(Message.role) == Role.CLIENT)
# Visits are reflected on in order, and a new one waits for that, so these are the ones before it.
_TALKED_BEFORE = _THEIRS, col(Visit.closing_reflected), _WROTE
_KEPT = (
    select(
        Assignment.arm,
        CounselorMemory.state,
        exists().where(col(EntryCorrection.participant_id) == _WHO),
        select(func.count()).where(_THEIRS, ~col(Visit.closing_reflected)).scalar_subquery(),
    )
    .add_columns(
        select(func.min(Visit.day)).where(_THEIRS).scalar_subquery(),
        select(func.max(Visit.local_date)).where(*_TALKED_BEFORE).scalar_subquery(),
        select(func.max(Visit.started_at)).where(*_TALKED_BEFORE).scalar_subquery(),
    )
    .outerjoin(CounselorMemory, col(CounselorMemory.participant_id) == Assignment.participant_id)
    .where(col(Assignment.participant_id) == _WHO)
)
_INSERT_CALLS = insert(ModelCall)


@dataclass(frozen=True)
class Briefing:
    """What is stored for a person's counselor. It `is_behind` while an earlier visit has yet to be reflected on.

    `arm` is the one whose counselor they talk with, which after a waitlist is not their own.
    """

    study: Study
    arm: str
    memory: Mapping[str, Any]
    corrections: Mapping[str, Correction]
    switched_off: frozenset[str]
    intake: Sequence[str]
    is_behind: bool
    first_day: int
    previous_start: tuple[date, datetime] | None

    @property
    def counselor(self) -> Counselor[Any, Any]:
        if self.arm not in self.study.design.counselors:
            raise InputError(f"Someone is in the arm '{self.arm}', which the protocol no longer has.")
        return self.study.design.counselors[self.arm]

    @property
    def reflects(self) -> bool:
        counselor = self.study.design.counselors.get(self.arm)
        return counselor is not None and counselor.reflects_on_replies

    def turn(self, step: ChatStep, models: Models, calls: list[Call], *, background: bool = False) -> Turn[Any]:
        """Each has a copy of the memory of its own."""
        memory, protocol = self.counselor.memory_type.model_validate(self.memory), self.study.protocol
        note = COUNSELORS_NOTE if any(message.safety_state for message in step.messages) else ""
        calendar = Calendar(protocol, step.participant)
        return Turn(
            gateway=replace(protocol.gateway(self.arm, models, calls.append, background=background), note=note),
            memory=memory,
            messages=list(map(for_counselor, step.messages)),
            day=step.visit.day,
            days=protocol.visit_days[-1],
            first_day=self.first_day,
            previous_date=_date(calendar, *self.previous_start) if self.previous_start else None,
            date=_date(calendar, step.visit.local_date, step.visit.started_at),
            closed=step.visit.is_final,
            role=self.study.design.roles.get(step.participant.role or ""),
            corrections=self.corrections,
            switched_off=self.switched_off,
            intake=self.intake,
        )


def _date(calendar: Calendar, local_date: date, started_at: datetime) -> date:
    """A visit's date by the person's own calendar, since the study's stands still during a pause."""
    was_paused = calendar.participant.days_skipped < 0 and calendar.participant.kind is not Kind.PILOT
    return calendar.without_pauses().today(started_at) if was_paused else local_date


def is_hidden(message: Message) -> bool:
    return HIDDEN in (message.trace or {})


def for_counselor(message: Message, *, hide: bool = False) -> counselors.Message:
    text = METHODS_WITHHELD if message.category is Category.METHODS else message.text
    text = NOT_PASSED_ON if hide or is_hidden(message) else text
    return counselors.Message(message.role, text, message.trace or {}, message.risk or Risk.NONE, message.move)


def read_briefing(study: Study, session: Session, who: str) -> Briefing:
    kept = session.connection().execute(_KEPT, {"who": who}).one()
    own_arm, memory, is_corrected, unreflected, first_day, previous_date, previous_at = kept
    arm = study.protocol.counselor_arm(own_arm)
    reads_intake = arm in study.design.counselors and study.design.counselors[arm].reads_intake
    return Briefing(
        study,
        arm,
        memory or {},
        corrections_of(session, who) if is_corrected else {},
        read_switched_off(study, session, who),
        intake_lines(session, who) if reads_intake else [],
        is_behind=unreflected > 1,
        first_day=first_day or 1,
        previous_start=(previous_date, previous_at) if previous_date else None,
    )


def stored_trace(turn: Turn[Any]) -> dict[str, Any]:
    return dict(to_jsonable_python(turn.trace, fallback=repr))


def keep_calls(session: Session, calls: Sequence[Call], visit: Visit | None, now: datetime) -> None:
    if rows := [vars(it) | {"visit_id": visit and visit.id, "at": now} for it in calls]:
        session.connection().execute(_INSERT_CALLS, rows)
