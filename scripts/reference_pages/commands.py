"""commands.md: what `--help` says."""

from collections.abc import Iterator
from typing import Any

import typer

from apps.cli import app
from apps.cli.output import OUTPUT_HELP


def page() -> Iterator[str]:
    yield "# Commands"
    yield "This is what `--help` says of each command. [Formats](formats.md) describes the files that they read."
    yield "## Output and exit status"
    yield OUTPUT_HELP
    yield from _helps(typer.main.get_command(app), "counsel-lab")


def _helps(command: Any, name: str) -> Iterator[str]:
    for word, each in getattr(command, "commands", {}).items():
        yield from _helps(each, f"{name} {word}")
    if not hasattr(command, "commands"):
        context = command.context_class(command, info_name=name, terminal_width=120, help_option_names=[])
        yield f"## `{name.partition(' ')[2]}`"
        yield f"```\n{command.get_help(context)}\n```"
