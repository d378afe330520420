"""A JSON Lines file that grows a result at a time, so that long work can stop and resume anywhere."""

import codecs
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from core.errors import InputError

EntryT = TypeVar("EntryT", bound=BaseModel)


class Journal(Generic[EntryT]):
    def __init__(self, path: Path, kind: type[EntryT]) -> None:
        self._path, self.entries = path, list[EntryT]()
        raw = path.read_bytes() if path.exists() else b""
        lines, start = raw.removeprefix(codecs.BOM_UTF8).split(b"\n"), f'{{"{next(iter(kind.model_fields))}":"'.encode()
        for number, line in enumerate(lines, 1):
            try:
                self.entries += [kind.model_validate_json(line)] if line.strip() else []
            except ValidationError as error:
                torn = error.errors()[0]["type"] == "json_invalid" and line[: len(start)] == start[: len(line)]
                if number < len(lines) or not torn:
                    raise InputError(
                        f"{path}, line {number}: this command did not write that. Remove the line, or choose another --out."
                    ) from None
                raw = raw.removesuffix(line)
        with path.open("ab") as file:
            file.truncate(len(raw))
            file.write(b"\n" if raw and not raw.endswith(b"\n") else b"")

    def add(self, entry: EntryT) -> None:
        with self._path.open("ab") as file:
            file.write(entry.model_dump_json().encode() + b"\n")
        self.entries.append(entry)


@contextmanager
def journal(path: Path, kind: type[EntryT]) -> Iterator[Journal[EntryT]]:
    """For one writer at a time. A last line that a crash cut short is dropped."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(path.absolute().with_name(f".{path.name}.lock")).acquire(blocking=False))
            opened = Journal(path, kind)
        except Timeout:
            raise InputError(f"Another run is writing {path}. Wait for it to finish.") from None
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from None
        yield opened
