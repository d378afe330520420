"""An optional layer: the names that dslim/bert-base-NER finds in English."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

import regex

from core.errors import InputError
from core.llm.hub import download
from study_protocol.privacy.redaction.proposals import passages, vetted
from study_protocol.privacy.redaction.spans import DetailKind, Term, fold

if TYPE_CHECKING:
    from study_protocol.privacy.redaction.bert import Tagger

_MODEL = "dslim/bert-base-NER"
_LABELS = {"PER": DetailKind.PERSON, "LOC": DetailKind.PLACE, "ORG": DetailKind.ORGANIZATION}
# The model reads 512 pieces of words, and no character is more than one.
_PASSAGE_CHARACTERS = 500
_WORD = regex.compile(r"[[\p{L}\p{M}\p{N}]--\p{Han}]+|\p{P}", regex.VERSION1)


def terms_by_ner(texts: Sequence[str]) -> list[Term]:
    """Terms for `hide`. The model is downloaded at first use."""
    if find_spec("safetensors") is None:
        raise InputError(
            "The NER model needs the `ner` extra. In Counsel Lab's folder, run: uv sync --inexact --extra ner"
        )
    tagger = _tagger()
    found = [term for passage in passages(texts, _PASSAGE_CHARACTERS) for term in _entities(tagger, fold(passage))]
    return vetted(found, texts)


def _entities(tagger: "Tagger", passage: str) -> Iterator[Term]:
    words = list(_WORD.finditer(passage))
    tags = tagger([word[0] for word in words])
    start = None
    for word, tag, following in zip(words, tags, [*tags[1:], "O"], strict=False):
        if label := _LABELS.get(tag[2:]):
            start = word.start() if start is None else start
            if following != f"I-{tag[2:]}" or passage.startswith("\n", word.end()):
                yield Term(passage[start : word.end()], label)
                start = None


@cache
def _tagger() -> "Tagger":
    from study_protocol.privacy.redaction.bert import Tagger

    return Tagger(download(_MODEL, ["config.json", "model.safetensors", "vocab.txt"])["config.json"].parent)
