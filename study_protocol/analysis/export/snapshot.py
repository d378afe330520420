"""A study as it stood at one moment. Each part is read when it is first needed, all in one transaction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

import pandas as pd
from sqlalchemy import String, bindparam, true, type_coerce
from sqlmodel import Session, col, select

from study_protocol.analysis.blinding import known_kinds
from study_protocol.analysis.export.codebook import score_column
from study_protocol.instruments import Instrument, score
from study_protocol.protocol import Design, Protocol
from study_protocol.protocol.design import stored_protocol
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.responses import definition, latest
from study_protocol.store.review_tables import Transcript
from study_protocol.store.safety_tables import Alert, Episode, SafetyEvent, StaffAction
from study_protocol.store.tables import (
    BEFORE_AN_ARM,
    IS_EXAMPLE,
    Answer,
    Assignment,
    Form,
    InstrumentVersion,
    Kind,
    Message,
    ModelCall,
    Participant,
    ProtocolVersion,
    Stage,
    Visit,
    VisitState,
)
from study_protocol.timeline.days import Calendar
from study_protocol.timeline.record import read_records
from study_protocol.timeline.timeline import Timeline, timeline_of

KeyT = TypeVar("KeyT")
ValueT = TypeVar("ValueT")
_ROWS_AT_ONCE = 20_000


class MessageRow(NamedTuple):
    role: str
    text: str
    sent_at: datetime
    move: str | None
    first_text_seconds: float | None
    risk: str | None
    safety_state: str | None
    guarded: bool
    input_mode: str | None


@dataclass(frozen=True)
class Filled:
    """`occasion` is the name of its assessment, or else its stage."""

    stage: Stage
    occasion: str
    day: int
    started_at: datetime
    submitted_at: datetime | None
    version: str
    instrument: Instrument
    answers: Mapping[int, float | str]
    not_shown: Collection[int]

    @cached_property
    def scores(self) -> dict[str, float | None]:
        """A form that was not handed in has none."""
        return score(self.instrument, self.answers if self.submitted_at else {})

    @property
    def score_columns(self) -> dict[str, object]:
        return {score_column(self.occasion, self.instrument, name): value for name, value in self.scores.items()}


def grouped(pairs: Iterable[tuple[KeyT, ValueT]]) -> defaultdict[KeyT, list[ValueT]]:
    groups = defaultdict[KeyT, list[ValueT]](list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


class Snapshot:
    """The people of the given `kinds`. It can be read for as long as `session` is open.

    If `blind`, test people whose arms are known are left out, since each would give away a code.
    """

    def __init__(
        self, design: Design, session: Session, kinds: Collection[Kind], now: datetime, *, blind: bool = False
    ) -> None:
        kinds = [kind for kind in kinds if not (blind and kind in known_kinds(design.protocol))]
        self.design, self.session, self.kinds, self.now = design, session, kinds, now
        self.blind = blind
        self._counted = (
            col(Participant.kind).in_(kinds) & ~IS_EXAMPLE & (~col(Participant.skips_forms) if blind else true())
        )
        self.records = read_records(session, self._counted)
        self.people = {who: record.person for who, record in self.records.items()}

    def who(self, who: str) -> dict[str, object]:
        """The columns that begin a row about this person."""
        assignment = self.assignments.get(who)
        return {"participant": who, "kind": self.people[who].kind, "arm": assignment and assignment.arm}

    def timeline(self, who: str) -> Timeline:
        """They are not kept, since a long study's would fill the memory."""
        return timeline_of(self.design.protocol, self.records[who], self.now)

    @cached_property
    def left_out(self) -> set[str]:
        """The ids of everyone else, and of what raters were given of theirs."""
        others = select(Participant.id, Transcript.unit_id).outerjoin(Transcript).where(~self._counted)
        return {each for pair in self.session.exec(others) for each in pair if each}

    def is_waiting(self, who: str) -> bool:
        """Whether their arm has no counselor. Any visit of theirs then followed a waitlist."""
        return who in self.assignments and not self.design.protocol.has_counselor(self.assignments[who].arm)

    @cached_property
    def planted(self) -> list[str]:
        """What simulations planted, if any simulated person is here."""
        is_simulated = any(it.kind is Kind.SIMULATED for it in self.people.values())
        return [it.detail for it in self.logged(AuditAction.PLANTED) if is_simulated]

    def logged(self, deed: AuditAction) -> Sequence[AuditEntry]:
        """Oldest first."""
        return self.session.exec(select(AuditEntry).filter_by(deed=deed).order_by(col(AuditEntry.id))).all()

    def state(self, visit: Visit) -> VisitState:
        person = self.people[visit.participant_id]
        if visit.state is VisitState.DONE or person.paused_at:
            return visit.state
        if not Calendar(self.design.protocol, person).has_lapsed(visit, self.now):
            return visit.state
        return VisitState.DONE if visit.reopened else VisitState.LAPSED

    @cached_property
    def versions(self) -> Mapping[int | None, ProtocolVersion]:
        return {each.id: each for each in self.session.exec(select(ProtocolVersion).order_by(col(ProtocolVersion.id)))}

    def protocol_of(self, number: int | None) -> Protocol:
        """As it was in that version."""
        version = self.versions.get(number)
        if version and version.digest != self.design.digest:
            return stored_protocol(version.files)
        return self.design.protocol

    @cached_property
    def assignments(self) -> Mapping[str, Assignment]:
        return {who: record.assignment for who, record in self.records.items() if record.assignment}

    @cached_property
    def visits(self) -> Mapping[str, Sequence[Visit]]:
        return {who: sorted(record.visits, key=lambda visit: visit.day) for who, record in self.records.items()}

    def lines(self, who: str) -> Mapping[int, Sequence[MessageRow]]:
        """By visit. They are not kept, since everyone's would fill the memory."""
        said = self.session.connection().execute(_SAID, {"who": who})
        return grouped((visit, MessageRow(*line)) for visit, *line in said.all())

    def guard_notes(self, who: str) -> Iterator[tuple[int, int, str, list[str]]]:
        """By visit and position, the sentences that were "withheld" or "recorded", each after its reason."""
        traces = select(Message.visit_id, Message.position, Message.trace).join(Visit)
        theirs = traces.where(Visit.participant_id == who, col(Message.trace).is_not(None))
        for visit, position, trace in self.session.exec(theirs):
            for what, key, reason in (("withheld", "withheld", "breach"), ("recorded", "guard_recorded", "lapse")):
                if notes := (trace or {}).get(key):
                    yield visit, position, what, [f"{each[reason]}: {each['text']}" for each in notes]

    @cached_property
    def instruments(self) -> Mapping[str, Instrument]:
        """Every definition that was answered or rated under, by version."""
        return {each: definition(self.session, each) for each in self.session.exec(select(InstrumentVersion.version))}

    @cached_property
    def forms(self) -> Mapping[str, Sequence[Filled]]:
        rows = self.session.connection().execute
        given = select(Answer.form_id, Answer.item, Answer.value, Answer.text).order_by(col(Answer.id))
        answers = grouped((form, (item, text if value is None else value)) for form, item, value, text in rows(given))
        forms = defaultdict[str, list[Filled]](list)
        for it in rows(select(Form).join(Participant).where(self._counted).order_by(col(Form.id))):
            instrument, assignment = self.instruments[it.version], self.assignments.get(it.participant_id)
            arm = assignment.arm if assignment and it.stage not in BEFORE_AN_ARM else None
            standing = instrument.counted(latest(answers[it.id]))
            not_shown = instrument.not_shown(standing, arm)
            if self.blind:  # an item that only some arms are asked would tell which is which
                shared = instrument.in_arm(None)
                standing, not_shown = {n: standing[n] for n in shared if n in standing}, not_shown.intersection(shared)
            filled = Filled(
                it.stage,
                it.assessment or it.stage,
                it.day,
                it.started_at,
                it.submitted_at,
                it.version,
                instrument,
                standing,
                not_shown,
            )
            forms[it.participant_id].append(filled)
        return forms

    def calls(self) -> pd.DataFrame:
        """The largest table by far, so its times are parsed by the column and not by the cell."""
        connection, plain = self.session.connection(), ModelCall.model_fields.keys() - {"id", "at"}
        at = type_coerce(ModelCall.at, String).label("at")
        query = select(at).add_columns(*(getattr(ModelCall, name) for name in plain))
        found = connection.execute(query.order_by(col(ModelCall.id)).execution_options(yield_per=_ROWS_AT_ONCE))
        parts = [pd.DataFrame(map(tuple, part), columns=[*found.keys()]) for part in found.partitions()]
        calls = pd.concat(parts) if parts else pd.DataFrame(columns=[*found.keys()])
        whose = select(Visit.participant_id, Participant.kind, Assignment.arm, Visit.day).add_columns(col(Visit.id))
        visits = connection.execute(whose.select_from(Visit).join(Participant).join(Assignment).where(self._counted))
        calls = calls.astype({"visit_id": float}).merge(
            pd.DataFrame(visits, columns=["participant", "kind", "arm", "day", "visit_id"]).astype({"visit_id": float})
        )
        return calls.assign(at=pd.to_datetime(calls["at"], utc=True, format="ISO8601"))

    @cached_property
    def events(self) -> Sequence[tuple[SafetyEvent, Episode, int | None, Form | None]]:
        """Each with its episode, its study day, and the form whose answer raised it."""
        rows = self.session.exec
        days = dict(rows(select(SafetyEvent.id, Visit.day).select_from(SafetyEvent).join(Message).join(Visit)).all())
        forms = dict(rows(select(SafetyEvent.id, Form).join(Form)).all())
        days |= {event: form.day for event, form in forms.items()}
        theirs = select(SafetyEvent, Episode).select_from(SafetyEvent).join(Episode).join(Participant)
        found = rows(theirs.where(self._counted).order_by(col(SafetyEvent.id)))
        return [(event, episode, days.get(event.id), forms.get(event.id)) for event, episode in found]

    @cached_property
    def staff_actions(self) -> Mapping[int, Sequence[StaffAction]]:
        actions = self.session.exec(select(StaffAction).order_by(col(StaffAction.id)))
        return grouped((each.episode_id, each) for each in actions)

    @cached_property
    def alerts(self) -> Mapping[int | None, Sequence[Alert]]:
        return grouped((each.episode_id, each) for each in self.session.exec(select(Alert)))


_SAID = (
    select(Message.visit_id)
    .add_columns(*(getattr(Message, name) for name in MessageRow._fields))
    .join(Visit)
    .where(col(Visit.participant_id) == bindparam("who"))
    .order_by(col(Message.position))
)
