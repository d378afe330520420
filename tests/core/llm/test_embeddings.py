from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.errors import InputError
from core.llm.embeddings import _MiniLm, embed

TEXTS = {
    "en": ["I lie awake all night.", "My insomnia is getting worse.", "The invoice is due on Friday."],
    "zh": ["我晚上总是睡不着。", "最近一到晚上就失眠，睡不好。", "这张发票是周五到期的。"],
}
pytestmark = pytest.mark.parametrize("language", TEXTS)


def test_texts_on_one_subject_are_closer(language):
    awake, insomnia, invoice = embed(TEXTS[language], language)
    assert awake @ insomnia > awake @ invoice + 0.15


def test_any_text_gets_a_unit_row(language):
    rows = embed(["", " \n", "🙂", "\ud83d", "[SEP]", "的", "word 词语 " * 5000], language)
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert embed([], language).shape == (0, rows.shape[1])


def test_a_vector_depends_on_neither_its_batch_nor_its_thread(language, monkeypatch):
    monkeypatch.setattr(_MiniLm, "__call__", _MiniLm.__call__.__wrapped__)  # other tests embed a text once
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: embed([text], language)[0], TEXTS[language] * 4))
    assert np.array_equal(alone, embed(TEXTS[language] * 4, language))


def test_both_ends_of_a_long_text_count(language):
    topic, _, filler = TEXTS[language]
    long = f" {filler} " * 100
    wanted, neither, first, last = embed([topic, long, topic * 10 + long, long + topic * 10], language)
    assert min(first @ wanted, last @ wanted) > neither @ wanted + 0.03


def test_another_language_is_refused(language):
    with pytest.raises(InputError, match="en or zh"):
        embed(TEXTS[language], "fr")
