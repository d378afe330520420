"""The export's tables, as data frames. Scores and metrics are worked out here, from what was stored."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import pandas as pd
from sqlmodel import col, select

from core.counselors import Move, Role
from study_protocol.analysis.blinding import arm_codes, reply_codes
from study_protocol.analysis.export.codebook import (
    ASSESSING,
    WITH_A_CHAT,
    Codebook,
    Column,
    add_factor_columns,
    codebook_for,
    codebook_table,
    intake_column,
    item_labels,
    item_text,
    option_columns,
    score_column,
    spelled_out,
    stratum_column,
)
from study_protocol.analysis.export.ethics import Consents, adverse_event_rows
from study_protocol.analysis.export.event_origins import event_origins
from study_protocol.analysis.export.snapshot import Filled, MessageRow, Snapshot, grouped
from study_protocol.analysis.judgments import judgment_table
from study_protocol.analysis.participant_record import interview_notes
from study_protocol.analysis.quality import quality_of, too_short
from study_protocol.analysis.rankings import rankings_of, replies, reply_ratings
from study_protocol.analysis.review_tables import review_tables
from study_protocol.analysis.statistics.comparison import Row
from study_protocol.clinical.news import ACKNOWLEDGING
from study_protocol.instruments import ItemKind
from study_protocol.instruments.metrics import TIMED_METRICS, visit_metrics
from study_protocol.protocol.arms import factor_labels
from study_protocol.protocol.endpoints import CHANGE
from study_protocol.review.rounds import kinds_counted, rounds_of_replies
from study_protocol.spending import cost_of
from study_protocol.store.counselor_tables import CaseNote
from study_protocol.store.review_tables import Topic
from study_protocol.store.safety_tables import Act, Purpose
from study_protocol.store.tables import Kind, Stage, Visit, VisitState
from study_protocol.study import Study
from study_protocol.timeline.consents import AGREED_TO, TRAINING
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import Progress

JUDGE_TASK = "judge"
_WAITS = "wait_minutes", "first_text_seconds"
_LENGTHS = "session_minutes", "rounds", "wait_minutes", "minutes_without_waiting"
_ROWS_AT_ONCE = 20_000
_DAY = timedelta(1)
_NOT_GIVEN = Progress.MISSED, Progress.UNFINISHED


class Course(NamedTuple):
    """A person's messages, and by visit and position, what the guard noted."""

    who: str
    messages: Sequence[tuple[Visit, int, MessageRow]]
    guard_notes: Sequence[tuple[int, int, str]]


Anonymizer = Callable[[Iterable[tuple[Course, list[str]]]], Iterator[tuple[Course, list[str]]]]


@contextmanager
def open_tables(
    study: Study, now: datetime, *, include_test: bool = False, identified: bool = False, blind: bool = False
) -> Iterator["Tables"]:
    """If `blind`, arms keep their neutral codes for as long as the study has not been unblinded."""
    codes, of_replies = (arm_codes(study), reply_codes(study)) if blind else ({}, {})
    with study.db.read() as session:
        data = Snapshot(study.design, session, kinds_counted(include_test), now, blind=bool(codes))
        yield Tables(data, identified, codes, of_replies)


