"""What a counselor is: four moves, over a memory that the caller stores."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from core.counselors.personas import Persona
from core.counselors.schedule import Schedule
from core.files.reading import Settings
from core.llm import Chat, Gateway
from core.safety.screen import Finding, Risk


class Role(StrEnum):
    CLIENT = "client"
    COUNSELOR = "counselor"


class Move(StrEnum):
    OPEN = "open"
    REPLY = "reply"
    CLOSE = "close"


@dataclass(frozen=True)
class Message:
    role: Role
    text: str
    trace: Mapping[str, Any] = field(default_factory=dict)
    risk: Risk = Risk.NONE
    move: Move | None = None

    @property
    def chat(self) -> Chat:
        return Chat("user" if self.role is Role.CLIENT else "assistant", self.text)


class Options(Settings):
    """What an arm's `options` may hold."""


class Memory(BaseModel):
    """All that a counselor keeps about one person. Raise `version`, and upgrade old data in a validator."""

    version: int = 1


@dataclass(frozen=True)
class Setting:
    """What is the same for every visit of a study: its language, the folder with its own files, and its schedule."""

    language: str = "en"
    folder: Path = Path()
    schedule: Schedule = field(default_factory=Schedule)


@dataclass(frozen=True)
class Switches:
    """Things that a participant can switch off on the chat page. `labels` are by key, and all start switched on.

    Every arm is shown them, so that the pages do not tell the arms apart. Word them to be true for any counselor.
    """

    title: str
    explanation: str
    labels: Mapping[str, str]


class Score(BaseModel):
    """Something that the counselor measured in a visit, from 0 for no problem up to `highest`."""

    name: str
    label: str
    value: float
    highest: float


class Entry(BaseModel):
    """Something in memory that a clinician can reject, or whose `values` they can correct, freely or among `choices`."""

    id: str
    heading: str
    text: str
    values: dict[str, str] = {}
    choices: dict[str, list[str]] = {}


class Correction(BaseModel):
    rejected: bool = False
    values: dict[str, str] = {}


class Note(BaseModel):
    """A visit's draft case note for the clinician, as lines under headings. Its `scores` also go into the export."""

    sections: dict[str, list[str]] = {}
    scores: list[Score] = []
    entries: list[Entry] = []


OptionsT = TypeVar("OptionsT", bound=Options)
MemoryT = TypeVar("MemoryT", bound=Memory)
Tries = Mapping[str, Callable[[], Awaitable[object] | AsyncIterator[str]]]


@dataclass
class Turn(Generic[MemoryT]):
    """`messages` are today's only, and `role` is the persona that the client chose, if the protocol offers a choice.

    What goes into `trace` must be JSON, and is kept for researchers. `switched_off` are keys of `Counselor.switches`.
    `reply` may set `alarm` before its first sentence, to tell the safety layer of a risk in the client's last message.
    `reflect` may set `note`, which replaces the visit's earlier one. `corrections` are the clinician's, by entry.
    `date` is the visit's, in the client's zone. `intake` has a line for each answer that they gave before allocation,
    if the counselor `reads_intake`.

    `day` is the one that this visit was planned for, `days` that of the course's last, and `first_day` that of the first
    to which they came. `previous_date` is that of the last earlier visit in which they wrote something.
    """

    gateway: Gateway
    memory: MemoryT
    messages: Sequence[Message] = ()
    day: int = 1
    days: int = 1
    closed: bool = False
    role: Persona | None = None
    trace: dict[str, Any] = field(default_factory=dict)
    switched_off: frozenset[str] = frozenset()
    alarm: Finding | None = None
    note: Note | None = None
    corrections: Mapping[str, Correction] = field(default_factory=dict)
    date: datetime.date | None = None
    intake: Sequence[str] = ()
    first_day: int = 1
    previous_date: datetime.date | None = None

    def __post_init__(self) -> None:
        trace = self.trace  # a closure over the turn would keep its whole conversation until a rare full collection
        self.gateway = replace(self.gateway, repaired=lambda name: trace.setdefault("repairs", []).append(name))

    @property
    def history(self) -> list[Chat]:
        return [message.chat for message in self.messages]

    @property
    def is_reopened(self) -> bool:
        """Whether the conversation has gone on after a goodbye, as it can in free use."""
        return any(message.move is Move.CLOSE for message in self.messages[:-1])


class Counselor(ABC, Generic[OptionsT, MemoryT]):
    """One instance serves everyone in an arm, so it holds nothing about a person."""

    options_type: type[Options] = Options
    memory_type: type[Memory] = Memory
    version: str = "1"
    """Each visit records it. Raise it with any change to what participants would read."""

    def __init__(self, options: OptionsT, setting: Setting) -> None:
        self.options, self.setting = options, setting

    @property
    def reads_intake(self) -> bool:
        """Whether it is handed the intake and pre-test, which the report's methods then say."""
        return False

    @property
    def reflects_on_replies(self) -> bool:
        """If not, `reflect` runs only when a visit is over."""
        return type(self).reflect is not Counselor.reflect

    def prepare(self) -> None:
        """Load whatever is slow to load. It is called once, before anyone is waiting."""

    def files(self) -> list[Path]:
        """The files in the study's folder that shape this counselor, which are kept with each protocol version."""
        return []

    def switches(self) -> Switches | None:
        """The settings that it offers participants."""
        return None

    def preview(self, memory: MemoryT, corrections: Mapping[str, Correction]) -> Note | None:
        """The report for the clinician before the next visit, with the entries that they can correct."""
        return None

    def rare_tasks(self, turn: Turn[MemoryT]) -> Tries:
        """For `check`: by name, a way to run each task that a short visit may not reach.

        The `turn` is made up, ends with a message of the client's, and is thrown away afterwards.
        """
        return {}

    @abstractmethod
    def open(self, turn: Turn[MemoryT]) -> AsyncIterator[str]:
        """The visit's first message."""

    @abstractmethod
    def reply(self, turn: Turn[MemoryT]) -> AsyncIterator[str]:
        """The answer to the client's last message. In `lab respond`, that is a post with nothing before it."""

    @abstractmethod
    def close(self, turn: Turn[MemoryT]) -> AsyncIterator[str]:
        """The last message, once the client has chosen to finish."""

    async def reflect(self, turn: Turn[MemoryT]) -> None:
        """Update `turn.memory`, off the client's clock. It is the only move whose changes are stored.

        It runs after replies, and covers several at once if the client is quick. It runs once more with
        `turn.closed` when the visit is over, even if the client left without finishing.
        """
