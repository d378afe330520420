"""A database's rows as plain JSON, which either kind of database can load. Encrypted cells stay as they are."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from alembic import command
from sqlalchemy import Connection, Date, DateTime, LargeBinary, MetaData, Table, Time, func, inspect, select

from core.errors import InputError
from study_protocol.store.audit_tables import make_append_only
from study_protocol.store.database import migrations, revisions

Batch = dict[str, Any]
_ROWS_AT_ONCE = 500
_CODECS: dict[type, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    LargeBinary: (lambda cell: b64encode(cell).decode(), b64decode),
    DateTime: (datetime.isoformat, datetime.fromisoformat),
    Time: (time.isoformat, time.fromisoformat),
    Date: (date.isoformat, date.fromisoformat),
}


def dump_rows(connection: Connection) -> Iterator[Batch]:
    """A table comes after those that it points to."""
    for table in _tables(connection).values():
        query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
        names = table.columns.keys()
        for rows in connection.execute(query).partitions():
            yield {"table": table.name, "columns": names, "rows": _convert(table, names, rows, back=False)}


def load_rows(connection: Connection, revision: str, batches: Iterable[Batch]) -> None:
    """Into an empty database, with the tables as they were at `revision`."""
    if inspect(connection).get_table_names():
        raise InputError(
            f"The database '{connection.engine.url.database}' is not empty, and restoring never overwrites one. "
            "Name an empty one with --database."
        )
    if revision not in revisions(connection):
        raise InputError("This backup was made by a newer Counsel Lab. Upgrade, and try again.")
    command.upgrade(migrations(connection), revision)
    make_append_only(connection)
    tables = _tables(connection)
    for batch in batches:
        table, names = tables[batch["table"]], batch["columns"]
        rows = _convert(table, names, batch["rows"], back=True)
        connection.execute(table.insert(), [dict(zip(names, row, strict=True)) for row in rows])
    for table in tables.values() if connection.dialect.name == "postgresql" else ():
        if (number := table.autoincrement_column) is not None:
            connection.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, number.name), func.max(number)))
            )


def _tables(connection: Connection) -> dict[str, Table]:
    """As the database has them, which for an old backup is not as the code does."""
    (found := MetaData()).reflect(connection)
    return {table.name: table for table in found.sorted_tables if table.name != "alembic_version"}


def _convert(table: Table, names: list[str], rows: Iterable[Iterable[Any]], *, back: bool) -> list[list[Any]]:
    converted = [list(row) for row in rows]
    for place, name in enumerate(names):
        for kind, codec in _CODECS.items():
            for row in converted if isinstance(table.c[name].type, kind) else ():
                row[place] = None if row[place] is None else codec[back](row[place])
    return converted
