"""The command that reads statements about daily life as CaiTI's dimensions and scores."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.files import File, ask_about_each, print_beside
from apps.cli.options import BaseUrl, Encoding, Json, Model, optional_model
from apps.cli.output import tell

if TYPE_CHECKING:
    from core.counselors.caiti.segments import Segment
    from core.llm import ModelSpec

_EXAMPLES_HELP = "Your own labelled examples to learn from as well: a table of text, dimension and score."
_MANY_ROWS = 200


def functioning(
    file: File,
    examples: Annotated[Path | None, typer.Option(metavar="FILE", help=_EXAMPLES_HELP)] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Give the column `text` a dimension of daily functioning (1-37) and a score (0-2)."""
    import asyncio

    from core.counselors.caiti.segments import HAN
    from core.files.tables import read_table

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"], encoding)
    texts = [row["text"].strip() for row in table.rows]
    found = asyncio.run(main_findings(texts, examples, spec))
    print_beside(file, table, found, ["dimension", "score"], as_json)
    if not spec and any(map(HAN.search, texts)):
        tell("Without --model only English is understood, so the results for Chinese texts are guesses.")


async def main_findings(texts: Sequence[str], examples: Path | None, spec: "ModelSpec | None") -> list["Segment"]:
    from core.counselors.caiti.analyzer import Analyzer
    from core.counselors.caiti.dimensions import load_dimensions
    from core.counselors.caiti.segments import Segment
    from core.progress import progress_bar

    reader = Analyzer(load_dimensions(), examples=examples)
    with progress_bar() as progress:
        task = progress.add_task("Analyzing", visible=bool(examples) or len(texts) > _MANY_ROWS)
        reader.prepare()
        rows = progress.track(texts, task_id=task)
        found = {row: await reader.main_finding(text) for row, text in enumerate(rows) if text}
    if spec:
        said = {row: texts[row] for row in found}
        found |= await ask_about_each(spec, said, lambda gateway, text: reader.main_finding(text, gateway))
    return [found.get(row, Segment("")) for row in range(len(texts))]
