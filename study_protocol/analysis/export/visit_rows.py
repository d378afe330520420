"""The rows of the export that tell of visits: their metrics, messages, scores and model calls."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from statistics import fmean
from typing import NamedTuple

import pandas as pd
from sqlmodel import col, select

from core.counselors import Move, Role
from study_protocol.analysis.export.codebook import (
    WITH_A_CHAT,
)
from study_protocol.analysis.export.consents import Consents
from study_protocol.analysis.export.snapshot import Filled, MessageRow, Snapshot, grouped
from study_protocol.analysis.quality import too_short
from study_protocol.analysis.statistics.comparison import Row
from study_protocol.instruments.metrics import TIMED_METRICS, visit_metrics
from study_protocol.protocol.endpoints import CHANGE
from study_protocol.spending import cost_of
from study_protocol.store.counselor_tables import CaseNote
from study_protocol.store.judge_tables import JUDGE_TASK
from study_protocol.store.tables import Stage, Visit
from study_protocol.timeline.consents import AGREED_TO, TRAINING

_LENGTHS = "session_minutes", "rounds", "wait_minutes", "minutes_without_waiting"


class Course(NamedTuple):
    """A person's messages, and by visit and position, what the guard noted."""

    who: str
    messages: Sequence[tuple[Visit, int, MessageRow]]
    guard_notes: Sequence[tuple[int, int, str]]


Anonymizer = Callable[[Iterable[tuple[Course, list[str]]]], Iterator[tuple[Course, list[str]]]]


def visits(data: Snapshot, calls: pd.DataFrame, columns: Collection[str]) -> Iterator[Row]:
    called = calls.loc[calls["task"] != JUDGE_TASK, ["participant", "day", "model"]].drop_duplicates()
    models = grouped(((who, day), model) for who, day, model in called.itertuples(index=False))
    changing = [name.removeprefix(CHANGE) for name in columns if name.startswith(CHANGE)]
    changing = [name for name in changing if f"before_{name}" in columns]
    for who in data.people:
        lines = data.lines(who)
        for visit in data.visits[who]:
            row = _who_chatted(data, who) | {"day": visit.day, "protocol_version": visit.protocol_version}
            row["reopened"] = visit.reopened
            if visit.counselor_versions and not data.blind:
                row["counselor_version"] = " then ".join(visit.counselor_versions)
            row |= _behavior(data, visit, lines[visit.id])
            row["model"] = " ".join(sorted(models[who, visit.day])) or None
            for filled in data.forms[who]:
                if filled.day == visit.day and filled.stage in WITH_A_CHAT:
                    row = filled.score_columns | row
                    if filled.stage is Stage.DAILY and lines[visit.id]:
                        row.setdefault("forms_delay_minutes", _delay(filled, lines[visit.id]))
            yield row | {CHANGE + it: _less(row.get(it), row.get(f"before_{it}")) for it in changing}


def _behavior(data: Snapshot, visit: Visit, lines: Sequence[MessageRow]) -> Row:
    lines = [line for line in lines if not (line.role is Role.CLIENT and line.safety_state)]  # a tap is no message
    metrics, state = visit_metrics(lines), data.state(visit)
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
        "too_short": too_short(data, visit, metrics.session_minutes),
        **silence,
    }


def _delay(filled: Filled, lines: Sequence[MessageRow]) -> float:
    """Minutes since the last message before it, since a chat may have been opened again afterwards."""
    last = max((line.sent_at for line in lines if line.sent_at <= filled.started_at), default=filled.started_at)
    return (filled.started_at - last) / timedelta(minutes=1)


def _less(after: object, before: object) -> float | None:
    return after - before if isinstance(after, int | float) and isinstance(before, int | float) else None


def messages(data: Snapshot, consents: Consents, anonymized: Anonymizer = iter) -> Iterator[Row]:
    for (who, course, notes), texts in anonymized(_said(data, who) for who in data.people):
        person, noted = _who_chatted(data, who), defaultdict[tuple[int, int], Row](dict)
        person[AGREED_TO + TRAINING] = consents.chosen(who).get(TRAINING)
        for (visit_id, position, what), text in zip(notes, texts[len(course) :], strict=True):
            noted[visit_id, position][what] = text
        for (visit, index, line), text in zip(course, texts, strict=False):
            row = {**person, **line._asdict(), "day": visit.day, "position": index + 1, "text": text}
            if not visit.timed:
                row["sent_at"] = None
            yield row | noted.get((visit.id, index), {})


def _said(data: Snapshot, who: str) -> tuple[Course, list[str]]:
    """With the texts of its messages, and then of the guard's notes."""
    lines = data.lines(who)
    said = [(visit, *numbered) for visit in data.visits[who] for numbered in enumerate(lines[visit.id])]
    notes = {(visit, position, what): "\n".join(it) for visit, position, what, it in data.guard_notes(who)}
    return Course(who, said, list(notes)), [*(line.text for *_, line in said), *notes.values()]


def counselor_scores(data: Snapshot) -> Iterator[Row]:
    noted = select(Visit.participant_id, Visit.day, CaseNote.scores).join(CaseNote)
    noted = noted.order_by(col(Visit.participant_id), col(Visit.day)).execution_options(yield_per=100)
    for who, day, scores in () if data.blind else data.session.exec(noted):
        if who in data.people:
            visit = _who_chatted(data, who) | {"day": day}
            yield from ({**visit, **score, "measure": score["name"]} for score in scores)


def model_calls(data: Snapshot) -> pd.DataFrame | list[Row]:
    if data.blind:
        return []
    calls = data.calls()
    calls["after_waitlist"] = calls["participant"].isin([*filter(data.is_waiting, data.people)])
    return calls.assign(cost=cost_of(calls, data.design.protocol)).round({"first_token_seconds": 3, "seconds": 3})


def _who_chatted(data: Snapshot, who: str) -> Row:
    return data.who(who) | {"after_waitlist": data.is_waiting(who)}
