"""The steps that a participant can be at. `next_step` works out which, and a page draws it.

Every step has a `key`. A page sends it back with each action, and an action from a page that has fallen behind, in a
second tab say, is not applied to some other step.
"""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from random import Random

from core.counselors import Move, Role
from core.counselors.personas import Persona
from study_protocol.enrollment.capacity import Closure
from study_protocol.instruments import Instrument
from study_protocol.store.safety_tables import CheckIn
from study_protocol.store.tables import Consent, Message, Participant, Stage, Visit, VisitState
from study_protocol.timeline.assessments import PlannedAssessment
from study_protocol.timeline.rewards import Reward
from study_protocol.timeline.timeline import Timeline
from study_protocol.timeline.visits import PlannedVisit


@dataclass(frozen=True)
class Step:
    participant: Participant
    reward: Reward | None = field(default=None, kw_only=True)

    @property
    def key(self) -> str:
        return f"{self.participant.id}/{type(self).__name__}/{self._which}"

    @property
    def _which(self) -> object:
        return ""


@dataclass(frozen=True)
class ConsentStep(Step):
    """Someone who is asked again has an `earlier` one, and perhaps clauses that they had `chosen`."""

    text: str
    version: str
    hosts: Sequence[str]
    declined: bool = False
    earlier: Consent | None = None
    new_providers: str = ""
    chosen: Collection[str] = ()

    @property
    def _which(self) -> object:
        return f"{self.version}/{zlib.crc32(' '.join(self.hosts).encode()):x}"

    @property
    def added(self) -> list[str]:
        return _paragraphs_only_in(self.text, self.earlier.text) if self.earlier else []

    @property
    def removed(self) -> list[str]:
        return _paragraphs_only_in(self.earlier.text, self.text) if self.earlier else []


def _paragraphs_only_in(text: str, other: str) -> list[str]:
    known = [each.split() for each in other.split("\n\n")]
    return [each for each in text.split("\n\n") if each.split() and each.split() not in known]


@dataclass(frozen=True)
class FormStep(Step):
    """Outside a visit, and once they have an arm, it comes with their `timeline`.

    `answers` hold a wrong entry as it was typed. The `needed` items decide who can take part.
    """

    stage: Stage
    day: int
    instrument: Instrument
    answers: Mapping[int, float | str]
    number: int
    of: int
    arm: str | None = None
    needed: Collection[int] = ()
    assessment: PlannedAssessment | None = None
    timeline: Timeline | None = None

    @property
    def _which(self) -> object:
        return f"{self.stage}/{self.day}/{self.instrument.version}"

    @property
    def order(self) -> list[int]:
        """Item numbers as shown: shuffled anew for each person and day, and the same after a reload."""
        numbers = self.instrument.in_arm(self.arm)
        if self.instrument.shuffle:
            Random(self.key).shuffle(numbers)
        return numbers


@dataclass(frozen=True)
class ContactStep(Step):
    asks_details: bool = True


@dataclass(frozen=True)
class ScreenedOutStep(Step):
    pass


@dataclass(frozen=True)
class ClosedStep(Step):
    """Someone who has consented meets this only if they left before getting an arm, and their place was taken."""

    reason: Closure


@dataclass(frozen=True)
class WithdrawnStep(Step):
    pass


@dataclass(frozen=True)
class PausedStep(Step):
    pass


@dataclass(frozen=True)
class RoleStep(Step):
    roles: Mapping[str, Persona]


@dataclass(frozen=True)
class ReadyStep(Step):
    timeline: Timeline
    planned: PlannedVisit

    @property
    def day(self) -> int:
        return self.planned.day

    @property
    def missed(self) -> bool:
        return self.planned.number > 1 and self.timeline.visits[self.planned.number - 2].visit is None

    @property
    def _which(self) -> object:
        return self.day


@dataclass(frozen=True)
class ChatStep(Step):
    """Unless the person `has_episodes`, open or closed, the safety layer has nothing to say or show."""

    visit: Visit
    messages: Sequence[Message]
    alarm: bool = False
    has_episodes: bool = False
    check_in: CheckIn | None = None

    @property
    def _which(self) -> object:
        return self.visit.day

    @property
    def owed(self) -> Move | None:
        """What the counselor has yet to say. An `alarm` that came after the last reply is owed one of its own."""
        if self.visit.state is not VisitState.TALKING:
            return Move.CLOSE if self.visit.state is VisitState.CLOSING else None
        if not self.messages:
            return Move.OPEN
        return Move.REPLY if self.messages[-1].role is Role.CLIENT or self.alarm else None


@dataclass(frozen=True)
class WaitStep(Step):
    """For the visit on `day`, or with none for an assessment. In free use, they may be able to talk again meanwhile."""

    timeline: Timeline
    day: int | None
    opens_at: datetime

    @property
    def _which(self) -> object:
        return self.day or self.opens_at.date()


@dataclass(frozen=True)
class DebriefStep(Step):
    """It is also where a waitlist's later visits begin."""

    timeline: Timeline
