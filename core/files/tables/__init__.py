"""The one reader of tables: CSV, TSV, xlsx and JSON Lines, as people really save them.

Cells stay text, exactly as written, so `007` and `NA` survive. `numbers`, `times` and `labels` then read a whole column
at once, since only the column shows whether 4,333 has a decimal comma or 01/02/2025 has the day first. What could be
read in two ways is refused, by row and column, and never guessed.

A title above the header, empty rows, unnamed empty columns and Qualtrics' extra header rows are skipped. Column names
match in any letter case and spacing. A row of totals is data unless the caller uses `refuse_summaries`.
"""

from core.files.formulas import unguarded
from core.files.tables.labels import arms_in, label_key, labels_in, refuse_summaries
from core.files.tables.numbers import is_number, numbers_in
from core.files.tables.reading import TableOptions, lacking, read_table
from core.files.tables.table import Row, Table, column_key, is_missing
from core.files.tables.times import DateOrder, times_in

__all__ = [
    "DateOrder",
    "Row",
    "Table",
    "TableOptions",
    "arms_in",
    "column_key",
    "is_missing",
    "is_number",
    "label_key",
    "labels_in",
    "lacking",
    "numbers_in",
    "read_table",
    "refuse_summaries",
    "times_in",
    "unguarded",
]
