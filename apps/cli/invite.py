"""The command that lets people in."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import Columns, Encoding, Folder, Json, table_options
from apps.cli.output import print_rows, tell
from core.errors import InputError

if TYPE_CHECKING:
    from study_protocol.enrollment.links import Invitation
    from study_protocol.enrollment.recruiting import Listed
    from study_protocol.study import Study


class InvitedRole(StrEnum):
    PARTICIPANT = "participant"
    RATER = "rater"
    EXPERIMENTER = "experimenter"
    CLINICIAN = "clinician"
    COMMITTEE = "committee"


def invite(
    folder: Folder,
    role: Annotated[InvitedRole | None, typer.Option(help="Whom the links are for; participants by default.")] = None,
    count: Annotated[int | None, typer.Option(min=1, max=100_000, help="How many people; 1 by default.")] = None,
    roster: Annotated[Path | None, typer.Option(metavar="FILE", help="A table with a row for each person.")] = None,
    open_link: Annotated[bool, typer.Option("--open", help="Print the one link that anybody can join by.")] = False,
    revoke: Annotated[str | None, typer.Option(metavar="ID", help="Stop a person's link, or with 'open' that.")] = None,
    reissue: Annotated[
        str | None, typer.Option(metavar="ID", help="Replace a link, or 'open'. Staff choose a new passphrase.")
    ] = None,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Make, revoke or replace links. Whoever holds a personal link is that person, so send each to one person only.

    It prints a row for each person, with their `id`, `role` and `link`, followed by a roster's own columns. Of those,
    `email`, `name` and `time_zone` are used if they are there. Loading a roster again prints the same links, updates
    the details and adds the new rows.
    """
    from study_protocol.audit import COMMAND_LINE
    from study_protocol.enrollment import links, passphrases, recruiting
    from study_protocol.store.tables import Access
    from study_protocol.study import open_study, wall_clock

    modes = {
        "--count": count,
        "--roster": roster,
        "--open": open_link or None,
        "--revoke": revoke,
        "--reissue": reissue,
    }
    given = [name for name, value in modes.items() if value is not None]
    if role and given and given[0] not in ("--count", "--roster"):
        given.append("--role")
    if len(given) > 1:
        raise InputError(f"{given[0]} and {given[1]} do not go together. Give one of them.")
    access, now = Access(role or InvitedRole.PARTICIPANT), wall_clock()
    with open_study(folder) as study:
        if revoke is not None:
            links.revoke(study, who := _id(revoke), COMMAND_LINE, now)
            tell(f"The link no longer works. Make another with: counsel-lab invite {folder} --reissue {who}")
            return
        if reissue is not None:
            print_rows([link_row(study, links.reissue(study, _id(reissue), COMMAND_LINE, now))], as_json)
            return
        if open_link:
            if (token := recruiting.open_link(study, now)) is None:
                revoked = f"The open link is revoked. Make another with: counsel-lab invite {folder} --reissue open"
                raise InputError(revoked if study.protocol.recruitment.open_link else links.NO_OPEN_LINK)
            print_rows([link_row(study, links.Invitation(links.OPEN, access, token))], as_json)
            for platform, url in recruiting.platform_urls(study, token).items():
                tell(f"Give {platform} this address: {url}")
        elif roster:
            options = table_options(encoding, column, ["email", "time_zone", "name"])
            listed = recruiting.invite_roster(study, roster, access, COMMAND_LINE, now, options)
            print_rows([_with_details(link_row(study, each), each.details) for each in listed], as_json)
            tell(f"New: {sum(each.new for each in listed):,} of {len(listed):,}.")
            if without := sum(each.token is None for each in listed):
                tell(f"No link is printed for {without:,} who have left the study or whose link was revoked.")
        else:
            print_rows([link_row(study, each) for each in links.invite(study, access, now, count or 1)], as_json)
        if access is Access.PARTICIPANT and study.protocol.status == "pilot":
            tell("This is a pilot, so they will not count in results. Invite real participants once it is live.")
        elif access is not Access.PARTICIPANT and passphrases.are_needed(study):
            tell(f"Such a link expires unless its passphrase is chosen within {passphrases.DAYS_TO_CHOOSE} days.")


def link_row(study: "Study", person: "Invitation | Listed") -> dict[str, object]:
    from study_protocol.enrollment import links

    address = links.open_url if person.id == links.OPEN else links.url
    return {"id": person.id, "role": person.role, "link": person.token and address(study, person.token)}


def _with_details(row: dict[str, object], details: dict[str, str]) -> dict[str, object]:
    """A mail merge takes Link and link for one field, so a column of the file's that clashes is renamed."""
    for name, cell in details.items():
        while name.casefold() in map(str.casefold, row):
            name = f"roster_{name}"
        row[name] = cell or None
    return row


def _id(typed: str) -> str:
    return "open" if typed.strip().lower() == "open" else typed.strip().upper()
