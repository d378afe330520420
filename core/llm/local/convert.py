"""Writing SmolLM2's safetensors as GGUF, with no PyTorch."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from core.progress import progress_bar


def is_smollm2(source: Mapping[str, Path]) -> bool:
    """Whether these files of a model, by name, are what `convert` can write: a plain Llama with SmolLM2's tokens."""
    if not {"config.json", "tokenizer.json", "model.safetensors"} <= source.keys():
        return False
    config, tokenizer = (json.loads(source[f"{part}.json"].read_bytes()) for part in ("config", "tokenizer"))
    rope = config.get("rope_parameters", {}).get("rope_type", "default")
    return (
        (config["model_type"], config.get("vocab_size"), rope) == ("llama", 49152, "default")
        and not any(config.get(name) for name in ("rope_scaling", "attention_bias", "mlp_bias"))
        and [token["content"] for token in tokenizer["added_tokens"][1:4]]
        == ["<|im_start|>", "<|im_end|>", "<repo_name>"]
    )


def convert(source: Mapping[str, Path], target: Path, name: str, quantization: str) -> None:
    config, tokenizer, chat = (
        json.loads(source[f"{part}.json"].read_bytes()) for part in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(name)
    _add_shape(writer, config)
    template = chat.get("chat_template") or source["chat_template.jinja"].read_text("utf-8")
    _add_tokenizer(writer, config, tokenizer, template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with progress_bar() as progress:
        task = progress.add_task(f"Converting {name} (once)", total=source["model.safetensors"].stat().st_size)
        for key, size, weights in _tensors(source["model.safetensors"]):
            if count := heads.get(key.split(".")[-2]):
                # llama.cpp rotates neighbouring pairs, where Transformers pairs the two halves of a head.
                weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
            # The embeddings are also the output layer, where coarse weights cost the most.
            kind = gguf.GGMLQuantizationType["F32" if weights.ndim == 1 else "Q8_0" if "embed" in key else quantization]
            known_as = names.get_name(key, try_suffixes=(".weight",)) or key
            writer.add_tensor(known_as, gguf.quantize(weights, kind), raw_dtype=kind)
            progress.advance(task, size)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


def _tensors(path: Path) -> Iterator[tuple[str, int, NDArray[np.float32]]]:
    """Each one's name, size in the file and values. NumPy has no bfloat16, which is the upper half of a float32."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
        header.pop("__metadata__", None)
        for key, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(8 + size + start)
            bits = np.frombuffer(file.read(end - start), dtype={"BF16": "<u2", "F32": "<u4"}[entry["dtype"]])
            whole = bits.astype(np.uint32) << (32 - 8 * bits.itemsize)
            yield key, end - start, whole.view(np.float32).reshape(entry["shape"])


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config.get("rope_parameters", config)["rope_theta"])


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
