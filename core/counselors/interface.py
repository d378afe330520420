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
    """Who wrote a message."""

    CLIENT = "client"
    COUNSELOR = "counselor"


class Move(StrEnum):
    """What a counselor was asked for."""

    OPEN = "open"
    REPLY = "reply"
    CLOSE = "close"


@dataclass(frozen=True)
class Message:
    """One message of a conversation."""

    role: Role
    """Who wrote it."""
    text: str
    """Its words."""
    trace: Mapping[str, Any] = field(default_factory=dict)
    """The trace that was kept with a counselor's message."""
    risk: Risk = Risk.NONE
    """The risk that the safety layer has found in it."""
    move: Move | None = None
    """The move that a counselor's message answered."""

    @property
    def chat(self) -> Chat:
        return Chat("user" if self.role is Role.CLIENT else "assistant", self.text)


class Options(Settings):
    """The pydantic base for what an arm's `options` may hold. A key that is no field is refused."""


class Memory(BaseModel):
    """The pydantic base for all that a counselor keeps about one person. Every field needs a default."""

    version: int = 1
    """When the memory's shape changes, raise this and upgrade old data in a `before` validator."""


@dataclass(frozen=True)
class Setting:
    """What is the same for every visit of a study."""

    language: str = "en"
    """The code of the study's language."""
    folder: Path = Path()
    """The study's folder, which holds its own files."""
    schedule: Schedule = field(default_factory=Schedule)
    """When its visits fall."""


@dataclass(frozen=True)
class Switches:
    """Things that a participant can switch off on the chat page.

    Every arm is shown them, so that the pages do not tell the arms apart. Word them to be true for any counselor.
    """

    title: str
    """The heading above the checkboxes."""
    explanation: str
    """The text under that heading."""
    labels: Mapping[str, str]
    """Each checkbox's label, by key. All start switched on."""


class Score(BaseModel):
    """Something that the counselor measured in a visit. It is plotted by day for the clinician, and exported."""

    name: str
    """Its name in the export."""
    label: str
    """Its name for the clinician."""
    value: float
    """The score, where 0 is no problem."""
    highest: float
    """The highest that it can be."""


class Entry(BaseModel):
    """Something in memory that a clinician can reject or correct."""

    id: str
    """The key under which its correction comes back."""
    heading: str
    """The heading that it is listed under."""
    text: str
    """What the clinician reads."""
    values: dict[str, str] = {}
    """What they can correct, by name."""
    choices: dict[str, list[str]] = {}
    """By the same names, what a value may be changed to. A value with no choices is free text."""


class Correction(BaseModel):
    """What a clinician did to an entry."""

    rejected: bool = False
    """Whether they rejected it."""
    values: dict[str, str] = {}
    """The values that they corrected, by name."""


class Note(BaseModel):
    """A draft case note for the clinician."""

    sections: dict[str, list[str]] = {}
    """Its lines, by heading."""
    scores: list[Score] = []
    """What the counselor measured in the visit."""
    entries: list[Entry] = []
    """What the clinician can correct or reject, in a note from `preview`."""


OptionsT = TypeVar("OptionsT", bound=Options)
MemoryT = TypeVar("MemoryT", bound=Memory)
Tries = Mapping[str, Callable[[], Awaitable[object] | AsyncIterator[str]]]


@dataclass
class Turn(Generic[MemoryT]):
    """All that a counselor is given for one move."""

    gateway: Gateway
    """The way to the arm's models."""
    memory: MemoryT
    """What the counselor keeps about this person. Only the changes that `reflect` makes are stored."""
    messages: Sequence[Message] = ()
    """This visit's messages so far."""
    day: int = 1
    """The study day that this visit was planned for."""
    days: int = 1
    """The day of the course's last visit, so it equals `day` at that visit."""
    closed: bool = False
    """Whether the visit is over. In free use, that is once the day is over."""
    role: Persona | None = None
    """The persona that the client chose, if the protocol offers a choice."""
    trace: dict[str, Any] = field(default_factory=dict)
    """Whatever the counselor puts here is kept for researchers. It must be JSON."""
    switched_off: frozenset[str] = frozenset()
    """The keys of the `Switches` that the participant has turned off."""
    alarm: Finding | None = None
    """`reply` may set this before its first sentence, to report a risk in the client's last message. The safety layer
    then acts as if it had found that risk itself."""
    note: Note | None = None
    """`reflect` may set this, and it replaces the visit's earlier case note."""
    corrections: Mapping[str, Correction] = field(default_factory=dict)
    """The clinician's corrections, by the id of their entry."""
    date: datetime.date | None = None
    """The visit's date, in the client's time zone."""
    intake: Sequence[str] = ()
    """A line for each answer that they gave before allocation, if the counselor `reads_intake`."""
    first_day: int = 1
    """The day of the first visit to which they came."""
    previous_date: datetime.date | None = None
    """The date of the last earlier visit in which they wrote something."""

    def __post_init__(self) -> None:
        trace = self.trace  # a closure over the turn would keep its whole conversation until a rare full collection
        self.gateway = replace(self.gateway, repaired=lambda name: trace.setdefault("repairs", []).append(name))

    @property
    def history(self) -> list[Chat]:
        """The same messages, in the form that a `Prompt` takes."""
        return [message.chat for message in self.messages]

    @property
    def is_reopened(self) -> bool:
        """Whether the conversation has gone on after a goodbye, as it can in free use."""
        return any(message.move is Move.CLOSE for message in self.messages[:-1])


class Counselor(ABC, Generic[OptionsT, MemoryT]):
    """The base of every counselor. A subclass must have `open`, `reply` and `close`, which each stream text.

    One instance serves everyone in an arm, so keep nothing about a person on `self`.
    """

    options_type: type[Options] = Options
    """The class of its options."""
    memory_type: type[Memory] = Memory
    """The class of its memory."""
    version: str = "1"
    """Each visit records it. Raise it with any change to what participants would read."""

    def __init__(self, options: OptionsT, setting: Setting) -> None:
        """It keeps the two as `self.options` and `self.setting`."""
        self.options, self.setting = options, setting

    @property
    def reads_intake(self) -> bool:
        """Whether it is handed the intake and pre-test, which the report's methods then say. By default it is not."""
        return False

    @property
    def reflects_on_replies(self) -> bool:
        """Whether `reflect` runs after replies, as it does by default. If not, it runs only when a visit is over."""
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
