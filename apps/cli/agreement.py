"""The command that measures agreement between raters, on a file of their scores."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from apps.cli.files import File
from apps.cli.options import Json
from apps.cli.output import print_rows

if TYPE_CHECKING:
    import pandas as pd

_SUMMARY = re.compile(
    r"(?:grand |sub-?)?totals?|sum|mean|average|avg|median|sd|overall|summe|gesamt|mittelwert|moyenne|合计|总计|平均值?",
    re.IGNORECASE,
)


def agreement(file: File, as_json: Json = False) -> None:
    """Measure how far raters agree, from the columns `transcript`, `rater` and `score`."""
    from study_protocol.analysis.agreement import agreement

    found = agreement(read_ratings(file)).round(6)
    rows = found.astype(object).where(found.notna() & found.ne(""), None).to_dict("records")
    print_rows([{str(name): value for name, value in row.items()} for row in rows], as_json)


def read_ratings(file: Path) -> "pd.DataFrame":
    import pandas as pd

    from core.tables import labels_in, numbers_in, read_table

    table = read_table(file, ["transcript", "rater", "score"])
    for row in table.rows:
        for column in ("transcript", "rater"):
            if _SUMMARY.fullmatch(label := row[column].strip(" :")):
                advice = f"Delete the row, or rename the {column} if it is one."
                raise table.error(row, column, f"'{label}' looks like a summary of other rows. {advice}")
    transcripts, raters = labels_in(table, "transcript"), labels_in(table, "rater")
    first: dict[tuple[str, str], int] = {}
    for row, transcript, rater in zip(table.rows, transcripts, raters, strict=True):
        if (number := first.setdefault((transcript, rater), row.number)) != row.number:
            advice = "Keep one row for each transcript and rater; if these are items, give their mean."
            raise table.error(row, "rater", f"'{rater}' already scored '{transcript}' in row {number}. {advice}")
    return pd.DataFrame({"transcript": transcripts, "rater": raters, "score": numbers_in(table, "score")})
