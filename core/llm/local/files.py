"""Which GGUF file a local model is, downloading and converting it the first time.

These need no `base_url`. A local model is downloaded from Hugging Face and converted the first time that it is used. As
a chat model, `local` is the 1.7B size on Apple silicon or six cores or more, and otherwise 360M. The 135M size is only
for tests, and all three speak only English.
"""

import os
import platform
from pathlib import Path

from filelock import FileLock

from core.errors import InputError
from core.llm.hub import cache_folder, download
from core.llm.spec import ModelSpec

_QUANTIZATION = {"135M": "Q8_0", "360M": "Q8_0", "1.7B": "Q4_0"}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_size() -> str:
    apple_silicon = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    return "1.7B" if apple_silicon or cores() >= 6 else "360M"


def model_file(spec: ModelSpec, folder: Path) -> Path:
    if spec.is_file:
        return _own_file(folder / Path(spec.name).expanduser())
    size = spec.name.partition(":")[2].upper() or default_size()
    name = f"SmolLM2-{size}-Instruct"
    target = cache_folder() / f"{name}-{_QUANTIZATION[size]}.gguf"
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            from core.llm.local.convert import convert

            files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
            partial = target.with_suffix(".partial")
            convert(download(f"HuggingFaceTB/{name}", files), partial, name, _QUANTIZATION[size])
            partial.replace(target)
    return target


def _own_file(path: Path) -> Path:
    try:
        with path.open("rb") as file:
            if file.read(4) == b"GGUF":
                return path
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    raise InputError(f"{path} is not a GGUF model. Download it again, or name another.")
