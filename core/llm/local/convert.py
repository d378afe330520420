"""Writing SmolLM2's safetensors as GGUF, with no PyTorch."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from core.progress import progress_bar


def convert(source: Mapping[str, Path], target: Path, name: str, quantization: str) -> None:
    config, tokenizer, chat = (
        json.loads(source[f"{part}.json"].read_bytes()) for part in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(name)
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with progress_bar() as progress:
        task = progress.add_task(f"Converting {name} (once)", total=source["model.safetensors"].stat().st_size)
        for key, weights in _tensors(source["model.safetensors"]):
            if count := heads.get(key.split(".")[-2]):
                # llama.cpp rotates neighbouring pairs, where Transformers pairs the two halves of a head.
                weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
            # The embeddings are also the output layer, where coarse weights cost the most.
            kind = gguf.GGMLQuantizationType["F32" if weights.ndim == 1 else "Q8_0" if "embed" in key else quantization]
            known_as = names.get_name(key, try_suffixes=(".weight",)) or key
            writer.add_tensor(known_as, gguf.quantize(weights, kind), raw_dtype=kind)
            progress.advance(task, weights.size * 2)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
        header.pop("__metadata__", None)
        for key, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(8 + size + start)
            halves = np.frombuffer(file.read(end - start), dtype="<u2")
            yield key, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)
