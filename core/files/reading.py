"""Reading the text and YAML files that people write, with errors that name the line and the fix.

The encoding of a text file is detected, and valid UTF-8 is always read as UTF-8. A code page is a guess, so standard
error says which one was taken. The guess is good for sentences and poor for a few names, so save files as UTF-8 ("CSV
UTF-8" in Excel), or give a table's encoding with `--encoding`, which takes any of Python's codec names.
"""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, get_args

import chardet
from pydantic import (
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from core.errors import InputError
from core.files.limits import TEXT_BYTES, YAML_DEPTH, YAML_REPEATED_CHARACTERS, read_bytes
from core.files.written import AsWritten
from core.logs import log

Location = Sequence[str | int]
ModelT = TypeVar("ModelT", bound=BaseModel)
_PROBLEMS_SHOWN = 20
STORED = "stored"
"""The context for a file that was once in force, which must open with the meaning that it then had."""
# With cp1250 and cp949 to choose from too, chardet misreads many short lists of Western and Chinese names.
CODE_PAGES = "cp1252", "mac-roman", "gb18030", "big5", "cp932"
_ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", *CODE_PAGES
_NAME_IT = "Save it as UTF-8 or, if it is a command's table, name its encoding, as in --encoding cp1252."
_TOO_DEEP = f"this is nested over the limit of {YAML_DEPTH} levels. Check the brackets, indentation and aliases."


class Settings(BaseModel):
    """Base for what is read from a user's file: a misspelt key is an error, and `0800` will do for a text."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @field_validator("*", mode="wrap")
    @classmethod
    def _true_is_no_number(cls, given: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
        value = read(given)
        if info.context != STORED:
            _refuse_true_for_1(given, value, ())
        return value


def _refuse_true_for_1(given: object, value: object, at: Location) -> None:
    if isinstance(given, bool) and type(value) in (int, float):
        raise MisplacedError(at, f"should be a number, but {str(given).lower()} was given.")
    if isinstance(value, list | tuple):
        for index, pair in enumerate(zip(given if isinstance(given, list | tuple) else [given], value, strict=False)):
            _refuse_true_for_1(*pair, (*at, index))
    elif isinstance(given, dict) and isinstance(value, dict):
        for pair in zip(given.items(), value.items(), strict=False):
            for inner in zip(*pair, strict=True):
                _refuse_true_for_1(*inner, (*at, str(pair[0][0])))


class MisplacedError(ValueError):
    """Raised by a validator to point at one of the values below the model that it validates."""

    def __init__(self, location: Location, message: str) -> None:
        super().__init__(message)
        self.location = tuple(location)


def read_text(path: Path, most_bytes: int = TEXT_BYTES) -> str:
    return decode_text(read_bytes(path, most_bytes), str(path))


def decode_text(raw: bytes, name: str, encoding: str | None = None) -> str:
    """With Unix line ends. The encoding is detected unless it is given."""
    if not encoding:
        found = chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_ENCODINGS, compat_names=False)
        encoding = found["encoding"] or "utf-8"  # it names none for what it takes to be no text
        if encoding in CODE_PAGES and not raw.isascii():
            log.warning("%s is not UTF-8, so its letters may be wrong: %s is a guess. %s", name, encoding, _NAME_IT)
    try:
        text = raw.decode(encoding)
    except LookupError:
        raise InputError(
            f"--encoding: there is no encoding named '{encoding}'. Give one such as utf-8, cp1252 or gb18030."
        ) from None
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"{name}, line {line}: this is not text in {encoding}. {_NAME_IT}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"{name}, line {line}: this has a null byte, so it is not plain text in {encoding}. {_NAME_IT}"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that helps someone who wrote `word` where one of `choices` belongs."""
    names = list(choices)
    close = difflib.get_close_matches(word.lower(), names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."


@dataclass(frozen=True)
class YamlFile:
    """A parsed YAML document that can say on which line a value stands."""

    name: str
    text: str
    data: Any

    @classmethod
    def read(cls, path: Path, most_bytes: int = TEXT_BYTES) -> "YamlFile":
        return cls.parse(read_text(path, most_bytes), str(path))

    @classmethod
    def parse(cls, text: str, name: str) -> "YamlFile":
        yaml = YAML(typ="safe", pure=True)
        yaml.max_depth, yaml.Constructor = YAML_DEPTH, AsWritten
        try:
            if (root := yaml.compose(text)) is None:
                return cls(name, text, None)
            _check_aliases(name, root)
            return cls(name, text, yaml.constructor.construct_document(root))
        except MarkedYAMLError as error:
            raise InputError(_syntax_message(name, text, error)) from None
        except (YAMLError, ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{name} is not valid YAML: {str(error).splitlines()[0]}.") from None

    def validate(self, model: type[ModelT], context: str | None = None) -> ModelT:
        if not isinstance(self.data, dict):
            raise InputError(f"{self.name} should hold settings, written as 'name: value' a line.")
        return self.validate_part(model, self.data, (), context)

    def validate_part(self, model: type[ModelT], data: object, at: Location, context: str | None = None) -> ModelT:
        """Validate `data`, which stands at `at` in this file."""
        try:
            return model.model_validate(data, context=context)
        except ValidationError as error:
            problems = [_explain(model, detail) for detail in error.errors()[:_PROBLEMS_SHOWN]]
            lines = dict.fromkeys(self.describe((*at, *location), message) for location, message in problems)
            more = [f"And {left:,} more."] if (left := error.error_count() - len(problems)) else []
            raise InputError("\n".join([*lines, *more])) from None

    def describe(self, location: Location, message: str) -> str:
        """`message`, after the file, line and name of the setting that it concerns."""
        path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in location)
        return f"{self.name}, line {self._line(location)}: {f'{path}: ' if path else ''}{message}"

    @cached_property
    def _root(self) -> Any:
        return YAML(typ="safe", pure=True).compose(self.text)

    def _line(self, location: Location) -> int:
        node, line = self._root, 0
        for part in location:
            if isinstance(node, SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
            elif isinstance(node, MappingNode):
                for key, value in node.value:
                    if key.value == str(part):
                        node, line = value, key.start_mark.line
                        break
        return line + 1


def _check_aliases(name: str, root: Node) -> None:
    """An alias stands for a copy of what it names, so a few lines can stand for billions of values, or for no end."""
    seen, repeated = set[int](), 0

    def walk(node: Node, depth: int, written: Node) -> None:
        nonlocal repeated
        if id(node) in seen:
            repeated += 1 + (len(node.value) if isinstance(node, ScalarNode) else 0)
        else:
            seen.add(id(written := node))
        if depth > YAML_DEPTH or repeated > YAML_REPEATED_CHARACTERS:
            too_many = f"aliases repeat over the limit of {YAML_REPEATED_CHARACTERS:,} characters. Use fewer."
            raise InputError(
                f"{name}, line {written.start_mark.line + 1}: {_TOO_DEEP if depth > YAML_DEPTH else too_many}"
            )
        if not isinstance(node, ScalarNode):
            for inner in chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value:
                walk(inner, depth + 1, written)

    walk(root, 1, root)


def _syntax_message(name: str, text: str, error: MarkedYAMLError) -> str:
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    problem = str(error.problem)
    if isinstance(error, MaxDepthExceededError):
        return f"{name}, line {line}: {_TOO_DEEP}"
    if isinstance(error, DuplicateKeyError):
        return f"{name}, line {line}: {problem.split(' with value')[0]}. Keep only one of the two."
    if "'\\t'" in problem:
        return f"{name}, line {line}: YAML does not allow tabs here. Indent with spaces."
    if odd := re.search(r"(?m)^[\w ]*:\xa0|^ *\xa0", text):
        line = text.count("\n", 0, odd.start()) + 1
        return f"{name}, line {line}: this has a no-break space, as text copied from a web page does. Type the space again."
    began = error.context_mark.line + 1 if error.context_mark else line
    where = f"line {line}" if began >= line else f"lines {began} to {line}"
    return f"{name}, {where}: {problem}. Check the indentation, and put quotes around any text that has a colon in it."


def _explain(model: type[BaseModel], detail: ErrorDetails) -> tuple[Location, str]:
    location = tuple(part for part in detail["loc"] if part != "[key]")
    cause = detail.get("ctx", {}).get("error")
    if detail["type"] == "extra_forbidden":
        return location, f"there is no such setting. {suggest(str(location[-1]), _fields_at(model, location[:-1]))}"
    if detail["type"] == "missing":
        return location[:-1], f"'{location[-1]}' is missing. Add it."
    if isinstance(cause, ValueError):
        return (*location, *getattr(cause, "location", ())), str(cause)
    wanted = detail["msg"].removeprefix("Input ").replace("a valid ", "a ").replace("a integer", "a whole number")
    if detail["type"] in ("model_type", "dict_type"):
        wanted = "should be settings, indented below it as 'name: value' a line"
    elif detail["type"] in ("list_type", "tuple_type"):
        wanted = "should be a list, such as [first, second]"
    given = "nothing" if detail["input"] is None else f"{detail['input']!r:.60}"
    return location, f"{wanted.split(', unable')[0]}, but {given} was given."


def _fields_at(annotation: Any, location: Location) -> list[str]:
    """The field names of the model that `location` leads to, looking through lists, mappings and unions."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [name for inner in get_args(annotation) for name in _fields_at(inner, location)]
    for index, part in enumerate(location):
        if part in annotation.model_fields:
            return _fields_at(annotation.model_fields[part].annotation, location[index + 1 :])
    return list(annotation.model_fields)
