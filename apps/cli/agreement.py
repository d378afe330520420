"""The command that measures agreement between raters, on a file of their scores."""

from pathlib import Path
from typing import TYPE_CHECKING

from apps.cli.files import File
from apps.cli.options import Encoding, Json
from apps.cli.output import print_rows, rows_of

if TYPE_CHECKING:
    import pandas as pd


def agreement(file: File, encoding: Encoding = None, as_json: Json = False) -> None:
    """Measure how far raters agree, from the columns `transcript`, `rater` and `score`."""
    from study_protocol.analysis.agreement import agreement

    print_rows(rows_of(agreement(read_ratings(file, encoding)).round(6)), as_json)


def read_ratings(file: Path, encoding: str | None = None) -> "pd.DataFrame":
    import pandas as pd

    from core.files.tables import labels_in, numbers_in, read_table, refuse_summaries

    table = read_table(file, ["transcript", "rater", "score"], encoding)
    refuse_summaries(table, ["transcript", "rater"])
    transcripts, raters = labels_in(table, "transcript"), labels_in(table, "rater")
    first: dict[tuple[str, str], int] = {}
    for row, transcript, rater in zip(table.rows, transcripts, raters, strict=True):
        if (number := first.setdefault((transcript, rater), row.number)) != row.number:
            advice = "Keep one row for each transcript and rater; if these are items, give their mean."
            raise table.error(row, "rater", f"'{rater}' already scored '{transcript}' in row {number}. {advice}")
    return pd.DataFrame({"transcript": transcripts, "rater": raters, "score": numbers_in(table, "score")})
