"""What a study's language leaves untranslated, or unwatched."""

import re
from collections.abc import Iterator
from pathlib import Path

from core.files.reading import YamlFile, read_text
from core.safety.script import LANGUAGES, Script, load_script
from study_protocol.instruments import Instrument, instrument_keys, load_instrument
from study_protocol.protocol.design import ENGLISH_TEXT, PAGES, Design
from study_protocol.protocol.scaffold import TEMPLATES, TITLES

Caution = tuple[bool, str]
_NAMES = {"en": "English", "zh": "Chinese"}
_CHINESE = re.compile(r"[\u3400-\u9fff]")


def language_cautions(design: Design) -> list[Caution]:
    """Each message comes after whether it must keep the study from going live."""
    language = design.protocol.language
    found = [*_pages(design)]
    if language != "en":
        found += [*_questionnaires(design), *_labels(design)]
    if language not in LANGUAGES:
        found += [*_own_files(design), *_risk(design)]
    return found


def _pages(design: Design) -> Iterator[Caution]:
    language = design.protocol.language
    for name in PAGES:
        text, ours = design.files[name], TEMPLATES / language / name
        advice = f"Translate it, or copy {ours} over it." if language in TITLES else "Translate it."
        drafts = [other for other in TITLES if other != language and _is_mostly(text, TEMPLATES / other / name)]
        if drafts:
            yield True, f"{name} is still the {_NAMES[drafts[0]]} draft, and the language is {language}. {advice}"
        elif language == "zh" and not _CHINESE.search(text):
            yield True, f"{name} is not in Chinese. {advice}"


def _is_mostly(text: str, draft: Path) -> bool:
    lines = set(filter(None, read_text(draft).splitlines()))
    return 2 * len(lines.intersection(text.splitlines())) >= len(lines)


def _questionnaires(design: Design) -> Iterator[Caution]:
    language, shipped = design.protocol.language, instrument_keys()
    for key in dict.fromkeys(key for _, key in design.protocol.questionnaires.asked):
        shown = _shown(design.instruments[key])
        advice = f"Load a translation with `counsel-lab wording DIR {key} FILE`."
        # A single word, such as "No" or "Student", may well be the same in both languages.
        if key in shipped and any(" " in text for text in shown & _shown(load_instrument(key))):
            yield True, f"The questionnaire '{key}' still has English wording. {advice}"
        elif language == "zh" and (odd := sorted(filter(_lacks_chinese, shown))):
            yield False, f"The questionnaire '{key}' has wording that is not Chinese, such as '{odd[0]}'. {advice}"


def _shown(instrument: Instrument) -> set[str]:
    parts = ((item.text, item.left, item.right, item.group, *item.labels.values()) for item in instrument.items)
    return {instrument.title, instrument.instructions}.union(*parts)


def _labels(design: Design) -> Iterator[Caution]:
    protocol, safety = design.protocol, design.protocol.safety
    shown = {"title": [protocol.title], "safety.alerts.hours": [safety.alerts.hours or ""]}
    shown["safety.crisis_lines"] = [line.place + line.line for line in safety.crisis_lines]
    questions = [it.ask + it.explain for it in protocol.consent.questions]
    shown |= {"consent": written} if (written := [*protocol.consent.optional.values(), *questions]) else {}
    if protocol.language != "zh":
        yield False, f"Participants read these settings, so see that they are translated: {', '.join(shown)}."
    elif odd := [name for name, texts in shown.items() if any(map(_lacks_chinese, texts))]:
        yield False, f"Participants read these settings, so write them in Chinese: {', '.join(odd)}."
    for key, role in design.roles.items():
        if role.description[protocol.language] == role.description.get("en"):
            yield False, f"The role '{key}' is described in English. Add '{protocol.language}' to personas/{key}.yaml."


def _lacks_chinese(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _CHINESE.search(text)


def _own_files(design: Design) -> Iterator[Caution]:
    name = f"{design.protocol.language}.yaml"
    own, english = YamlFile.read(design.folder / "text" / name).data, YamlFile.read(ENGLISH_TEXT).data
    lines = english | (own if isinstance(own, dict) else {})
    pairs = {
        f"text/{name}": (lines, english),
        f"safety/{name}": (_entries(design.script), _entries(load_script(TEMPLATES, "en"))),
    }
    for file, (theirs, ours) in pairs.items():
        if left := [key for key, text in ours.items() if theirs[key] == text and _is_prose(text)]:
            listed = ", ".join(left[:5]) + (f" and {len(left) - 5} more" if len(left) > 5 else "")
            yield True, f"{file} lacks these entries, or has them in English: {listed}. Translate them."


def _entries(script: Script) -> dict[str, object]:
    groups = ((name, entry if isinstance(entry, dict) else {"": entry}) for name, entry in script.model_dump().items())
    return {f"{name}.{key}".rstrip("."): words for name, group in groups for key, words in group.items()}


def _is_prose(text: object) -> bool:
    """Of two words or more, apart from what is filled in, since a shorter line may need no translating."""
    return len(re.findall(r"[A-Za-z]+", re.sub(r"{\w+}", "", str(text)))) > 1


def _risk(design: Design) -> Iterator[Caution]:
    protocol = design.protocol
    limit = (
        f"The local risk screen, the guard on replies and the anonymizer read only English and Chinese. In "
        f"'{protocol.language}', finding risk in what people write rests on the model's check, and stops if it fails."
    )
    if protocol.safety.accept_unscreened_language:
        yield False, limit
    else:
        yield True, f"{limit} Once your clinician accepts this, set safety.accept_unscreened_language to true."
    if (model := protocol.risk_model).is_bundled:
        yield True, f"'{model.name}' is too small to be the only check for risk. Set safety.model."
    elif model.is_small:
        advice = "Set safety.model, or give it `small: false` if it is a capable model."
        yield True, f"'{model.name}' is treated as small, so it cannot be the only check for risk. {advice}"
