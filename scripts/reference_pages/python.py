"""python.md: the names that a counselor of one's own may use."""

import ast
import re
from collections.abc import Iterator
from enum import Enum

from core import counselors, errors, llm
from core.counselors.registry import GROUP
from core.llm.prompt import MOST_TOKENS
from core.safety import screen
from scripts.reference_pages.docstrings import Member, about, documented
from scripts.reference_pages.markdown import codes, table

_FIRST = ["Counselor", "Options", "Memory", "Turn", "Message", "Role", "Move", "Setting", "Schedule"]
PUBLIC = {
    counselors: list(dict.fromkeys([*_FIRST, *counselors.__all__])),
    llm: ["Gateway", "Prompt", "Chat"],
    screen: ["Finding", "Risk", "Category"],
    errors: ["ModelError"],
}
_INTERNAL = {"Gateway": ("systems", "repaired", "note"), "Prompt": ("messages", "fit")}
_EMPTY = {"field(default_factory=dict)": "{}", "field(default_factory=Schedule)": "Schedule()"}


def page() -> Iterator[str]:
    yield "# Python interface"
    yield (
        "These are the public names for writing a counselor, and everything else is internal. A package offers its "
        f"subclass of `Counselor` as an entry point in the group `{GROUP}`, and an arm names that "
        "entry point as its `counselor`."
    )
    for module, names in PUBLIC.items():
        yield f"## `{module.__name__}`"
        for name in names:
            yield from _class(getattr(module, name))


def _class(owner: type) -> Iterator[str]:
    name = owner.__name__
    yield from (f"### `{name}`", about(owner))
    if issubclass(owner, Enum):
        yield f"Its members are {codes(each.name for each in owner)}. Each equals its name in lower case."
    elif members := [
        it for key, it in documented(owner).items() if key not in _INTERNAL.get(name, ()) and _is_public(key)
    ]:
        yield table(("Member", "Meaning"), [(f"`{_signature(member)}`", text) for member, text in members])


def _is_public(name: str) -> bool:
    return name == "__init__" or not name.startswith("_")


def _signature(member: Member) -> str:
    """As it is written in the source, without `self`, and with each type variable as its base."""
    if isinstance(member, ast.AnnAssign | ast.Assign):
        text = ast.unparse(member)
        for written, shown in _EMPTY.items():
            text = text.replace(written, shown)
    elif "property" in map(ast.unparse, member.decorator_list):
        text = f"{member.name}: {member.returns and ast.unparse(member.returns)}"
    else:
        arguments = ast.unparse(member.args).removeprefix("self").removeprefix(", ").replace("=", " = ")
        text = f"{member.name}({arguments}) -> {member.returns and ast.unparse(member.returns)}"
        text = f"async {text}" if isinstance(member, ast.AsyncFunctionDef) else text
    return re.sub(
        r"\b(Memory|Options)T\b", r"\1", text.replace("[MemoryT]", "").replace("MOST_TOKENS", str(MOST_TOKENS))
    )
