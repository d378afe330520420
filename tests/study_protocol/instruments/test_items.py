import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from study_protocol.instruments import Item, load_instrument

LIKERT = load_instrument("sus").items[0]
LINE = load_instrument("srs").items[0]
AGE, GENDER = load_instrument("intake").items[:2]
TEXT = Item(kind="text", text="Anything else?")


@pytest.mark.parametrize(
    ("item", "raw", "stored"),
    [
        (LIKERT, "4", 4.0),
        (LIKERT, 5, 5.0),
        (LINE, 0, 0.0),
        (LINE, 0.1 + 0.2, 0.3),
        (LINE, "7.3", 7.3),
        (AGE, " 18 ", 18.0),
        (TEXT, " =1+1 <b>\n", "=1+1 <b>"),
        (TEXT, 0, "0"),
        (TEXT, "cut off \ud83d", "cut off ?"),
        (TEXT, "a" * 5000, "a" * 5000),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_valid_answer_is_stored_in_one_form(item, raw, stored):
    assert item.parse(raw) == stored


@pytest.mark.parametrize("item", [LIKERT, LINE, AGE, GENDER, TEXT])
@pytest.mark.parametrize("raw", [None, "", "  "])
def test_unanswered_stays_unanswered(item, raw):
    assert item.parse(raw) is None


@pytest.mark.parametrize(
    ("item", "raw", "message"),
    [
        *[(LIKERT, raw, "choose one of the options") for raw in (0, 6, 2.5, True, "Mostly agree", [3], -99)],
        *[(LINE, raw, "from 0 to 10") for raw in (float("nan"), "inf", -0.1, 10.1, False, "1_0", 10**400)],
        (LINE, 7.25, "steps of 0.1"),
        (AGE, 0, "from 1 to 100"),
        (AGE, "20.5", "whole number"),
        (GENDER, 5, "choose one of the options"),
        (TEXT, "a" * 5001, "5,000 characters"),
        (TEXT, True, "type your answer"),
        (TEXT, {"text": "hi"}, "type your answer"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_answer_is_refused_in_a_participants_terms(item, raw, message):
    with pytest.raises(InputError, match=message):
        item.parse(raw)


def test_a_choice_keeps_its_own_codes_and_order():
    item = Item(kind="choice", text="Again?", labels={1: "Yes", 0: "No", 9: "Unsure"})
    assert item.codes == [1, 0, 9]
    with pytest.raises(InputError):
        item.parse(5)


def test_a_band_starts_at_its_cut_point():
    levels = [AGE.level(age) for age in (24, 25, 34, 35, 50, None)]
    assert levels == ["under 25", "25 to under 35", "25 to under 35", "35 to under 50", "50 or more", "missing"]


def test_a_level_is_the_code_and_never_free_text():
    assert GENDER.level(2.0) == GENDER.level("2") == "2"
    assert TEXT.level("My name is Ana") == "answered"


@settings(derandomize=True, deadline=None, database=None)
@given(st.one_of(st.floats(), st.integers(), st.text(), st.floats(0, 10).map(lambda x: f"{x:.1f}")))
def test_whatever_a_line_accepts_is_one_of_its_points(raw):
    try:
        value = LINE.parse(raw)
    except InputError:
        value = None
    assert value in [None, *(tenths / 10 for tenths in range(101))]
