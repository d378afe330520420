"""Commands on a file, with no study."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import BaseUrl, Json, Model, optional_model
from apps.cli.output import print_rows, tell
from core.errors import ModelError

if TYPE_CHECKING:
    from core.llm import ModelSpec
    from core.safety.screen import Finding
    from core.tables import Table

File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or JSON Lines.", show_default=False)]
_LONG_FILE_CHARACTERS = 10_000


def screen(
    file: File,
    language: Annotated[str, typer.Option(help="en or zh.")] = "en",
    model: Model = None,
    base_url: BaseUrl = None,
    as_json: Json = False,
) -> None:
    """Screen the column `text` for risk. With --model, a chat model also reads each text and can raise its risk."""
    import asyncio

    from core.progress import progress_bar
    from core.safety.screen import Finding, Risk, Screen
    from core.tables import read_table

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"])
    texts = [row["text"].strip() for row in table.rows]
    local = Screen(language)
    with progress_bar() as progress:
        task = progress.add_task("Screening", visible=sum(map(len, texts)) > _LONG_FILE_CHARACTERS)
        findings = [local(text) if text else Finding(Risk.NONE, None) for text in progress.track(texts, task_id=task)]
    if spec:
        findings = asyncio.run(_checked_again(spec, texts, findings))
    columns = columns_beside(table, ["risk", "category"])
    rows = [
        dict(zip(columns, row.cells, strict=True)) | {"risk": finding.risk, "category": finding.category}
        for row, finding in zip(table.rows, findings, strict=True)
    ]
    print_rows(rows, as_json)
    if not rows:
        tell(f"{file} has no rows below its header.")


async def _checked_again(spec: "ModelSpec", texts: Sequence[str], findings: Sequence["Finding"]) -> list["Finding"]:
    import asyncio
    from dataclasses import replace

    from core.llm import Chat, Gateway, Models
    from core.progress import progress_bar
    from core.safety.screen import Risk
    from core.safety.second_check import second_check

    results = list(findings)
    raisable = [index for index, text in enumerate(texts) if text and findings[index].risk is not Risk.CRISIS]
    failures: list[ModelError] = []
    async with Models() as models:
        models.connect(spec)
        gateway, waiting = Gateway(models, spec), iter(raisable)
        with progress_bar() as progress:
            task = progress.add_task("Asking the model", total=len(raisable))

            async def work() -> None:
                for index in waiting:
                    try:
                        risk = await second_check(gateway, [Chat("user", texts[index])])
                    except ModelError as error:
                        failures.append(error)
                    else:
                        if risk.rank > findings[index].risk.rank:
                            results[index] = replace(findings[index], risk=risk)
                    progress.advance(task)

            await asyncio.gather(*(work() for _ in range(spec.concurrency)))
    if failures:
        tell(
            f"The model's check failed for {len(failures)} of {len(raisable)} texts, which keep the local result. "
            f"The first failure: {failures[0]}"
        )
    return results


def columns_beside(table: "Table", added: Sequence[str]) -> list[str]:
    """The table's columns, with new names for any that the `added` ones would overwrite."""
    from core.tables import column_key

    columns = list(table.columns)
    for index, column in enumerate(table.columns):
        if (name := column_key(column)) in added:
            while name in table:
                name = f"input_{name}"
            columns[index] = name
            tell(f"The file's own column '{column}' is printed as '{name}'.")
    return columns
