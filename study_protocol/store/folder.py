"""The study's folder on disk: who may read it, and whether it has had a database."""

import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path
from shlex import quote

from core.errors import InputError
from core.logs import log
from study_protocol.store import key as keys

DATABASE = "study.db"
BACKUPS = "backups"


def keep_private(folder: Path) -> None:
    """For its owner alone, as the key always was. SQLite gives its other files the database's mode."""
    for path in (folder, folder / keys.FILE_NAME, *folder.glob(f"{DATABASE}*"), folder / BACKUPS):
        try:
            mode = path.stat().st_mode
            if mode & 0o077 and not mode & stat.S_ISVTX:  # a sticky folder, such as /tmp, is everyone's
                path.chmod(stat.S_IMODE(mode) & ~0o077)
        except FileNotFoundError:
            pass
        except OSError as error:
            log.warning("Others on this machine may be able to read %s: %s. Run chmod go= on it.", path, error.strerror)


def connect(file: Path, mode: str = "rw", timeout: float = 5) -> closing[sqlite3.Connection]:
    """Unlike `sqlite3.connect`, it never makes the file."""
    return closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode={mode}", timeout=timeout, uri=True))


def refuse_to_begin_again(folder: Path, *, on_postgres: bool) -> None:
    """For a database with no tables. A key is made with the first tables, so it tells that there were some.

    A study that nobody has joined may leave its `study.db` for PostgreSQL.
    """
    key, file = folder / keys.FILE_NAME, folder / DATABASE
    backups = sorted((folder / BACKUPS).glob("*.backup"), key=lambda path: path.stat().st_mtime)
    if not (backups or key.exists()) or (on_postgres and not backups and _is_unused(file)):
        return
    if on_postgres and file.exists() and not _is_unused(file):
        raise InputError(
            f"The database that the protocol names is empty, and this study has data in {file}. Remove the 'database' "
            "line. To move the data, use `counsel-lab backup` and then `counsel-lab restore` with --database."
        )
    lost = "The database that the protocol names is empty" if on_postgres else f"{file} is missing or empty"
    newest = quote(str(backups[-1])) if backups else "BACKUP"
    raise InputError(
        f"{lost}, but this study has had a database, so no new one was made. Put it back, check the protocol's "
        f"'database' line, or run: counsel-lab restore {newest} NEW-FOLDER --key {quote(str(key))}\n"
        f"To begin again with no data, move {keys.FILE_NAME} and {BACKUPS}/ out of the folder."
    )


def set_aside_unused(folder: Path) -> None:
    """Once a study is on PostgreSQL, the `study.db` that `init` made must not pass for its data."""
    if _is_unused(file := folder / DATABASE):
        with suppress(OSError):
            file.replace(folder / f"{DATABASE}.unused")


def _is_unused(file: Path) -> bool:
    with suppress(sqlite3.Error), connect(file) as peek:
        return not peek.execute("SELECT 1 FROM account").fetchone()
    return False
