"""Opening a study's database, and its transactions."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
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
from study_protocol.store.departed import refuse_the_departed
from study_protocol.store.tables import StudyKey

FILE_NAME = "study.db"
_PATIENCE_SECONDS = 30


class _Writing(Session):
    pass


event.listen(_Writing, "before_flush", refuse_the_departed)


class Database:
    """Creates or upgrades the tables. A missing or wrong key, or a newer database, is refused with nothing changed.

    `fill` is given the database first, and what it writes is undone if anything fails.
    """

    def __init__(self, folder: Path, url: str | None = None, fill: Callable[[Connection], None] | None = None) -> None:
        self._file = None if url else folder / FILE_NAME
        if self._file:
            _check_key_without_recovery(self._file, folder / keys.FILE_NAME)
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
                if fill:
                    fill(connection)
                self.key = _prepare(connection, folder / keys.FILE_NAME)
                self.fingerprint = keys.fingerprint(self.key)
        except BaseException as error:
            self.close()
            if not isinstance(error, DBAPIError):
                raise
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
        with self._turn, _Writing(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def rewrite(self) -> None:
        """Copy a SQLite file afresh. Deleting zeroes a row, but not the copies left behind when pages were split."""
        if self._file:
            with self._turn, closing(sqlite3.connect(self._file, timeout=_PATIENCE_SECONDS)) as connection:
                try:
                    connection.execute("VACUUM")
                except sqlite3.Error as error:
                    problem = f"The rows are erased, but {self._file} could not be rewritten: {error}."
                    raise CounselLabError(f"{problem} Mend that, and run `counsel-lab erase` again.") from None

    def empty_log(self, seconds: float = 0) -> bool:
        """Whether SQLite's write-ahead log, and so every old page, is gone. A long read, such as an export, keeps it."""
        deadline = time.monotonic() + seconds
        while self._file:
            # Writers wait while this does, so it tries briefly and often.
            with self._turn, closing(sqlite3.connect(self._file, timeout=0.05)) as connection:
                if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    break
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.2)
        return True

    def close(self) -> None:
        self.engine.dispose()


def migrations(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "study_protocol.store:migrations")
    return config


def revisions(connection: Connection) -> list[str]:
    """Those that this version knows, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(migrations(connection)).walk_revisions()]


def _prepare(connection: Connection, key_file: Path) -> bytes:
    known, current = revisions(connection), MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise InputError("This study was last opened by a newer Counsel Lab. Upgrade, and try again.")
    if current is None and not key_file.exists():
        keys.create_key(key_file)
    key = _right_key(key_file, connection.scalar(select(StudyKey.fingerprint))) if current else keys.read_key(key_file)
    CIPHERS[connection.dialect] = AESGCM(key)
    if current != known[0]:
        command.upgrade(migrations(connection), "head")
        make_append_only(connection)
    if current is None:
        connection.execute(insert(StudyKey).values(fingerprint=keys.fingerprint(key)))
    return key


def _right_key(key_file: Path, fingerprint: str | None) -> bytes:
    if keys.fingerprint(key := keys.read_key(key_file)) != fingerprint:
        raise InputError(f"{key_file} is not the key of this study's database. Put the right one back.")
    return key


def _check_key_without_recovery(path: Path, key_file: Path) -> None:
    """After a crash, any connection but a read-only one folds the log into the file, even if the key is then refused."""
    if path.with_name(f"{path.name}-wal").exists():
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as peek:
            for (fingerprint,) in peek.execute("SELECT fingerprint FROM study_key").fetchall():
                _right_key(key_file, fingerprint)


def _sqlite(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": _PATIENCE_SECONDS}, max_overflow=-1, hide_parameters=True)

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
