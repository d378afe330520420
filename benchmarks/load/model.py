"""The counselor benchmark's model server, in a process of its own, and how long it alone makes a person wait."""

import json
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event
from random import Random
from typing import Any

from benchmarks.counselors import FIRST_TOKEN_SECONDS, REPLY, TOKENS_A_SECOND, answer
from benchmarks.model_server import Answer, Asked, ModelServer, tokens
from core.clients.persona import scripts_by_persona
from core.text.sentences import split_sentences

_BEFORE_THE_FIRST_TEXT = ("RiskCheck", "Appraisal", "Navigation")


@dataclass(frozen=True)
class Model:
    """Until it is `paced` it answers at once, with notes as long and varied as their schemas allow, to fill memories."""

    url: str
    paced: Event


def seconds_alone() -> float:
    """Until the last token of the first sentence, or of the checks that it waits for, if those end later."""
    checks = [answer(_asking_for(name)).text for name in _BEFORE_THE_FIRST_TEXT]
    longest = max(len(tokens(text)) for text in (split_sentences(REPLY)[0][0].strip(), *checks))
    return FIRST_TOKEN_SECONDS + (longest - 1) / TOKENS_A_SECOND


@contextmanager
def model_process() -> Iterator[Model]:
    context = multiprocessing.get_context("spawn")
    (ours, theirs), paced = context.Pipe(), context.Event()
    (process := context.Process(target=_serve, args=(theirs, paced), daemon=True)).start()
    try:
        yield Model(ours.recv(), paced)
    finally:
        process.kill()


def _serve(parent: Connection, paced: Event) -> None:
    chance, vocabulary = (
        Random(0),
        sorted({word for lines in scripts_by_persona().values() for word in " ".join(lines).split()}),
    )

    def filled(value: Any, schema: Any, definitions: Any) -> Any:
        schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        if isinstance(value, dict):
            return {name: filled(each, schema["properties"].get(name, {}), definitions) for name, each in value.items()}
        if isinstance(value, list):
            return [filled(each, schema.get("items", {}), definitions) for each in value]
        return (
            " ".join(chance.choices(vocabulary, k=300))[: schema["maxLength"] - 1] if "maxLength" in schema else value
        )

    def script(asked: Asked) -> Answer:
        given = answer(asked)
        if not asked.schema:  # each reply is different, as a real model's are
            given = replace(given, text=given.text.replace("this week", f"in these {chance.randrange(10**4)} hours"))
        if paced.is_set():
            return given
        if asked.schema:
            schema = asked.wanted
            given = Answer(json.dumps(filled(json.loads(given.text), schema, schema.get("$defs"))))
        return replace(given, first_token_seconds=0, seconds_a_token=0)

    with ModelServer(script, remember=False) as server:
        parent.send(server.url)
        parent.recv()


def _asking_for(schema: str) -> Asked:
    return Asked({"messages": [{"content": ""}], "response_format": {"json_schema": {"name": schema}}}, {})
