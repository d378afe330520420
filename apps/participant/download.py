"""A participant's copy of their data, in the study's language."""

from collections.abc import Mapping
from typing import Any

_CODED = ("role", "input_mode", "action", "chosen")


def in_their_words(data: Any, text: Mapping[str, str], name: str = "") -> Any:
    """Our names and codes are translated. What people wrote, a roster's column names included, stays as it is."""
    if isinstance(data, list):
        return [in_their_words(each, text) for each in data]
    if isinstance(data, dict) and name != "details":
        return {text.get(f"download_{key}", key): in_their_words(each, text, key) for key, each in data.items()}
    return text.get(f"download_{data}", data) if name in _CODED else data
