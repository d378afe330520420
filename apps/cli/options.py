"""The arguments and options that several commands share."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.output import OUTPUT_HELP
from core.errors import InputError

if TYPE_CHECKING:
    from core.files.tables import TableOptions
    from core.llm import ModelSpec

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.", show_default=False)]
File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, xlsx or JSON Lines.", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
MODEL_HELP = "local, local:135m, local:360m, local:1.7b, a .gguf file, dry-run, or a model at --base-url."
Model = Annotated[str | None, typer.Option("--model", help=MODEL_HELP)]
_ENCODING_HELP = "The table's encoding, such as utf-8, cp1252 or gb18030. Default: detected."
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help=_ENCODING_HELP)]
_COLUMN_HELP = "The table's own name for a column that this command reads. Repeatable."
Columns = Annotated[list[str] | None, typer.Option("--column", metavar="NAME=COLUMN", help=_COLUMN_HELP)]
BaseUrl = Annotated[str | None, typer.Option(help="An OpenAI-compatible endpoint, such as https://api.openai.com/v1.")]


def command_group(about: str, *commands: Callable[..., None]) -> typer.Typer:
    """The list of commands gives each one's first sentence whole, where Typer would cut it off."""
    group = typer.Typer(
        help=about,
        epilog=OUTPUT_HELP,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in commands:
        summary = re.split(r"\.(?:\s|$)", command.__doc__ or "")[0]
        group.command(command.__name__.removesuffix("_"), short_help=f"{summary}.")(command)
    return group


def pairs(option: str, given: Sequence[str] | None, example: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for each in given or ():
        name, _, value = (part.strip() for part in each.partition("="))
        if not name or not value:
            raise InputError(f"{option} {each}: give two names, as in {option} {example}.")
        if found.setdefault(name.lower(), value) != value:
            raise InputError(f"{option} is given twice for '{name}'. Keep one.")
    return found


def table_options(encoding: str | None, columns: Sequence[str] | None, names: Collection[str]) -> "TableOptions":
    """`names` are the columns that the command reads."""
    from core.files.reading import suggest
    from core.files.tables import TableOptions

    theirs = pairs("--column", columns, f"{next(iter(names))}=COLUMN")
    for name in theirs:
        if name not in names:
            raise InputError(
                f"--column takes our name, then the file's. '{name}' is not one of ours. {suggest(name, names)}"
            )
    return TableOptions(encoding, theirs)


def model_spec(model: str | None, base_url: str | None) -> "ModelSpec":
    from pydantic import ValidationError

    from core.llm import ModelSpec

    try:
        return ModelSpec(name=model or "local", base_url=base_url)
    except ValidationError as error:
        problem = error.errors()[0]["msg"].removeprefix("Value error, ").replace("base_url", "--base-url")
        raise InputError(f"--model and --base-url: {problem}") from None


def optional_model(model: str | None, base_url: str | None) -> "ModelSpec | None":
    if base_url and not model:
        raise InputError("--base-url needs --model, the name of a model at that address.")
    return model_spec(model, base_url) if model else None


def second_model(role: str, model: str | None, base_url: str | None) -> "ModelSpec | None":
    """From options such as --judge-model and --judge-base-url."""
    try:
        return optional_model(model, base_url)
    except InputError as error:
        raise InputError(str(error).replace("--", f"--{role}-")) from None
