"""A finished study of made-up people, written straight into the database, which is far quicker than simulating it."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from sqlalchemy import insert
from sqlmodel import Session, SQLModel

from study_protocol.enrollment.links import add_participant
from study_protocol.instruments import Item
from study_protocol.store.responses import keep_definition
from study_protocol.store.tables import (
    Answer,
    Assignment,
    Consent,
    Form,
    Kind,
    Message,
    ModelCall,
    Outcome,
    Stage,
    Visit,
)
from study_protocol.study import Study

START = datetime(2026, 3, 2, 12, tzinfo=UTC)
CALLS_A_TURN = 4


def populate(
    study: Study,
    people: int,
    *,
    rounds: int = 17,
    say: Callable[[str, Random], str] = lambda role, chance: " ".join(
        chance.sample("abcdefghij", chance.randint(1, 9))
    ),
    effect: float = 0,
    dropout: float = 0,
    seed: int = 0,
) -> list[str]:
    """Arms take turns. Every arm but the first has its people's level raised by `effect` standard deviations."""
    chance, protocol, arms, everyone = Random(seed), study.protocol, list(study.protocol.arms), []
    with study.db.write() as session:
        version = study.keep_protocol(session, START)
        for number in range(people):
            person, arm = add_participant(session, Kind.REAL, START), arms[number % len(arms)]
            level = chance.gauss(effect * (arm != arms[0]))
            days = chance.randrange(protocol.days) if chance.random() < dropout else protocol.days
            person.outcome = Outcome.COMPLETED if days == protocol.days else Outcome.DROPPED_OUT
            session.add(Consent(participant_id=person.id, agreed=True, version="1", text="Made up", at=START))
            session.add(Assignment(participant_id=person.id, arm=arm, method=protocol.allocation.method, at=START))
            for day in range(1, days + 1):
                at = START + timedelta(day)
                visit = Visit(participant_id=person.id, day=day, local_date=at.date(), started_at=at, active_at=at)
                visit.sqlmodel_update({"state": "done", "protocol_version": version, "closing_reflected": True})
                session.add(visit)
                session.flush()
                _talk(session, visit, rounds, say, 40 + 4 * chance.gauss(level), protocol.model.name, chance)
            _answer(study, session, person.id, days, level, chance)
            everyone.append(person.id)
    return everyone


def _talk(
    session: Session,
    visit: Visit,
    rounds: int,
    say: Callable[[str, Random], str],
    pace: float,
    model: str,
    chance: Random,
) -> None:
    at, messages = visit.started_at, []
    for position, move in enumerate(["open", *[None, "reply"] * rounds, "close"]):
        role, wait = "counselor" if move else "client", chance.uniform(1, 3)
        at += timedelta(seconds=wait if move else pace)
        message = {"position": position, "role": role, "move": move, "text": say(role, chance), "sent_at": at}
        messages.append(message | {"visit_id": visit.id, "first_text_seconds": wait / 2 if move else None})
    _insert(session, Message, messages)
    call = {"visit_id": visit.id, "task": "reply", "model": model, "background": False, "outcome": "ok"}
    calls = [
        call
        | {"at": message["sent_at"], "prompt_hash": chance.randbytes(8).hex(), "seconds": chance.uniform(1, 3)}
        | {"first_token_seconds": chance.random(), "prompt_tokens": 1000, "completion_tokens": 50}
        for message in messages * CALLS_A_TURN
        if message["move"]
    ]
    _insert(session, ModelCall, calls)


def _answer(study: Study, session: Session, who: str, days: int, level: float, chance: Random) -> None:
    answers = []
    for stage, key in study.protocol.questionnaires.asked:
        daily = [day for day in study.protocol.days_of(key) if day <= days]
        on = {"daily": daily, "post_test": [days] * (days == study.protocol.days)}
        instrument = study.design.instruments[key]
        version, turned = keep_definition(session, instrument), instrument.reversed_items
        for day in on.get(stage, [0]):
            form = Form(
                participant_id=who, stage=Stage(stage), day=day, instrument=key, version=version, started_at=START
            )
            form.submitted_at, today = START, chance.gauss(level if day else 0)
            session.add(form)
            session.flush()
            for number, item in enumerate(instrument.items, 1):
                value = _value(item, chance.gauss(today) * (-1 if number in turned else 1))
                answers.append({"form_id": form.id, "item": number, "value": value, "at": START})
    _insert(session, Answer, answers)


def _value(item: Item, level: float) -> float:
    if item.expected is not None:
        return item.expected
    return item.min + item.step * round(min(1, max(0, 0.5 + level / 9)) * (item.max - item.min) / item.step)


def _insert(session: Session, table: type[SQLModel], rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        session.connection().execute(insert(table), rows)
