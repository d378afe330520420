"""A finished study of made-up people, written straight into the database, which is far quicker than simulating it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from random import Random
from typing import Any

from sqlalchemy import insert
from sqlmodel import Session, SQLModel

from study_protocol.enrollment.links import add_participant
from study_protocol.instruments import Item
from study_protocol.protocol import Protocol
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
    began: Sequence[datetime] = (),
    now: datetime | None = None,
) -> list[str]:
    """Arms take turns, in their ratio. Every arm but the first has its level raised by `effect` standard deviations.

    Someone who drops out makes no later visit, and gives no later assessment. Everyone begins at `START`, unless
    `began` has a time for each. Given a `now`, the study is still running, and people have done only what came before.
    """
    chance, protocol, everyone = Random(seed), study.protocol, []
    arms = [arm for arm, ratio in protocol.ratios.items() for _ in range(ratio)]
    with study.db.write() as session:
        version, consent = study.keep_protocol(session, START), study.design.consent_version
        for number in range(people):
            start = began[number] if began else START
            person, arm = add_participant(session, Kind.REAL, start), arms[number % len(arms)]
            level = chance.gauss(effect * (arm != arms[0]))
            days = chance.randrange(protocol.days) if chance.random() < dropout else protocol.days
            if now:
                days = min(days, (now - start).days + 1)
            else:
                person.outcome = Outcome.COMPLETED if days == protocol.days else Outcome.DROPPED_OUT
            visit_days = [day for day in protocol.visit_days if day <= days and protocol.has_counselor(arm)]
            session.add(Consent(participant_id=person.id, agreed=True, version=consent, text="Made up", at=start))
            session.add(Assignment(participant_id=person.id, arm=arm, method=protocol.allocation.method, at=start))
            for day in visit_days:
                at = start + timedelta(day - 1)
                visit = Visit(participant_id=person.id, day=day, local_date=at.date(), started_at=at, active_at=at)
                visit.sqlmodel_update({"state": "done", "protocol_version": version, "closing_reflected": True})
                session.add(visit)
                session.flush()
                _talk(session, visit, rounds, say, 40 + 4 * chance.gauss(level), protocol.model.name, chance)
            forms = _forms(study.protocol, person.id, arm, visit_days, days, start)
            _answer(study, session, (it for it in forms if not now or it.started_at <= now), level, chance)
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


def _forms(
    protocol: Protocol, who: str, arm: str, visit_days: Sequence[int], days: int, start: datetime
) -> Iterator[Form]:
    forms, has_stayed = protocol.questionnaires, days == protocol.days
    for occasion, key in forms.asked:
        named = forms.assessments.get(occasion)
        if occasion in (Stage.INTAKE, Stage.PRE_TEST):
            on = [0]
        elif occasion in forms.outcomes_at:
            day = named.day if named else protocol.days
            on = [day] if forms.in_arm((key,), arm) and (has_stayed or day < days) else []
        else:
            on = [day for day in visit_days if protocol.forms_with_chat((key,), day, arm)]
        for day in on:
            stage, at = (
                Stage.ASSESSMENT if named else Stage(occasion),
                start + timedelta(day if named else max(0, day - 1)),
            )
            form = Form(participant_id=who, stage=stage, day=day, instrument=key, version="", started_at=at)
            form.submitted_at, form.assessment = at, occasion if occasion in forms.outcomes_at else None
            yield form


def _answer(study: Study, session: Session, forms: Iterable[Form], level: float, chance: Random) -> None:
    answers = []
    for key, theirs in groupby(forms, lambda form: form.instrument):
        instrument = study.design.instruments[key]
        version, turned = keep_definition(session, instrument), instrument.reversed_items
        for form in theirs:
            form.version, today = version, chance.gauss(level if form.day else 0)
            session.add(form)
            session.flush()
            for number, item in enumerate(instrument.items, 1):
                value = _value(item, chance.gauss(today) * (-1 if number in turned else 1))
                answers.append({"form_id": form.id, "item": number, "value": value, "at": form.started_at})
    _insert(session, Answer, answers)


def _value(item: Item, level: float) -> float:
    if item.expected is not None:
        return item.expected
    return item.min + item.step * round(min(1, max(0, 0.5 + level / 9)) * (item.max - item.min) / item.step)


def _insert(session: Session, table: type[SQLModel], rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        session.connection().execute(insert(table), rows)
