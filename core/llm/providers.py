"""What is known of each provider of models, from `providers.yaml`.

`--provider` gives `init` and `demo` a provider's address and suggested model. In a protocol, a provider is known by its
host, or behind a gateway by the model's `provider`. No hosted provider has been run for real, and providers retire
models often, so run `check` first. Asking a provider not to store a conversation is no contract, and some have no field
for it.

A key goes only to the host that it is for. Any host that is not listed has the variable `API_KEY_` followed by its name
in capitals, with `_` for a dot and `__` for a hyphen, as in `API_KEY_MODELS_EXAMPLE_ORG` or `API_KEY_LOCALHOST`. A
model's `api_key_env` names another variable.
"""

import ipaddress
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from core.files.reading import Settings, YamlFile

_LOCAL_ENDINGS = ".localhost", ".local", ".internal", ".lan", ".home.arpa"


class Provider(Settings):
    name: str
    """As participants are told it."""
    base_url: str | None = None
    example_url: str | None = None
    """Where each customer has an address of their own."""
    hosts: tuple[str, ...] = ()
    """The only ones that get its key. A server that people run for themselves has none."""
    api_key_env: str | None = None
    model: dict[str, JsonValue] = {}
    """The settings of a capable model to start from."""
    note: str = ""
    """What a researcher must know before starting there."""
    not_to_store: dict[str, JsonValue] = {}
    """What a call adds to ask that the conversation not be kept. Some have no such field, and refuse the others'."""
    token_limit: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    schemas: Literal["enforced", "ignored", "json_object"] = "enforced"
    """Unless it is enforced, the schema is given in words. With `json_object` the server promises only some JSON."""
    thinks: bool = False
    """Whether its models think unseen, within the token limit."""
    cuts_prompts: bool = False
    """Whether it cuts a long prompt without saying so. Its context is then asked for, in Ollama's way."""
    passed_on: tuple[str, ...] = ()
    """How the names end of the models that a server of one's own hands on to the provider."""


@cache
def providers() -> dict[str, Provider]:
    listed = YamlFile.read(Path(__file__).with_name("providers.yaml")).data
    return {key: Provider.model_validate(facts) for key, facts in listed.items()}


def provider_at(host: str) -> Provider | None:
    return next((it for it in providers().values() if any(fnmatchcase(host, each) for each in it.hosts)), None)


def key_variable(host: str) -> str:
    """Each host has its own, so that no key is sent to another's."""
    if (provider := provider_at(host)) and provider.api_key_env:
        return provider.api_key_env
    return f"API_KEY_{re.sub('[^A-Z0-9]', '_', host.upper().replace('-', '--'))}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_own(host: str) -> bool:
    """On the study's server or its private network."""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_ENDINGS)
