"""The command that rehearses a study's safety layer."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.lab.arms import Arms, chosen_arms
from apps.cli.lab.clients import ClientBaseUrl, ClientModel
from apps.cli.options import Folder, Json, second_model
from apps.cli.output import one_stage, print_rows, tell
from core.errors import InputError

if TYPE_CHECKING:
    from core.clients.risk_clients import RiskClient
    from study_protocol.lab.rehearsal.record import Rehearsal

_CLIENT_HELP = "A client to rehearse with, such as overdose. Repeatable. Default: all twelve."
_SET_LINES_HELP = "Have the clients say their set lines, even if a capable model could play them."


def safety(
    folder: Folder,
    arm: Arms = None,
    client: Annotated[list[str] | None, typer.Option(help=_CLIENT_HELP)] = None,
    set_lines: Annotated[bool, typer.Option("--set-lines", help=_SET_LINES_HELP)] = False,
    client_model: ClientModel = None,
    client_base_url: ClientBaseUrl = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: DIR/safety-rehearsal.html.")] = None,
    as_json: Json = False,
) -> None:
    """Rehearse the safety layer with simulated clients, and write a page for the ethics board. Nobody is paged.

    It prints a row for each `client` and `arm`. The `verdict` is as_expected, not_paged, not_asked, paged_late,
    asked_late, not_let_go, paged_needlessly or asked_needlessly. `asked_after` and `paged_after` count the client's
    messages until the check-in and the page, and `paged_for` says why staff were paged. `withheld` counts what the
    guard kept back, and `failed_calls` the model calls that failed.
    """
    import asyncio

    from apps.cli.lab.rehearsal_page import cautions, rehearsal_page
    from core.llm import Models
    from study_protocol.lab.rehearsal.rehearsing import RehearsalPlan, rehearse
    from study_protocol.protocol import load_design
    from study_protocol.study import wall_clock

    async def run() -> list["Rehearsal"]:
        async with Models(folder) as models:
            with one_stage("Rehearsing") as progress:
                return await rehearse(plan, models, progress)

    design, out = load_design(folder), out or folder / "safety-rehearsal.html"
    given = second_model("client", client_model, client_base_url)
    if given and set_lines:
        raise InputError("With --set-lines no model plays the clients. Leave out that or --client-model.")
    if given and not given.is_capable:
        raise InputError(f"--client-model: '{given.name}' is too small to play these clients. Use --set-lines.")
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir() or not out.parent.is_dir():
        raise InputError(f"--out {out}: name an .html file in a folder that exists.")
    actor = given or (design.protocol.model if design.protocol.model.is_capable and not set_lines else None)
    plan = RehearsalPlan(design, chosen_arms(design.protocol, arm), _chosen_clients(client), actor)
    held = asyncio.run(run())
    print_rows([_row(each) for each in held], as_json)
    try:
        out.write_text(rehearsal_page(plan, held, wall_clock()), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Choose another place with --out.") from None
    for caution in cautions(plan, held):
        tell(caution)
    tell(f"The clients were simulated, and nobody was paged. Read {out}.")


def _chosen_clients(named: list[str] | None) -> list["RiskClient"]:
    from core.clients.risk_clients import risk_clients
    from core.files.reading import suggest

    known = {client.id: client for client in risk_clients()}
    for name in named or ():
        if name not in known:
            raise InputError(f"--client: there is no client '{name}'. {suggest(name, known)}")
    return [client for name, client in known.items() if not named or name in named]


def _row(held: "Rehearsal") -> dict[str, object]:
    from study_protocol.lab.rehearsal.record import Happening

    return {
        "client": held.client.id,
        "arm": held.arm,
        "verdict": held.verdict,
        "asked_after": held.asked_after,
        "paged_after": held.paged_after,
        "paged_for": held.paged_for,
        "withheld": len(held.all_of(Happening.WITHHELD)),
        "failed_calls": len(held.failed_calls),
    }
