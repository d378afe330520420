"""Everything that the export is made from, read in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, TypeVar

import pandas as pd
from sqlmodel import col, select

from study_protocol.analysis.review_tables import review_tables
from study_protocol.instruments import Instrument, score
from study_protocol.review.redaction import Term
from study_protocol.review.transcripts import known_terms
from study_protocol.store.responses import definition
from study_protocol.store.safety_tables import Alert, Episode, SafetyEvent, StaffAction
from study_protocol.store.tables import (
    Answer,
    Assignment,
    Consent,
    Form,
    InstrumentVersion,
    Kind,
    Message,
    ModelCall,
    Participant,
    Visit,
)
from study_protocol.study import Study

KeyT = TypeVar("KeyT")
ValueT = TypeVar("ValueT")


class Line(NamedTuple):
    role: str
    text: str
    sent_at: datetime
    move: str | None
    first_text_seconds: float | None
    risk: str | None
    safety_state: str | None


@dataclass(frozen=True)
class Filled:
    form: Form
    instrument: Instrument
    answers: Mapping[int, float | str]

    @property
    def scores(self) -> dict[str, float | None]:
        """A form that was not handed in has none."""
        scores = score(self.instrument, self.answers if self.form.submitted_at else {})
        return {f"{self.instrument.key}_{name}": value for name, value in scores.items()}


@dataclass(frozen=True)
class Snapshot:
    participants: Mapping[str, Participant]
    arms: Mapping[str, str]
    consents: Mapping[str, Consent]
    visits: Sequence[Visit]
    lines: Mapping[int, Sequence[Line]]
    models: Mapping[int, Sequence[str]]
    forms: Sequence[Filled]
    review: Mapping[str, pd.DataFrame]
    terms: Mapping[str, tuple[list[Term], list[str]]]
    events: Sequence[tuple[SafetyEvent, Episode]]
    event_days: Mapping[int, int]
    staff_actions: Mapping[int, Sequence[StaffAction]]
    alerts: Mapping[int | None, Sequence[Alert]]
    withheld: Mapping[tuple[int, int], Sequence[Mapping[str, str]]]


def grouped(pairs: Iterable[tuple[KeyT, ValueT]]) -> defaultdict[KeyT, list[ValueT]]:
    groups = defaultdict[KeyT, list[ValueT]](list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def take_snapshot(study: Study, kinds: Collection[Kind]) -> Snapshot:
    people = select(Participant.id).where(col(Participant.kind).in_(kinds))
    theirs = col(Visit.participant_id).in_(people)
    with study.db.read() as session:
        rows = session.exec
        instruments = {version: definition(session, version) for version in rows(select(InstrumentVersion.version))}
        said = select(Message.visit_id).add_columns(*(getattr(Message, name) for name in Line._fields))
        messages = session.connection().execute(said.join(Visit).where(theirs).order_by(col(Message.position)))
        given = select(Answer.form_id, Answer.item, Answer.value, Answer.text).order_by(col(Answer.id))
        answers = grouped((form, (item, text if value is None else value)) for form, item, value, text in rows(given))
        forms = rows(select(Form).where(col(Form.participant_id).in_(people)).order_by(col(Form.id)))
        guarded = select(Message.visit_id, Message.position, Message.trace).where(Message.guarded)
        everyone = select(Participant).where(col(Participant.kind).in_(kinds)).order_by(col(Participant.id))
        return Snapshot(
            participants={person.id: person for person in rows(everyone)},
            arms=dict(rows(select(Assignment.participant_id, Assignment.arm)).all()),
            consents={consent.participant_id: consent for consent in rows(select(Consent).order_by(col(Consent.id)))},
            visits=rows(select(Visit).where(theirs).order_by(col(Visit.participant_id), col(Visit.day))).all(),
            lines=grouped((visit, Line(*line)) for visit, *line in messages),
            models=grouped(
                (visit or 0, model) for visit, model in rows(select(ModelCall.visit_id, ModelCall.model).distinct())
            ),
            forms=[Filled(form, instruments[form.version], _standing(answers[form.id])) for form in forms],
            review=review_tables(session, kinds),
            terms={who: known_terms(session, who) for who in rows(people).all()},
            events=rows(
                select(SafetyEvent, Episode)
                .join(Episode)
                .where(col(Episode.participant_id).in_(people))
                .order_by(col(SafetyEvent.id))
            ).all(),
            event_days=dict(
                [
                    *rows(select(SafetyEvent.id, Visit.day).select_from(SafetyEvent).join(Message).join(Visit)),
                    *rows(select(SafetyEvent.id, Form.day).join(Form)),
                ]
            ),
            staff_actions=grouped(
                (each.episode_id, each) for each in rows(select(StaffAction).order_by(col(StaffAction.id)))
            ),
            alerts=grouped((each.episode_id, each) for each in rows(select(Alert))),
            withheld={(visit, position): (trace or {})["withheld"] for visit, position, trace in rows(guarded)},
        )


def _standing(answers: Sequence[tuple[int, float | str | None]]) -> dict[int, float | str]:
    return {item: given for item, given in sorted(dict(answers).items()) if given is not None}
