"""Commands that take data out of a study."""

from itertools import count
from pathlib import Path
from typing import Annotated, Literal

import typer

from apps.cli.options import Folder, Json
from apps.cli.output import print_rows, rows_of, stages, tell
from apps.cli.setup import bring_into_force
from core.errors import InputError

IncludeTest = Annotated[bool, typer.Option("--include-test", help="Add pilot and simulated people.")]
_NOBODY = "There are no real participants yet. Add --include-test for the pilot and simulated ones."


def plan(
    folder: Folder, out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it, as Markdown.")]
) -> None:
    """Write the design and the plan of analysis for a preregistration. The report lists every later departure."""
    from study_protocol.analysis.report.plan import write_plan
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.study import open_study, wall_clock

    with open_study(folder) as study:
        if out.resolve() in [(folder / name).resolve() for name in (*study.design.files, "secret.key", "study.db")]:
            raise InputError(f"{out} is one of the study's own files. Choose another name, such as plan.md.")
        bring_into_force(study)
        enrolled = write_plan(study, out, COMMAND_LINE, wall_clock())
    print(out)
    if enrolled:
        tell(f"This is no preregistration, and says so. Real participants who have an arm already: {enrolled:,}.")
    if any(model.is_dry_run for model in study.protocol.models):
        tell("The plan names dry-run as a model. Name the real one, and write it again before you register it.")
    if not study.protocol.sample_size:
        tell("The plan has no sample size. Set sample_size, and write it again.")


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write the tables.")],
    file_format: Annotated[
        Literal["csv", "xlsx", "sav"], typer.Option("--format", case_sensitive=False, help="sav is for SPSS.")
    ] = "csv",
    include_test: IncludeTest = False,
    identified: Annotated[bool, typer.Option("--identified", help="Give free text, times and ages as stored.")] = False,
    exact_times: Annotated[
        bool, typer.Option("--exact-times", help="Give real dates, times and time zones, and anonymize the rest.")
    ] = False,
    transcripts: Annotated[
        bool, typer.Option("--transcripts", help="Also write each person's conversations as a text file.")
    ] = False,
    agreed_to: Annotated[
        str | None, typer.Option(metavar="CLAUSE", help="Only those who agree to this optional clause of the consent.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the study's tables, their codebook, the protocol's versions and a manifest.

    It is safe while the study runs. Unless --identified is given, free text is anonymized and each person's times are
    moved to begin on 1 January 2000. manifest.json has the versions of the software and the protocol, row counts and
    each file's SHA-256.

    It prints a row for each `table`, with its `file` and its number of `rows`.
    """
    from study_protocol.analysis.export.codebook import fixed_columns
    from study_protocol.analysis.export.long_texts import LONG_TEXTS
    from study_protocol.analysis.export.writing import export
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.operations.separate_process import give_way
    from study_protocol.study import open_study, wall_clock

    give_way()
    done, total = count(), len(fixed_columns())
    with open_study(folder) as study, stages("Exporting") as progress:
        written = export(
            study,
            out,
            COMMAND_LINE,
            wall_clock(),
            file_format=file_format,
            include_test=include_test,
            identified=identified,
            exact_times=exact_times,
            transcripts=transcripts,
            clause=agreed_to,
            spare_processes=2,
            on_table=lambda name: progress(f"Exporting {name}", next(done), total),
        )
    print_rows([{"table": name, **it, "file": str(out / str(it["file"]))} for name, it in written.items()], as_json)
    if not (written["participants"]["rows"] or include_test or agreed_to):
        tell(_NOBODY)
    if not (identified or exact_times):
        tell("Each person's times are moved to begin on 1 January 2000. For the real ones, add --exact-times.")
    if long := len([*(out / LONG_TEXTS).glob("*-row-*.txt")]):
        tell(f"Texts that do not fit in a cell: {long:,}. Each is whole in {out / LONG_TEXTS}, and its cell says so.")


def report(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write the page.")],
    include_test: IncludeTest = False,
    parts: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also save each figure there as SVG, and each table as CSV.")
    ] = None,
    committee: Annotated[
        bool, typer.Option("--committee", help="Write the closed report for a monitoring committee instead.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each outcome and arm.")] = False,
) -> None:
    """Write the results as one self-contained page."""
    from study_protocol.analysis.report import make_closed_report, make_report
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.operations.separate_process import give_way
    from study_protocol.study import open_study, wall_clock

    if out.suffix.lower() not in (".html", ".htm"):
        example = out.with_suffix(".html") if out.name else "report.html"
        raise InputError(f"--out is the page to write, so it should end in .html, as in {example}.")
    give_way()
    with open_study(folder) as study, stages("Writing the report"):
        made = (make_closed_report if committee else make_report)(
            study, COMMAND_LINE, wall_clock(), include_test=include_test
        )
    files = {out: made.page.encode(), **{parts / name: it for name, it in made.files.items() if parts}}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    if as_json:
        print_rows(rows_of(made.results), as_json)
        tell(str(out))
    else:
        print(out)
    if not (made.people or include_test):
        tell(_NOBODY)
