"""Opening a study's database, and its transactions."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from filelock import FileLock, Timeout
from sqlalchemy import Connection, event, func, insert, inspect
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, select

from core.errors import CounselLabError, InputError, StorageError
from core.logs import log
from study_protocol.store import engines
from study_protocol.store import key as keys
from study_protocol.store.audit_tables import AuditEntry, make_append_only
from study_protocol.store.claims import Claim, Claims, SharedClaims, lock_number
from study_protocol.store.columns import CIPHERS
from study_protocol.store.departed import refuse_the_departed
from study_protocol.store.engines import PATIENCE_SECONDS, as_storage_error
from study_protocol.store.erasure_list import LISTED_AS, add_to_list, list_name, logged_acts
from study_protocol.store.folder import (
    BACKUPS,
    DATABASE,
    connect,
    keep_private,
    refuse_to_begin_again,
    set_aside_unused,
)
from study_protocol.store.tables import StudyKey

_SERVING_FILE = f"{DATABASE}-server"
BeforeUpgrade = Callable[[Connection, bytes, str], None]


class _Writing(Session):
    has_listed_act = False


@event.listens_for(_Writing, "transient_to_pending")
def _notice_listed_act(session: _Writing, row: object) -> None:
    session.has_listed_act |= isinstance(row, AuditEntry) and row.deed in LISTED_AS


event.listen(_Writing, "before_flush", refuse_the_departed)


class Database:
    """Creates or upgrades the tables. A missing or wrong key, or a lost or newer database, is refused with no data changed.

    `fill` is given the database first, and what it writes is undone if anything fails. `before_upgrade` is given an
    older database, with its key and revision, while nothing else can write to it.
    """

    def __init__(
        self,
        folder: Path,
        url: str | None = None,
        fill: Callable[[Connection], None] | None = None,
        before_upgrade: BeforeUpgrade | None = None,
    ) -> None:
        self._file = None if url else folder / DATABASE
        self.has_failed = False  # until whoever tells staff of it sets it back
        keep_private(folder)
        if self._file:
            if not (self._file.exists() and self._file.stat().st_size):
                if not fill:  # before SQLite sees it, which would delete the log beside an empty file
                    refuse_to_begin_again(folder, on_postgres=False)
                self._file.touch(0o600)
            _check_without_writing(self._file, folder / keys.FILE_NAME)
            self._inode = self._file.stat().st_ino
        self.engine = engines.postgres(url) if url else engines.sqlite(folder / DATABASE)
        self._claims = SharedClaims(self.engine) if url else Claims()
        self._reader = self._writer = self.engine
        if url:
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")
        else:
            self._writer = self.engine.execution_options(writes=True)
        # SQLite's own waiting is a poll with growing sleeps, which is slow and unfair among a process's threads.
        self._turn: AbstractContextManager[Any] = nullcontext() if url else threading.Lock()
        try:
            with self._writer.connect() as connection, _alone(connection):
                if fill:
                    fill(connection)
                self.key = _prepare(connection, folder / keys.FILE_NAME, before_upgrade)
                self.fingerprint = keys.fingerprint(self.key)
            self.erasure_list = folder / BACKUPS / list_name(self.fingerprint)
            if url:
                set_aside_unused(folder)
        except BaseException as error:
            self.close()
            if not isinstance(error, DBAPIError):
                raise
            raise CounselLabError(f"Cannot open the database {url or self._file}: {engines.reason(error)}") from None

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent snapshot."""
        with self._noting_failure(), Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Committed if the block ends without an error.

        Lock what is read to be changed `with_for_update`, in this order: the study, a person, and then their rows.
        """
        with (
            self._noting_failure(),
            self._turn,
            _Writing(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            self._refuse_a_lost_file()
            yield session
        if session.has_listed_act:
            self.list_erasures()

    def list_erasures(self) -> None:
        """Bring the list up to date with the audit log. What a failure leaves out is added by the next call."""
        with self.read() as session:
            acts = logged_acts(session)
        try:
            add_to_list(self.erasure_list, acts, self.key)
        except OSError as error:
            log.warning("Cannot write %s: %s. A restore may undo an erasure.", self.erasure_list, error.strerror)

    def check(self) -> None:
        """Raises unless it can be read."""
        with self.read() as session:
            self._refuse_a_lost_file()
            session.exec(select(StudyKey.fingerprint)).one()

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            with as_storage_error():
                yield
        except StorageError:
            self.has_failed = True
            raise

    def _refuse_a_lost_file(self) -> None:
        """An open connection goes on using a file that is gone, and whatever it wrote would go with the process."""
        with suppress(FileNotFoundError):
            if self._file is None or self._file.stat().st_ino == self._inode:
                return
        raise StorageError(f"{self._file} was deleted or replaced while in use. Put it back, and restart.")

    def claim(self, name: str) -> Claim:
        return Claim(self._claims, name)

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Refuses a second server on SQLite, where claims are not shared between processes."""
        if self._file is None:
            yield
            return
        try:
            held = FileLock(self._file.with_name(_SERVING_FILE), mode=0o600, thread_local=False).acquire(blocking=False)
        except Timeout:
            problem = f"{self._file.parent} is already being served, and a study on SQLite can have only one server."
            raise InputError(f"{problem} Stop the other, or move to PostgreSQL: see docs/deployment.md.") from None
        with held:
            yield

    def rewrite(self) -> None:
        """Copy a SQLite file afresh. Deleting zeroes a row, but not the copies left behind when pages were split."""
        if self._file:
            with self._turn, connect(self._file, timeout=PATIENCE_SECONDS) as connection:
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
            with self._turn, connect(self._file, timeout=0.05) as connection:
                if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    break
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.2)
        return True

    def close(self) -> None:
        self._claims.close()
        self.engine.dispose()


