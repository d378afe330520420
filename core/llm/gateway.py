"""The gateway: model choice by task, fitting, queueing, retries, and a record of every call."""

import asyncio
import hashlib
import os
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel

from core.errors import ModelError, RefusalError
from core.llm.answers import UnenforcedError, parse_answer, strict_schema
from core.llm.backend import AttemptError, Backend, DryRun, JsonSchema, Request, Usage
from core.llm.limits import bounded, most_characters
from core.llm.prompt import Chat, Prompt, estimate_tokens
from core.llm.schemas import with_schema_in_words
from core.llm.slots import DisplacedError, Slots
from core.llm.small import note_first
from core.llm.small.speech import RepairedMessage, TidiedSpeech
from core.llm.spec import ModelSpec
from core.llm.speech import Speech
from core.llm.thinking import Habits, out_of_tokens

ATTEMPTS = 3
REPLY_TOKENS = 1000
FIRST_BACKOFF_SECONDS = 0.5
_TURNED_AWAY = ("http_", "no_credit", "filtered", "overflow", "connection", "not_loaded")
AnswerT = TypeVar("AnswerT", bound=BaseModel)


@dataclass
class Call:
    """The record of one try at a call. It holds no text. Seconds count from when the call joined the queue."""

    task: str
    model: str
    prompt_hash: str
    background: bool
    outcome: str = "ok"
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    first_token_seconds: float | None = None
    seconds: float = 0
    served_model: str | None = None
    tokens_estimated: bool = False

    @property
    def was_out_of_reach(self) -> bool:
        """Whether it failed in a way that the same prompt might not, another time."""
        return self.outcome not in ("ok", "stopped", "invalid", "empty", "filtered", "overflow", "thinking", "http_400")


@dataclass(frozen=True)
class Exchange:
    """One try at a call, with its text: the messages as they were sent, and what the model wrote."""

    call: Call
    messages: list[Chat]
    schema: JsonSchema | None
    answer: str


LISTENER = ContextVar[Callable[[Exchange], object] | None]("listener", default=None)
"""Set in a task, it is told of the calls of that task and of those that it starts, and of no others."""


@dataclass
class _Connection:
    backend: Backend
    slots: Slots
    context: int
    habits: Habits
    ignores_schemas: bool = False
    ask_context: Callable[[], Awaitable[int | None]] | None = None

    async def learn_context(self, timeout: float) -> None:
        """Once. If the server is out of reach, the call that follows says so, and the next asks again."""
        if self.ask_context:
            with suppress(AttemptError, TimeoutError):
                held = await asyncio.wait_for(self.ask_context(), timeout)
                self.context, self.ask_context = min(self.context, max(1024, held or self.context)), None


class Models:
    """The connections to every model in use, each opened at its first call. GGUF paths start from `folder`."""

    def __init__(self, folder: Path = Path()) -> None:
        self._folder = folder
        self._connections: dict[ModelSpec, _Connection] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for connection in self._connections.values():
            await connection.backend.aclose()

    def connect(self, spec: ModelSpec) -> _Connection:
        """Blocks while a local model is downloaded and converted, so a server calls it before it serves."""
        if spec not in self._connections:
            provider = spec.known_provider
            thinks, in_words = bool(provider and provider.thinks), bool(provider and provider.schemas != "enforced")
            # llama.cpp reads the chat template, and so parts the thinking from the answer by itself.
            habits = Habits(unopened=None if spec.base_url and not thinks else False, thinks=thinks)
            backend, slots = self._backend(spec), Slots(spec.concurrency)
            cuts = provider and provider.cuts_prompts and not spec.name.endswith(provider.passed_on)
            ask = getattr(backend, "loaded_context", None) if cuts else None
            self._connections[spec] = _Connection(backend, slots, spec.context, habits, in_words, ask)
        return self._connections[spec]

    def _backend(self, spec: ModelSpec) -> Backend:
        if spec.is_dry_run:
            return DryRun()
        from core.llm.endpoint import Endpoint
        from core.llm.local import LocalModel

        if spec.base_url is None:
            return LocalModel(spec, self._folder)
        return Endpoint(spec, spec.name, spec.base_url, os.environ.get(spec.api_key_env))