class Tables:
    """Each is made when it is first asked for. Free text and times are as stored, until `deidentifying` has them.

    With `codes` for the arms, what would tell them apart is left out: model calls, waits, counselors' versions and
    scores, and guesses. With a `clause` of the consent, they have only the rows of those who agree to it.
    """

    def __init__(
        self, data: Snapshot, identified: bool, codes: Mapping[str, str], of_replies: Mapping[str, str]
    ) -> None:
        self.data, self.identified, self.codes, self._protocol = data, identified, codes, data.design.protocol
        self._reply_codes = of_replies
        self.on_table: Callable[[str], object] = lambda name: None
        self.clause: str | None = None
        self._made: dict[str, pd.DataFrame] = {}
        self._factor_columns: Mapping[str, str] = {}  # named with the codebook, which comes before any row

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._made:
            make: Callable[[], pd.DataFrame | Iterable[Row]] = getattr(self, f"_{name}")
            self._made[name] = self._table(name, make())
        return self._made[name]

    def all(self, but: str = "") -> dict[str, pd.DataFrame]:
        frames = {}
        for name in (name for name in self.codebook if name != but):
            self.on_table(name)
            frames[name] = self[name]
        return frames

    def messages(self, anonymized: Anonymizer) -> pd.DataFrame:
        """One person's are read while another's are anonymized, and the originals are not kept."""
        self.on_table("messages")
        return self._table("messages", self._messages(anonymized))

    def _table(self, name: str, made: pd.DataFrame | Iterable[Row]) -> pd.DataFrame:
        table = self._typed(name, made)
        if self.clause and "participant" in table:
            agree = [who for who in self.data.people if self.consents.chosen(who).get(self.clause)]
            table = table[table["participant"].isin(agree)]
        for whose in {"participant", "transcript"} & {*table.columns} if self.codes else ():
            table = table[~table[whose].isin(self.data.left_out)]
        return _blinded(table, self.codes, self._hidden) if self.codes else table

    @cached_property
    def consents(self) -> Consents:
        return Consents(self.data)

    @property
    def _hidden(self) -> Sequence[str]:
        """Minutes with and without waiting would together give the waits away, so only the plan's first kind is kept."""
        design, without = self.data.design, ("minutes_without_waiting", "total_minutes")
        planned = (it.column for it in map(design.endpoint, design.planned_outcomes) if it)
        first = next((name for name in planned if name in ("session_minutes", *without)), None)
        return [*_WAITS, *(["session_minutes"] if first in without else without)]

    @property
    def scope(self) -> list[str]:
        """For the audit log."""
        arms = "arms as codes" if self.codes else "arms named"
        return [arms, "with test people"] if Kind.PILOT in self.data.kinds else [arms]

    @cached_property
    def codebook(self) -> Codebook:
        """The present protocol's questionnaires come first, and then any that an earlier version asked."""
        forms, instruments = self._protocol.questionnaires, self.data.design.instruments
        earlier = dict.fromkeys((each.occasion, each.version) for theirs in self.data.forms.values() for each in theirs)
        present = [(occasion, instruments[key]) for occasion, key in forms.asked]
        book = codebook_for(present + [(occasion, self.data.instruments[it]) for occasion, it in earlier])
        self._factor_columns = add_factor_columns(book, factor_labels(self._protocol.arms))
        for factor in dict.fromkeys(key for each in self.data.assignments.values() for key in each.levels):
            book["participants"][stratum_column(factor)] = Column(f"The level of {factor} that they were randomized on")
        for name, words in self.consents.clauses.items():
            column = Column(f"Their present answer to “{words}” Empty if they gave none", labels={0: "No", 1: "Yes"})
            book["participants"][AGREED_TO + name] = column
            if name == TRAINING:
                book["messages"][AGREED_TO + name] = column
        return book

    def _labels(self, arm: str) -> Row:
        """They would tell which arm is which."""
        labels = {} if self.codes or arm not in self._protocol.arms else self._protocol.arms[arm].factors
        return {self._factor_columns[factor]: label for factor, label in labels.items()}

    def _typed(self, name: str, made: pd.DataFrame | Iterable[Row]) -> pd.DataFrame:
        """The codebook's columns and types, even with no rows. Rows become columns in batches, to spare memory."""
        columns = self.codebook[name]
        types = {
            key: "datetime64[us, UTC]" if it.is_time else "float" if it.is_number else "str"
            for key, it in columns.items()
        }
        if isinstance(made, pd.DataFrame):
            return made[list(columns)].astype(types)
        rows = iter(made)
        batches = iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), [])
        frames = [pd.DataFrame(batch, columns=list(columns), dtype=object).astype(types) for batch in batches]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=list(columns)).astype(types)

    def _who(self, who: str) -> Row:
        assignment = self.data.assignments.get(who)
        return {"participant": who, "kind": self.data.people[who].kind, "arm": assignment and assignment.arm}

    def _given(self, filled: Filled, number: int) -> Row:
        """A declined item has a value only where declining is one of its own options."""
        item, given = filled.instrument.items[number - 1], filled.answers.get(number)
        if given is None:
            return {"status": "not_shown"}
        if item.is_declined(given):
            return {"status": "declined", "value": item.decline_option}
        if not isinstance(given, str):
            return {"status": "answered", "value": given}
        if item.kind is ItemKind.multiple:
            return {"status": "answered", "ticked": given}
        return {"status": "answered", "text": given}

    def _intake(self, filled: Filled) -> Row:
        row: Row = {}
        without = defaultdict[str, list[str]](list)
        for number in sorted({*filled.answers, *filled.not_shown}):
            item, name = filled.instrument.items[number - 1], intake_column(filled.instrument, number)
            given = self._given(filled, number)
            if given["status"] != "answered":
                without[f"intake_{given['status']}"].append(name)
            if "ticked" in given:
                ticked = item.numbers_in(given["ticked"])
                row |= {column: code in ticked for code, column in option_columns(filled.instrument, number).items()}
            else:
                row[name] = given.get("text", given.get("value"))
        return row | {column: ";".join(names) for column, names in without.items()}

    def _participants(self) -> Iterator[Row]:
        visits = self["visits"]
        short = grouped(zip(visits["participant"], visits["too_short"] == 1, strict=True))
        used = visits[(visits["after_waitlist"] != 1) & visits["rounds"].notna()].groupby("participant")
        days, minutes = used.size().to_dict(), used["minutes_without_waiting"].sum(min_count=1).to_dict()
        for who, person in self.data.people.items():
            line = self.data.timeline(who)
            row = self._who(who) | {"status": line.status, "completion_code": person.completion_code}
            row |= self._use(line) | {"reason": person.reason, "reason_text": person.reason_text}
            row |= {"chosen_role": person.role, "randomized": False, "erased": person.erased_at is not None}
            if not person.erased_at:
                row["assessments_done"] = sum(each.progress is Progress.COMPLETED for each in line.assessments)
                row["assessments_missed"] = sum(each.progress in _NOT_GIVEN for each in line.assessments)
            row |= self.consents.of_person(who)
            if assignment := self.data.assignments.get(who):
                row["randomized"] = assignment.method is not None
                row["allocated_at"] = None if person.erased_at or person.kind is Kind.IMPORTED else assignment.at
                row |= self._labels(assignment.arm) | {stratum_column(it): n for it, n in assignment.levels.items()}
                if self._protocol.has_counselor(assignment.arm) and not person.erased_at:
                    row |= {"days_used": days.get(who, 0), "total_minutes": minutes.get(who, 0)}
                row |= {"per_protocol": False} if person.erased_at else quality_of(self.data, line, short[who])
            for filled in self.data.forms[who]:
                if filled.stage not in WITH_A_CHAT:
                    row = _scores(filled) | row
                if filled.stage is Stage.INTAKE:
                    row |= self._intake(filled)
            yield row

    def _use(self, line: Timeline) -> Row:
        person, visits = line.record.person, line.record.visits
        row: Row = {"counselor_use": None if person.kind is Kind.IMPORTED else line.use}
        if self.data.is_waiting(person.id):
            return row | {"visits": 0, "visits_done": 0, "visits_after_waitlist": len(visits)}
        return row | {"visits": len(visits), "visits_done": sum(visit.state is VisitState.DONE for visit in visits)}

    def _who_chatted(self, who: str) -> Row:
        return self._who(who) | {"after_waitlist": self.data.is_waiting(who)}

    def _visits(self) -> Iterator[Row]:
        calls = self["model_calls"]
        called = calls.loc[calls["task"] != JUDGE_TASK, ["participant", "day", "model"]].drop_duplicates()
        models = grouped(((who, day), model) for who, day, model in called.itertuples(index=False))
        changing = [name.removeprefix(CHANGE) for name in self.codebook["visits"] if name.startswith(CHANGE)]
        changing = [name for name in changing if f"before_{name}" in self.codebook["visits"]]
        for who in self.data.people:
            lines = self.data.lines(who)
            for visit in self.data.visits[who]:
                row = self._who_chatted(who) | {"day": visit.day, "protocol_version": visit.protocol_version}
                row["reopened"] = visit.reopened
                if visit.counselor_versions and not self.codes:
                    row["counselor_version"] = " then ".join(visit.counselor_versions)
                row |= self._behavior(visit, lines[visit.id])
                row["model"] = " ".join(sorted(models[who, visit.day])) or None
                for filled in self.data.forms[who]:
                    if filled.day == visit.day and filled.stage in WITH_A_CHAT:
                        row = _scores(filled) | row
                        if filled.stage is Stage.DAILY and lines[visit.id]:
                            row.setdefault("forms_delay_minutes", _delay(filled, lines[visit.id]))
                yield row | {CHANGE + it: _less(row.get(it), row.get(f"before_{it}")) for it in changing}

    def _assessments(self) -> Iterator[Row]:
        names = list(self._protocol.questionnaires.outcomes_at)
        for who, assignment in self.data.assignments.items() if names else ():
            person, planned = self.data.people[who], {it.name: it for it in self.data.timeline(who).assessments}
            for name in names if assignment.method or planned else ():
                row = self._who(who) | {"assessment": name, "status": "erased" if person.erased_at else "not_asked"}
                if each := planned.get(name):
                    row |= {"status": each.progress, "due_on": each.due_on.isoformat()}
                    row["completed_at"] = each.completed_at
                    row["days_after_allocation"] = each.completed_at and (each.completed_at - assignment.at) / _DAY
                for filled in self.data.forms[who]:
                    if filled.occasion == name:
                        row |= {score_column(Stage.DAILY, filled.instrument, it): n for it, n in filled.scores.items()}
                yield row

    def _behavior(self, visit: Visit, lines: Sequence[MessageRow]) -> Row:
        lines = [line for line in lines if not (line.role is Role.CLIENT and line.safety_state)]  # a tap is no message
        metrics, state = visit_metrics(lines), self.data.state(visit)
        row: Row = vars(metrics) | {"status": state, "guarded_replies": sum(line.guarded for line in lines)}
        row["safety_replies"] = sum(line.safety_state is not None for line in lines)
        # To open the chat and leave is a missed day, and not one of 0 minutes.
        silence = dict.fromkeys(_LENGTHS if metrics.words_per_response is None else ())
        if not visit.timed:
            return row | dict.fromkeys(TIMED_METRICS) | silence
        waits = [it.first_text_seconds for it in lines if it.move is Move.REPLY and it.first_text_seconds is not None]
        return row | {
            "started_at": visit.started_at,
            "minutes_without_waiting": metrics.session_minutes - metrics.wait_minutes,
            "first_text_seconds": fmean(waits) if waits else None,
            "too_short": too_short(self.data, visit, metrics.session_minutes),
            **silence,
        }

    def _form(self, who: str, filled: Filled) -> Row:
        row = self._who(who) | {"day": filled.day, "stage": filled.stage, "instrument": filled.instrument.key}
        return row | {"assessment": filled.occasion if filled.stage in ASSESSING else None, "version": filled.version}

    def _forms(self) -> Iterator[Row]:
        for who in self.data.people:
            for filled in self.data.forms[who]:
                yield self._form(who, filled) | {"started_at": filled.started_at, "submitted_at": filled.submitted_at}

    def _answers(self) -> Iterator[Row]:
        for who in self.data.people:
            for filled in self.data.forms[who]:
                row = self._form(who, filled)
                row |= {"submitted": bool(filled.submitted_at), "wording": filled.instrument.wording_shown}
                for number in sorted({*filled.answers, *filled.not_shown}):
                    yield {**row, "item": number, **self._given(filled, number)}

    def _messages(self, anonymized: Anonymizer = iter) -> Iterator[Row]:
        for (who, course, notes), texts in anonymized(map(self._said, self.data.people)):
            person, noted = self._who_chatted(who), defaultdict[tuple[int, int], Row](dict)
            person[AGREED_TO + TRAINING] = self.consents.chosen(who).get(TRAINING)
            for (visit_id, position, what), text in zip(notes, texts[len(course) :], strict=True):
                noted[visit_id, position][what] = text
            for (visit, index, line), text in zip(course, texts, strict=False):
                row = {**person, **line._asdict(), "day": visit.day, "position": index + 1, "text": text}
                if not visit.timed:
                    row["sent_at"] = None
                yield row | noted.get((visit.id, index), {})

    def _said(self, who: str) -> tuple[Course, list[str]]:
        """With the texts of its messages, and then of the guard's notes."""
        lines = self.data.lines(who)
        said = [(visit, *numbered) for visit in self.data.visits[who] for numbered in enumerate(lines[visit.id])]
        notes = {(visit, position, what): "\n".join(it) for visit, position, what, it in self.data.guard_notes(who)}
        return Course(who, said, list(notes)), [*(line.text for *_, line in said), *notes.values()]

    @cached_property
    def _review(self) -> dict[str, pd.DataFrame]:
        return review_tables(self.data.session, self.data.kinds)

    def _ratings(self) -> pd.DataFrame:
        return self._review["ratings"]

    def _raters(self) -> pd.DataFrame:
        return self._review["raters"] if self.identified else self._review["raters"].assign(licence=None)

    def _notes(self) -> Iterator[Row]:
        yield from ({str(name): it for name, it in row.items()} for row in self._review["notes"].to_dict("records"))
        for note in interview_notes(self.data.session):
            if note.participant_id in self.data.people:
                text = f"{note.occasion}: {note.text}"
                row = {"rater": note.author_id, "topic": "interview", "text": text, "at": note.at}
                yield self._who(note.participant_id) | row

    def _replies(self) -> Iterator[Row]:
        return replies(self.data.session, self._reply_codes, self.identified)

    def _reply_ratings(self) -> Iterator[Row]:
        return reply_ratings(self.data.session, self._reply_codes)

    def _reply_results(self) -> Iterator[Row]:
        for each in rounds_of_replies(self.data.session):
            yield from rankings_of(self.data.session, each, self._reply_codes).rows()

    def _judgments(self) -> pd.DataFrame:
        return judgment_table(self.data.session, self.data.kinds)

    def _counselor_scores(self) -> Iterator[Row]:
        noted = select(Visit.participant_id, Visit.day, CaseNote.scores).join(CaseNote)
        noted = noted.order_by(col(Visit.participant_id), col(Visit.day)).execution_options(yield_per=100)
        for who, day, scores in () if self.codes else self.data.session.exec(noted):
            if who in self.data.people:
                visit = self._who_chatted(who) | {"day": day}
                yield from ({**visit, **score, "measure": score["name"]} for score in scores)

    def _safety_events(self) -> Iterator[Row]:
        """What staff did belongs to the episode, and is repeated for each of its events."""
        origins = event_origins(self.data)
        for event, episode, day, _ in self.data.events:
            actions = self.data.staff_actions[episode.id]
            told = [f"{each.account_id} {each.act}{f': {each.text}' if each.text else ''}" for each in actions]
            row = self._who(episode.participant_id) | {"event": event.id, "day": day, "episode": episode.id}
            row |= event.model_dump(include={"at", "source", "risk", "category"}) | origins[event.id]._asdict()
            row |= event.model_dump(include={"scale", "adverse_event"})
            row |= {"first_score": event.baseline, "flagged_score": event.score}
            row |= episode.model_dump(include={"crisis_at", "acknowledged_at", "acknowledged_by", "closed_at"})
            for name, purpose in (("paged_at", Purpose.PAGE), ("escalated_at", Purpose.ESCALATION)):
                sent = (it.sent_at for it in self.data.alerts[episode.id] if it.sent_at and it.purpose is purpose)
                row[name] = min(sent, default=None)
            seen = (it.at for it in actions if it.act in ACKNOWLEDGING and it.at >= event.at)
            row["seen_at"] = min(seen, default=None)
            later = self.data.visits[episode.participant_id] if self.data.is_waiting(episode.participant_id) else ()
            row["after_waitlist"] = any(visit.started_at <= event.at for visit in later)
            row["paused"] = any(each.act is Act.PAUSED for each in actions)
            yield row | {"actions": "\n".join(told) or None}

    def _adverse_events(self) -> Iterator[Row]:
        return (self._who(who) | row for who, row in adverse_event_rows(self.data))

    def _consents(self) -> Iterator[Row]:
        return (self._who(who) | row for who in self.data.people for row in self.consents.decisions(who))

    def _model_calls(self) -> pd.DataFrame | list[Row]:
        if self.codes:
            return []
        calls = self.data.calls()
        calls["after_waitlist"] = calls["participant"].isin([*filter(self.data.is_waiting, self.data.people)])
        return calls.assign(cost=cost_of(calls, self._protocol)).round({"first_token_seconds": 3, "seconds": 3})

    def _items(self) -> Iterator[Row]:
        for version, instrument in sorted(self.data.instruments.items(), key=lambda pair: pair[1].key):
            about: Row = {"instrument": instrument.key, "wording": instrument.wording_shown, "version": version}
            about["still_stand_in"] = ";".join(instrument.still_stand_in) or None
            for number, item in enumerate(instrument.items, 1):
                row = about | {"item": number, "reversed": number in instrument.reversed_items}
                row |= {"text": item_text(item), "labels": spelled_out(item_labels(item))}
                row |= {"item_kind": item.kind, "can_decline": item.can_decline}
                row |= {
                    "only_if": item.only_if and str(item.only_if),
                    "only_in_arms": ";".join(item.only_in_arms) or None,
                }
                yield row if item.kind is ItemKind.text else row | {"min": item.min, "max": item.max}

    def _codebook(self) -> pd.DataFrame:
        return codebook_table(self.codebook)


def _blinded(table: pd.DataFrame, codes: Mapping[str, str], hidden: Sequence[str]) -> pd.DataFrame:
    table = table[table["topic"] != Topic.GUESS] if "topic" in table else table
    return coded(table, codes).assign(**{name: float("nan") for name in hidden if name in table})


def coded(table: pd.DataFrame, codes: Mapping[str, str]) -> pd.DataFrame:
    return table.replace({"arm": codes}) if codes else table


def _delay(filled: Filled, lines: Sequence[MessageRow]) -> float:
    """Minutes since the last message before it, since a chat may have been opened again afterwards."""
    last = max((line.sent_at for line in lines if line.sent_at <= filled.started_at), default=filled.started_at)
    return (filled.started_at - last) / timedelta(minutes=1)


def _less(after: object, before: object) -> float | None:
    return after - before if isinstance(after, int | float) and isinstance(before, int | float) else None


def _scores(filled: Filled) -> Row:
    return {score_column(filled.occasion, filled.instrument, name): value for name, value in filled.scores.items()}
