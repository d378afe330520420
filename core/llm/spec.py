"""How a protocol or a command names a model."""

import re
from typing import Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, ValidationInfo, field_validator, model_validator

from core.files.reading import MisplacedError, Settings, suggest
from core.llm.providers import Provider, is_own, key_variable, provider_at, providers

DRY_RUN = "dry-run"
LOCAL_SIZES = ("135m", "360m", "1.7b")
WHISPER_SIZES = ("tiny", "base", "small")
_OURS_TO_SEND = ("model", "messages", "stream", "response_format", "max_tokens", "max_completion_tokens")


class _Named(Settings):
    name: str = Field(min_length=1)
    """The name of a bundled model, or the endpoint's name for its model."""
    base_url: str | None = None
    """The address of an OpenAI-compatible endpoint."""
    provider: str | None = None
    """Which [provider](settings.md#providers) answers there, such as `ollama`. Otherwise it is known by the host."""
    api_key_env: str = Field("", validate_default=True)
    """The environment variable that holds the key. Otherwise it is [the host's own](models.md#keys), such as
    `OPENAI_API_KEY`. It may be unset if the server needs no key."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("base_url")
    @classmethod
    def _is_address(cls, value: str | None) -> str | None:
        if value is not None:
            url = urlsplit(value)
            if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
                raise ValueError("write the whole address, such as https://api.openai.com/v1.")
            if url.username or url.password:
                raise ValueError("leave the password out, and name the variable that holds the key in api_key_env.")
        return value

    @field_validator("provider")
    @classmethod
    def _is_known(cls, value: str | None) -> str | None:
        if value is not None and value.lower() not in providers():
            raise ValueError(f"there is no provider '{value}'. {suggest(value, providers())}")
        return value and value.lower()

    @field_validator("api_key_env")
    @classmethod
    def _is_variable(cls, value: str, info: ValidationInfo) -> str:
        if not value:
            return key_variable(host) if (host := urlsplit(info.data.get("base_url") or "").hostname) else ""
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", value):
            raise ValueError("give the name of an environment variable, such as OPENAI_API_KEY, never the key itself.")
        return value

    @property
    def host(self) -> str:
        return urlsplit(self.base_url or "").hostname or ""

    @property
    def known_provider(self) -> Provider | None:
        return providers()[self.provider] if self.provider else provider_at(self.host)

    @property
    def provider_name(self) -> str | None:
        """Who reads what is sent to it: a provider's name, or else the host. None if it stays on the team's network."""
        if not self.base_url:
            return None
        if owner := provider_at(self.host):
            return owner.name
        named = self.known_provider
        behind = named.name if named and (named.hosts or self.name.endswith(named.passed_on)) else None
        if is_own(self.host):
            return behind
        return f"{behind} ({self.host})" if behind else self.host


class WhisperSpec(_Named):
    """`local`, `local:SIZE`, or the name of a model that transcribes at an OpenAI-compatible `base_url`."""

    @model_validator(mode="after")
    def _is_reachable(self) -> Self:
        built_in = ["local", *(f"local:{size}" for size in WHISPER_SIZES)]
        if self.base_url and self.name.lower().partition(":")[0] in ("local", DRY_RUN):
            raise MisplacedError(["base_url"], f"'{self.name}' takes no base_url. Name the endpoint's model instead.")
        if not self.base_url and self.name.lower() not in built_in:
            raise MisplacedError(
                ["name"],
                f"'{self.name}' needs a base_url, such as https://api.openai.com/v1. Without one, choose from "
                f"{', '.join(built_in)}.",
            )
        return self

    @property
    def size(self) -> str:
        return self.name.lower().partition(":")[2] or "base"


class ModelSpec(_Named):
    """`local`, `local:SIZE`, a GGUF file, `dry-run`, or a name at an OpenAI-compatible `base_url`."""

    small: bool | None = None
    """Whether it gets [short prompts and repairs](models.md#small-models), and is spared the tasks that it cannot do.
    By default, only the bundled models and `.gguf` files are small."""
    context_tokens: int | None = Field(None, ge=1024)
    """The size of its context, which is otherwise 32,000 tokens, or 4,096 on a local model. Prompts are cut to fit,
    oldest messages first. It is halved if the server says that it is too much."""
    timeout_seconds: float | None = Field(None, gt=0)
    """The longest silence before a call is tried again, which is otherwise 30 seconds, or 300 on a local model. A
    whole answer may take ten times as long."""
    max_concurrent: int | None = Field(None, ge=1)
    """How many calls run at once, which is otherwise 32, or 1 on a local model. Replies go ahead of note-taking, and on
    a local model interrupt it."""
    temperature: float = Field(0.7, ge=0, le=2)
    """The sampling temperature for prose. Structured answers use 0."""
    reasoning_effort: str | None = Field(None, pattern=r"^[a-z]+$")
    """It is sent as written, such as `none` or `low`. The model decides which values it takes."""
    extra_body: dict[str, JsonValue] = {}
    """A provider's own parameters, which are sent with each call as written."""

    def __hash__(self) -> int:
        return hash((self.name, self.base_url))

    @field_validator("extra_body")
    @classmethod
    def _leaves_the_call(cls, value: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := next((name for name in _OURS_TO_SEND if name in value), None):
            raise MisplacedError([taken], "each call sets this for itself. Leave it out.")
        return value

    @model_validator(mode="after")
    def _is_reachable(self) -> Self:
        built_in = self.name.lower() in ("local", DRY_RUN, *(f"local:{size}" for size in LOCAL_SIZES))
        if self.base_url and built_in:
            raise MisplacedError(["base_url"], f"'{self.name}' takes no base_url. Name the endpoint's model instead.")
        if not (self.base_url or built_in or self.is_file):
            raise MisplacedError(
                ["name"],
                f"'{self.name}' needs a base_url, such as https://api.openai.com/v1. Without one, choose local, "
                f"{', '.join(f'local:{size}' for size in LOCAL_SIZES)}, a .gguf file or {DRY_RUN}.",
            )
        return self

    @property
    def is_dry_run(self) -> bool:
        return self.name.lower() == DRY_RUN

    @property
    def is_local(self) -> bool:
        return self.base_url is None and not self.is_dry_run

    @property
    def is_file(self) -> bool:
        return self.base_url is None and self.name.lower().endswith(".gguf")

    @property
    def is_bundled(self) -> bool:
        return self.is_local and not self.is_file

    @property
    def is_small(self) -> bool:
        return self.is_local if self.small is None else self.small

    @property
    def is_capable(self) -> bool:
        """Whether it is trusted with what a person means, and with what to say to someone in danger."""
        return not (self.is_small or self.is_dry_run)

    @property
    def context(self) -> int:
        return self.context_tokens or (4096 if self.is_local else 32_000)

    @property
    def timeout(self) -> float:
        """The longest silence before a call is tried again. A CPU reads a long prompt for minutes."""
        return self.timeout_seconds or (300 if self.is_local else 30)

    @property
    def concurrency(self) -> int:
        return self.max_concurrent or (1 if self.is_local else 32)
