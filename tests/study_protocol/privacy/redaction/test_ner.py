import json
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file

from core.errors import InputError
from study_protocol.privacy.redaction import DetailKind, Term, ner, terms_by_ner

TAGS = ["O", "B-PER", "I-PER", "B-LOC"]
PIECES = {"[UNK]": "O", "[CLS]": "O", "[SEP]": "O", "Ngo": "B-PER", "##zi": "O", "Eze": "I-PER", "Jos": "B-LOC"}


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    """One layer that passes each piece's embedding through, and the embedding is its tag."""
    same, nothing = np.eye(4), np.zeros((4, 4))
    layer = "bert.encoder.layer.0"
    weights = {
        "bert.embeddings.word_embeddings.weight": same[[TAGS.index(tag) for tag in PIECES.values()]],
        "bert.embeddings.position_embeddings.weight": np.zeros((512, 4)),
        "bert.embeddings.token_type_embeddings.weight": nothing,
        "classifier.weight": same,
    }
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        weights[f"{layer}.attention.{name}.weight"] = nothing
    for name in ("intermediate", "output"):
        weights[f"{layer}.{name}.dense.weight"] = nothing
    for name in ("bert.embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = np.ones(4)
    weights |= {name.replace("weight", "bias"): np.zeros(4) for name in weights}
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, tmp_path / "model.safetensors")
    config = {
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "layer_norm_eps": 1e-12,
        "id2label": dict(enumerate(TAGS)),
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "vocab.txt").write_text("\n".join(PIECES))
    monkeypatch.setattr(ner, "download", lambda repository, files: {name: tmp_path / name for name in files})
    ner._tagger.cache_clear()
    yield
    ner._tagger.cache_clear()


def test_tagged_words_become_terms_even_far_into_a_long_text(tiny_model):
    assert terms_by_ner(["", "我很好", "so, " * 900 + "Ngozi Eze is in Jos"]) == [
        Term("Ngozi Eze", DetailKind.PERSON),
        Term("Jos", DetailKind.PLACE),
    ]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    with pytest.raises(InputError, match="--extra ner"):
        terms_by_ner(["Hello"])
