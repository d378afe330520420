import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.words import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("Well... I'm FINE,really—ok?", ["well", "i'm", "fine", "really", "ok"]),
        ("don't Don’t", ["don't", "don't"]),
        ("'quoted' ‘too’ my parents' _house_", ["quoted", "too", "my", "parents", "house"]),
        ("part-time - or--not", ["part-time", "or", "not"]),
        ("Café cafe\u0301 naïve", ["café", "café", "naïve"]),
        ("3.5 hours, $1,200 at 9:30. 1,2", ["3.5", "hours", "1,200", "at", "9:30", "1", "2"]),
        ("tired.Really", ["tired", "really"]),
        ("😞 👍🏽 ❤️ 👩‍👩‍👧 1️⃣ ℹ️ ㊗️ :-) ？！", []),
        ("sad😞today", ["sad", "today"]),
        ("我最近工作压力很大。", ["我", "最近", "工作", "压力", "很大"]),
        ("今天deadline，压力3.5倍", ["今天", "deadline", "压力", "3.5", "倍"]),
        ("मैं ठीक", ["मैं", "ठीक"]),
    ],
)
def test_text_is_split_into_lower_cased_words(text, expected):
    assert words(text) == expected


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.text())
def test_no_word_spans_a_space(first, second):
    assert words(f"{first} {second}") == words(first) + words(second)


def test_english_does_not_load_the_chinese_dictionary():
    code = "import sys; from core.text.words import words; words('hello'); print('rjieba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_pile_of_marks_is_cut_and_the_words_around_it_are_kept():
    assert words("Cafe\u0301 x" + "\u0316\u0301" * 5000 + " ok") == ["café", "x" + "\u0316" * 15 + "\u0301" * 15, "ok"]
