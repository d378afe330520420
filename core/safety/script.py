"""The words of the safety layer, which need no model.

`safety/LANGUAGE.yaml` in the study's folder rewords any entry of the safety script, `core/safety/text/en.yaml`, and can
empty none. In a language other than English or Chinese, it must give them all.
"""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from core.errors import InputError
from core.files.reading import Settings, YamlFile
from core.safety.check_in import Answer, State
from core.safety.screen import Category

LANGUAGES = ("en", "zh")
"""Those that the safety layer can read, and has a script for."""
SCRIPTS = Path(__file__).with_name("text")
_RETIRED = "lines_reminder", "yes_or_no", "means_safe", "means_unsafe", "confirm", "passed"

Line = Annotated[str, Field(min_length=1)]
Variants = Annotated[tuple[Line, ...], Field(min_length=1)]


class ByCategory(Settings):
    suicide: Variants
    self_harm: Variants
    overdose: Variants
    harm_to_others: Variants
    abuse: Variants
    unknown: Variants

    def about(self, category: Category | None) -> Variants:
        return getattr(self, category or "unknown", self.unknown)


class FirstWords(ByCategory):
    panic: Variants
    methods: Variants


class Buttons(Settings):
    safe: Line
    unsure: Line
    unsafe: Line


class Script(Settings):
    language: str
    check_in: ByCategory
    buttons: Buttons
    lines: Line
    first: FirstWords
    ask_safe: Variants
    unsafe: Variants
    ask_more: Variants
    listening: Variants
    steps: Variants
    use_buttons: Variants
    medical: Line
    medical_buttons: Buttons
    medical_now: Line
    open: Variants
    close: Variants
    withheld: Variants
    withheld_at_risk: Line
    withheld_open: Variants
    withheld_close: Variants
    watched_by_nobody: Line
    watched: Line
    alerted: Line

    def labels(self, state: State) -> dict[Answer, str]:
        buttons = self.medical_buttons if state is State.CONFIRMING else self.buttons
        return {Answer(name): label for name, label in buttons}


def load_script(folder: Path, language: str) -> Script:
    """The shipped entries, under the study's own."""
    shipped = YamlFile.read(SCRIPTS / f"{language}.yaml").data if language in LANGUAGES else {}
    path = folder / f"safety/{language}.yaml"
    if shipped and not path.exists():
        return Script(**shipped, language=language)
    own = YamlFile.read(path)
    if not isinstance(own.data, dict):
        raise InputError(f"{path} should hold entries such as 'ask_safe: [Are you safe right now?]'.")
    merged = shipped or _from_first_release(own.data)
    for name, entry in own.data.items():
        is_group = isinstance(entry, dict) and isinstance(merged.get(name), dict)
        merged[name] = merged[name] | entry if is_group else entry
    kept = {name: entry for name, entry in merged.items() if name not in _RETIRED}
    return own.validate_part(Script, kept | {"language": language}, ())


def _from_first_release(old: dict[str, Any]) -> dict[str, Any]:
    """A translation made before there were buttons still opens, with its own words in the entries that it lacks."""
    try:
        first, ask = old["first"], old["ask_safe"]
        buttons = {"safe": old["means_safe"][0], "unsure": "?", "unsafe": old["means_unsafe"][0]}
        return {
            "check_in": {name: [f"{first['unknown'][0]} {ask[0]}"] for name in ByCategory.model_fields},
            "first": {"methods": first["unknown"]},
            "buttons": buttons,
            "medical_buttons": buttons,
            "medical": f"{first['overdose'][0]} {ask[0]}",
            "medical_now": first["overdose"][0],
            "ask_more": old["listening"],
            "use_buttons": ask,
            "withheld_at_risk": old["listening"][0],
            "alerted": old["watched"],
        }
    except (LookupError, TypeError):
        return {}
