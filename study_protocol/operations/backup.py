"""A study in one encrypted file: its database and its own texts, and never its key."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from ruamel.yaml import YAML
from sqlalchemy import Connection
from sqlmodel import func, select

from core.errors import InputError
from core.files.reading import read_text
from core.files.written import EditedAsWritten
from study_protocol import audit
from study_protocol.operations.repeating import repeat
from study_protocol.operations.separate_process import run_apart
from study_protocol.protocol import design
from study_protocol.protocol.scaffold import keep_out_of_git
from study_protocol.store import Database, database, sealed
from study_protocol.store import key as keys
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.backup_file import BEFORE_UPGRADE, own_files, write_backup
from study_protocol.store.erasure_list import ListedAct, add_to_list, list_name, logged_acts, read_lists
from study_protocol.store.folder import BACKUPS, DATABASE, keep_private
from study_protocol.store.rows import load_rows
from study_protocol.store.tables import Message
from study_protocol.study import Study

_LARGE = 20_000
"""In messages. Below that, a backup is over sooner than another process would have started."""
_SCHEDULER = "scheduler"
_DAILY = re.compile(r"\d{4}-\d\d-\d\d\.backup")
_ABANDONED_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class Restored:
    """`lists` of erasures were found by the name `list_name`, and what the backup lacked of them was `repeated`."""

    made_at: datetime
    list_name: str
    lists: Collection[Path]
    repeated: Sequence[ListedAct]


def back_up(study: Study, path: Path, by: str, now: datetime) -> None:
    """The study at one moment, even while it runs. The file appears whole or not at all."""
    with study.db.read() as session:
        folder, files, revision = study.design.folder, study.design.files, database.revisions(None)[0]
        write_backup(path, folder, files, session.connection(), study.db.key, revision, now)
        beside = path.with_name(study.db.erasure_list.name)  # for the earlier backups there
        add_to_list(beside, logged_acts(session), study.db.key)
    audit.record(study, by, AuditAction.BACKED_UP, now)


def daily_backup(study: Study, now: datetime) -> Path | None:
    """Today's backup, unless it is there already or they are turned off. Older ones go once it is safely written."""
    folder, keep = study.design.folder / BACKUPS, study.protocol.keep_backups
    today = folder / f"{now.astimezone(ZoneInfo(study.protocol.time_zone)).date()}.backup"
    if not keep or today.exists():
        return None
    with study.db.read() as session:
        is_large = (session.exec(select(func.max(Message.id))).one() or 0) > _LARGE
    try:
        run_apart(back_up, study, today, _SCHEDULER, now) if is_large else back_up(study, today, _SCHEDULER, now)
    except InputError:
        if not today.exists():
            raise
        return None  # another process was quicker
    others = sorted((path for path in folder.iterdir() if _DAILY.fullmatch(path.name) and path != today), reverse=True)
    for path in others[keep - 1 :]:
        path.unlink(missing_ok=True)
    for path in folder.iterdir():
        with suppress(ValueError):
            if now - datetime.strptime(path.name, BEFORE_UPGRADE).replace(tzinfo=UTC) > timedelta(keep):
                path.unlink(missing_ok=True)
    for path in folder.glob(".backup-*.part"):
        with suppress(FileNotFoundError):
            if today.stat().st_mtime - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()
    return today


def latest_backup(study: Study) -> datetime | None:
    with study.db.read() as session:
        return session.exec(select(func.max(AuditEntry.at)).where(AuditEntry.deed == AuditAction.BACKED_UP)).one()


def restore(
    path: Path, folder: Path, by: str, now: datetime, *, key_file: Path | None = None, url: str | None = None
) -> Restored:
    """The study is built aside, and put in place only once it is whole.

    What the lists of erasures have of the time since is then repeated. They are looked for beside the backup, and in
    the backups of the new folder, the key's folder and the folder that it was made from. All else of that time is lost,
    and alerts that were waiting go out again.
    """
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name a file that `counsel-lab backup` wrote.")
    _refuse_to_overwrite(folder, [design.FILE_NAME, DATABASE, f"{DATABASE}-wal"])
    with path.open("rb") as file, ExitStack() as undo:
        header = sealed.read_header(file)
        key = _key(header, folder / keys.FILE_NAME, key_file)
        records = sealed.unseal(file, header, key)
        about = next(records)
        files = own_files(about["files"])
        _refuse_to_overwrite(folder, list(files))
        homes = folder, (key_file or folder / keys.FILE_NAME).parent, Path(about.get("folder", folder))
        places, listed = (path.parent, *(home / BACKUPS for home in homes)), list_name(keys.fingerprint(key))
        # Unlike Path.is_file, it does not raise for a folder that is now another user's.
        lists = sorted({it.resolve() for place in places if os.path.isfile(it := place / listed)})  # noqa: PTH113
        acts = read_lists(lists, key)
        for made in _make_folder(folder):
            undo.callback(made.rmdir)
        with tempfile.TemporaryDirectory(prefix=".restoring-", dir=folder) as name:
            aside = Path(name)
            _write_files(aside, files, url)
            keep_out_of_git(aside)
            keys.create_key(aside / keys.FILE_NAME, key)

            def fill(connection: Connection) -> None:
                load_rows(connection, about["revision"], records)

            protocol = design.stored_protocol({design.FILE_NAME: read_text(aside / design.FILE_NAME)})
            restored = Database(aside, protocol.database, fill)
            undo.callback(restored.close)
            repeated = repeat(aside, protocol, restored, acts) if acts else []
            add_to_list(restored.erasure_list, acts, key)
            detail = f"backup of {about['made_at']}"
            with restored.write() as session:
                session.add(AuditEntry(at=now, actor=by, deed=AuditAction.RESTORED, detail=detail))
            restored.close()
            undo.pop_all()
            keep_private(folder)
            _move(aside, folder)
    return Restored(datetime.fromisoformat(about["made_at"]), listed, lists, repeated)


def _refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder to restore into.")
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise InputError(f"{folder} already holds {taken[0]}, and restoring never overwrites. Name a new folder.")


def _key(header: bytes, in_folder: Path, given: Path | None) -> bytes:
    if not (given or in_folder.exists()):
        raise InputError(
            f"A backup does not hold the study's key. Name your copy with --key, or put it at {in_folder}."
        )
    for path in filter(None, (given, in_folder if in_folder.exists() else None)):
        if not sealed.is_key_of(header, key := keys.read_key(path)):
            raise InputError(
                f"{path} is not the key of this backup. Use the {keys.FILE_NAME} of the study that made it."
            )
    return key


def _make_folder(folder: Path) -> Iterator[Path]:
    """Yields each folder that had to be made, outermost first."""
    for path in [path for path in (*reversed(folder.parents), folder) if not path.exists()]:
        path.mkdir()
        yield path


def _write_files(folder: Path, files: dict[str, str], url: str | None) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    if url:
        if not url.startswith("postgres"):
            raise InputError("--database should look like postgresql://USER@HOST/NAME.")
        yaml = YAML()
        yaml.preserve_quotes, yaml.width, yaml.Constructor = True, 10_000, EditedAsWritten
        protocol = yaml.load(folder / design.FILE_NAME)
        protocol["database"] = url
        yaml.dump(protocol, folder / design.FILE_NAME)


def _move(aside: Path, folder: Path) -> None:
    """The protocol goes last, since it is what makes a folder a study."""
    for path in sorted(aside.rglob("*"), key=lambda path: path == aside / design.FILE_NAME):
        target = folder / path.relative_to(aside)
        if path.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, target)
