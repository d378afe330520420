"""The paper's Basic Memory and CD Memory, and what is worked out from them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from statistics import fmean, mode
from typing import Self, TypeVar

from pydantic import BaseModel, Field, ValidationError

from core.counselors import Correction, Memory
from core.counselors.macbt.options import Weights

MOST_KEPT = 40
"""Of each kind of record, so that a long course costs no more than a short one."""
FAILED_AT = 0.4


class Record(BaseModel):
    id: str
    day: int


class InsightKind(StrEnum):
    LIFE_EVENT = "life_event"
    TRIGGER = "trigger"
    PATTERN = "pattern"
    CORE_BELIEF = "core_belief"


class Insight(Record):
    kind: InsightKind
    text: str


class Occurrence(Record):
    distortion: str
    utterance: str
    severity: int = Field(ge=1, le=5)


class Efficacy(Record):
    """Of one technique, once: the share of the paper's three signs that the client's `response` showed."""

    distortion: str
    technique: str
    response: str
    efficacy: float = Field(ge=0, le=1)


class Outcome(StrEnum):
    OPEN = "open"
    DONE = "done"
    PARTLY_DONE = "partly_done"
    NOT_DONE = "not_done"


class Experiment(Record):
    action: str
    when: str
    measure: str
    tests: str
    outcome: Outcome = Outcome.OPEN


class Plan(Record):
    text: str


RecordT = TypeVar("RecordT", bound=Record)


class Case(Memory):
    """It has taken in the first `read` messages of the day `read_on`. On `missed_on`, detecting last failed."""

    insights: list[Insight] = []
    occurrences: list[Occurrence] = []
    efficacies: list[Efficacy] = []
    experiments: list[Experiment] = []
    plans: list[Plan] = []
    summary: str = ""
    read: int = 0
    read_on: int = 0
    missed_on: int = 0

    def corrected(self, corrections: Mapping[str, Correction]) -> Self:
        """As the clinician would have it. The stored memory is not changed, so a correction can be taken back."""
        kinds = ("insights", "occurrences", "efficacies", "experiments", "plans")
        return self.model_copy(update={kind: _corrected(getattr(self, kind), corrections) for kind in kinds})

    @property
    def open_experiment(self) -> Experiment | None:
        return next((each for each in self.experiments[-1:] if each.outcome is Outcome.OPEN), None)

    def priorities(self, day: int, weights: Weights) -> dict[str, float]:
        """P = αr + βf + γs, highest first. Each of r, f and s is at most 1."""
        names = dict.fromkeys(each.distortion for each in reversed(self.occurrences))
        seen = {name: [each for each in self.occurrences if each.distortion == name] for name in names}
        found = {
            name: weights.recency / (1 + max(0, day - theirs[-1].day))
            + weights.frequency * len(theirs) / max(map(len, seen.values()))
            + weights.severity * fmean(each.severity for each in theirs) / 5
            for name, theirs in seen.items()
        }
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))

    def efficacy(self, distortion: str) -> dict[str, float]:
        """The mean for each technique that was tried against it."""
        tried = [each for each in self.efficacies if each.distortion == distortion]
        return {it.technique: fmean(each.efficacy for each in tried if each.technique == it.technique) for it in tried}

    def techniques(self, distortion: str, known: Sequence[str]) -> tuple[list[str], list[str]]:
        """Those to use, with what has worked best first, and those to avoid."""
        scores = self.efficacy(distortion)
        ranked = sorted(known, key=lambda name: -scores.get(name, FAILED_AT))
        avoid = [name for name in ranked if scores.get(name, 1) < FAILED_AT]
        return [name for name in ranked if name not in avoid], avoid


def _corrected(records: Sequence[RecordT], corrections: Mapping[str, Correction]) -> list[RecordT]:
    kept = []
    for record in records:
        correction = corrections.get(record.id, Correction())
        with suppress(ValidationError):  # a value that no longer fits leaves the record as it was
            record = record.model_validate(record.model_dump() | correction.values) if correction.values else record
        kept += [] if correction.rejected else [record]
    return kept


def keep(records: list[RecordT], new: RecordT) -> None:
    """The oldest gives way. Among insights it is the oldest of the commonest kind, so that a rare one lasts."""
    records[:] = [*(each for each in records if each.id != new.id), new]
    while len(records) > MOST_KEPT:
        kinds = [each.kind if isinstance(each, Insight) else None for each in records]
        del records[kinds.index(mode(kinds))]
