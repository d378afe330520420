"""A unit as one rater has it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from string import ascii_uppercase

from study_protocol.instruments import Instrument
from study_protocol.store.responses import Value
from study_protocol.store.review_tables import RANK, Topic


@dataclass(frozen=True)
class Task:
    """A sheet is a rubric under its key or, where a post's replies are `ranked`, under one reply's letter.

    `answers` are by sheet and item, and `remarks` by topic, transcript and line. The `edition` changes whenever
    the words to be read or the rubrics do.
    """

    id: str
    label: str | None
    closed: bool
    sheets: Mapping[str, Instrument]
    ranked: bool
    asks_guess: bool
    edition: str
    answers: dict[tuple[str, int], Value] = field(default_factory=dict)
    remarks: dict[tuple[Topic, str | None, int | None], str] = field(default_factory=dict)
    changed_at: dict[str, datetime] = field(default_factory=dict)

    @property
    def by_name(self) -> dict[str, Value]:
        """The answers and remarks under the names that a page knows them by, which `changed_at` uses too."""
        answers = {answer_name(*key): given for key, given in self.answers.items()}
        return answers | {remark_name(*key): text or None for key, text in self.remarks.items()}

    def unanswered(self, sheet: str) -> list[int]:
        asked = required_items(self.sheets[sheet], self.ranked)
        return [number for number in asked if self.answers.get((sheet, number)) is None]

    @property
    def left(self) -> int:
        return sum(len(self.unanswered(sheet)) for sheet in self.sheets)


@dataclass(frozen=True)
class RatedText:
    """`made_up` is true where a script or a model played the client, or a dry run the counselor."""

    id: str
    lines: Sequence[Mapping[str, str]]
    made_up: bool


def answer_name(sheet: str, item: int) -> str:
    return f"{sheet}/{item}"


def remark_name(topic: Topic, transcript_id: str | None, line: int | None) -> str:
    return f"{transcript_id}#{line}" if topic is Topic.MESSAGE else topic.value


def required_items(rubric: Instrument, ranked: bool) -> list[int]:
    return [number for number, item in enumerate(rubric.items, 1) if not item.optional] + [RANK] * ranked


def lettered(rater_id: str, post_id: str, replies: int) -> dict[str, int]:
    """The place among the post's stored replies of each letter that this rater sees.

    The stored order is random and stays on the server, so working this out would tell a rater nothing.
    """
    order = sorted(range(replies), key=lambda place: Random(f"{rater_id}/{post_id}/{place}").random())
    return dict(zip(ascii_uppercase, order, strict=False))
