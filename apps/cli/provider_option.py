"""`--provider`, which fills in a model's settings for `init` and `demo`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from apps.cli.options import model_spec
from core.errors import InputError

if TYPE_CHECKING:
    from core.llm import ModelSpec

PROVIDER_HELP = (
    "openai, azure, anthropic, gemini, openrouter, deepseek, mistral, ollama or vllm. It gives the address, and a "
    "capable model if it has one to suggest."
)
Provider = Annotated[str | None, typer.Option(metavar="NAME", help=PROVIDER_HELP)]


def starting_model(key: str | None, model: str | None, base_url: str | None) -> "ModelSpec":
    from core.files.reading import suggest
    from core.llm.providers import providers

    if key is None:
        return model_spec(model, base_url)
    if (provider := providers().get(key := key.lower())) is None:
        raise InputError(f"--provider: there is no provider '{key}'. {suggest(key, providers())}")
    missing = [f"--base-url {provider.example_url}"] * (not (base_url or provider.base_url))
    missing += ["--model, with the name that it serves the model by"] * (not (model or provider.model))
    if missing:
        raise InputError(f"--provider {key} also needs {' and '.join(missing)}.")
    spec = model_spec(model or str(provider.model["name"]), base_url or provider.base_url)
    # Another model may not take the suggested one's settings.
    suggested = provider.model if spec.name == provider.model.get("name") else {}
    return spec.model_validate(spec.model_dump(exclude_defaults=True) | suggested | {"provider": key})


def missing_key(spec: "ModelSpec") -> str | None:
    """What to do, if the host is known to need a key and there is none."""
    from core.llm.providers import provider_at

    if (provider := provider_at(spec.host)) and not os.environ.get(spec.api_key_env, "").strip():
        return f"Put your {provider.name} key in the environment variable {spec.api_key_env}."
    return None


def provider_note(spec: "ModelSpec") -> str:
    return spec.known_provider.note if spec.known_provider else ""
