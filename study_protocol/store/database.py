"""Opening a study's database, and its transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import URL, Connection, Engine, create_engine, event, insert, make_url
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, select

from core.errors import CounselLabError, InputError
from study_protocol.store import key as keys
from study_protocol.store.audit_tables import make_append_only
from study_protocol.store.columns import CIPHERS
from study_protocol.store.tables import StudyKey

FILE_NAME = "study.db"


class Database:
    """Creates or upgrades the tables. A missing or wrong key, or a newer database, is refused with nothing changed."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.engine = _postgres(url) if url else _sqlite(folder / FILE_NAME)
        self._reader = self._writer = self.engine
        if url:
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        else:
            self._writer = self.engine.execution_options(writes=True)
        # SQLite's own waiting is a poll with growing sleeps, which is slow and unfair among a process's threads.
        self._turn: AbstractContextManager[Any] = nullcontext() if url else threading.Lock()
        try:
            with self._writer.begin() as connection:
                self.fingerprint = _prepare(connection, folder / keys.FILE_NAME)
        except DBAPIError as error:
            reason = str(error.orig).strip().splitlines()[0]
            raise CounselLabError(f"Cannot open the database {url or folder / FILE_NAME}: {reason}") from None

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent snapshot."""
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Committed if the block ends without an error. Lock what is read to be changed `with_for_update`."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def close(self) -> None:
        self.engine.dispose()


def migrations(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "study_protocol.store:migrations")
    return config


def _prepare(connection: Connection, key_file: Path) -> str:
    config = migrations(connection)
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise InputError("This study was last opened by a newer Counsel Lab. Upgrade, and try again.")
    if current is None and not key_file.exists():
        keys.create_key(key_file)
    key = keys.read_key(key_file)
    fingerprint = keys.fingerprint(key)
    if current is not None and connection.scalar(select(StudyKey.fingerprint)) != fingerprint:
        raise InputError(f"{key_file} is not the key of this study's database. Put the right one back.")
    CIPHERS[connection.dialect] = AESGCM(key)
    if current != known[0]:
        command.upgrade(config, "head")
        make_append_only(connection)
    if current is None:
        connection.execute(insert(StudyKey).values(fingerprint=fingerprint))
    return fingerprint


def _sqlite(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=-1, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock before it reads, so what it has read cannot change under it.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine


def _postgres(url: str) -> Engine:
    try:
        return create_engine(
            make_url(url).set(drivername="postgresql+psycopg"), pool_pre_ping=True, hide_parameters=True
        )
    except ImportError:
        raise InputError("PostgreSQL needs the 'postgres' extra. Install it with: uv sync --extra postgres") from None
