"""All that a rater can read and write. Everything goes through one rater's own assignment, and gives away no arm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from sqlmodel import Session, col, select

from core.errors import InputError
from core.llm.spec import DRY_RUN
from study_protocol.instruments import NOT_OBSERVABLE, Instrument
from study_protocol.protocol.schema import Status
from study_protocol.review.rounds import fill_automatic_round
from study_protocol.review.transcripts import release
from study_protocol.store.responses import Value, columns, definition
from study_protocol.store.review_tables import Guess, Rater, Rating, Remark, Round, Topic, Transcript, Unit
from study_protocol.store.tables import Kind, ModelCall, Participant, Visit
from study_protocol.study import Clock, Study

LONGEST_REMARK = 10_000
CONFIDENTIALITY = (
    "I will keep these conversations confidential. I will not copy or share them, or try to find out who wrote them. "
    "If I recognize someone, or see a detail that was not masked, I will stop and tell the research team."
)


@dataclass(frozen=True)
class Task:
    """A unit as one rater has it. `answers` are by instrument and item, and `remarks` by topic, transcript and line."""

    id: str
    label: str | None
    closed: bool
    rubrics: Sequence[Instrument]
    answers: dict[tuple[str, int], Value] = field(default_factory=dict)
    remarks: dict[tuple[Topic, str | None, int | None], str] = field(default_factory=dict)

    def unanswered(self, rubric: Instrument) -> list[int]:
        items = enumerate(rubric.items, 1)
        return [
            number for number, item in items if not item.optional and self.answers.get((rubric.key, number)) is None
        ]

    @property
    def left(self) -> int:
        return sum(len(self.unanswered(rubric)) for rubric in self.rubrics)


@dataclass(frozen=True)
class Reading:
    """`made_up` is true where a script or a model played the client, or a dry run the counselor."""

    id: str
    lines: Sequence[Mapping[str, str]]
    made_up: bool


@dataclass(frozen=True)
class RaterDesk:
    study: Study
    rater_id: str
    clock: Clock

    def is_registered(self) -> bool:
        with self.study.db.read() as session:
            return session.get(Rater, self.rater_id) is not None

    def register(self, licence: str, years: float | None, hours: int | None, *, agrees: bool) -> None:
        if not licence.strip() or years is None or hours is None or min(years, hours) < 0:
            raise InputError("Please give your licence, and your years and hours of practice. An estimate will do.")
        if not agrees:
            raise InputError("The transcripts can be shown only once you have agreed to keep them confidential.")
        with self.study.db.write() as session:
            session.merge(
                Rater(
                    account_id=self.rater_id,
                    licence=licence.strip(),
                    years=years,
                    hours=hours,
                    agreement=CONFIDENTIALITY,
                    agreed_at=self.clock(),
                )
            )

    def look_for_new(self) -> None:
        if self.study.protocol.status is Status.PILOT:
            fill_automatic_round(self.study, self.clock())

    def tasks(self) -> list[Task]:
        """Open rounds first, each in this rater's own random order."""
        with self.study.db.read() as session:
            units = sorted(self._units(session), key=self._place)
            rubrics = {
                its.id: [definition(session, version) for version in its.rubrics]
                for its in {its.id: its for _, its in units}.values()
            }
            tasks = {unit.id: Task(unit.id, unit.label, bool(its.closed_at), rubrics[its.id]) for unit, its in units}
            mine = select(Rating.unit_id, Rating.version, Rating.item, Rating.value).add_columns(col(Rating.text))
            rated = session.connection().execute(
                mine.where(col(Rating.rater_id) == self.rater_id).order_by(col(Rating.id))
            )
            # A pilot's rubric can be edited, and then answers to the old one are not answers to the new.
            current = {(unit.id, version) for unit, its in units for version in its.rubrics}
            keys = {version: definition(session, version).key for version in {version for _, version in current}}
            for unit_id, version, item, value, text in rated:
                if (unit_id, version) in current:
                    tasks[unit_id].answers[keys[version], item] = text if value is None else value
            for remark in session.exec(select(Remark).where(Remark.rater_id == self.rater_id).order_by(col(Remark.id))):
                if remark.unit_id in tasks:
                    tasks[remark.unit_id].remarks[remark.topic, remark.transcript_id, remark.line] = remark.text
        return list(tasks.values())

    def read(self, unit_id: str) -> list[Reading]:
        with self.study.db.read() as session:
            self._round_of(session, unit_id)
            query = select(Transcript, Participant.kind).join(Participant).where(Transcript.unit_id == unit_id)
            rows = sorted(session.exec(query), key=lambda row: Random(self.rater_id + row[0].id).random())
            people = [transcript.participant_id for transcript, _ in rows]
            dry = select(Visit.participant_id).join(ModelCall).where(ModelCall.model == DRY_RUN)
            dry_runs = set(session.exec(dry.where(col(Visit.participant_id).in_(people))))
        return [
            Reading(
                each.id,
                each.lines or release(self.study, each.id, None, self.clock()),  # only a pilot's round has none yet
                kind is Kind.SIMULATED or each.participant_id in dry_runs,
            )
            for each, kind in rows
        ]

    def rate(self, unit_id: str, key: str, item: int, given: Value) -> None:
        with self.study.db.write() as session:
            versions = self._round_of(session, unit_id, to_write=True).rubrics
            version = next(each for each in versions if definition(session, each).key == key)
            rubric = definition(session, version)
            unseen = rubric.not_observable and given == NOT_OBSERVABLE
            value = NOT_OBSERVABLE if unseen else rubric.items[item - 1].parse(given)
            rating = Rating(
                rater_id=self.rater_id,
                unit_id=unit_id,
                instrument=key,
                version=version,
                item=item,
                at=self.clock(),
                **columns(value),
            )
            session.add(rating)

    def remark(
        self, unit_id: str, topic: Topic, text: str, transcript_id: str | None = None, line: int | None = None
    ) -> None:
        if len(text) > LONGEST_REMARK or (topic is Topic.GUESS and text not in list(Guess)):
            raise InputError(f"Please keep a note within {LONGEST_REMARK:,} characters.")
        with self.study.db.write() as session:
            self._round_of(session, unit_id, to_write=True)
            if topic is Topic.MESSAGE:
                about = session.get(Transcript, transcript_id)
                if about is None or about.unit_id != unit_id or not 1 <= (line or 0) <= len(about.lines or ()):
                    raise InputError("That message is not in this transcript.")
            remark = Remark(rater_id=self.rater_id, unit_id=unit_id, topic=topic, text=text.strip(), at=self.clock())
            remark.transcript_id, remark.line = transcript_id, line
            session.add(remark)

    def _units(self, session: Session, unit_id: str | None = None) -> list[tuple[Unit, Round]]:
        """A pilot's automatic round stands in until there is a real one. Otherwise a unit must be released whole."""
        if session.get(Rater, self.rater_id) is None:
            return []
        planned = session.exec(select(Round.id).where(~col(Round.automatic))).first() is not None
        query = select(Unit, Round).join(Round)
        if self.study.protocol.status is Status.PILOT and not planned:
            query = query.where(Round.automatic)
        else:
            unreleased = select(Transcript.unit_id).where(col(Transcript.released_at).is_(None))
            query = query.where(~col(Round.automatic), col(Unit.id).not_in(unreleased))
        found = session.exec(query.where(Unit.id == unit_id) if unit_id else query)
        return [(unit, its) for unit, its in found if not unit.raters or self.rater_id in unit.raters]

    def _round_of(self, session: Session, unit_id: str, *, to_write: bool = False) -> Round:
        found = self._units(session, unit_id)
        if not found:
            raise InputError("This transcript is not available just now. Please reload the page.")
        if to_write and found[0][1].closed_at:
            raise InputError("This round has closed, so it can no longer be changed.")
        return found[0][1]

    def _place(self, pair: tuple[Unit, Round]) -> tuple[bool, int, float]:
        return bool(pair[1].closed_at), pair[1].id, Random(self.rater_id + pair[0].id).random()
