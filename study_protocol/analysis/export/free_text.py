"""Anonymizing all that concerns a person together, so that a name has one placeholder in every table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import pandas as pd
from sqlmodel import col, select

from study_protocol.analysis.export.codebook import intake_column
from study_protocol.analysis.export.processes import done_in_order, workers
from study_protocol.analysis.export.snapshot import grouped
from study_protocol.analysis.export.tables import Tables
from study_protocol.analysis.export.visit_rows import Course
from study_protocol.instruments import ItemKind
from study_protocol.privacy.redaction import PLACEHOLDER, Term, redact
from study_protocol.privacy.redaction.quoting import anonymize_together
from study_protocol.review.transcripts import known_terms, masked_comments
from study_protocol.store.review_tables import Topic, Transcript

FREE_TEXT = {
    "answers": "text",
    "participants": "reason_text",
    "safety_events": "actions",
    "adverse_events": "description",
    "notes": "text",
    "ratings": "text",
    "judgments": "reason",
}
_MANY_PEOPLE = 100


class _Cell(NamedTuple):
    """`transcript` is the code of what its writer had read, if that was a rater."""

    table: str
    column: str
    row: int
    text: str
    transcript: str | None


def anonymized(tables: Tables, processes: int) -> dict[str, pd.DataFrame]:
    """Copies of all the tables."""
    with workers(processes if len(tables.data.people) >= _MANY_PEOPLE else 0, partial(redact, ["Hi, Ann."])) as pool:
        frames = {name: frame.reset_index(drop=True) for name, frame in tables.all(but="messages").items()}
        text = _FreeText(tables, frames, pool)
        frames["messages"] = tables.messages(text.with_courses)
    text.of_sets()
    for (table, column), cells in text.masked.items():
        frames[table].loc[list(cells), column] = list(cells.values())
    comments = frames["reply_ratings"].dropna(subset="text")
    for post, texts in comments.groupby("post")["text"]:
        frames["reply_ratings"].loc[texts.index, "text"] = masked_comments(tables.data.session, str(post), list(texts))
    return frames


class _FreeText:
    def __init__(self, tables: Tables, frames: dict[str, pd.DataFrame], pool: Executor | None) -> None:
        self._session, self._pool = tables.data.session, pool
        self._cells = grouped(_cells(tables, frames))
        """By person, or by the code of a set."""
        in_sets = select(Transcript.unit_id, Transcript.participant_id)
        self._members = grouped((unit, who) for unit, who in self._session.exec(in_sets) if unit in self._cells)
        self._hidden: dict[str, list[Term]] = {who: [] for members in self._members.values() for who in members}
        self.masked = defaultdict[tuple[str, str], dict[int, str]](dict)

    def with_courses(self, courses: Iterable[tuple[Course, list[str]]]) -> Iterator[tuple[Course, list[str]]]:
        """The chat comes first, so that it is numbered as raters read it."""
        jobs = ((course, self._job(course, said)) for course, said in courses)
        for course, (texts, hidden) in done_in_order(jobs, self._pool):
            cells = self._cells[course.who]
            self._keep(cells, texts[len(texts) - len(cells) :])
            if course.who in self._hidden:
                self._hidden[course.who] = hidden
            yield course, texts[: len(texts) - len(cells)]

    def of_sets(self) -> None:
        """What was written of several people hides what any of them has hidden. Its numbers would be nobody's."""
        for unit, members in self._members.items():
            hide = [it for who in members for it in (*known_terms(self._session, who)[0], *self._hidden[who])]
            texts = redact([cell.text for cell in self._cells[unit]], hide=hide)
            self._keep(self._cells[unit], [PLACEHOLDER.sub(r"[\1]", text) for text in texts])

    def _job(self, course: Course, said: list[str]) -> partial[tuple[list[str], list[Term]]]:
        cells = self._cells[course.who]
        hide, keep = known_terms(self._session, course.who) if said or cells else ([], [])
        quoting = {at: it.transcript for at, it in enumerate(cells, len(said)) if PLACEHOLDER.search(it.text)}
        read = {at: self._as_read(course, code) for at, code in quoting.items() if code}
        return partial(anonymize_together, [*said, *(cell.text for cell in cells)], hide, keep, read)

    def _as_read(self, course: Course, code: str) -> dict[int, str]:
        """The lines of a released transcript, by their places in the course."""
        of_it = (col(Transcript.id) == code) | (col(Transcript.unit_id) == code)
        found = self._session.exec(select(Transcript).where(of_it, Transcript.participant_id == course.who)).first()
        places = (at for at, (visit, *_) in enumerate(course.messages) if found and visit.day >= (found.day or 0))
        return {at: line["text"] for at, line in zip(places, (found and found.lines) or (), strict=False)}

    def _keep(self, cells: Sequence[_Cell], texts: Sequence[str]) -> None:
        for cell, text in zip(cells, texts, strict=True):
            self.masked[cell.table, cell.column][cell.row] = text


def _cells(tables: Tables, frames: dict[str, pd.DataFrame]) -> Iterator[tuple[str, _Cell]]:
    """The intake's answers are in the table of participants too."""
    people, asked = tables.codebook["participants"], tables.data.instruments.values()
    written = (intake_column(it, n) for it in asked for n, item in enumerate(it.items, 1) if item.kind is ItemKind.text)
    intake = (name for name in dict.fromkeys(written) if name in people and not people[name].is_number)
    for table, column in (*FREE_TEXT.items(), *(("participants", name) for name in intake)):
        frame = frames[table].dropna(subset=column)
        frame = frame[frame["topic"] != Topic.GUESS] if table == "notes" else frame
        codes = frame["transcript"].fillna("") if table in ("notes", "ratings") else [""] * len(frame)
        for row, who, code, text in zip(frame.index, frame["participant"], codes, frame[column], strict=True):
            yield who if isinstance(who, str) else code, _Cell(table, column, row, text, code or None)
