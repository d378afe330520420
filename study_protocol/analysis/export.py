"""The export's files: CSV that Excel, R and pandas all open correctly."""

from pathlib import Path

import pandas as pd

from study_protocol.analysis.snapshot import take_snapshot
from study_protocol.analysis.tables import Tables
from study_protocol.review.rounds import kinds_counted
from study_protocol.study import Clock, Study, wall_clock

_FORMULA = r"^(?=\s*[=+\-@＝＋－＠]|[\t\r])"


def export_tables(
    study: Study, clock: Clock = wall_clock, *, include_test: bool = False, identified: bool = False
) -> dict[str, pd.DataFrame]:
    snapshot = take_snapshot(study, kinds_counted(include_test))
    return Tables(study.design, snapshot, clock(), identified=identified).frames()


def write_export(tables: dict[str, pd.DataFrame], folder: Path) -> dict[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = {}
    for name, table in tables.items():
        partial = folder / f".{name}.partial"
        partial.write_bytes(as_csv(table))
        paths[name] = partial.replace(folder / f"{name}.csv")
    return paths


def as_csv(frame: pd.DataFrame) -> bytes:
    """The byte-order mark tells Excel the encoding, and an apostrophe keeps it from running a text as a formula."""
    frame = frame.copy()
    for name in frame:
        column = frame[name]
        if pd.api.types.is_datetime64_any_dtype(column):
            frame[name] = column.map(lambda time: time.isoformat(timespec="milliseconds"), na_action="ignore")
        elif not pd.api.types.is_numeric_dtype(column):
            frame[name] = column.astype(object).replace(_FORMULA, "'", regex=True)
    return frame.to_csv(index=False, float_format="%.12g", lineterminator="\r\n").encode("utf-8-sig")
