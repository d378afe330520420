"""Write the manual's three reference pages from the code: references.py. A test fails while one is out of date."""

import ast
import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import time
from enum import Enum
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from apps.cli import app
from study_protocol.analysis.export.codebook import codebook_table, fixed_columns
from study_protocol.protocol import Protocol

DOCS = Path(__file__).parents[1] / "docs"
_GENERATED = "<!-- Written by scripts/references.py. Change the code, and run that. -->"
_BOUNDS = {"ge": "from", "gt": "over", "le": "to"}


def pages() -> dict[Path, str]:
    made = {"settings.md": _settings(), "commands.md": _commands(), "columns.md": _columns()}
    return {DOCS / name: "\n\n".join([_GENERATED, *parts]) + "\n" for name, parts in made.items()}


def _settings() -> Iterator[str]:
    yield "# Settings"
    yield "All that [`protocol.yaml`](protocol.md) may say. A dotted heading is a place in the file."
    sections: dict[type[BaseModel], str] = {Protocol: ""}
    waiting: list[type[BaseModel]] = [Protocol]
    for section in waiting:
        rows, meanings = [], _meanings(section)
        for name, field in section.model_fields.items():
            shown = f"`{name}`"
            if inner := next((it for it in _parts(field.annotation) if _is(it, BaseModel)), None):
                if inner not in sections:
                    each = {"dict": ".NAME", "tuple": "[]"}.get(
                        getattr(get_origin(field.annotation), "__name__", ""), ""
                    )
                    sections[inner] = f"{sections[section]}.{name}{each}".lstrip(".")
                    waiting.append(inner)
                shown = f"[{shown}](#{''.join(it for it in sections[inner].lower() if it not in '.[]')})"
            rows.append((shown, _default(field), _allowed(field), meanings[name]))
        if sections[section]:
            yield f"## `{sections[section]}`"
        yield _table(("Setting", "Default", "Allowed", "Meaning"), rows)


def _meanings(section: type[BaseModel]) -> dict[str, str]:
    """The docstring under each field. Pydantic could read them itself, but would do so at every start."""
    found = {}
    for owner in section.__mro__[: section.__mro__.index(BaseModel)]:
        [definition] = ast.parse(inspect.getsource(owner)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = " ".join(text.split())
    return found


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in get_args(annotation):
        yield from _parts(part)


def _is(part: Any, kind: type) -> bool:
    return inspect.isclass(part) and not get_args(part) and issubclass(part, kind)


def _default(field: FieldInfo) -> str:
    match field.default:
        case _ if field.is_required():
            return "required"
        case BaseModel() as model:
            return f"`{model.model_dump()['name']}`" if "name" in model.model_fields_set else ""
        case time() as moment:
            return f'`"{moment:%H:%M}"`'
        case value if value in (None, "", (), {}):
            return ""
        case value:
            return "`{}`".format(json.dumps(value).replace('"', ""))


def _allowed(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal or _is(field.annotation, Enum):
        choices: Any = get_args(field.annotation) or field.annotation
        return ", ".join(f"`{choice}`" for choice in choices)
    bounds = (
        (word, getattr(rule, name)) for rule in field.metadata for name, word in _BOUNDS.items() if hasattr(rule, name)
    )
    return " ".join(f"{word} {bound:,}" for word, bound in bounds)


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "What `--help` says of each. [Running a study](running-a-study.md#output) has the output formats and exit statuses."
    yield from _helps(typer.main.get_command(app), "counsel-lab")


def _helps(command: Any, name: str) -> Iterator[str]:
    for word, each in getattr(command, "commands", {}).items():
        yield from _helps(each, f"{name} {word}")
    if not hasattr(command, "commands"):
        context = command.context_class(command, info_name=name, terminal_width=120, help_option_names=[])
        yield f"## `{name.partition(' ')[2]}`"
        yield f"```\n{command.get_help(context)}\n```"


def _columns() -> Iterator[str]:
    yield "# Exported columns"
    yield (
        "Every study's [export](export.md) has these, in this order. Its questionnaires add their scores to "
        "`participants` and `visits`, and its own `codebook` lists those too."
    )
    for table, columns in codebook_table(fixed_columns()).fillna("").groupby("table", sort=False):
        yield f"## `{table}`"
        rows = [(f"`{name}`", *rest) for _, name, *rest in columns.itertuples(index=False)]
        yield _table(("Column", "Meaning", "Unit", "Range", "Values"), rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *rest])


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
