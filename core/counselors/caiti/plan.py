"""What one message must do, and where it leaves the conversation."""

from dataclasses import dataclass, field
from typing import Any

from core.counselors.caiti.screening import Screening
from core.counselors.caiti.state import ConversationPhase, ConversationState, DimensionScore, scored_in, worst
from core.safety.screen import Finding


@dataclass(frozen=True)
class Cue:
    """One thing for a message to do. Its `name` has an instruction in steps.j2, and set words in phrases.j2.

    The set words of a `question` are the question, which a model may reword unless it is `exact`.
    """

    name: str
    topic: str = ""
    topics: tuple[str, ...] = ()
    said: str = ""
    question: str = ""
    exact: bool = False


@dataclass
class MessagePlan:
    """Making one calls no model and changes nothing else. The message is written by the model of its first `task`."""

    screening: Screening
    place: ConversationState = field(default_factory=ConversationState)
    task: str = ""
    cues: list[Cue] = field(default_factory=list)
    scored: list[DimensionScore] = field(default_factory=list)
    alarm: Finding | None = None
    noted: dict[str, Any] = field(default_factory=dict)

    @property
    def trace(self) -> dict[str, Any]:
        scored, cues = [each.model_dump() for each in self.scored], [each.name for each in self.cues]
        return {"place": self.place.model_dump(mode="json"), "scored": scored, "steps": cues, **self.noted}

    def say(self, task: str, *cues: str | Cue) -> None:
        self.task = self.task or task
        self.cues += [Cue(each) if isinstance(each, str) else each for each in cues if each]

    def first_try(self, what: str) -> bool:
        first = what not in self.place.retried
        self.place.retried = self.place.retried | {what}
        return first

    def today(self) -> dict[int, DimensionScore]:
        return worst(self.screening.wanted([*scored_in(self.screening.turn.messages), *self.scored]))

    def topic(self, scored: DimensionScore) -> str:
        return self.screening.dimensions[scored.dimension].topic[self.screening.language]

    def gravest_first(self, found: list[DimensionScore]) -> list[DimensionScore]:
        dimensions = self.screening.dimensions
        return sorted(
            found, key=lambda it: (-dimensions[it.dimension].risk.rank, -it.score, -dimensions[it.dimension].importance)
        )

    def end(self, task: str, *cues: str) -> None:
        """The paper's session ends with the exercise, but here only the client ends a visit."""
        self.place = ConversationState(phase=ConversationPhase.TALKING)
        self.say(task, *cues)
