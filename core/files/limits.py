"""How large a user's file may be. Each limit is far above real use, and is met before the costly part of reading."""

import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from core.errors import InputError

_MB = 1_000_000
PROTOCOL_BYTES = 1 * _MB
TEXT_BYTES = 20 * _MB
BOOK_BYTES = 200 * _MB
UNPACKED_BYTES = 200 * _MB
TABLE_BYTES = 500 * _MB
TABLE_ROWS = 5_000_000
TABLE_CELLS = 50_000_000
BOOK_PAGES = 10_000
YAML_DEPTH = 30
YAML_REPEATED_CHARACTERS = 200_000
DAMAGED_ZIP = (BadZipFile, zlib.error, EOFError, RuntimeError)


def read_bytes(path: Path, most: int) -> bytes:
    try:
        check_bytes(path, path.stat().st_size, most)
        with path.open("rb") as file:
            raw = file.read() if path.is_file() else file.read(most + 1)  # a pipe has no size to go by
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    check_bytes(path, len(raw), most)
    return raw


def check_bytes(path: Path, size: int, most: int) -> None:
    if size > most:
        raise InputError(
            f"{path} is over the limit of {most / _MB:g} MB for this kind of file. "
            "Check that it is the right file, or make it smaller."
        )


def check_unpacked(source: str, archive: Path | IO[bytes]) -> None:
    """By the sizes in its directory, beyond which `zipfile` hands over nothing. May raise `DAMAGED_ZIP`."""
    with ZipFile(archive) as opened:
        size = sum(member.file_size for member in opened.infolist())
    if size > UNPACKED_BYTES:
        raise InputError(
            f"{source} unpacks to {size / _MB:,.0f} MB, and the limit is {UNPACKED_BYTES / _MB:g} MB. "
            "Split it, or save a table as CSV and a book as text."
        )


def check_table(source: str, rows: int, columns: int = 1) -> None:
    if rows > TABLE_ROWS:
        raise InputError(f"{source} is over the limit of {TABLE_ROWS:,} rows. Split it into smaller files.")
    if rows * columns > TABLE_CELLS:
        raise InputError(
            f"{source} has {rows:,} rows of {columns:,} columns, and the limit is {TABLE_CELLS:,} cells. "
            "Delete the rows and columns that are not needed, or split it."
        )
