"""The export: every table from one snapshot, with a manifest of what was written."""

import json
import shutil
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import pandas as pd

from core.errors import InputError
from core.files.reading import suggest
from study_protocol import audit
from study_protocol.analysis.export.codebook import Codebook
from study_protocol.analysis.export.deidentifying import deidentified
from study_protocol.analysis.export.folder import (
    MANIFEST,
    PROTOCOL,
    SCRIPT,
    TRANSCRIPTS,
    WORKBOOK,
    drafting,
    file_hash,
    files_in,
    put_in_place,
    refuse_strangers,
)
from study_protocol.analysis.export.formats import write_csv, write_spss, write_workbook
from study_protocol.analysis.export.long_texts import LONG_TEXTS, set_aside
from study_protocol.analysis.export.protocol_files import protocol_files
from study_protocol.analysis.export.tables import Tables, open_tables
from study_protocol.analysis.export.transcripts import transcript_files
from study_protocol.analysis.statistics.contrasts import primary_comparisons
from study_protocol.store.audit_tables import AuditAction
from study_protocol.study import Study

Format = Literal["csv", "xlsx", "sav"]
FORMAT_VERSION = 1


def export(
    study: Study,
    folder: Path,
    by: str,
    now: datetime,
    *,
    file_format: Format = "csv",
    include_test: bool = False,
    identified: bool = False,
    exact_times: bool = False,
    blind: bool = False,
    transcripts: bool = False,
    clause: str | None = None,
    spare_processes: int = 0,
    on_table: Callable[[str], object] = lambda name: None,
) -> dict[str, dict[str, object]]:
    """Returns each table's `file` and `rows`. No file appears until all are written and the export is logged.

    `spare_processes` anonymize a large study. They import the main script anew, so a Streamlit page must `run_apart`.
    """
    with drafting(folder) as draft:
        with open_tables(study, now, include_test=include_test, identified=identified, blind=blind) as tables:
            if clause is not None and clause not in (known := tables.consents.clauses):
                advice = suggest(clause, known) if known else "It has none under consent.optional."
                raise InputError(f"This study's consent has no optional clause '{clause}'. {advice}")
            tables.clause, tables.on_table = clause, on_table
            frames = tables.all() if identified else deidentified(tables, exact_times, spare_processes)
            written = _write(frames, tables.codebook, draft, file_format)
            manifest = _about(tables) | {"exact_times": identified or exact_times, "tables": written}
            if file_format == "csv" and (primary := _primary_outcome(tables)):
                manifest["primary_outcome"] = primary
                shutil.copyfile(Path(__file__).with_name(SCRIPT), draft / SCRIPT)
            if not tables.codes:  # the protocol could tell whoever is given a blind export which arm is which
                _write_texts(draft / PROTOCOL, protocol_files(tables.data))
            if transcripts:
                _write_texts(draft / TRANSCRIPTS, transcript_files(frames["messages"], tables.consents))
        manifest["sha256"] = {name: file_hash(draft / name) for name in files_in(draft)}
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        what = [file_format, "identified" if identified else "de-identified", *tables.scope]
        what += ["with transcripts"] * transcripts + [f"those who agree to {clause}"] * bool(clause)
        what += ["with exact times"] * (exact_times and not identified)
        detail = f"{', '.join(what)}; manifest {file_hash(draft / MANIFEST)}"
        earlier = refuse_strangers(folder, files_in(draft))
        audit.record(study, by, AuditAction.EXPORTED, now, detail=detail)
        put_in_place(draft, folder, earlier)
    return written


def _write_texts(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def _write(
    frames: Mapping[str, pd.DataFrame], book: Codebook, folder: Path, file_format: str
) -> dict[str, dict[str, object]]:
    written, sheets = {}, {}
    for name, frame in frames.items():
        path = folder / f"{name}.csv"
        if file_format == "csv" or (file_format, name) == ("sav", "codebook"):
            with path.open("wb") as file:
                write_csv(frame, file)
        else:
            fitting, whole = set_aside(name, frame, for_spss=file_format == "sav")
            _write_texts(folder / LONG_TEXTS, whole.items())
            if file_format == "sav":
                write_spss(fitting, book[name], path := path.with_suffix(".sav"))
            else:
                sheets[name], path = fitting, folder / WORKBOOK
        written[name] = {"file": path.name, "rows": len(frame)}
    if sheets:
        write_workbook(sheets, folder / WORKBOOK)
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
