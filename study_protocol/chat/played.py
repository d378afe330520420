"""What is stored of the pilots that an experimenter plays in the console."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from core.counselors import Move, Role
from study_protocol.safety.events import open_check_in
from study_protocol.store.safety_tables import CheckIn
from study_protocol.store.tables import (
    Assignment,
    CounselorMemory,
    Message,
    ModelCall,
    Outcome,
    Participant,
    Reflection,
    Visit,
)
from study_protocol.study import Study
from study_protocol.timeline.ending import end_part
from study_protocol.timeline.next_step import visit_messages
from study_protocol.timeline.steps import ChatStep

CLOSING = sys.maxsize


class TurnPlace(NamedTuple):
    """A turn, the same in every arm. Its `number` is 0 for the opening, that of the client's message, or CLOSING."""

    day: int
    number: int


FIRST = TurnPlace(1, 0)


@dataclass
class PilotTurn:
    """A message and what came of it. Among its `replies` are the safety layer's, and presses of its buttons."""

    message: Message | None = None
    replies: list[Message] = field(default_factory=list)
    notes: list[Mapping[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Played:
    """`owed` is whether the counselor has yet to speak, and `over` whether the last day's visit is closed.

    It has a `check_in` while a participant would see the buttons.
    """

    arm: str
    day: int
    owed: bool
    over: bool
    rounds: Mapping[TurnPlace, PilotTurn]
    memory: Mapping[str, Any]
    calls: Sequence[ModelCall]
    check_in: CheckIn | None


def is_written(message: Message) -> bool:
    """By the client. A press is not counted, since it may be asked for in one arm and not in another."""
    return message.role is Role.CLIENT and message.safety_state is None


def _playing(experimenter: str) -> list[ColumnElement[bool]]:
    return [col(Participant.played_by) == experimenter, col(Participant.outcome).is_(None)]


def played_by(study: Study, experimenter: str) -> list[str]:
    """One for each arm that they are trying and that the protocol still has, in its order."""
    theirs = select(Assignment.arm, Participant.id).join(Participant).where(*_playing(experimenter))
    with study.db.read() as session:
        by_arm = dict(session.exec(theirs.order_by(col(Assignment.id))).all())
    return [by_arm[arm] for arm in study.protocol.counselor_arms if arm in by_arm]


def stop_playing(study: Study, experimenter: str, now: datetime) -> list[str]:
    with study.db.write() as session:
        pilots = session.exec(select(Participant).where(*_playing(experimenter)).with_for_update()).all()
        for pilot in pilots:
            end_part(study.protocol, session, pilot, Outcome.DROPPED_OUT, now)
    return [pilot.id for pilot in pilots]


def read_played(study: Study, who: str) -> Played:
    """Traces are shown even while the study is blind, since no code and no participant is near them."""
    rounds, day, owed, over = defaultdict[TurnPlace, PilotTurn](PilotTurn), 1, True, False
    with study.db.read() as session:
        person = session.get_one(Participant, who)
        for visit in session.exec(select(Visit).filter_by(participant_id=who).order_by(col(Visit.day))).all():
            messages, places, sent = visit_messages(session, visit), [TurnPlace(visit.day, 0)], 0
            for message in messages:
                sent += is_written(message)
                places.append(place := TurnPlace(visit.day, CLOSING if message.move is Move.CLOSE else sent))
                if is_written(message):
                    rounds[place].message = message
                else:
                    rounds[place].replies.append(message)
            for note in session.exec(select(Reflection).filter_by(visit_id=visit.id).order_by(col(Reflection.id))):
                rounds[places[note.messages]].notes.append(note.trace)
            day, owed = visit.day, bool(ChatStep(person, visit, messages).owed)
            over = visit.chat_is_over and day >= study.protocol.visit_days[-1]
        arm = session.exec(select(Assignment.arm).filter_by(participant_id=who)).one()
        memory = session.get(CounselorMemory, who)
        calls = session.exec(select(ModelCall).join(Visit).where(Visit.participant_id == who)).all()
        check_in = None if over else open_check_in(session, who)
    return Played(arm, day, owed, over, dict(rounds), memory.state if memory else {}, calls, check_in)
