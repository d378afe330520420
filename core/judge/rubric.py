"""What a judge is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Criterion:
    """`scores` are all that may be given, such as `range(1, 8)`. Unless `ordered`, they are codes and have no mean."""

    name: str
    text: str
    scores: Sequence[float]
    anchors: Mapping[float, str] = field(default_factory=dict)
    not_observable: bool = False
    ordered: bool = True


@dataclass(frozen=True)
class Rubric:
    criteria: Sequence[Criterion]
    instructions: str = ""


@dataclass(frozen=True)
class JudgedMessage:
    """A message. One that is `context` is not rated and cannot be cited. The others are numbered from 1."""

    day: int
    role: str
    text: str
    context: bool = False


@dataclass(frozen=True)
class Mark:
    """With no `score`, the criterion was not observable."""

    score: float | None
    cited: tuple[int, ...]
    reason: str


def observed_scores(marks: Mapping[str, Mark]) -> dict[str, float]:
    return {name: mark.score for name, mark in marks.items() if mark.score is not None}
