"""A study is a folder: its design and its database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path

from sqlmodel import Session, select

from core.safety.screen import Screen
from study_protocol.protocol import Design, Protocol, load_design
from study_protocol.store import Database
from study_protocol.store.backup_file import before_upgrade
from study_protocol.store.tables import Participant, ProtocolVersion, StudyKey, Visit

DEFAULT_URL = "http://127.0.0.1:7860"
_ADDRESS_FILE = ".address"
Clock = Callable[[], datetime]


def wall_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(eq=False)
class Study:
    """`design` is replaced only when wording is loaded into a running study."""

    design: Design
    db: Database

    @property
    def protocol(self) -> Protocol:
        return self.design.protocol

    @cached_property
    def screen(self) -> Screen:
        return Screen(sensitivity=self.protocol.safety.sensitivity)

    @property
    def base_url(self) -> str:
        """Where links point: the protocol's public address, or else wherever the study was last served."""
        last = self.design.folder / _ADDRESS_FILE
        return (self.protocol.public_url or (last.read_text().strip() if last.exists() else DEFAULT_URL)).rstrip("/")

    def served_at(self, address: str) -> None:
        (self.design.folder / _ADDRESS_FILE).write_text(address)

    def keep_protocol(self, session: Session, now: datetime) -> int:
        """The number of the protocol's present version, which is stored the first time that it collects data."""
        number = select(ProtocolVersion.id).where(ProtocolVersion.digest == self.design.digest)
        if session.exec(number).first() is None:
            lock_study(session)
            if session.exec(number).first() is None:
                session.add(ProtocolVersion(digest=self.design.digest, files=self.design.files, first_used_at=now))
        return session.exec(number).one()


def lock_study(session: Session) -> None:
    """Keep out every other transaction that asks for this lock, until this one ends.

    It is for what concerns everyone, such as a place under the cap, an allocation or an amendment. What one person
    stores locks only them.
    """
    session.exec(select(StudyKey).with_for_update()).one()


def lock_person(session: Session, who: str) -> None:
    """Before any of their rows, so that two transactions never wait for each other. SQLite has one writer anyway."""
    if session.get_bind().dialect.name != "sqlite":
        session.exec(select(Participant.id).where(Participant.id == who).with_for_update()).one()


def lock_visits(session: Session, who: str) -> None:
    """The person and then their visits, which can be ended without locking the person."""
    lock_person(session, who)
    if session.get_bind().dialect.name != "sqlite":
        session.exec(select(Visit.id).where(Visit.participant_id == who).with_for_update()).all()


@contextmanager
def open_study(folder: Path) -> Iterator[Study]:
    design = load_design(folder)
    database = Database(folder, design.protocol.database, before_upgrade=partial(before_upgrade, folder, design.files))
    try:
        database.list_erasures()
        yield Study(design, database)
    finally:
        database.close()
