"""Any counselor's trace or memory, as nested lists."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

OUTLINE_CSS = """
.trace, .trace * { font-size: .8rem !important; line-height: 1.35 !important; overflow-wrap: anywhere }
.trace ul { margin: 0; padding-left: 1rem }
.trace li { margin: 0 !important; padding: 0 !important; white-space: pre-wrap }
"""


def outline(value: Any) -> str:
    """What is empty is left out, so it is "" if all is."""
    if not isinstance(value, Mapping | list):
        return "" if value is None else escape(str(value))
    return f"<ul>{entries}</ul>" if (entries := "".join(_entries(value))) else ""


def _entries(value: Mapping[str, Any] | list[Any]) -> Iterator[str]:
    if isinstance(value, Mapping):
        named = [(f"<b>{escape(name.replace('_', ' '))}:</b> ", inner) for name, inner in value.items()]
    else:
        named = [(f"<b>{n}</b>" * isinstance(inner, Mapping | list), inner) for n, inner in enumerate(value, 1)]
    return (f"<li>{name}{shown}</li>" for name, inner in named if (shown := outline(inner)))
