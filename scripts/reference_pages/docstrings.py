"""Reading docstrings from the source, including those under fields, which Python does not keep."""

import ast
import inspect
from functools import cache
from importlib import import_module
from itertools import pairwise

from pydantic import BaseModel

Member = ast.AnnAssign | ast.Assign | ast.FunctionDef | ast.AsyncFunctionDef


def prose(module: str) -> str:
    """A module's docstring after its first paragraph, which is for those who read the code."""
    _, text = inspect.cleandoc(import_module(module).__doc__ or "").split("\n\n", 1)
    return text


@cache
def definition(owner: type) -> ast.ClassDef:
    [found] = ast.parse(inspect.getsource(owner)).body
    assert isinstance(found, ast.ClassDef)
    return found


def about(owner: type) -> str:
    """The class's own docstring, and never an inherited one."""
    return ast.get_docstring(definition(owner)) or ""


def documented(owner: type) -> dict[str, tuple[Member, str]]:
    """By name, each field and method that the class itself defines with a docstring, and that docstring."""
    found: dict[str, tuple[Member, str]] = {}
    for member, following in pairwise([*definition(owner).body, None]):
        match member, following:
            case (ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)])) as field, ast.Expr(
                ast.Constant(str(text))
            ):
                found[name] = field, text
            case (ast.FunctionDef() | ast.AsyncFunctionDef()) as method, _ if told := ast.get_docstring(method):
                found[method.name] = method, told
    return found


def meanings(model: type[BaseModel]) -> dict[str, str]:
    """Of its fields, inherited ones included. Pydantic could read them itself, but would do so at every start."""
    owners = reversed(model.__mro__[: model.__mro__.index(BaseModel)])
    return {name: text for owner in owners for name, (_, text) in documented(owner).items()}
