"""The folder that an export goes into. It holds one export at a time, which only its owner can read."""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from core.errors import InputError
from study_protocol.analysis.export.codebook import fixed_columns
from study_protocol.analysis.export.long_texts import LONG_TEXTS

MANIFEST, WORKBOOK, SCRIPT = "manifest.json", "export.xlsx", "recompute.py"
PROTOCOL, TRANSCRIPTS = "protocol", "transcripts"
_DRAFT = ".partial"
_NAMES_SHOWN = 5


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A hidden folder inside it. One that a killed export left behind goes, since it may be identified."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    refuse_strangers(folder)
    for left in folder.glob(_DRAFT + "[a-z0-9_]" * 8):
        shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=folder) as draft:
        yield Path(draft)


def refuse_strangers(folder: Path, coming: Collection[str] = ()) -> list[str]:
    """Returns the earlier export's files.

    Any other file with the name of an export's is the user's to deal with. To remove it or write over it could lose
    their work, and to leave it could put identified data beside a manifest that says there is none.
    """
    listed = _listed(folder)
    tables = (f"{name}.{ending}" for name in fixed_columns() for ending in ("csv", "sav"))
    texts = (*folder.glob(f"{TRANSCRIPTS}/P-??????.txt"), *folder.glob(f"{LONG_TEXTS}/*-row-*.txt"))
    names = {MANIFEST, WORKBOOK, SCRIPT, *tables, *listed, *coming, *(_name(it, folder) for it in texts)}
    present = sorted(name for name in names if (folder / name).is_file())
    if strangers := [name for name in present if listed.get(name) != file_hash(folder / name)]:
        more = f" and {len(strangers) - _NAMES_SHOWN:,} more" * (len(strangers) > _NAMES_SHOWN)
        raise InputError(
            f"{folder} has files that are named like an export's, but were changed or are not from the last one: "
            f"{', '.join(strangers[:_NAMES_SHOWN])}{more}. Move them away, or export to another folder."
        )
    return present


def put_in_place(draft: Path, folder: Path, earlier: Collection[str]) -> None:
    """A manifest is the last to go and the last to come."""
    for name in sorted(earlier, key=MANIFEST.__eq__):
        (folder / name).unlink()
        for inner in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (folder / inner).rmdir()
    for name in sorted(files_in(draft), key=MANIFEST.__eq__):
        (folder / name).parent.mkdir(0o700, parents=True, exist_ok=True)
        (draft / name).chmod(0o600)
        (draft / name).replace(folder / name)


def files_in(folder: Path) -> list[str]:
    return sorted(_name(path, folder) for path in folder.rglob("*") if path.is_file())


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _listed(folder: Path) -> dict[str, str]:
    """The hash of each file in the folder's manifest, if that is one of ours, and of the manifest itself."""
    try:
        hashes = dict(json.loads((folder / MANIFEST).read_bytes())["sha256"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    inside = {name: it for name, it in hashes.items() if (folder / name).resolve().is_relative_to(folder.resolve())}
    return inside | {MANIFEST: file_hash(folder / MANIFEST)}
