"""An optional layer: the names that dslim/bert-base-NER finds in English."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

import regex

from core.errors import InputError
from core.llm.hub import download
from study_protocol.privacy.redaction.proposals import passages, vetted
from study_protocol.privacy.redaction.spans import DetailKind, Term, fold

_MODEL = "dslim/bert-base-NER"
_LABELS = {"PER": DetailKind.PERSON, "LOC": DetailKind.PLACE, "ORG": DetailKind.ORGANIZATION}
# The model reads 512 pieces of words, and no character is more than one.
_PASSAGE_CHARACTERS = 500
_CHINESE = regex.compile(r"\p{Han}+")  # which the model cannot read, and would tag at random


def terms_by_ner(texts: Sequence[str]) -> list[Term]:
    """Terms for `hide`. The model is downloaded at first use."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(
            "The NER model needs the `ner` extra. In Counsel Lab's folder, run: python3 scripts/install.py ner"
        )
    tagger = _tagger()
    found = [
        Term(line, label)
        for passage in (_CHINESE.sub("\n", fold(each)) for each in passages(texts, _PASSAGE_CHARACTERS))
        for entity in tagger(passage)
        if (label := _LABELS.get(entity["entity_group"]))
        for line in passage[entity["start"] : entity["end"]].splitlines()
    ]
    return vetted(found, texts)


@cache
def _tagger() -> Any:
    folder = download(_MODEL, ["config.json", "model.safetensors", "tokenizer_config.json", "vocab.txt"])[
        "config.json"
    ].parent
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers.pipeline("token-classification", str(folder), aggregation_strategy="first")
