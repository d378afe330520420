"""The export: every table from one snapshot, with a manifest of what was written."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from core.errors import InputError
from core.files.reading import suggest
from study_protocol import audit
from study_protocol.analysis.export.formats import write_csv, write_spss, write_workbook
from study_protocol.analysis.export.protocol_files import protocol_files
from study_protocol.analysis.export.tables import Tables, open_tables
from study_protocol.analysis.export.transcripts import transcript_files
from study_protocol.analysis.statistics.contrasts import primary_comparisons
from study_protocol.store.audit_tables import AuditAction
from study_protocol.study import Study

Format = Literal["csv", "xlsx", "sav"]
FORMAT_VERSION = 1
MANIFEST, WORKBOOK, SCRIPT = "manifest.json", "export.xlsx", "recompute.py"
PROTOCOL, TRANSCRIPTS = "protocol", "transcripts"


def export(
    study: Study,
    folder: Path,
    by: str,
    now: datetime,
    *,
    file_format: Format = "csv",
    include_test: bool = False,
    identified: bool = False,
    blind: bool = False,
    transcripts: bool = False,
    clause: str | None = None,
    spare_processes: int = 0,
    on_table: Callable[[str], object] = lambda name: None,
) -> dict[str, dict[str, object]]:
    """Returns each table's `file` and `rows`. No file appears until all are written and the export is logged.

    `spare_processes` anonymize a large study. They import the main script anew, so a Streamlit page must `run_apart`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial", dir=folder) as scratch:
        draft = Path(scratch)
        with open_tables(study, now, include_test=include_test, identified=identified, blind=blind) as tables:
            if clause is not None and clause not in (known := tables.consents.clauses):
                advice = suggest(clause, known) if known else "It has none under consent.optional."
                raise InputError(f"This study's consent has no optional clause '{clause}'. {advice}")
            tables.spare_processes, tables.clause = spare_processes, clause
            written = _write(tables, draft, file_format, on_table)
            manifest = _about(tables) | {"tables": written}
            if file_format == "csv" and (primary := _primary_outcome(tables)):
                manifest["primary_outcome"] = primary
                shutil.copyfile(Path(__file__).with_name(SCRIPT), draft / SCRIPT)
            if not tables.codes:  # the protocol could tell whoever is given a blind export which arm is which
                _write_texts(draft / PROTOCOL, protocol_files(tables.data))
            if transcripts:
                _write_texts(draft / TRANSCRIPTS, transcript_files(tables["messages"], tables.consents))
        names = sorted(path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file())
        manifest["sha256"] = {name: _hash(draft / name) for name in names}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        what = [file_format, "identified" if identified else "de-identified", *tables.scope]
        what += ["with transcripts"] * transcripts + [f"those who agree to {clause}"] * bool(clause)
        detail = f"{', '.join(what)}; manifest {_hash(draft / MANIFEST)}"
        audit.record(study, by, AuditAction.EXPORTED, now, detail=detail)
        _remove_earlier_texts(folder)
        for name in (*names, MANIFEST):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(folder / name)
    return written


def _write_texts(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def _remove_earlier_texts(folder: Path) -> None:
    """Or identified transcripts, or an erased person's, would stay on. Any that the user added or changed are left."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):  # no manifest, or not one of ours
        earlier = dict(json.loads((folder / MANIFEST).read_bytes())["sha256"])
        for path in [*folder.glob(f"{PROTOCOL}/**/*"), *folder.glob(f"{TRANSCRIPTS}/*")]:
            if path.is_file() and earlier.get(path.relative_to(folder).as_posix()) == _hash(path):
                path.unlink()


def _write(
    tables: Tables, folder: Path, file_format: str, on_table: Callable[[str], object]
) -> dict[str, dict[str, object]]:
    written = {}
    for name, columns in tables.codebook.items():
        on_table(name)
        path = folder / f"{name}.csv"
        if file_format == "xlsx":
            path = folder / WORKBOOK
        elif file_format == "sav" and name != "codebook":
            write_spss(name, tables[name], columns, path := path.with_suffix(".sav"))
        else:
            with path.open("wb") as file:
                write_csv(tables[name], file)
        written[name] = {"file": path.name, "rows": len(tables[name])}
    if file_format == "xlsx":
        write_workbook({name: tables[name] for name in written}, folder / WORKBOOK)
    return written


def _about(tables: Tables) -> dict[str, object]:
    data = tables.data
    return {
        "format_version": FORMAT_VERSION,
        "software_version": version("counsel-lab"),
        "title": data.design.protocol.title,
        "exported_at": data.now.isoformat(timespec="seconds"),
        "kinds": list(data.kinds),
        "identified": tables.identified,
        "only_those_who_agreed_to": tables.clause,
        "blind": bool(tables.codes),
        "arms_with_no_counselor": [name for name, arm in data.design.protocol.arms.items() if not arm.has_counselor],
        "planted_effects": data.planted,
        "protocol_sha256": data.design.digest,
        "protocol_versions": [
            {"version": it.id, "sha256": it.digest, "first_used_at": it.first_used_at.isoformat(timespec="seconds")}
            for it in data.versions.values()
        ],
        "came_into_force": _versions_logged(tables, AuditAction.AMENDED),
        "plans": _versions_logged(tables, AuditAction.PLANNED),
    }


def _versions_logged(tables: Tables, deed: AuditAction) -> list[dict[str, object]]:
    entries = tables.data.logged(deed)
    return [{"version": int(it.subject or 0), "at": it.at.isoformat(timespec="seconds")} for it in entries]


def _primary_outcome(tables: Tables) -> dict[str, object] | None:
    """What the script needs to know, if there are named arms to compare. The outcome's own time is the last."""
    design = tables.data.design
    name, primary = design.protocol.analysis.primary_outcome, design.primary
    if tables.codes or not (comparisons := primary_comparisons(design, arms := design.arms_with(name))):
        return None
    others = (design.endpoint(time) for time, _ in primary.series if time != primary.name)
    times = [(each.column, each.day) for each in (*others, primary) if each]
    return {"name": name, "times": times, "baseline": primary.baseline, "arms": arms, "comparisons": comparisons}


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
