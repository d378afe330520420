"""The one reader of tables: CSV, TSV, xlsx and JSON Lines, as people really save them."""

from core.tables.reading import read_table
from core.tables.table import Row, Table, column_key

__all__ = ["Row", "Table", "column_key", "read_table"]
