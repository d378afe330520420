"""Judging a study's visits: anonymized, several at once, and each kept as soon as it is done."""

import asyncio
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from zlib import crc32

from sqlalchemy import update
from sqlmodel import col, select

from core.errors import InputError, ModelError
from core.files.reading import read_text
from core.judge.rubric import Criterion, JudgedMessage, Mark, Rubric
from core.judge.scoring import Judge
from core.llm import Call, Gateway, Models
from core.llm.jobs import WorkStoppedError, work_through
from study_protocol.chat.briefing import keep_calls
from study_protocol.instruments import NOT_OBSERVABLE, Instrument, Item, ItemKind
from study_protocol.protocol.providers import host_of
from study_protocol.review.rounds import candidates
from study_protocol.review.transcripts import masked_lines
from study_protocol.store.judge_tables import Judgment
from study_protocol.store.responses import keep_definition
from study_protocol.store.review_tables import Transcript
from study_protocol.store.tables import Kind, Visit
from study_protocol.study import Clock, Study, lock_study
from study_protocol.timeline.consents import may_send

PersonDay = tuple[str, int]


def criteria_of(instrument: Instrument) -> dict[int, Criterion]:
    """By item number. Free text is left out."""
    found = {}
    for number, item in enumerate(instrument.as_rubric().items, 1):
        if item.kind is not ItemKind.text:
            meanings = (*item.labels.items(), (item.min, item.left), (item.max, item.right))
            found[number] = Criterion(
                name=item.name or f"item {number}",
                text=item.text or f"{item.left} or {item.right}",
                scores=item.codes or _points(item),
                anchors={point: meaning for point, meaning in meanings if meaning},
                not_observable=instrument.not_observable,
                ordered=item.kind is not ItemKind.choice,
            )
    if not found:
        raise InputError(f"'{instrument.key}' has only free-text items, so it cannot be a rubric. Choose another.")
    return found


def _points(item: Item) -> list[float]:
    """Every step of a line or a number, or eleven evenly spread if there are many."""
    steps = round((item.max - item.min) / item.step)
    chosen = range(steps + 1) if steps <= 20 else [round(steps * tenth / 10) for tenth in range(11)]
    return [round(item.min + step * item.step, 9) for step in chosen]


def _own_prompts(folder: Path) -> str:
    """Under other prompts a model is another judge, whose scores must not be mixed with the first one's."""
    own = [(path.name, read_text(path).split()) for path in sorted(folder.glob("prompts/judge/*.j2"))]
    return f" with prompts {crc32(str(own).encode()):08x}" if own else ""


@dataclass
class JudgingRun:
    """`answers` are by item number, for the visits judged now or before. `stopped` is why the run could not be done.

    Those who are `passed_over` never agreed to the judge's host.
    """

    model: str
    visits: Sequence[PersonDay]
    answers: dict[PersonDay, dict[int, float]]
    kept: Collection[PersonDay]
    failures: dict[PersonDay, str] = field(default_factory=dict)
    stopped: str | None = None
    passed_over: Collection[str] = ()


