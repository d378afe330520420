"""The fields of a pydantic model, as a table with their defaults and what they allow."""

import inspect
import json
from collections.abc import Collection, Iterator
from datetime import time
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from scripts.reference_pages.docstrings import meanings
from scripts.reference_pages.markdown import anchor, codes, table

_EACH: dict[object, str] = {dict: ".NAME", tuple: "[]"}
_BOUNDS = {"ge": "from {:,}", "gt": "over {:,}", "le": "to {:,}", "lt": "to under {:,}", "max_length": "up to {:,}"}


def nested_tables(root: type[BaseModel], path: str = "", omit: Collection[str] = ()) -> Iterator[tuple[str, type, str]]:
    """The place in the file, the model and the table of `root`, and then of each model within it."""
    places, waiting = {root: path}, [root]
    for model in waiting:
        rows, meaning = [], meanings(model)
        for name, field in model.model_fields.items():
            if model is root and name in omit:
                continue
            shown = f"`{name}`"
            if inner := next((it for it in _parts(field.annotation) if _is(it, BaseModel)), None):
                if inner not in places:
                    each = _EACH.get(get_origin(field.annotation), "")
                    places[inner] = f"{places[model]}.{name}{each}".lstrip(".")
                    waiting.append(inner)
                shown = f"[{shown}]({anchor(places[inner])})"
            rows.append((shown, _default(field), _allowed(field), meaning[name]))
        yield places[model], model, table(("Name", "Default", "Allowed", "Meaning"), rows)


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in get_args(annotation):
        yield from _parts(part)


def _is(part: Any, kind: type) -> bool:
    return inspect.isclass(part) and not get_args(part) and issubclass(part, kind)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    match field.get_default(call_default_factory=True):
        case BaseModel() as model:
            return f"`{model.model_dump()['name']}`" if "name" in model.model_fields_set else ""
        case time() as moment:
            return f'`"{moment:%H:%M}"`'
        case value if value in (None, "", (), {}):
            return ""
        case float(number):
            return f"`{number:g}`"
        case value:
            return "`{}`".format(json.dumps(value).replace('"', ""))


def _allowed(field: FieldInfo) -> str:
    for part in _parts(field.annotation):
        if get_origin(part) is Literal or _is(part, Enum):
            return codes(get_args(part) or part)
    rules = ((words, getattr(rule, name, None)) for rule in field.metadata for name, words in _BOUNDS.items())
    bounds = " ".join(words.format(bound) for words, bound in rules if bound is not None)
    return f"{bounds} characters" if bounds and field.annotation is str else bounds
