"""The command that makes personas for simulated clients, and the options of those that use them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import BaseUrl, Encoding, File, Json, Model, model_spec, table_options
from apps.cli.output import one_stage, print_rows, tell
from core.errors import InputError, ModelError

if TYPE_CHECKING:
    from core.clients import ClientPersona
    from core.clients.extraction import ExtractionTally

_COLUMN_HELP = "The column with the texts; its name alone will do. Default: text, post or report."
Personas = Annotated[Path | None, typer.Option(metavar="FILE", help="The clients, as `lab personas` writes them.")]
ClientModel = Annotated[str | None, typer.Option(help="The model that plays the clients. Default: the study's.")]
ClientBaseUrl = Annotated[str | None, typer.Option(help="The OpenAI-compatible endpoint of --client-model.")]


def personas_in(file: Path, encoding: str | None, columns: list[str] | None) -> list["ClientPersona"]:
    from core.clients import ClientPersona, read_personas

    return read_personas(file, table_options(encoding, columns, ClientPersona.model_fields))


def personas(
    file: File,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The JSON Lines file to add them to.", show_default=False)],
    column: Annotated[str | None, typer.Option(metavar="text=COLUMN", help=_COLUMN_HELP)] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Read only the first so many different texts.")] = None,
    model: Model = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Extract a client's persona from each case report or post. A rerun does only what is missing.

    It prints the number of `texts`, and how many were `extracted`, `already_done` and `failed`.
    """
    import asyncio

    from core.clients.extraction import extract_all, read_cases
    from core.llm import Models

    async def run() -> "ExtractionTally":
        async with Models() as models:
            models.connect(spec)
            with one_stage("Extracting personas") as progress:
                return await extract_all(models, spec, cases, out, progress)

    if (spec := model_spec(model, base_url)).is_dry_run:
        raise InputError("dry-run reads nothing, and would only make placeholders. Choose a model with --model.")
    cases = read_cases(file, column and column.removeprefix("text="), encoding)[:limit]
    tally = asyncio.run(run())
    counts = {"texts": len(cases), "extracted": tally.extracted, "already_done": tally.already_done}
    print_rows([counts | {"failed": len(tally.failures)}], as_json)
    for problem in dict.fromkeys(tally.failures.values()):
        rows = sorted(case.row for case, why in tally.failures.items() if why == problem)
        tell(f"{len(rows)} left out, the first in row {rows[0]}. {problem}")
    if not (tally.extracted or tally.already_done):
        raise ModelError("No persona could be extracted.")
    tell(f"The personas in {out} are model-written, and may repeat private details of the texts. Read them before use.")
