"""Texts as vectors, made on this machine: by a small model for English, and from character n-grams for Chinese."""

import os
import threading
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from core.errors import InputError, ModelError
from core.llm.hub import download
from core.text.words import normalized

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
_ENGLISH_WIDTH, _CHINESE_WIDTH = 384, 4096
_MAX_TOKENS = 256
_RUN = regex.compile(r"(?P<chinese>\p{Han}+)|[[\p{L}\p{N}]--\p{Han}]+", regex.VERSION1)
# Grammar words are in nearly every sentence, and would outweigh what a sentence is about.
_GRAMMAR = frozenset("的了是我你他她它们在有不也都就和与很这那个一么什吗呢吧啊着得地把被又还要会说到来去")
_loading = threading.Lock()


def embed(texts: Sequence[str], language: str = "en") -> NDArray[np.float32]:
    """A unit row for each text, so that a dot product is a cosine. Rows of different languages cannot be compared."""
    if language not in ("en", "zh"):
        raise InputError(f"There are no embeddings for the language '{language}'. Choose en or zh.")
    rows = np.empty((len(texts), _ENGLISH_WIDTH if language == "en" else _CHINESE_WIDTH), np.float32)
    # The model quantizes its activations over a whole batch, so in a batch each text would shift the others.
    for index, text in enumerate(texts):
        rows[index] = _english(text) if language == "en" else _chinese(text)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


class _MiniLm:
    def __init__(self) -> None:
        # It is read at import, and the library's own switch comes too late to stop a first report.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        files = download(REPOSITORY, [_WEIGHTS, _TOKENIZER])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            self._tokenizer = Tokenizer.from_file(str(files[_TOKENIZER]))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._session = onnxruntime.InferenceSession(files[_WEIGHTS], options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            folder = files[_TOKENIZER].parents[2]
            raise ModelError(f"The embedding model cannot be loaded. Delete {folder} to download it again.") from error

    def __call__(self, text: str) -> NDArray[np.float32]:
        ids = self._tokenizer.encode(text.encode(errors="replace").decode()).ids
        if len(ids) > _MAX_TOKENS:
            # People put what matters at the start or the end.
            ids = ids[: _MAX_TOKENS // 2] + ids[-_MAX_TOKENS // 2 :]
        batch = np.array([ids], np.int64)
        feed = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
        vector: NDArray[np.float32] = self._session.run(None, feed)[0][0].mean(axis=0)
        return vector


_mini_lm = cache(_MiniLm)


def _english(text: str) -> NDArray[np.float32]:
    with _loading:
        model = _mini_lm()
    return model(text)


def _chinese(text: str) -> NDArray[np.float32]:
    grams: Counter[str] = Counter()
    for run in _RUN.finditer(normalized("NFKC", text).lower()):
        if run["chinese"]:
            grams.update(gram for gram in (*run[0], *map("".join, pairwise(run[0]))) if not _GRAMMAR.issuperset(gram))
        else:
            grams[run[0]] += 1
    vector = np.zeros(_CHINESE_WIDTH, np.float32)
    # A text with no words still needs a direction.
    for gram, count in (grams or {"": 1}).items():
        vector[zlib.crc32(gram.encode()) % _CHINESE_WIDTH] += count**0.5
    return vector
