import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.sentences import Splitter, sentences_in, split_sentences


@pytest.mark.parametrize(
    ("text", "complete", "rest"),
    [
        ("One. Two? Thr", ["One. ", "Two? "], "Thr"),
        ("It was 3.5 hours.", [], "It was 3.5 hours."),
        ("Ask Dr. Lee, e.g. today. Yes", ["Ask Dr. Lee, e.g. today. "], "Yes"),
        ('She said "no." Then', ['She said "no." '], "Then"),
        ("Try:\n1. Walk\n\n2. Rest", ["Try:\n", "1. Walk\n"], "\n2. Rest"),
        ("我很累。你呢？还", ["我很累。", "你呢？"], "还"),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(text, complete, rest):
    assert split_sentences(text) == (complete, rest)


@settings(derandomize=True)
@given(st.text(alphabet='ab1 .?"\n。'))
def test_no_character_is_lost(text):
    complete, rest = split_sentences(text)
    assert "".join(complete) + rest == text


@settings(derandomize=True)
@given(st.lists(st.sampled_from([".", "…", '" ', '"', " ", "\n", "a", "Dr", "1", ". ", ".*"])))
def test_a_text_is_split_alike_whole_and_in_pieces(pieces):
    splitter = Splitter()
    found = [sentence for piece in pieces for sentence in splitter.feed(piece)]
    assert (found, splitter.rest) == split_sentences("".join(pieces))


@pytest.mark.parametrize("run", ["…", ".", '."', "Dr. "])
def test_a_long_run_is_one_sentence(run):
    text = "well " + run * 9996
    assert split_sentences(text) == ([], text)
    assert split_sentences(f"{text}x. Then") == ([f"{text}x. "], "Then")


@pytest.mark.parametrize(
    "text", ['You said "it is over.', "Take about 2.", "Ask your Dr.", "It is **hard.", "Work vs."]
)
def test_a_sentence_that_may_go_on_is_not_ended_eagerly(text):
    assert Splitter().feed(text, eagerly=True) == []


@pytest.mark.parametrize("last", ["It is on Main St.", "7.", "No stop", "Done."])
def test_a_whole_text_keeps_its_last_sentence_however_that_ends(last):
    assert [each.strip() for each in sentences_in(f"Hello.\n{last}")] == ["Hello.", last]
