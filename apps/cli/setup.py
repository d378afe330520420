"""Commands that make a study and get it ready."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import BaseUrl, Folder, Json, Model
from apps.cli.output import print_rows, tell, tell_table
from apps.cli.provider_option import Provider, missing_key, provider_note, starting_model

if TYPE_CHECKING:
    from study_protocol.study import Study


def init(
    folder: Folder,
    template: Annotated[
        str,
        typer.Option(
            help="The study to start from: ca-plus, ca-plus-ablation, caiti, macbt, agora, waitlist or factorial."
        ),
    ] = "ca-plus",
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    database: Annotated[str | None, typer.Option(help="postgresql://USER@HOST/NAME, instead of SQLite.")] = None,
    language: Annotated[str, typer.Option(help="What participants read: en or zh.")] = "en",
) -> None:
    """Write a commented pilot protocol into a new study folder."""
    from study_protocol.protocol.scaffold import write_study
    from study_protocol.study import open_study

    spec = starting_model(provider, model, base_url)
    write_study(folder, template, spec, database, language)
    tell(f"Wrote {folder / 'protocol.yaml'}. Edit it and consent.md, then run: counsel-lab check {folder}")
    with open_study(folder):
        tell(f"Keep a copy of {folder / 'secret.key'} somewhere safe. The study's text cannot be read without it.")
    for line in filter(None, (missing_key(spec), provider_note(spec))):
        tell(line)


def check(
    folder: Folder,
    test_alert: Annotated[
        bool, typer.Option("--test-alert", help="Send a test to every alert address, and try the mail server.")
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Leave out the trial of each arm's tasks, and the forecast of costs.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Validate the protocol, try every arm, forecast the cost, and list what stands in the way of going live.

    It prints a row for each finding, with its `level`, `topic` and `message`. The level is ok, warning, before_live,
    refused or failed, in that order. The schedule goes to standard error, or with --json comes as findings with the topic schedule.

    The exit status is 1 if something that it tried failed, and 2 if an amendment is refused or a live study is not
    ready.
    """
    import asyncio
    from dataclasses import asdict

    from apps.participant.pages import Pages
    from core.llm import Models
    from study_protocol.operations.amendments import pending
    from study_protocol.operations.readiness import (
        CheckResult,
        Level,
        review_study,
        try_alert,
        try_mail_server,
        try_model,
        try_screen,
    )
    from study_protocol.operations.risk_cases import try_risk_check
    from study_protocol.operations.task_check import try_arms, try_safety_layer
    from study_protocol.operations.voice_check import try_voice
    from study_protocol.protocol.schedule_table import activities, schedule_notes, schedule_table
    from study_protocol.protocol.schema import Status
    from study_protocol.study import open_study

    with open_study(folder) as study:
        Pages(study.design)
        protocol, screen, review = study.protocol, try_screen(study), review_study(study)
        if change := pending(study):
            tell(f"The study's files differ from the version in force. Serving them makes a new version:\n{change}")

    if not as_json:
        tell_table(schedule_table(protocol))
        tell(f"{schedule_notes(protocol)}\n")

    async def try_models() -> list[CheckResult]:
        async with Models(folder) as models:
            tried = {model: await try_model(models, model) for model in protocol.models if not model.is_dry_run}
            found, answering = list(tried.values()), [model for model, it in tried.items() if it.level is Level.OK]
            if protocol.risk_model in answering:
                found += [await try_risk_check(study.design, models), *await try_safety_layer(study.design, models)]
            if answering and not quick:
                tell("Holding a short visit in each arm, which may take some minutes. --quick leaves it out.")
                found += await try_arms(study.design, models, answering)
        return [*found, *await try_voice(study.design)]

    valid = CheckResult(
        Level.OK,
        "protocol",
        f"Valid: {protocol.status}, {protocol.days} day{'s' * (protocol.days > 1)}, {', '.join(protocol.arms)}.",
    )
    addresses = (*protocol.safety.alerts.notify, *protocol.safety.alerts.backup) if test_alert else ()
    mail = [try_mail_server(protocol.reminders.mail_server)] if test_alert and protocol.reminders.mail_server else []
    findings = [valid, screen, *asyncio.run(try_models()), *map(try_alert, addresses), *mail, *review]
    findings.sort(key=lambda finding: list(Level).index(finding.level))
    findings += [CheckResult(Level.OK, "schedule", str(each)) for each in activities(protocol) if as_json]
    print_rows([asdict(finding) for finding in findings], as_json)
    levels = {finding.level for finding in findings}
    if not as_json:
        topics = dict.fromkeys(it.topic for it in findings if it.level not in (Level.OK, Level.WARNING))
        tell(f"In the way of going live: {', '.join(topics)}." if topics else "Nothing is in the way of going live.")
    if Level.REFUSED in levels:
        raise typer.Exit(2)
    if Level.FAILED in levels:
        raise typer.Exit(1)
    if Level.BEFORE_LIVE in levels and protocol.status is Status.LIVE:
        raise typer.Exit(2)


def wording(
    folder: Folder,
    instrument: Annotated[str, typer.Argument(metavar="INSTRUMENT", help="Its key, such as sus.")],
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="An item a line, or YAML.")] = None,
    language: Annotated[str | None, typer.Option(help="The wording's language, if not the protocol's.")] = None,
    as_json: Json = False,
) -> None:
    """Load an instrument's official wording, and show it as participants will read it.

    It prints a row for each `item`, with its `text` and its poles `left` and `right`. A file that does not fit the
    instrument changes nothing. With no file, it shows the wording in use, in the order that a file must keep.
    """
    from study_protocol.analysis.export.codebook import spelled_out
    from study_protocol.instruments import Wording, install_wording, load_instrument
    from study_protocol.protocol.design import load_protocol

    protocol = load_protocol(folder)
    key, language = instrument.lower(), language or protocol.language
    loaded = install_wording(folder, key, file, language) if file else load_instrument(key, folder, language)
    items = enumerate(loaded.items, 1)
    print_rows([{"item": n, "text": item.text, "left": item.left, "right": item.right} for n, item in items], as_json)
    if loaded.instructions:
        tell(f"Instructions: {loaded.instructions}")
    for labels in dict.fromkeys(spelled_out(item.labels) for item in loaded.items if item.labels):
        tell(f"Labels: {labels}")
    if file:
        tell(f"Loaded {len(loaded.items)} items for {loaded.key}. A running server shows them once it is restarted.")
    elif loaded.wording is Wording.stand_in:
        tell("This is stand-in wording. To replace it, add a file with the official items in this order.")
    if loaded.still_stand_in:
        tell(f"Still stand-in wording: {', '.join(loaded.still_stand_in)}. A YAML file can give those too.")


def bring_into_force(study: "Study") -> None:
    """What every command that collects data does first."""
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.operations.amendments import adopt
    from study_protocol.study import wall_clock

    if change := adopt(study, COMMAND_LINE, wall_clock()):
        tell(f"This is a new version of the protocol:\n{change}")
