import re

import pytest

from core.errors import InputError
from study_protocol.instruments import (
    Instrument,
    ItemKind,
    Wording,
    install_wording,
    instrument_keys,
    load_instrument,
    score,
)

WORDING_EXAMPLE = """\
title: The heading that respondents see
instructions: The official instructions
labels: [Label for 0, Label for 1, Label for 2, Label for 3]  # or by code, both ends at least: {0: First, 3: Last}
items:
  - First item
  - Second item
  - Third item
  - Fourth item
  - Fifth item
  - Sixth item
  - text: Seventh item  # an item may give its own labels, left, right and group
    group: A heading
"""
OWN_EXAMPLE = """\
name: Evening check-in
title: Before you go  # the heading that respondents see
instructions: Think about today.
response:  # shared by every item that names no other kind
  kind: likert
  labels: [Never, Rarely, Sometimes, Often, Always]  # coded from 1, or from min if you give one
items:
  - I felt hopeful.
  - I felt stuck.
  - text: Please choose "Often" here.
    expected: 4
  - {kind: line, text: How rested are you?, min: 0, max: 10, step: 0.5, left: Worn out, right: Fresh}
  - {kind: bipolar, min: 1, max: 7, left: Alone, right: Connected}
  - {kind: choice, name: place, text: Where are you now?, labels: [At home, At work, Elsewhere]}
  - {kind: number, name: sleep, text: How many hours did you sleep?, min: 0, max: 24, bands: [6, 9]}
  - {kind: text, text: Is there anything you would like to add?, optional: true}
scores:
  total: {method: mean, items: [1, 2], reverse: [2]}
  passed: {method: check, items: [3]}
"""


