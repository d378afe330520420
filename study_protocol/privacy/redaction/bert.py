"""BERT's token classifier in NumPy, because Transformers would bring PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

Matrix = NDArray[np.float32]


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._weights = load_file(folder / "model.safetensors")
        pieces = (folder / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
        self._vocabulary = {piece: index for index, piece in enumerate(pieces)}
        self._tokenizer = Tokenizer(WordPiece(self._vocabulary))

    def __call__(self, words: Sequence[str]) -> list[str]:
        """Each word's tag, such as B-PER, which is that of its first piece. The pieces must fit the model."""
        ids, starts = [self._vocabulary["[CLS]"]], []
        for word in words:
            starts.append(len(ids))
            ids += self._tokenizer.encode(word).ids
        scores = self._scores([*ids, self._vocabulary["[SEP]"]])
        return [self._config["id2label"][str(best)] for best in scores[starts].argmax(axis=1)]

    def _scores(self, ids: list[int]) -> Matrix:
        word, position, kind = (
            self._weights[f"bert.embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        state = self._normalized("bert.embeddings", word[ids] + position[: len(ids)] + kind[0])
        for index in range(self._config["num_hidden_layers"]):
            layer = f"bert.encoder.layer.{index}"
            attended = self._linear(f"{layer}.attention.output.dense", self._attention(layer, state))
            state = self._normalized(f"{layer}.attention.output", state + attended)
            wide = self._linear(f"{layer}.intermediate.dense", state)
            narrow = self._linear(f"{layer}.output.dense", wide * (1 + erf(wide / 2**0.5)) / 2)
            state = self._normalized(f"{layer}.output", state + narrow)
        return self._linear("classifier", state)

    def _attention(self, layer: str, state: Matrix) -> Matrix:
        by_head = len(state), self._config["num_attention_heads"], -1
        query, key, value = (
            self._linear(f"{layer}.attention.self.{name}", state).reshape(by_head).swapaxes(0, 1)
            for name in ("query", "key", "value")
        )
        mixed: Matrix = softmax(query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5, axis=-1) @ value
        return mixed.swapaxes(0, 1).reshape(state.shape)

    def _linear(self, name: str, state: Matrix) -> Matrix:
        result: Matrix = state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalized(self, name: str, state: Matrix) -> Matrix:
        spread = np.sqrt(state.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        standard = (state - state.mean(axis=1, keepdims=True)) / spread
        result: Matrix = standard * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        return result
