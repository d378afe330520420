import sys

import pytest

from core.errors import InputError
from study_protocol.privacy.redaction import DetailKind, Term, terms_by_ner


@pytest.mark.extras
def test_tagged_words_become_terms_even_far_into_a_long_text():
    assert terms_by_ner(["", "我很好", "so, " * 300 + "我很好 My friend Ngozi Eze lives in Lagos."]) == [
        Term("Ngozi Eze", DetailKind.PERSON),
        Term("Lagos", DetailKind.PLACE),
    ]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"install\.py ner"):
        terms_by_ner(["Hello"])
