"""Texts that a cell of a workbook or of SPSS would cut short without a word. Each goes whole into a file of its own."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

LONG_TEXTS = "long_texts"
_LONGEST_CELL = 32_767  # characters in Excel, and bytes in SPSS
_SHOWN = 1000  # SPSS makes every row as wide as the widest.
_CUT = re.compile(rf"\[Cut short\. The whole text is in {LONG_TEXTS}/[^\]]+\]$")


def set_aside(table: str, frame: "pd.DataFrame", *, for_spss: bool) -> tuple["pd.DataFrame", dict[str, str]]:
    """The table with the beginning of each such text and where to find the rest, and the whole texts by file name."""
    frame, whole = frame.reset_index(drop=True), dict[str, str]()
    for column in map(str, frame.select_dtypes("str").columns):
        cells = frame[column]
        doubtful = cells[(cells.str.len() > _LONGEST_CELL // 4) | cells.str.contains("\0", regex=False)]
        for row, text in zip(doubtful.index, doubtful, strict=True):
            if not _fits(text, for_spss):
                whole[name := f"{table}-row-{row + 1}-{column}.txt"] = text
                beginning = text[:_SHOWN].partition("\0")[0]
                frame.loc[row, column] = f"{beginning} [Cut short. The whole text is in {LONG_TEXTS}/{name}]"
    return frame, whole


def is_cut_short(text: str) -> bool:
    return text.endswith(".txt]") and bool(_CUT.search(text))


def _fits(text: str, for_spss: bool) -> bool:
    if for_spss:
        return len(text.encode()) <= _LONGEST_CELL and "\0" not in text
    return len(text.encode("utf-16-le")) // 2 <= _LONGEST_CELL
