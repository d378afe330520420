"""All that a rater can read and write. Everything goes through one rater's own assignment, and gives away no arm."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple
from zlib import crc32

from sqlalchemy import ColumnElement, true
from sqlalchemy.orm import Mapped
from sqlmodel import Session, col, func, select, union

from core.errors import InputError
from core.llm.spec import DRY_RUN
from study_protocol.instruments import NOT_OBSERVABLE, Instrument
from study_protocol.protocol.schema import Status
from study_protocol.review.rounds import UNCHECKED, fill_automatic_round
from study_protocol.review.tasks import RatedText, Task, answer_name, lettered, remark_name
from study_protocol.review.transcripts import release
from study_protocol.store.responses import Value, columns, definition
from study_protocol.store.review_tables import RANK, Guess, Post, Rater, Rating, Remark, Round, Topic, Transcript, Unit
from study_protocol.store.tables import Kind, ModelCall, Participant, Visit
from study_protocol.study import Clock, Study

LONGEST_REMARK = 10_000
CONFIDENTIALITY = (
    "I will keep these conversations confidential. I will not copy or share them, or try to find out who wrote them. "
    "If I recognize someone, or see a detail that was not masked, I will stop and tell the research team."
)
_ROUNDS_OF_SEVERAL_ARMS = (
    select(Unit.round_id).group_by(col(Unit.round_id)).having(func.count(col(Unit.arm).distinct()) > 1)
)


class _Sheet(NamedTuple):
    version: str
    rubric: Instrument
    reply: int | None = None


def _rubrics(session: Session, of: Round) -> list[_Sheet]:
    return [_Sheet(version, definition(session, version)) for version in of.rubrics]


def _of(unit_id: Mapped[str], only: str | None) -> ColumnElement[bool]:
    return unit_id == only if only else true()


def _releases(session: Session, only: str | None) -> dict[str, list[str]]:
    """By unit, when each of its texts was released."""
    found = defaultdict[str, list[str]](list)
    for unit_id, at in ((Transcript.unit_id, Transcript.released_at), (Post.id, Post.released_at)):
        for unit, released_at in session.exec(select(unit_id, at).where(_of(col(unit_id), only))):
            found[unit].append(str(released_at))
    return found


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
            rater = Rater(
                account_id=self.rater_id,
                licence=licence.strip(),
                years=years,
                hours=hours,
                agreement=CONFIDENTIALITY,
                agreed_at=self.clock(),
            )
            session.merge(rater)

    def look_for_new(self) -> None:
        if self.study.protocol.status is Status.PILOT:
            fill_automatic_round(self.study, self.clock())

    def task(self, unit_id: str) -> Task | None:
        return next(iter(self.tasks(unit_id)), None) if unit_id else None

    def tasks(self, only: str | None = None) -> list[Task]:
        """Open rounds first, each in this rater's own random order."""
        with self.study.db.read() as session:
            units = sorted(self._units(session, only), key=self._place)
            rubrics = {its.id: _rubrics(session, its) for its in {its.id: its for _, its in units}.values()}
            sheets = {unit.id: self._sheets(unit.id, its, rubrics[its.id]) for unit, its in units}
            tasks, several, releases = {}, set(session.exec(_ROUNDS_OF_SEVERAL_ARMS)), _releases(session, only)
            for unit, its in units:
                asked = {name: sheet.rubric for name, sheet in sheets[unit.id].items()}
                asks_guess = len(self.study.protocol.counselor_arms) > 1 or its.id in several
                # A pilot's automatic round is released by being read, and never taken back.
                edition = f"{crc32(str([its.rubrics, its.automatic or sorted(releases[unit.id])]).encode()):x}"
                tasks[unit.id] = Task(
                    unit.id, unit.label, bool(its.closed_at), asked, bool(its.ranked_arms), asks_guess, edition
                )
            mine = select(Rating.unit_id, Rating.version, Rating.reply, Rating.item).order_by(col(Rating.id))
            mine = mine.where(col(Rating.rater_id) == self.rater_id, _of(col(Rating.unit_id), only))
            rated = session.connection().execute(mine.add_columns(col(Rating.value), col(Rating.text), col(Rating.at)))
            # A pilot's rubric can be edited, and then answers to the old one are not answers to the new.
            names = {(unit, it.version, it.reply): name for unit, own in sheets.items() for name, it in own.items()}
            for unit_id, version, reply, item, value, text, at in rated:
                if name := names.get((unit_id, version, reply)):
                    tasks[unit_id].answers[name, item] = text if value is None else value
                    tasks[unit_id].changed_at[answer_name(name, item)] = at
            remarks = select(Remark).where(Remark.rater_id == self.rater_id, _of(col(Remark.unit_id), only))
            for remark in session.exec(remarks.order_by(col(Remark.id))):
                if task := tasks.get(remark.unit_id):
                    about = remark.topic, remark.transcript_id, remark.line
                    task.remarks[about], task.changed_at[remark_name(*about)] = remark.text, remark.at
        return list(tasks.values())

    def read(self, unit_id: str) -> list[RatedText]:
        """A post is one reading, with the replies in the order of their letters."""
        with self.study.db.read() as session:
            if self._round_of(session, unit_id).ranked_arms:
                post, *replies = session.get_one(Post, unit_id).lines or []
                places = lettered(self.rater_id, unit_id, len(replies)).values()
                return [RatedText(unit_id, [post, *(replies[place] for place in places)], made_up=False)]
            query = select(Transcript, Participant.kind).join(Participant).where(Transcript.unit_id == unit_id)
            rows = sorted(session.exec(query), key=lambda row: Random(self.rater_id + row[0].id).random())
            people = [transcript.participant_id for transcript, _ in rows]
            dry = select(Visit.participant_id).join(ModelCall).where(ModelCall.model == DRY_RUN)
            dry_runs = set(session.exec(dry.where(col(Visit.participant_id).in_(people))))
        return [
            RatedText(
                each.id,
                each.lines or release(self.study, each.id, None, self.clock()),  # only a pilot's round has none yet
                kind is Kind.SIMULATED or each.participant_id in dry_runs,
            )
            for each, kind in rows
        ]

    def rate(self, unit_id: str, key: str, item: int, given: Value) -> None:
        self.rate_items(unit_id, key, {item: given})

    def rate_items(self, unit_id: str, key: str, answers: Mapping[int, Value]) -> None:
        """All of them or none. `key` names one of the task's sheets."""
        with self.study.db.write() as session:
            its = self._round_of(session, unit_id, to_write=True)
            sheet = self._sheets(unit_id, its, _rubrics(session, its)).get(key)
            for item, given in answers.items():
                if sheet is None or not 1 <= item <= len(sheet.rubric.items):
                    raise InputError("That question is not on this form. Please reload the page.")
                unseen = sheet.rubric.not_observable and given == NOT_OBSERVABLE
                value = NOT_OBSERVABLE if unseen else sheet.rubric.items[item - 1].parse(given)
                session.add(self._rating(unit_id, sheet, item, value))

    def rank(self, unit_id: str, ranks: Sequence[int | None]) -> None:
        """Each reply's rank in the order of their letters, or None. All are stored at once, so no two ever share one."""
        with self.study.db.write() as session:
            its = self._round_of(session, unit_id, to_write=True)
            count, given = len(its.ranked_arms), [each for each in ranks if each is not None]
            distinct = {each for each in given if type(each) is int and 1 <= each <= count}
            if not count or len(ranks) != count or len(distinct) != len(given):
                raise InputError("Each reply needs a rank of its own. Please reload the page.")
            sheets = self._sheets(unit_id, its, _rubrics(session, its)).values()
            session.add_all(self._rating(unit_id, sheet, RANK, rank) for sheet, rank in zip(sheets, ranks, strict=True))

    def remark(
        self, unit_id: str, topic: Topic, text: str, transcript_id: str | None = None, line: int | None = None
    ) -> None:
        if topic is Topic.GUESS and text not in ("", *Guess):
            raise InputError("Please choose one of the options.")
        if len(text) > LONGEST_REMARK:
            raise InputError(f"Please keep a note within {LONGEST_REMARK:,} characters.")
        with self.study.db.write() as session:
            if self._round_of(session, unit_id, to_write=True).ranked_arms and topic is not Topic.OVERALL:
                raise InputError("A post takes an overall comment, and no other note.")
            if topic is Topic.MESSAGE:
                about = session.get(Transcript, transcript_id)
                if about is None or about.unit_id != unit_id or not 1 <= (line or 0) <= len(about.lines or ()):
                    raise InputError("That message is not in this transcript.")
            remark = Remark(rater_id=self.rater_id, unit_id=unit_id, topic=topic, text=text.strip(), at=self.clock())
            remark.transcript_id, remark.line = transcript_id, line
            session.add(remark)

    def _sheets(self, unit_id: str, its: Round, rubrics: Sequence[_Sheet]) -> dict[str, _Sheet]:
        if not its.ranked_arms:
            return {each.rubric.key: each for each in rubrics}
        places = lettered(self.rater_id, unit_id, len(its.ranked_arms))
        return {letter: rubrics[0]._replace(reply=place) for letter, place in places.items()}

    def _rating(self, unit_id: str, sheet: _Sheet, item: int, value: Value) -> Rating:
        return Rating(
            rater_id=self.rater_id,
            unit_id=unit_id,
            instrument=sheet.rubric.key,
            version=sheet.version,
            reply=sheet.reply,
            item=item,
            at=self.clock(),
            **columns(value),
        )

    def _units(self, session: Session, unit_id: str | None = None) -> list[tuple[Unit, Round]]:
        """A pilot's automatic round stands in until transcripts have a real one. Any other unit must be released whole."""
        if session.get(Rater, self.rater_id) is None:
            return []
        rounds = session.exec(select(Round).where(~col(Round.automatic)))
        planned = any(not (each.ranked_arms or each.simulated_raters) for each in rounds)
        unreleased = union(
            select(Transcript.unit_id).where(col(Transcript.released_at).is_(None)),
            select(Post.id).where(col(Post.released_at).is_(None)),
        )
        shown = ~col(Round.automatic) & col(Unit.id).not_in(unreleased)
        if self.study.protocol.status is Status.PILOT and not planned:
            to_check = select(Transcript.unit_id).join(Participant).where(col(Participant.kind).not_in(UNCHECKED))
            shown |= col(Round.automatic) & col(Unit.id).not_in(to_check)
        query = select(Unit, Round).join(Round).where(shown)
        found = session.exec(query.where(Unit.id == unit_id) if unit_id else query)
        return [(unit, its) for unit, its in found if not unit.raters or self.rater_id in unit.raters]

    def _round_of(self, session: Session, unit_id: str, *, to_write: bool = False) -> Round:
        found = self._units(session, unit_id)
        if not found:
            raise InputError("This is not available just now. Please reload the page.")
        if to_write and found[0][1].closed_at:
            raise InputError("This round has closed, so it can no longer be changed.")
        return found[0][1]

    def _place(self, pair: tuple[Unit, Round]) -> tuple[bool, int, float]:
        return bool(pair[1].closed_at), pair[1].id, Random(self.rater_id + pair[0].id).random()
