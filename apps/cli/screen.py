"""The command that screens a file for risk."""

from typing import Annotated

import typer

from apps.cli.files import File, ask_about_each, print_beside
from apps.cli.options import BaseUrl, Encoding, Json, Model, optional_model

_LONG_FILE_CHARACTERS = 10_000


def screen(
    file: File,
    language: Annotated[str, typer.Option(help="en or zh.")] = "en",
    model: Model = None,
    base_url: BaseUrl = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Screen the column `text` for risk. With --model, a chat model also reads each text and can raise its risk."""
    import asyncio
    from dataclasses import replace

    from core.files.tables import read_table
    from core.llm import Chat
    from core.progress import progress_bar
    from core.safety.screen import Finding, Risk, Screen
    from core.safety.second_check import second_check

    spec = optional_model(model, base_url)
    table = read_table(file, ["text"], encoding)
    texts = [row["text"].strip() for row in table.rows]
    local = Screen(language)
    with progress_bar() as progress:
        task = progress.add_task("Screening", visible=sum(map(len, texts)) > _LONG_FILE_CHARACTERS)
        findings = [local(text) if text else Finding(Risk.NONE, None) for text in progress.track(texts, task_id=task)]
    if spec:
        raisable = {row: text for row, text in enumerate(texts) if text and findings[row].risk is not Risk.CRISIS}
        checks = ask_about_each(spec, raisable, lambda gateway, text: second_check(gateway, [Chat("user", text)]))
        for row, risk in asyncio.run(checks).items():
            if risk.rank > findings[row].risk.rank:
                findings[row] = replace(findings[row], risk=risk)
    print_beside(file, table, findings, ["risk", "category"], as_json)
