"""Downloads from Hugging Face, and the folder for what is made from them."""

import os
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path

from core.errors import ModelError


def cache_folder() -> Path:
    folder = Path(os.environ.get("COUNSEL_LAB_CACHE") or user_cache_path("counsel-lab"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def download(repository: str, files: Sequence[str]) -> dict[str, Path]:
    """Where each file is. One that has been downloaded before causes no request."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import httpx2
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    paths = {}
    for name in files:
        cached = try_to_load_from_cache(repository, name)
        try:
            paths[name] = Path(cached if isinstance(cached, str) else hf_hub_download(repository, name))
        except (OSError, httpx2.HTTPError) as error:
            raise ModelError(
                f"Could not download {repository} from Hugging Face ({type(error).__name__}). It is needed only once: "
                "check the connection and the free disk space, and run the command again."
            ) from None
    return paths
