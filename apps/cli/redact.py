"""The command that anonymizes a file."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.files import File, columns_beside
from apps.cli.options import BaseUrl, Encoding, Json, Model, optional_model
from apps.cli.output import print_rows, tell

if TYPE_CHECKING:
    from core.files.tables import Table
    from core.llm import ModelSpec
    from study_protocol.privacy.redaction import Term

_LONG_FILE_ROWS = 1000


def redact(
    file: File,
    ner: Annotated[bool, typer.Option("--ner", help="Also use a NER model. Needs the `ner` extra.")] = False,
    model: Model = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Replace names, places, contact details, dates and id numbers in the column `text`. A person must still check.

    Placeholders are consistent for each `participant`, or across the file if it has no such column.
    """
    import asyncio

    from core.files.tables import read_table
    from core.progress import progress_bar
    from study_protocol.privacy import redaction

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"], encoding)
    people = _rows_by_person(table)
    courses = [[table.rows[index]["text"] for index in indexes] for indexes in people]
    proposed = asyncio.run(_proposed_by_model(spec, courses)) if spec else [[] for _ in courses]
    redacted: dict[int, str] = {}
    with progress_bar() as progress:
        task = progress.add_task("Redacting", total=len(table.rows), visible=ner or len(table.rows) > _LONG_FILE_ROWS)
        for indexes, texts, terms in zip(people, courses, proposed, strict=True):
            hide = [*redaction.terms_by_ner(texts), *terms] if ner else terms
            redacted.update(zip(indexes, redaction.redact(texts, hide=hide), strict=True))
            progress.advance(task, len(texts))
    columns = columns_beside(table, ["redacted"])
    rows = [
        dict(zip(columns, row.cells, strict=True)) | {"redacted": redacted[index]}
        for index, row in enumerate(table.rows)
    ]
    print_rows(rows, as_json)
    if not rows:
        tell(f"{file} has no rows below its header.")


def _rows_by_person(table: "Table") -> list[list[int]]:
    people: defaultdict[str, list[int]] = defaultdict(list)
    is_divided = "participant" in table
    for index, row in enumerate(table.rows):
        people[row["participant"].strip() if is_divided else ""].append(index)
    return list(people.values())


async def _proposed_by_model(spec: "ModelSpec", courses: Sequence[Sequence[str]]) -> list[list["Term"]]:
    """A failure ends the command, since output that looked checked by the model would mislead."""
    from core.llm import Gateway, Models
    from core.progress import progress_bar
    from study_protocol.privacy.redaction import terms_by_model

    async with Models() as models:
        models.connect(spec)
        gateway = Gateway(models, spec)
        with progress_bar() as progress:
            return [
                await terms_by_model(gateway, texts)
                for texts in progress.track(courses, description="Asking the model")
            ]
