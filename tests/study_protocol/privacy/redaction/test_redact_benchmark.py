from benchmarks.redact import changed_words, is_removed
from study_protocol.privacy.redaction import Piece

PIECES = [Piece("Ask ", None), Piece("Ada", "[Person 1]"), Piece("'s Bo, or ", None), Piece("Bo", "[Person 2]")]


def test_a_detail_counts_as_removed_only_if_none_of_it_is_left_anywhere():
    assert [is_removed(detail, PIECES) for detail in ("Ada", "Ada's Bo", "Bo", "Cy")] == [True, False, False, False]


def test_a_word_is_changed_if_any_of_it_is_masked():
    assert list(changed_words(PIECES)) == [False, True, False, False, True]
