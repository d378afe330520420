"""How each kind of database is connected to, and how its failures are told."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from core.errors import InputError, StorageError

PATIENCE_SECONDS = 30
CONNECTIONS = 20
# Each end finds out within half a minute that the other's machine has gone. Until then, its locks would stand.
_KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}


def sqlite(path: Path) -> Engine:
    """The file must be there, so that one that is deleted while the study runs is not made anew."""
    url = URL.create("sqlite", database=path.resolve().as_uri(), query={"mode": "rw", "uri": "true"})
    engine = create_engine(url, connect_args={"timeout": PATIENCE_SECONDS}, max_overflow=-1, hide_parameters=True)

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


def postgres(url: str) -> Engine:
    """Version 14 is the oldest with the SQL that we use. At its default of 100 connections it serves four processes."""
    address = make_url(url).set(drivername="postgresql+psycopg")
    defaults = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "client_encoding": "utf8", **_KEEPALIVES}
    try:
        engine = create_engine(
            address,
            connect_args={name: value for name, value in defaults.items() if name not in address.query},
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=PATIENCE_SECONDS,
            pool_use_lifo=True,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        how = "Run `uv sync --extra postgres`, or install counsel-lab[postgres] the way you installed Counsel Lab."
        raise InputError(f"PostgreSQL needs the 'postgres' extra. {how}") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("; ".join(f"SET tcp_{name} = {value}" for name, value in _KEEPALIVES.items()))
        connection.commit()

    return engine


def reason(error: DBAPIError) -> str:
    """The driver's first line. Later ones may quote a row."""
    return str(error.orig).strip().partition("\n")[0]


@contextmanager
def as_storage_error() -> Iterator[None]:
    """For failures that pass, or that whoever runs the machine can mend. Any other is a mistake of ours."""
    try:
        yield
    except PoolTimeoutError:
        raise StorageError(f"The database has been too busy to answer for {PATIENCE_SECONDS} seconds.") from None
    except DBAPIError as error:
        if not (isinstance(error, OperationalError) or error.connection_invalidated):
            raise
        advice = "Check that it is running, and that its disk has room."
        raise StorageError(f"The database cannot be used just now: {reason(error).rstrip('.')}. {advice}") from error
