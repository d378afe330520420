"""The ways in which OpenAI-compatible servers differ, played by the scripted one."""

import asyncio
import json
import ssl
import subprocess
import time
from contextlib import suppress
from email.utils import formatdate

import pytest

from benchmarks.model_server import Answer
from core.errors import ModelError
from core.llm import Chat, Gateway, Models, ModelSpec, Prompt, endpoint
from core.llm.refusals import Refusal
from tests.support.asking import PROMPT, Note, delta, speak
from tests.support.script import in_turn

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    "extra",
    [
        {"id": "", "choices": [], "prompt_filter_results": [{"prompt_index": 0}]},
        {"choices": [{"index": 0, "finish_reason": None, "content_filter_offsets": {"check_offset": 4}}]},
        {"choices": None, "usage": None},
        delta(role="assistant", content=None, refusal=None),
        {},
    ],
)
async def test_a_chunk_with_no_text_is_passed_over(gateway, model, extra):
    model.script.answers[None] = Answer("Go on.", before=[extra], after=[extra])
    assert await speak(gateway) == ["Go on."]


async def test_a_unicode_line_separator_does_not_cut_a_chunk(gateway, model):
    model.script.answers[None] = Answer(before=[delta(content="a\u2028b\x85c")])
    assert await speak(gateway) == ["a\u2028b\x85c"]


async def test_a_server_that_only_streams_is_asked_for_streams_from_then_on(gateway, model):
    refusal = Answer("This model only support stream mode", status=400)
    model.script.answers["Note"] = lambda asked: {"text": "x"} if asked.body["stream"] else refusal
    assert await gateway.ask("note", PROMPT, Note) == await gateway.ask("note", PROMPT, Note) == Note(text="x")
    assert [asked.body["stream"] for asked in model.asked] == [False, True, True]


@pytest.mark.parametrize(
    ("fault", "outcomes"),
    [
        (Answer(""), ["empty", "ok"]),
        (Answer('{"te', finish="abort"), ["cut_off", "ok"]),
        (Answer(after=[{"error": {"message": "Loading", "code": 503}}]), ["http_503", "ok"]),
        (Answer('{"te', finish="content_filter"), ["filtered"]),
        (Answer(before=[delta(refusal="I cannot help with that.")]), ["filtered"]),
    ],
)
async def test_a_fault_is_known_inside_an_unstreamed_answer(gateway, model, calls, fault, outcomes):
    model.script.answers["Note"] = in_turn(fault, {"text": "x"})
    with suppress(ModelError):
        await gateway.ask("note", PROMPT, Note)
    assert [call.outcome for call in calls] == outcomes


async def test_counts_that_the_server_does_not_give_are_estimated_and_say_so(gateway, model, calls):
    model.script.answers[None] = Answer("Go on.", counts=False)
    await speak(gateway)
    assert [(call.prompt_tokens, call.completion_tokens, call.tokens_estimated) for call in calls] == [(7, 3, True)]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0.7 with this model."),
        ("stream_options", "Unrecognized request argument supplied: stream_options"),
    ],
)
async def test_a_parameter_that_the_server_refuses_is_left_out_from_then_on(gateway, model, name, words):
    model.script.answers[None] = lambda asked: Answer(words, status=400) if name in asked.body else "Go on."
    assert await speak(gateway) == await speak(gateway) == ["Go on."]
    assert [name in asked.body for asked in model.asked] == [True, False, False]


async def test_a_refusal_that_quotes_the_participant_changes_no_setting(gateway, model):
    model.script.answers[None] = Answer("Cannot process 'I have a temperature'", status=400)
    with pytest.raises(ModelError):
        await speak(gateway)
    model.script.answers[None] = "Go on."
    await speak(gateway)
    assert model.asked[-1].body["temperature"] == 0.7


def test_a_validation_error_is_read_without_the_request_that_it_repeats():
    fault = {"loc": ["body", "stream_options"], "msg": "Extra inputs are not permitted", "input": {"temperature": 1}}
    assert [quirk.name for quirk in Refusal.of({"detail": [fault]}, 422).quirks] == ["USAGE"]


@pytest.mark.parametrize(
    "words",
    [
        "System role not supported",
        "Conversation roles must alternate user/assistant/user/assistant/...",
        "Unsupported value: 'messages[0].role' does not support 'system' with this model.",
    ],
)
async def test_a_template_with_no_system_role_is_given_the_instructions_as_the_user(gateway, model, words):
    def strict(asked):
        roles = [message["role"] for message in asked.body["messages"]]
        return "Go on." if roles == ["user", "assistant", "user"] else Answer(words, status=400)

    model.script.answers[None] = strict
    prompt = Prompt("Be kind.", [Chat("assistant", "Hello."), Chat("user", "One."), Chat("user", "Two.")], "Be brief.")
    assert await speak(gateway, prompt) == ["Go on."]
    assert model.asked[-1].body["messages"][0]["content"] == "Be kind."


async def test_a_server_that_refuses_schemas_is_told_the_schema_in_words(gateway, model):
    model.script.answers |= {
        "Note": Answer("response_format is unknown", status=400),
        None: '```json\n{"text": "x"}```',
    }
    assert await gateway.ask("note", PROMPT, Note) == Note(text="x")
    assert '"maxLength": 30' in model.asked[1].prompt


