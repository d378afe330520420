"""Tables as files: CSV, a workbook, or SPSS. In none of them is a cell ever a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from core.files.formulas import guarded
from study_protocol.analysis.export.codebook import Column

_ROWS_AT_ONCE = 20_000
_SHEET_ROWS = 1_048_575
_SPSS_WORDS = frozenset(["all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"])


def write_csv(frame: pd.DataFrame, file: BinaryIO) -> None:
    """The byte-order mark tells Excel the encoding, and an apostrophe keeps it from running a text as a formula."""
    file.write("\ufeff".encode() + _csv_lines([[guarded(str(name)) for name in frame]]))
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[start : start + _ROWS_AT_ONCE]
        file.write(_csv_lines(zip(*(_csv_cells(column) for _, column in part.items()), strict=True)))


def _csv_lines(rows: Iterable[Sequence[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def _csv_cells(column: "pd.Series[Any]") -> list[str]:
    """Each distinct value is written out once. A missing one has the code -1."""
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = _iso(column)
    is_number = pd.api.types.is_numeric_dtype(column)
    codes, values = pd.factorize(column.array if is_number else column.array.astype("str"))
    written = "{:.12g}".format if pd.api.types.is_float_dtype(column) else str if is_number else guarded
    cells: list[str] = np.array([*map(written, values.tolist()), ""], object)[codes].tolist()
    return cells


def write_workbook(frames: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet a table, and further sheets for one that is too long. Long texts must have been set aside."""
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})
        for name, frame in frames.items():
            for number, start in enumerate(range(0, len(frame) or 1, _SHEET_ROWS), 1):
                sheet = book.add_worksheet(name if number == 1 else f"{name}_{number}")
                sheet.freeze_panes(1, 0)
                for at, column in enumerate(frame.columns):
                    is_prose = column in ("text", "meaning", "reason")
                    sheet.set_column(at, at, 70 if is_prose else max(12, len(column) + 2))
                    sheet.write_string(0, at, column, bold)
                rows = _times_as_text(frame.iloc[start : start + _SHEET_ROWS]).itertuples(index=False, name=None)
                for row, cells in enumerate(rows, 1):
                    for at, cell in enumerate(cells):
                        if isinstance(cell, str):
                            _write_text(sheet, row, at, cell)
                        elif cell == cell:
                            sheet.write_number(row, at, cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    # XlsxWriter would take such a text for its own markup, and write it unescaped.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, "<", "r>", text[3:])
    else:
        sheet.write_string(row, column, text)


def write_spss(frame: pd.DataFrame, columns: Mapping[str, Column], path: Path) -> None:
    """Long texts must have been set aside."""
    import pyreadstat

    names = {column: _spss_name(column, at) for at, column in enumerate(columns, 1)}
    frame = _times_as_text(frame)
    whole = [name for name, it in columns.items() if it.is_number and not (frame[name].dropna() % 1).any()]
    coded = {
        names[name]: {float(code): _cut(label, 120) for code, label in it.labels.items()}
        for name, it in columns.items()
        if it.is_number and it.labels
    }
    pyreadstat.write_sav(
        frame.fillna({name: "" for name, it in columns.items() if not it.is_number}).rename(columns=names),
        path,
        column_labels=[_cut(it.meaning, 255) for it in columns.values()],
        variable_value_labels=coded,
        variable_format={names[name]: "F8.0" for name in whole},
        row_compress=True,
    )


def _spss_name(column: str, at: int) -> str:
    name = re.sub(r"\W", "_", column)
    return name if len(name) <= 64 and name not in _SPSS_WORDS else f"{name[:58]}_{at}"


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _times_as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Neither a workbook's nor SPSS's own times can hold an offset."""
    times = frame.select_dtypes("datetimetz")
    return frame.assign(**{str(name): _iso(times[name]) for name in times})


def _iso(times: "pd.Series[pd.Timestamp]") -> "pd.Series[str]":
    texts = np.datetime_as_string(times.dt.tz_convert(None).to_numpy(), unit="ms")
    return (pd.Series(texts, times.index, dtype="str") + "+00:00").where(times.notna())
