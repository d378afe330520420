"""The export's tables as data frames, with the codebook's columns, and without what a blind reader must not see."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd

from study_protocol.analysis.blinding import arm_codes, reply_codes
from study_protocol.analysis.export import harm_rows, person_rows, visit_rows
from study_protocol.analysis.export.codebook import (
    Codebook,
    Column,
    add_factor_columns,
    codebook_for,
    codebook_table,
    stratum_column,
)
from study_protocol.analysis.export.consents import Consents
from study_protocol.analysis.export.snapshot import Snapshot
from study_protocol.analysis.export.visit_rows import Anonymizer
from study_protocol.analysis.judgments import judgment_table
from study_protocol.analysis.participant_record import interview_notes
from study_protocol.analysis.rankings import replies, reply_ratings, reply_results
from study_protocol.analysis.review_tables import review_tables
from study_protocol.analysis.statistics.comparison import Row
from study_protocol.protocol.arms import factor_labels
from study_protocol.review.rounds import kinds_counted
from study_protocol.store.review_tables import Topic
from study_protocol.store.tables import Kind
from study_protocol.study import Study
from study_protocol.timeline.consents import AGREED_TO, TRAINING

_WAITS = "wait_minutes", "first_text_seconds"
_ROWS_AT_ONCE = 20_000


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

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._made:
            self._made[name] = self._table(name, self._makers()[name]())
        return self._made[name]

    def _makers(self) -> Mapping[str, Callable[[], pd.DataFrame | Iterable[Row]]]:
        data, session, codes = self.data, self.data.session, self._reply_codes
        return {
            "participants": lambda: person_rows.participants(data, self["visits"], self.consents, self._columns[1]),
            "assessments": lambda: person_rows.assessments(data),
            "forms": lambda: person_rows.forms(data),
            "answers": lambda: person_rows.answers(data),
            "items": lambda: person_rows.items(data),
            "visits": lambda: visit_rows.visits(data, self["model_calls"], self.codebook["visits"]),
            "messages": lambda: visit_rows.messages(data, self.consents),
            "counselor_scores": lambda: visit_rows.counselor_scores(data),
            "model_calls": lambda: visit_rows.model_calls(data),
            "safety_events": lambda: harm_rows.safety_events(data),
            "adverse_events": lambda: harm_rows.adverse_events(data),
            "consents": lambda: self.consents.decisions(),
            "ratings": lambda: self._review["ratings"],
            "raters": lambda: self._review["raters"].assign(**{} if self.identified else {"licence": None}),
            "notes": self._notes,
            "replies": lambda: replies(session, codes, self.identified),
            "reply_ratings": lambda: reply_ratings(session, codes),
            "reply_results": lambda: reply_results(session, codes),
            "judgments": lambda: judgment_table(session, data.kinds),
            "codebook": lambda: codebook_table(self.codebook),
        }

    def all(self, but: str = "") -> dict[str, pd.DataFrame]:
        frames = {}
        for name in (name for name in self.codebook if name != but):
            self.on_table(name)
            frames[name] = self[name]
        return frames

    def messages(self, anonymized: Anonymizer) -> pd.DataFrame:
        """One person's are read while another's are anonymized, and the originals are not kept."""
        self.on_table("messages")
        return self._table("messages", visit_rows.messages(self.data, self.consents, anonymized))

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

    @property
    def codebook(self) -> Codebook:
        return self._columns[0]

    @cached_property
    def _columns(self) -> tuple[Codebook, Mapping[str, str]]:
        """The codebook, and the column of each factor. An earlier version's questionnaires follow the present ones."""
        forms, instruments = self._protocol.questionnaires, self.data.design.instruments
        earlier = dict.fromkeys((each.occasion, each.version) for theirs in self.data.forms.values() for each in theirs)
        present = [(occasion, instruments[key]) for occasion, key in forms.asked]
        book = codebook_for(present + [(occasion, self.data.instruments[it]) for occasion, it in earlier])
        factor_columns = add_factor_columns(book, factor_labels(self._protocol.arms))
        for factor in dict.fromkeys(key for each in self.data.assignments.values() for key in each.levels):
            book["participants"][stratum_column(factor)] = Column(f"The level of {factor} that they were randomized on")
        for name, words in self.consents.clauses.items():
            column = Column(f"Their present answer to “{words}” Empty if they gave none", labels={0: "No", 1: "Yes"})
            book["participants"][AGREED_TO + name] = column
            if name == TRAINING:
                book["messages"][AGREED_TO + name] = column
        return book, factor_columns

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
        return pd.concat([_frame(batch, types) for batch in batches] or [_frame([], types)], ignore_index=True)

    @cached_property
    def _review(self) -> dict[str, pd.DataFrame]:
        return review_tables(self.data.session, self.data.kinds)

    def _notes(self) -> Iterator[Row]:
        yield from ({str(name): it for name, it in row.items()} for row in self._review["notes"].to_dict("records"))
        for note in interview_notes(self.data.session):
            if note.participant_id in self.data.people:
                text = f"{note.occasion}: {note.text}"
                row = {"rater": note.author_id, "topic": "interview", "text": text, "at": note.at}
                yield self.data.who(note.participant_id) | row


def _frame(rows: list[Row], types: Mapping[str, Any]) -> pd.DataFrame:
    """`astype` would be several times as slow, and leave the numbers in separate blocks that are slow to filter."""
    cells = pd.DataFrame(rows, columns=list(types), dtype=object).to_numpy().T
    return pd.DataFrame(
        {
            name: values.astype(float) if kind == "float" else pd.array(values, dtype=kind)
            for (name, kind), values in zip(types.items(), cells, strict=True)
        }
    )


def _blinded(table: pd.DataFrame, codes: Mapping[str, str], hidden: Sequence[str]) -> pd.DataFrame:
    table = table[table["topic"] != Topic.GUESS] if "topic" in table else table
    return coded(table, codes).assign(**{name: float("nan") for name in hidden if name in table})


def coded(table: pd.DataFrame, codes: Mapping[str, str]) -> pd.DataFrame:
    return table.replace({"arm": codes}) if codes else table
