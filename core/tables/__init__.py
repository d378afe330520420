"""The one reader of tables: CSV, TSV, xlsx and JSON Lines, as people really save them."""

from core.tables.labels import label_key, labels_in
from core.tables.numbers import numbers_in
from core.tables.reading import read_table
from core.tables.table import Row, Table, column_key
from core.tables.times import DateOrder, times_in

__all__ = ["DateOrder", "Row", "Table", "column_key", "label_key", "labels_in", "numbers_in", "read_table", "times_in"]