def migrations(connection: Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "study_protocol.store:migrations")
    return config


def revisions(connection: Connection | None) -> list[str]:
    """Those that this version knows, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(migrations(connection)).walk_revisions()]


@contextmanager
def _alone(connection: Connection) -> Iterator[None]:
    """The opening transaction. Of several processes that start together, one makes the tables and the rest wait."""
    if connection.dialect.name == "postgresql":
        with connection.begin():
            connection.execute(select(func.pg_advisory_xact_lock(lock_number("opening"))))
            yield
        return
    # SQLite alters a table by dropping it, which rows that point to it would forbid.
    driver: Any = connection.connection.driver_connection
    driver.execute("PRAGMA foreign_keys=OFF")
    with connection.begin():
        changes = driver.total_changes
        yield
        if driver.total_changes != changes and (loose := driver.execute("PRAGMA foreign_key_check").fetchone()):
            raise CounselLabError(f"A row of '{loose[0]}' would point to nothing, so the database is left as it was.")
    driver.execute("PRAGMA foreign_keys=ON")


def _prepare(connection: Connection, key_file: Path, before_upgrade: BeforeUpgrade | None) -> bytes:
    known, current = revisions(connection), MigrationContext.configure(connection).get_current_revision()
    _refuse_newer(current, known)
    if current:
        key = _right_key(key_file, connection.scalar(select(StudyKey.fingerprint)))
    else:
        refuse_to_begin_again(key_file.parent, on_postgres=connection.dialect.name == "postgresql")
        key = keys.read_key(key_file) if key_file.exists() else os.urandom(32)
    CIPHERS[connection.dialect] = AESGCM(key)
    if current != known[0]:
        if current and before_upgrade:
            _keep_writers_out(connection)
            before_upgrade(connection, key, current)
        command.upgrade(migrations(connection), "head")
        make_append_only(connection)
    if current is None:
        connection.execute(insert(StudyKey).values(fingerprint=keys.fingerprint(key)))
        if not key_file.exists():  # last, so that a first start that fails can be tried again
            keys.create_key(key_file, key)
    return key


def _refuse_newer(revision: str | None, known: list[str]) -> None:
    if revision is not None and revision not in known:
        raise InputError("This study was last opened by a newer Counsel Lab. Upgrade, and try again.")


def _keep_writers_out(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        names = map(connection.dialect.identifier_preparer.quote, inspect(connection).get_table_names())
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")


def _right_key(key_file: Path, fingerprint: str | None) -> bytes:
    if keys.fingerprint(key := keys.read_key(key_file)) != fingerprint:
        raise InputError(f"{key_file} is not the key of this study's database. Put the right one back.")
    return key


def _check_without_writing(path: Path, key_file: Path) -> None:
    """Our own connections set the journal's mode. After a crash, any but a read-only one also folds in the log."""
    mode = "ro" if path.with_name(f"{path.name}-wal").exists() else "rw"
    with suppress(sqlite3.Error), connect(path, mode) as peek:
        for (revision,) in peek.execute("SELECT version_num FROM alembic_version").fetchall():
            _refuse_newer(revision, revisions(None))
        for (fingerprint,) in peek.execute("SELECT fingerprint FROM study_key").fetchall():
            _right_key(key_file, fingerprint)
