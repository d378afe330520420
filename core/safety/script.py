"""The words of the safety layer, which need no model."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from core.datafiles import Settings, YamlFile
from core.errors import InputError

Line = Annotated[str, Field(min_length=1)]
Variants = Annotated[tuple[Line, ...], Field(min_length=1)]


class FirstWords(Settings):
    suicide: Variants
    self_harm: Variants
    overdose: Variants
    harm_to_others: Variants
    abuse: Variants
    panic: Variants
    unknown: Variants


class Script(Settings):
    first: FirstWords
    lines: Line
    lines_reminder: Line
    ask_safe: Variants
    yes_or_no: Line
    unsafe: Variants
    listening: Variants
    steps: Variants
    confirm: Variants
    passed: Variants
    open: Variants
    close: Variants
    withheld: Variants
    withheld_open: Variants
    withheld_close: Variants
    watched_by_nobody: Line
    watched: Line


def load_script(folder: Path, language: str) -> Script:
    """A study can reword any entry, and can empty none."""
    shipped, path = YamlFile.read(Path(__file__).parent / f"text/{language}.yaml"), folder / f"safety/{language}.yaml"
    if not path.exists():
        return shipped.validate(Script)
    own = YamlFile.read(path)
    if not isinstance(own.data, dict):
        raise InputError(f"{path} should hold entries such as 'ask_safe: [Are you safe right now?]'.")
    merged = shipped.data | own.data
    if isinstance(merged["first"], dict):
        merged["first"] = shipped.data["first"] | merged["first"]
    return own.validate_part(Script, merged, ())