def write_own(folder, text, name="own.yaml"):
    (folder / "instruments").mkdir(exist_ok=True)
    (folder / "instruments" / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("key", instrument_keys())
def test_a_stored_definition_reads_back_the_same(key):
    instrument = load_instrument(key)
    stored = Instrument.model_validate_json(instrument.model_dump_json())
    assert stored == instrument
    assert stored.version == instrument.version
    assert re.fullmatch("[0-9a-f]{12}", stored.version)


@pytest.mark.parametrize(
    "key",
    sorted(
        set(instrument_keys()) - {"intake", "attention", "recent_intent", "mood", "counseling_skills", "reply_quality"}
    ),
)
def test_a_published_instrument_is_cited_and_labelled_as_a_stand_in(key):
    instrument = load_instrument(key)
    assert instrument.wording is Wording.stand_in
    assert re.search(r"\(\d{4}\)", instrument.citation)
    assert instrument.terms and "stand-in" not in instrument.terms  # they are shown beside the official wording too


@pytest.mark.parametrize("key", instrument_keys())
def test_nothing_that_respondents_read_names_a_system_or_an_arm(key):
    shown = load_instrument(key).model_dump_json(include={"title", "instructions", "items"})
    assert not re.search(r"CA\+|caplus|baseline|\bsystem\b", shown, re.IGNORECASE)


def test_only_the_two_week_scales_are_unfit_for_daily_use():
    assert [key for key in instrument_keys() if not load_instrument(key).daily] == ["gad7", "phq9"]


@pytest.mark.parametrize(("key", "points"), [("paac", 7), ("ccs", 5)])
def test_raters_get_a_description_of_every_point(key, points):
    assert {tuple(item.labels) for item in load_instrument(key).items} == {tuple(range(1, points + 1))}


def test_every_intake_choice_can_be_declined():
    age, *choices = load_instrument("intake").items
    assert (age.name, age.min, age.max) == ("age", 1, 100)
    assert [item.labels[item.codes[-1]] for item in choices] == ["Prefer not to say"] * 6


def test_the_attention_check_expects_the_answer_that_it_asks_for():
    (item,) = load_instrument("attention").items
    assert f"“{item.labels[item.expected]}”" in item.text


def test_an_own_instrument_loads_and_scores(tmp_path):
    write_own(tmp_path, OWN_EXAMPLE)
    own = load_instrument("own", tmp_path)
    assert "own" in instrument_keys(tmp_path)
    assert own.wording is Wording.own
    assert {item.kind for item in own.items} == set(ItemKind) - {ItemKind.multiple}
    assert Instrument.model_validate_json(own.model_dump_json()) == own
    assert score(own, {1: 5, 2: 2, 3: 4, 8: "No"}) == {"total": 4.5, "passed": 1}


def test_yaml_wording_replaces_every_stand_in(tmp_path):
    (tmp_path / "gad7.yaml").write_text(WORDING_EXAMPLE, encoding="utf-8")
    gad7 = install_wording(tmp_path, "gad7", tmp_path / "gad7.yaml")
    assert (gad7.instructions, gad7.items[6].labels[0]) == ("The official instructions", "Label for 0")
    assert gad7.still_stand_in == ()


@pytest.mark.parametrize("name", ["sus.yaml", "SUS.yml"])
def test_a_studys_file_replaces_the_built_in_one(tmp_path, name):
    write_own(tmp_path, OWN_EXAMPLE, name)
    assert load_instrument("sus", tmp_path).name == "Evening check-in"
    assert load_instrument("sus").name == "System Usability Scale"


def test_an_edit_is_picked_up_as_a_new_version(tmp_path):
    write_own(tmp_path, OWN_EXAMPLE)
    before = load_instrument("own", tmp_path).version
    write_own(tmp_path, OWN_EXAMPLE + "# only a comment\n")
    assert load_instrument("own", tmp_path).version == before
    write_own(tmp_path, OWN_EXAMPLE.replace("stuck", "trapped"))
    assert load_instrument("own", tmp_path).version != before


@pytest.mark.parametrize(("key", "hint"), [("phq-9", "phq9"), ("SUS", "sus"), ("../data/sus", "lower-case")])
def test_an_unknown_key_gets_a_suggestion(key, hint):
    with pytest.raises(InputError, match=f"no instrument .*{hint}"):
        load_instrument(key)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("items: [1, 2],", "items: [1, 2, 9],", "line 18: .*no item 9"),
        ("items: [1, 2],", "items: [1, 2, 8],", "line 18: .*item 8 is free text"),
        ("items: [1, 2],", "items: [1, 2, 2],", "line 18: .*each of them once"),
        ("reverse: [2]", "reverse: [4]", "line 18: .*item 4 is reversed"),
        ("reverse: [2]", "max_missing: 2", "line 18: .*less than the number of items"),
        ("items: [3]", "items: [2]", "line 19: .*no 'expected'"),
        ("min: 0, max: 10", "min: 10, max: 10", "line 12: .*above min"),
        ("min: 0, max: 24", "max: 24", "line 15: .*both min and max"),
        ("step: 0.5", "step: 3", "line 12: .*steps of 3"),
        ("max: 7", "max: 7000", "line 13: .*Use kind: line"),
        ("name: sleep", "name: place", "line 15: .*item 6 has this name too"),
        ("name: sleep", "name: Hours slept", "line 15: .*lower-case"),
        ("bands: [6, 9]", "bands: [9, 6]", "line 15: .*should rise"),
        ("expected: 4", "expected: 6", "line 11: .*6 is not an answer"),
        (", right: Connected", "", "line 13: .*both poles"),
        ("[At home, At work, Elsewhere]", "[At home]", "line 14: .*two options"),
        ("text: Where are you now?, ", "", "line 14: .*'text' is missing"),
        ("optional: true", "optionl: true", "line 16: .*Did you mean 'optional'"),
        ("kind: likert", "kind: likert\n  max: 7", "line 7: .*run from 1 to 5, but max is 7"),
        ("kind: likert", "kind: lickert", "line 5: .*'likert'"),
        ("name: Evening", "key: other\nname: Evening", "line 1: .*file's name gives the key"),
    ],
)
def test_a_fault_in_an_instrument_file_is_reported_once_with_its_line(tmp_path, right, wrong, message):
    write_own(tmp_path, OWN_EXAMPLE.replace(right, wrong))
    with pytest.raises(InputError, match=f"own.yaml, {message}") as error:
        load_instrument("own", tmp_path)
    assert "\n" not in str(error.value)