@dataclass(frozen=True)
class Gateway:
    """What a counselor calls. Its methods raise `ModelError` when no usable answer can be had.

    `task` is a name of your choosing. Calls are recorded under it, and an arm's `task_models` can give it a model.
    """

    models: Models
    model: ModelSpec
    task_models: Mapping[str, ModelSpec] = field(default_factory=dict)
    background: bool = False
    record: Callable[[Call], object] = lambda call: None
    systems: set[str] = field(default_factory=set)
    """The system prompts that it has spoken from, so that a leak of one can be recognized."""
    reply_tokens: int = REPLY_TOKENS
    repaired: Callable[[str], object] = lambda name: None
    """It is told the name of each repair to a small model's prose."""
    note: str = ""
    """It is added to all that it speaks from."""

    def model_for(self, task: str) -> ModelSpec:
        return self.task_models.get(task, self.model)

    def speak(self, task: str, prompt: Prompt) -> AsyncGenerator[str]:
        """Stream a counselor's message a whole sentence at a time, in at most the protocol's `reply_tokens`."""
        self.systems.add(prompt.system)
        note = f"{prompt.note}\n\n{self.note}".strip() if self.note else prompt.note
        prompt = replace(prompt, note=note, max_tokens=min(prompt.max_tokens, self.reply_tokens))
        speech = RepairedMessage(self.repaired, prompt.history) if self.model_for(task).is_small else Speech()
        # With one sentence out, there is something to read.
        return self._sentences(task, prompt, speech, can_wait=lambda: bool(speech.said))

    async def write(self, task: str, prompt: Prompt) -> str:
        """Return any other prose, whole."""
        speech = TidiedSpeech(self.repaired) if self.model_for(task).is_small else Speech()
        sentences = self._sentences(task, prompt, speech, can_wait=lambda: self.background)
        return "".join([sentence async for sentence in sentences]).strip()

    async def _sentences(
        self, task: str, prompt: Prompt, speech: Speech, can_wait: Callable[[], bool]
    ) -> AsyncGenerator[str]:
        """After a break it carries on, and repeats nothing."""
        spec, attempt = self.model_for(task), 0
        if spec.is_small:
            prompt = note_first(prompt, self.models.connect(spec).backend.name)
        while True:
            usage, wrote, left = Usage(), False, most_characters(prompt.max_tokens) - len(speech.said)
            request = Request(_continued(prompt, speech.said), can_wait=can_wait)
            try:
                async with self._try(task, request, usage) as pieces:
                    async for piece in pieces:
                        wrote = True
                        for sentence in speech.feed(piece[:left]):
                            yield sentence
                        if speech.is_over:
                            return
                        if (left := left - len(piece)) < 0:
                            break
                    if usage.hit_limit and usage.reasoned and not speech.said:
                        raise out_of_tokens(retry=False)
                    last = speech.finish(hit_limit=usage.hit_limit or left < 0)
                    if not (wrote and speech.said):
                        raise AttemptError("empty", "The model's answer was empty.")
                for sentence in last:
                    yield sentence
                return
            except AttemptError as error:
                if error.outcome == "overtime" and speech.said:
                    return
                speech.break_off()
                await _before_retry(error, attempt := attempt + 1)

    async def ask(
        self, task: str, prompt: Prompt, answer: type[AnswerT], *, schema: JsonSchema | None = None
    ) -> AnswerT:
        """Return an instance of the pydantic model `answer`. The model is given its schema, or a narrower `schema`."""
        connection, schema, attempt = self.models.connect(self.model_for(task)), schema or strict_schema(answer), 0
        in_words = connection.ignores_schemas
        while True:
            try:
                async with self._try(task, Request(prompt, schema), Usage(), in_words=in_words) as pieces:
                    parsed = parse_answer("".join([piece async for piece in pieces]), answer)
                connection.ignores_schemas |= in_words
                return parsed
            except UnenforcedError as error:
                if in_words or self.model_for(task).is_local:
                    raise ModelError(str(error)) from None
                in_words = True
            except DisplacedError:
                continue
            except AttemptError as error:
                await _before_retry(error, attempt := attempt + 1)

    @asynccontextmanager
    async def _try(
        self, task: str, request: Request, usage: Usage, *, in_words: bool = False
    ) -> AsyncGenerator[AsyncGenerator[str]]:
        spec = self.model_for(task)
        connection = self.models.connect(spec)
        await connection.learn_context(spec.timeout)
        context, started = connection.context, time.perf_counter()
        prompt, schema = request.prompt.fit(context, small=spec.is_small), request.schema
        if schema and in_words:
            prompt = with_schema_in_words(prompt, schema)
        call = Call(task, connection.backend.name, "", self.background, outcome="stopped")
        written, was_sent = list[str](), False

        async def timed() -> AsyncGenerator[str]:
            nonlocal was_sent
            was_sent = True
            room = context // 4 if connection.habits.needs_room else 0
            # Only in a stream can thinking be told from a stall, or llama.cpp see at once that it was interrupted.
            streamed = schema is None or bool(room) or spec.is_local
            sent = replace(request, prompt=replace(prompt, max_tokens=prompt.max_tokens + room), streamed=streamed)
            async with aclosing(bounded(connection.backend, sent, usage, spec.timeout)) as pieces:
                async for piece in pieces:
                    if piece and call.first_token_seconds is None:
                        call.first_token_seconds = time.perf_counter() - started
                    written.append(piece)
                    yield piece

        # On a CPU, note-taking can hold the only slot for half a minute, and costs nothing to start again.
        displaceable = self.background and spec.is_local and schema is not None
        try:
            async with (
                connection.slots.hold(background=self.background, displaceable=displaceable),
                aclosing(connection.habits.answer(timed(), usage, structured=schema is not None)) as pieces,
            ):
                yield pieces
            call.outcome = "ok"
        except AttemptError as error:
            call.outcome = error.outcome
            if error.outcome == "overflow":
                connection.context = min(connection.context, max(1024, context // 2))
            raise
        finally:
            call.prompt_tokens, call.completion_tokens = usage.prompt_tokens, usage.completion_tokens
            call.seconds, call.served_model = time.perf_counter() - started, usage.served_model
            call.prompt_hash = hashlib.sha256(ascii(messages := prompt.messages()).encode()).hexdigest()[:16]
            if not spec.is_dry_run and None in (call.prompt_tokens, call.completion_tokens):
                was_read = bool(written) or (was_sent and not call.outcome.startswith(_TURNED_AWAY))
                _estimate(call, messages if was_read else [], "".join(written), small=spec.is_small)
            self.record(call)
            if listener := LISTENER.get():
                listener(Exchange(call, messages, schema, "".join(written)))


def _estimate(call: Call, read: list[Chat], written: str, *, small: bool) -> None:
    """Counts come in a stream's last chunk, so one that is closed early has none, and is paid for all the same."""
    call.tokens_estimated = True
    if call.prompt_tokens is None:
        call.prompt_tokens = sum(estimate_tokens(text, small=small) for _, text in read)
    if call.completion_tokens is None:
        call.completion_tokens = estimate_tokens(written, small=small)


def _continued(prompt: Prompt, said: str) -> Prompt:
    if not said:
        return prompt
    note = f"{prompt.note}\nYour last message was cut off. Write only the rest of it.".strip()
    return replace(prompt, history=[*prompt.history, Chat("assistant", said)], note=note)


async def _before_retry(error: AttemptError, attempt: int) -> None:
    # One more halving takes the default context down to that of the smallest servers.
    if not error.retry or attempt >= ATTEMPTS + (error.outcome == "overflow"):
        raise (RefusalError if error.outcome == "filtered" else ModelError)(str(error)) from None
    await asyncio.sleep(FIRST_BACKOFF_SECONDS * attempt if error.wait is None else error.wait)
