"""Writing a backup's file, whether it was asked for or an upgrade is about to change the tables."""

import os
import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection

from core.errors import CounselLabError, InputError
from study_protocol.store import key as keys
from study_protocol.store import sealed
from study_protocol.store.folder import BACKUPS
from study_protocol.store.rows import dump_rows

BEFORE_UPGRADE = "before-upgrade-%Y-%m-%d-%H%M%S-%f.backup"


def write_backup(
    path: Path, folder: Path, files: Mapping[str, str], connection: Connection, key: bytes, revision: str, now: datetime
) -> None:
    """The file appears whole or not at all. It names the study's `folder`, where later erasures will be listed."""
    _refuse_to_replace(path)
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    about = {
        "revision": revision,
        "made_at": now.isoformat(),
        "files": own_files(files),
        "folder": str(folder.resolve()),
    }
    handle, part = tempfile.mkstemp(".part", ".backup-", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            sealed.seal(file, key, chain([about], dump_rows(connection)))
            file.flush()
            os.fsync(file.fileno())
        try:
            os.link(part, path)  # unlike renaming, it fails if the name has been taken meanwhile
        except OSError:
            _refuse_to_replace(path)
            Path(part).rename(path)  # a memory stick has no links
    finally:
        Path(part).unlink(missing_ok=True)


def before_upgrade(folder: Path, files: Mapping[str, str], connection: Connection, key: bytes, revision: str) -> None:
    now = datetime.now(UTC)
    try:
        write_backup(folder / BACKUPS / now.strftime(BEFORE_UPGRADE), folder, files, connection, key, revision, now)
    except OSError as error:
        problem = f"This study needs upgrading, but no backup could be written in {folder / BACKUPS}: {error.strerror}."
        raise CounselLabError(f"{problem} Nothing has changed. Mend that, and try again.") from None


def own_files(files: Mapping[str, str]) -> dict[str, str]:
    """Those inside the study's folder, and never its key."""
    inside = (name for name in files if not Path(name).is_absolute() and ".." not in Path(name).parts)
    return {name: files[name] for name in inside if name != keys.FILE_NAME}


def _refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise InputError(f"{path} already exists, and a backup never replaces anything. Name a new file.")
