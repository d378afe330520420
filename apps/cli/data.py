"""Commands that take data out of a study."""

from pathlib import Path
from typing import Annotated

import typer

from apps.cli.options import Folder, Json
from apps.cli.output import print_rows, tell


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the tables.")],
    include_test: Annotated[bool, typer.Option("--include-test", help="Add pilot and simulated people.")] = False,
    identified: Annotated[bool, typer.Option("--identified", help="Do not anonymize free text.")] = False,
    as_json: Json = False,
) -> None:
    """Write the study's tables as CSV."""
    from study_protocol.analysis.export import export_tables, write_export
    from study_protocol.study import open_study

    with open_study(folder) as study:
        tables = export_tables(study, include_test=include_test, identified=identified)
    paths = write_export(tables, out)
    print_rows([{"file": str(paths[name]), "rows": len(table)} for name, table in tables.items()], as_json)
    if tables["participants"].empty and not include_test:
        tell("There are no real participants yet. Add --include-test for the pilot and simulated ones.")
