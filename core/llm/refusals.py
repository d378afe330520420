"""What a server's refusal means, whether it comes as a status or inside a stream."""

import json
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from enum import Enum
from typing import Self

from core.llm.backend import AttemptError
from core.llm.spec import ModelSpec

LONGEST_WAIT_SECONDS = 30.0
_OVERFLOW = re.compile(r"context[ _](length|size|window)|maximum model length|too many tokens|prompt is too long")
_FILTERED = (
    "content_filter",  # Azure
    "responsibleaipolicyviolation",
    "content management policy",
    "content_policy_violation",  # OpenAI
    "violating our usage policy",
    "content filtering policy",  # Anthropic
    "prohibited_content",  # Gemini
    "input was flagged",  # OpenRouter
    "content exists risk",  # DeepSeek
    "data_inspection_failed",  # Alibaba
)
_NO_CREDIT = ("insufficient_quota", "credit balance is too low")  # OpenAI's 429 and Anthropic's 400
_BAD_KEY = ("api_key_invalid", "api key not valid", "pass a valid api key")  # Gemini's 400
_CATEGORY = re.compile(r"self.harm|violence|sexual|hate|harassment|jailbreak")
_WRAPPERS = ("error", "innererror", "metadata", "raw", "detail", "details")
_TELLING = ("message", "msg", "param", "loc", "code", "type", "reason", "reasons")
_DEEPEST = 10
_PASSING = (408, 409, 429)


class Quirk(Enum):
    """Something that a server refuses, known by the words of its refusal."""

    MAX_TOKENS = r"max_completion_tokens"
    TEMPERATURE = r"temperature"
    USAGE = r"stream_options|include_usage"
    SCHEMA = r"response_format|output_format|schema|structured output"
    SYSTEM = r"system role|not support 'system'|roles must alternate"
    UNSTREAMED = r"non-stream|only supports? stream"
    STORE = r"\bstore\b"


@dataclass(frozen=True)
class Refusal:
    """`words` are the server's. They never go into a message, because they may quote the prompt."""

    status: int
    words: str
    wait: float | None = None

    @classmethod
    def of(cls, error: object, status: int | None = None, headers: Mapping[str, str] | None = None) -> Self:
        """Inside a stream there is no status, but vLLM and llama.cpp give one as the error's code."""
        code = error.get("code") if isinstance(error, dict) else None
        status = status or (code if isinstance(code, int) else 500)
        return cls(status, " ".join(_words(error)).lower(), _wait(headers or {}))

    @property
    def cause(self) -> str:
        """The outcome that is recorded."""
        if any(mark in self.words for mark in _FILTERED):
            return "filtered"
        if self.status == 402 or any(mark in self.words for mark in _NO_CREDIT):
            return "no_credit"
        if self.status != 429 and _OVERFLOW.search(self.words):
            return "overflow"
        return "http_401" if any(mark in self.words for mark in _BAD_KEY) else f"http_{self.status}"

    @property
    def is_of_the_request(self) -> bool:
        return self.cause in ("http_400", "http_422")

    @property
    def quirks(self) -> set[Quirk]:
        if not (self.is_of_the_request or self.cause.startswith("http_5")):
            return set()
        return {quirk for quirk in Quirk if re.search(quirk.value, self.words)}

    @property
    def is_out_of_tokens(self) -> bool:
        """How OpenAI can say that a reasoning model spent them all on thinking."""
        return "model output limit was reached" in self.words

    def explain(self, spec: ModelSpec, name: str, url: str) -> AttemptError:
        status, cause = self.status, self.cause
        if cause == "filtered":
            return filtered(url, self.words)
        if cause == "overflow":
            return AttemptError(cause, f"The prompt is too long for '{name}'. Lower context_tokens.", wait=0)
        advice = {
            "no_credit": "The account is out of credit. Add some, or raise its spending limit.",
            "http_401": f"Put a valid key in the environment variable {spec.api_key_env}.",
            "http_403": f"Check that the key in {spec.api_key_env} may use '{name}'.",
            "http_404": f"Check that it serves a model named '{name}', and whether base_url should end in /v1.",
            "http_429": "Its rate limit or quota is used up. Lower max_concurrent, or raise the limit.",
        }.get(cause, "See that server's log or status page.")
        if "data policy" in self.words:
            advice = f"Everyone who serves '{name}' there may keep the conversation. Choose another model."
        elif self.is_of_the_request and (extra := [each for each in spec.extra_body if each.lower() in self.words]):
            advice = f"Check that '{name}' takes '{extra[0]}' as extra_body gives it."
        elif spec.reasoning_effort and re.search(r"reasoning.effort|think", self.words):
            advice = f"Check that '{name}' takes '{spec.reasoning_effort}' as its reasoning_effort."
        # OpenRouter says when to ask again if the credit is only held by calls under way.
        retry = self.wait is not None and status == 402 if cause == "no_credit" else status in _PASSING or status >= 500
        return AttemptError(cause, f"{url} answered {status}. {advice}", retry=retry, wait=self.wait)


def filtered(url: str, words: str = "") -> AttemptError:
    named = ", ".join(dict.fromkeys(_CATEGORY.findall(words)))
    message = f"The content filter at {url} withheld the answer{f' ({named})' if named else ''}."
    return AttemptError("filtered", message, retry=False)


def _words(error: object, depth: int = 0) -> Iterator[str]:
    """Gemini puts its error in a list, and OpenRouter has the provider's own as JSON in a text.

    Only some fields are read, since a validation error repeats the request, and Azure lists the categories that passed.
    """
    if isinstance(error, str) and error.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            error = json.loads(error)
    if isinstance(error, dict):
        if isinstance(results := error.get("content_filter_result"), dict):
            yield from (name for name, found in results.items() if isinstance(found, dict) and found.get("filtered"))
        if "flagged_input" in error:
            yield "input was flagged"
        error = [error.get(name) for name in (*_WRAPPERS, *_TELLING)]
    if isinstance(error, list):
        for each in error if depth < _DEEPEST else ():
            yield from _words(each, depth + 1)
    elif error:
        yield str(error)


def _wait(headers: Mapping[str, str]) -> float | None:
    """Azure's milliseconds, or else HTTP's seconds or date."""
    given, seconds = headers.get("retry-after", ""), None
    with suppress(ValueError, OverflowError):
        seconds = mktime_tz(date) - time.time() if (date := parsedate_tz(given)) else float(given)
    with suppress(ValueError):
        seconds = float(headers.get("retry-after-ms", "")) / 1000
    return None if seconds is None else min(LONGEST_WAIT_SECONDS, max(0.0, seconds))
