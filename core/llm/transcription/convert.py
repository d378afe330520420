"""OpenAI's Whisper weights, rewritten as a CTranslate2 model. That library's own converter needs PyTorch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file


def convert(source: Mapping[str, Path], vocabulary: Mapping[str, int], folder: Path) -> None:
    config, generation = (json.loads(source[f"{part}.json"].read_bytes()) for part in ("config", "generation_config"))
    weights = {name.removeprefix("model."): value for name, value in load_file(source["model.safetensors"]).items()}

    def linear(target: Any, *names: str) -> None:
        """Several are fused into one. Keys have no bias."""
        target.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        zeros = np.zeros(config["d_model"], np.float32)
        target.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(target: Any, name: str, *fused: list[str]) -> None:
        norm(target.layer_norm, f"{name}_layer_norm")
        for each, parts in zip(target.linear, (*fused, ["out"]), strict=True):
            linear(each, *(f"{name}.{part}_proj" for part in parts))

    sides = ("encoder", "decoder")
    spec = WhisperSpec(*(config[f"{side}_{count}"] for side in sides for count in ("layers", "attention_heads")))
    for side in sides:
        stack = getattr(spec, side)
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", ["q", "k", "v"])
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", ["q"], ["k", "v"])
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
