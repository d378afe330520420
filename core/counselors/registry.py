"""Finding counselors by name. Built-in ones and third parties' come through the same entry points."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from core.counselors.interface import Counselor
from core.errors import InputError
from core.files.reading import suggest

GROUP = "counsel_lab.counselors"


@cache
def counselor_class(name: str) -> type[Counselor[Any, Any]]:
    installed = entry_points(group=GROUP)
    if name not in installed.names:
        raise InputError(f"no counselor named '{name}' is installed. {suggest(name, sorted(installed.names))}")
    try:
        found = installed[name].load()
    except Exception as error:
        raise InputError(f"the counselor '{name}' could not be imported: {error!r}. Reinstall its package.") from None
    if not (isinstance(found, type) and issubclass(found, Counselor)):
        raise InputError(f"{installed[name].value} should be a subclass of core.counselors.Counselor.")
    return found