@pytest.mark.parametrize("unheeding", ["They are tired.", '{"summary": "They are tired."}'])
async def test_a_server_that_ignores_schemas_is_told_in_words_from_then_on(gateway, model, calls, unheeding):
    model.script.answers["Note"] = lambda asked: {"text": "x"} if "maxLength" in asked.prompt else unheeding
    assert await gateway.ask("note", PROMPT, Note) == await gateway.ask("note", PROMPT, Note) == Note(text="x")
    assert [call.outcome for call in calls] == ["invalid", "ok", "ok"]


@pytest.mark.parametrize(
    ("fault", "outcome"),
    [
        (Answer("Half", after=[{"error": {"message": "I am tired.", "type": "server_error"}}]), "http_500"),
        (Answer("Half", after=[{"error": "out of memory"}]), "http_500"),
        (Answer(before=[{"error": {"message": "Loading", "code": 503}}]), "http_503"),
        (Answer(before=[{"error": {"message": "exceeds the available context size", "code": 400}}]), "overflow"),
        (Answer("The prompt (length 9) is longer than the maximum model length of 8", status=400), "overflow"),
        (Answer("Too many tokens this minute", status=429), "http_429"),
        (Answer("Half", finish="abort"), "cut_off"),
        (Answer("Half", after=["not a chunk"]), "garbled"),
    ],
)
async def test_a_fault_is_known_for_what_it_is_even_inside_a_stream(gateway, model, calls, fault, outcome):
    model.script.answers[None] = in_turn(fault, "Go on.")
    assert await speak(gateway) == ["Go on."]
    assert [call.outcome for call in calls] == [outcome, "ok"]


@pytest.mark.parametrize(
    "refusal",
    [
        Answer("The response was filtered", status=400, error={"code": "content_filter"}),
        Answer("Half", finish="content_filter"),
        Answer("Half", after=[{"choices": [{"index": 0, "finish_reason": "content_filter"}]}]),
        Answer(before=[delta(refusal="I cannot help with that.")]),
    ],
)
async def test_a_refusal_is_neither_shown_nor_tried_again(gateway, model, calls, refusal):
    model.script.answers[None] = refusal
    with pytest.raises(ModelError, match="content filter"):
        await speak(gateway)
    assert [call.outcome for call in calls] == ["filtered"]


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "2"}, 2),
        ({"retry-after": "0.5"}, 0.5),
        ({"retry-after": "1", "retry-after-ms": "250"}, 0.25),
        ({"retry-after": formatdate(1_800_000_020, usegmt=True)}, 20),
        ({"retry-after": formatdate(0, usegmt=True)}, 0),
        ({"retry-after": "86400"}, 30),
        ({"retry-after": "soon"}, None),
        ({}, None),
    ],
)
def test_retry_after_is_read_in_each_of_its_forms(headers, wait, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000)
    assert Refusal.of("Slow down", 429, headers).wait == wait


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"SSH-2.0\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n40\r\ndata: {",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n<html>",
        b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 60\r\n\r\n<html>",
    ],
)
@pytest.mark.parametrize("call", [speak, lambda gateway: gateway.ask("note", PROMPT, Note)])
async def test_a_connection_that_breaks_is_a_model_error(models, sent, call):
    async def answer(reader, writer):
        await reader.readuntil(b"]}")
        writer.write(sent)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1") as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=url):
            await call(Gateway(models, ModelSpec(name="m", base_url=url)))


async def test_a_kept_connection_that_the_server_closes_costs_no_try(models, calls):
    async def answer_once(reader, writer):
        await reader.readuntil(b"]}")
        body = b'data: {"choices": [{"delta": {"content": "Go on."}, "finish_reason": "stop"}]}\n\n'
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        await reader.read(1)
        writer.close()

    async with await asyncio.start_server(answer_once, "127.0.0.1") as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        gateway = Gateway(models, ModelSpec(name="m", base_url=url), record=calls.append)
        assert await speak(gateway) == await speak(gateway) == ["Go on."]
    assert [call.outcome for call in calls] == ["ok", "ok"]


async def test_a_proxy_is_used_for_a_named_host_and_never_for_loopback(models, model, monkeypatch):
    lines = []

    async def refuse(reader, writer):
        lines.append((await reader.readuntil(b"]}")).split()[1].decode())
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1") as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        await speak(Gateway(models, ModelSpec(name="m", base_url=model.url)))
        named = model.url.replace("127.0.0.1", "model.localhost")
        with pytest.raises(ModelError, match="403"):
            await speak(Gateway(models, ModelSpec(name="m", base_url=named)))
    assert lines == [f"{named}/chat/completions"]


async def test_a_certificate_is_checked_and_a_slow_stream_comes_whole_over_tls(tmp_path, monkeypatch):
    making = "req -x509 -newkey rsa:2048 -nodes -subj /CN=m -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert"
    subprocess.run(["openssl", *making.split()], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")

    async def answer(reader, writer):
        await reader.readuntil(b"]}")
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        for chunk in [*[delta(content="Go on. ")] * 3, {"choices": [{"finish_reason": "stop"}]}]:
            writer.write(f"data: {json.dumps(chunk)}\n\n".encode())
            await asyncio.sleep(0.01)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", ssl=tls) as server:
        spec = ModelSpec(name="m", base_url=f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1")
        async with Models() as models:
            with pytest.raises(ModelError, match="connection"):
                await speak(Gateway(models, spec))
        monkeypatch.setattr(endpoint, "_certificates", lambda **_: ssl.create_default_context(cafile=tmp_path / "cert"))
        async with Models() as models:
            gateway = Gateway(models, spec)
            assert await speak(gateway) == await speak(gateway) == ["Go on. "] * 3
