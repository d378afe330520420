"""columns.md: the codebook that every export shares."""

from collections.abc import Iterator

from scripts.reference_pages.docstrings import prose
from scripts.reference_pages.markdown import table
from study_protocol.analysis.export.codebook import codebook_table, fixed_columns, row_meanings


def page() -> Iterator[str]:
    yield "# Exported columns"
    yield prose("study_protocol.analysis.export.codebook")
    for name, columns in codebook_table(fixed_columns()).fillna("").groupby("table", sort=False):
        yield f"## `{name}`"
        yield row_meanings()[str(name)]
        rows = [(f"`{column}`", *rest) for _, column, *rest in columns.itertuples(index=False)]
        yield table(("Column", "Meaning", "Unit", "Range", "Values"), rows)
        if name == "visits":
            yield "### Behavioral metrics"
            yield prose("study_protocol.instruments.metrics")
