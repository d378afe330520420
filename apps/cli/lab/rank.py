"""The command that has raters compare the arms' replies to posts, and prints what they found."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import Columns, Encoding, Folder, Json, table_options
from apps.cli.output import print_rows, printable, tell
from core.errors import InputError

if TYPE_CHECKING:
    from core.files.tables import TableOptions
    from study_protocol.study import Study

_ROUND = "Replies"
_IDS_SHOWN = 10


def rank(
    folder: Folder,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A table with post, text, arm and reply, as `lab respond` writes."),
    ] = None,
    round_name: Annotated[
        str | None,
        typer.Option("--round", metavar="NAME", help=f"The round to add to ({_ROUND}), or to print (all of them)."),
    ] = None,
    raters_each: Annotated[
        int | None, typer.Option(min=1, help="Share the new posts among raters, this many each. Default: all get all.")
    ] = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Add FILE's posts for raters to score and rank the arms' replies, or with no FILE print the results.

    The results have a row for each `round`, `statistic`, `measure` and `arm`. The statistic is an arm's mean, its
    difference from the `reference`, or fleiss_kappa. Its `value` has a 95% interval from `ci_low` to `ci_high`, over
    that many `posts`.
    """
    from study_protocol.study import open_study

    if raters_each and not file:
        raise InputError("--raters-each shares out the posts of a FILE. Name one.")
    with open_study(folder) as study:
        if file:
            options = table_options(encoding, column, ["post", "text", "arm", "reply"])
            _add(study, file, options, _ROUND if round_name is None else round_name, raters_each, as_json)
        else:
            _print_results(study, round_name, as_json)


def _add(
    study: "Study", file: Path, options: "TableOptions", name: str, raters_each: int | None, as_json: bool
) -> None:
    from study_protocol.review.posts import add_posts
    from study_protocol.study import wall_clock

    added = add_posts(study, file, name, wall_clock(), raters_each, options)
    left_out = added.incomplete
    print_rows([{"round": name, "added": added.new, "already_there": added.known, "left_out": len(left_out)}], as_json)
    if left_out:
        ids = ", ".join(f"{each:.40}" for each in left_out[:_IDS_SHOWN]) + "…" * (len(left_out) > _IDS_SHOWN)
        tell(f"Left out for want of a reply from every arm: {ids}. Fill those in, and run this again to add them.")
    if added.new:
        tell("Raters see a post once you have checked its masking and released it, under Expert review in the console.")


def _print_results(study: "Study", name: str | None, as_json: bool) -> None:
    from study_protocol import audit
    from study_protocol.analysis.rankings import read_rankings
    from study_protocol.store.audit_tables import AuditAction
    from study_protocol.study import wall_clock

    found = read_rankings(study, {}, name)
    rows = [{key: printable(it) for key, it in row.items() if key != "note"} for each in found for row in each.rows()]
    if rows:
        audit.record(study, audit.COMMAND_LINE, AuditAction.REPORTED, wall_clock(), detail="ranked replies, arms named")
    print_rows(rows, as_json)
    for each in found:
        for note in each.notes:
            tell(f"{each.round}: {note}" if len(found) > 1 else note)
