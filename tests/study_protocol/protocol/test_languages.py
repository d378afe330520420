import json
import re
import shutil
from pathlib import Path

import pytest

from core.errors import InputError
from core.files.reading import YamlFile
from core.llm import ModelSpec
from study_protocol.protocol import load_design
from study_protocol.protocol.design import ENGLISH_TEXT
from study_protocol.protocol.languages import language_cautions
from study_protocol.protocol.scaffold import write_study

MODEL = ModelSpec(name="large", base_url="https://example.org/v1")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def blocking(folder):
    return "\n".join(message for blocks, message in language_cautions(load_design(folder)) if blocks)


def copy_as_told(folder):
    with pytest.raises(InputError) as caught:
        load_design(folder)
    for ours, own in re.findall(r"Copy (.+?) to (.+?), ", str(caught.value)):
        Path(own).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ours, own)
    return str(caught.value)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_new_study_needs_no_translating_and_states_a_retention_period_only_if_it_has_one(tmp_path, language):
    write_study(tmp_path, "ca-plus", MODEL, language=language)
    before = load_design(tmp_path)
    assert language_cautions(before) == []
    [provider] = before.providers.values()
    shown = before.consent.replace(provider, "") + before.debrief + before.protocol.title
    assert bool(re.search("[A-Za-z]", shown)) == (language == "en")
    edit(tmp_path / "protocol.yaml", "\ndays: 3", "\ndays: 3\nretention_days: 365")
    after = load_design(tmp_path).consent
    assert "365" in after
    assert len(after) > len(before.consent) + 20


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_drafts_call_the_buttons_what_the_pages_do(tmp_path, language):
    write_study(tmp_path, "ca-plus", MODEL, language=language)
    design, text = load_design(tmp_path), YamlFile.read(ENGLISH_TEXT.with_stem(language)).data
    assert f"**{text['your_study']}**" in design.consent
    for words in (design.consent, design.debrief):
        assert text["help_button"] in words


def test_setting_chinese_in_an_english_folder_says_what_is_still_english(tmp_path):
    write_study(tmp_path, "ca-plus", MODEL)
    edit(tmp_path / "protocol.yaml", "language: en", "language: zh")
    consent, debrief, settings = language_cautions(load_design(tmp_path))
    assert consent[0] and "consent.md is still the English draft" in consent[1]
    assert debrief[0] and "debrief.md is still the English draft" in debrief[1]
    assert not settings[0] and "title, safety.crisis_lines" in settings[1]


def test_the_errors_lead_to_a_study_in_another_language_which_must_acknowledge_its_limits(tmp_path):
    write_study(tmp_path, "ca-plus", MODEL)
    edit(protocol := tmp_path / "protocol.yaml", "language: en", "language: de")
    edit(protocol, "# roles:", "roles:")
    copy_as_told(tmp_path)
    assert "knowledge: false" in copy_as_told(tmp_path)
    edit(protocol, "counselor: caplus", "counselor: caplus\n    options: {knowledge: false}")
    assert load_design(tmp_path).roles["rebt"].title["de"] == "Direct and practical"
    for part in ("consent.md", "'phq9'", "text/de.yaml", "safety/de.yaml", "accept_unscreened_language"):
        assert part in blocking(tmp_path)

    edit(protocol, "\nsafety:\n", "\nsafety:\n  accept_unscreened_language: true\n")
    text = tmp_path / "text/de.yaml"
    text.write_text(json.dumps(dict.fromkeys(YamlFile.read(text).data, "Auf Deutsch")))
    assert "risk screen" not in blocking(tmp_path)
    assert "text/de.yaml" not in blocking(tmp_path)
    edit(tmp_path / "safety/de.yaml", "\nmedical_now:", "\n# medical_now:")
    with pytest.raises(InputError, match="'medical_now' is missing"):
        load_design(tmp_path)
