"""The command that writes the data-flow sheet."""

from pathlib import Path
from typing import Annotated

import typer

from apps.cli.options import Folder
from apps.cli.output import print_rows, tell
from core.errors import InputError


def dataflow(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write the page.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each destination.")] = False,
) -> None:
    """Write the sheet for an ethics board: what is collected, where it goes, who sees it and for how long."""
    from dataclasses import asdict

    from study_protocol.operations.data_flow import sheet
    from study_protocol.operations.data_flow.destinations import destinations
    from study_protocol.protocol import load_design
    from study_protocol.study import wall_clock

    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError("--out is the page to write, so it should end in .html, as in data-flow.html.")
    found = destinations(design := load_design(folder))
    page = sheet(design, found, wall_clock())
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(page, encoding="utf-8")
    if as_json:
        print_rows([asdict(each) | {"outside": each.is_outside} for each in found], as_json)
    else:
        print(out)
    for purpose in dict.fromkeys(each.purpose for each in found if not each.recipient):
        tell(f"{purpose}: the sheet lacks a recipient. Set the variables that its address names, and write it again.")