class Judging:
    def __init__(self, study: Study, models: Models, instrument: Instrument, clock: Clock) -> None:
        self._study, self._models, self._instrument, self._clock = study, models, instrument, clock
        self._spec, self._criteria = study.protocol.judge_model, criteria_of(instrument)
        self._rubric = Rubric(list(self._criteria.values()), instrument.instructions)
        self._judge([])  # refuses dry-run before anything is stored
        self._model = models.connect(self._spec).backend.name + _own_prompts(study.design.folder)
        self._same = (col(Judgment.version) == instrument.version, col(Judgment.model) == self._model)
        self._calls = list[Call]()

    async def run(
        self,
        kinds: Collection[Kind],
        on_progress: Callable[[int, int], object] = lambda *_: None,
        *,
        board_approved: bool = False,
    ) -> JudgingRun:
        """Judge the finished visits that have no judgment by this model on this version of the rubric."""
        outcome, owed = self._begin(kinds)
        with self._study.db.read() as session:
            host, design = host_of(self._spec), self._study.design
            people = {who for who, _ in owed}
            outcome.passed_over = {it for it in people if not may_send(design, session, it, host, board_approved)}
        left_out = {visit for visit in owed if visit[0] in outcome.passed_over}
        owed, outcome.visits = ([it for it in visits if it not in left_out] for visits in (owed, outcome.visits))
        course_of, reading = lru_cache(1)(self._anonymized), asyncio.Lock()  # a person's visits come together

        async def judge(visit: PersonDay) -> None:
            who, day = visit
            async with reading:
                said = await asyncio.to_thread(course_of, who)
            lines = [JudgedMessage(int(it["day"]), it["role"], it["text"], int(it["day"]) < day) for it in said]
            await self._judge_visit(visit, [line for line in lines if line.day <= day], outcome)

        with suppress(WorkStoppedError):
            await work_through(owed, judge, self._spec.concurrency, on_progress, self._calls)
        reached = not all(call.was_out_of_reach for call in self._calls)
        untried = len(outcome.answers) + len(outcome.failures) < len(outcome.visits)
        if outcome.failures and (untried or not reached or not outcome.answers):
            outcome.stopped = [*outcome.failures.values()][-1]
        return outcome

    def _judge(self, calls: list[Call]) -> Judge:
        return Judge(Gateway(self._models, self._spec, record=calls.append), self._study.design.folder)

    def _begin(self, kinds: Collection[Kind]) -> tuple[JudgingRun, list[PersonDay]]:
        """Visits that failed before go last, so that they cannot hold up the rest."""
        now = self._clock()
        with self._study.db.write() as session:
            lock_study(session)
            keep_definition(session, self._instrument)
            session.exec(update(Judgment).where(*self._same).values(used_at=now))
        with self._study.db.read() as session:
            visits = sorted(
                (each.id, day) for each in candidates(self._study, session, kinds, now) for day in each.days
            )
            query = select(Visit.participant_id, Visit.day, Judgment.answers).join(Judgment).where(*self._same)
            tried = {(who, day): answers for who, day, answers in session.exec(query)}
        answers = {visit: dict(zip(self._criteria, tried[visit], strict=True)) for visit in visits if tried.get(visit)}
        owed = sorted((visit for visit in visits if visit not in answers), key=tried.__contains__)
        return JudgingRun(self._model, visits, answers, set(answers)), owed

    def _anonymized(self, who: str) -> list[dict[str, str]]:
        with self._study.db.read() as session:
            course = Transcript(id="", unit_id="", participant_id=who, last_day=sys.maxsize)
            return [line.frozen for line in masked_lines(session, course)]

    async def _judge_visit(self, visit: PersonDay, lines: Sequence[JudgedMessage], outcome: JudgingRun) -> None:
        calls, marks = list[Call](), list[Mark]()
        try:
            if await asyncio.to_thread(self._still_there, visit):
                marks = list((await self._judge(calls).rate(self._rubric, lines)).values())
        except ModelError as error:
            outcome.failures[visit] = str(error)
        answers = [NOT_OBSERVABLE if mark.score is None else float(mark.score) for mark in marks]
        if not await asyncio.to_thread(self._keep, visit, marks, answers, calls):
            outcome.visits = [each for each in outcome.visits if each != visit]
            outcome.failures.pop(visit, None)
            return
        self._calls += calls
        if visit in outcome.failures:
            raise ModelError(outcome.failures[visit])
        if marks:
            outcome.answers[visit] = dict(zip(self._criteria, answers, strict=True))

    def _still_there(self, of: PersonDay) -> bool:
        """Their words were read some time ago, and must not go to the model once they are erased."""
        with self._study.db.read() as session:
            return session.exec(select(Visit.id).where(Visit.participant_id == of[0])).first() is not None

    def _keep(self, of: PersonDay, marks: Sequence[Mark], answers: list[float], calls: Sequence[Call]) -> bool:
        """False if the person has been erased."""
        now = self._clock()
        with self._study.db.write() as session:
            query = select(Visit).where(Visit.participant_id == of[0], Visit.day == of[1])
            keep_calls(session, calls, visit := session.exec(query.with_for_update()).first(), now)
            if visit is None:
                return False
            if before := session.exec(select(Judgment).where(Judgment.visit_id == visit.id, *self._same)).first():
                if before.answers:  # another run got there first
                    return True
                session.delete(before)
                session.flush()
            session.add(
                Judgment(
                    visit_id=visit.id,
                    instrument=self._instrument.key,
                    version=self._instrument.version,
                    model=self._model,
                    items=list(self._criteria),
                    answers=answers,
                    cited=[list(mark.cited) for mark in marks],
                    reasons=[mark.reason for mark in marks],
                    at=now,
                    used_at=now,
                )
            )
        return True
