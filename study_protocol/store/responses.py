"""What participants' answers and raters' ratings have in common: the last row stands, under a stored definition."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypedDict

from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, select

from study_protocol.instruments import Instrument
from study_protocol.store.tables import Answer, Form, InstrumentVersion, Response

Value = float | str | None


class Columns(TypedDict):
    value: float | None
    text: str | None


def columns(given: Value) -> Columns:
    return Columns(value=None, text=given) if isinstance(given, str) else Columns(value=given, text=None)


def standing(rows: Iterable[Response]) -> dict[int, float | str]:
    """Each answered item's latest value."""
    return latest((row.item, row.given) for row in sorted(rows, key=lambda row: row.id))


def answers_to(session: Session, form: Form) -> dict[int, float | str]:
    return standing(session.exec(select(Answer).where(Answer.form_id == form.id)))


def latest(in_order: Iterable[tuple[int, Value]]) -> dict[int, float | str]:
    return {item: given for item, given in sorted(dict(in_order).items()) if given is not None}


def keep_definition(session: Session, instrument: Instrument) -> str:
    version = instrument.version
    if session.get(InstrumentVersion, version) is None:
        insert = sqlite.insert if session.get_bind().dialect.name == "sqlite" else postgresql.insert
        row = insert(InstrumentVersion).values(version=version, definition=instrument.model_dump_json())
        session.exec(row.on_conflict_do_nothing())  # two people may be the first to answer it
    return version


def definition(session: Session, version: str) -> Instrument:
    return _parsed(session.get_one(InstrumentVersion, version).definition)


@lru_cache(maxsize=256)
def _parsed(text: str) -> Instrument:
    return Instrument.model_validate_json(text)
