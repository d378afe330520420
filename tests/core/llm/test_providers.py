"""What hosted providers do in their own ways, in the shapes that their documentation and public reports give."""

import json
import re
import threading
from contextlib import suppress
from typing import Annotated, Literal

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from pydantic import BaseModel, Field, ValidationError

from benchmarks.model_server import Answer
from benchmarks.provider_mocks import THINKING_TOKENS, mock_of
from core.errors import ModelError, RefusalError
from core.llm import Chat, Gateway, Models, ModelSpec, Prompt
from core.llm.answers import AtMost
from core.llm.spec import WhisperSpec
from tests.support.asking import PROMPT, Note, speak
from tests.support.script import in_turn

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("url", "provider", "name", "variable"),
    [
        ("https://api.openai.com/v1", None, "OpenAI", "OPENAI_API_KEY"),
        ("https://EU.api.openai.com/v1", None, "OpenAI", "OPENAI_API_KEY"),
        ("https://lab.openai.azure.com/openai/v1", None, "Microsoft Azure", "AZURE_OPENAI_API_KEY"),
        ("https://api.deepseek.com", "openai", "DeepSeek", "DEEPSEEK_API_KEY"),
        ("https://api.openai.com.example/v1", None, "api.openai.com.example", "API_KEY_API_OPENAI_COM_EXAMPLE"),
        ("https://ai-gate.example/v1", "openai", "OpenAI (ai-gate.example)", "API_KEY_AI__GATE_EXAMPLE"),
        ("https://ai.gate.example/v1", "vllm", "ai.gate.example", "API_KEY_AI_GATE_EXAMPLE"),
        ("http://localhost:11434/v1", "Ollama", None, "API_KEY_LOCALHOST"),
        ("http://127.0.0.1:4000/v1", "gemini", "Google Gemini", "API_KEY_127_0_0_1"),
    ],
)
def test_the_host_says_who_reads_the_messages_and_whose_key_is_used(url, provider, name, variable):
    for kind in (ModelSpec, WhisperSpec):
        spec = kind(name="m", base_url=url, provider=provider)
        assert (spec.provider_name, spec.api_key_env) == (name, variable)


@pytest.mark.parametrize(("holds", "is_cut"), [(4096, True), (32768, False)])
async def test_ollama_is_asked_how_much_it_holds_and_is_sent_no_more(holds, is_cut):
    loaded, sent = [{"name": "other:latest", "context_length": 2048}], []

    async def answer(request):
        if request.path == "/api/generate":
            loaded.append({"name": "m:latest", "context_length": holds})
        elif request.path == "/v1/chat/completions":
            sent.append(await request.text())
            return web.Response(
                text='data: {"choices": [{"delta": {"content": "Go on."}, "finish_reason": "stop"}]}\n\n'
            )
        return web.json_response({"models": loaded})

    history = [Chat("user", "The first."), *[Chat("assistant", "word " * 300), Chat("user", "The last.")] * 20]
    async with RawTestServer(answer) as server, Models() as models:
        gateway = Gateway(models, ModelSpec(name="m", base_url=str(server.make_url("/v1")), provider="ollama"))
        for _ in range(2):
            await gateway.write("reply", Prompt("Listen.", history))
    assert len(loaded) == 2 and ["The first." not in body for body in sent] == [is_cut] * 2


def test_a_model_on_this_machine_has_no_provider():
    assert ModelSpec(name="local").provider_name is None


@pytest.mark.parametrize(
    ("setting", "said"),
    [({"provider": "antropic"}, "Did you mean 'anthropic'"), ({"extra_body": {"stream": False}}, "Leave it out")],
)
def test_a_wrong_provider_or_parameter_is_refused(setting, said):
    with pytest.raises(ValidationError, match=said):
        ModelSpec(name="m", base_url="https://models.example/v1", **setting)


@pytest.fixture
def at(models, model, calls):
    def at(provider=None, **settings):
        spec = ModelSpec(name="m", base_url=model.url, provider=provider, **settings)
        return Gateway(models, spec, record=calls.append)

    return at


@pytest.fixture
def mock(model, monkeypatch):
    return lambda provider: monkeypatch.setattr(model, "script", mock_of(provider, model.script))


async def test_a_key_goes_only_to_its_own_host(at, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    await speak(at("openai"))
    monkeypatch.setenv("API_KEY_127_0_0_1", "for-this-one")
    await speak(at())
    assert [asked.headers["authorization"] for asked in model.asked] == ["Bearer none", "Bearer for-this-one"]


@pytest.mark.parametrize(
    ("provider", "asks"),
    [
        ("openai", {"store": False}),
        ("azure", {"store": False}),
        (None, {"store": False}),
        ("openrouter", {"provider": {"data_collection": "deny"}}),
        ("gemini", {}),
        ("mistral", {}),
    ],
)
async def test_each_is_asked_not_to_store_in_the_way_that_it_takes(at, model, provider, asks):
    await speak(at(provider))
    assert {name: it for name, it in model.asked[0].body.items() if name in ("store", "provider")} == asks


async def test_extra_parameters_leave_the_request_not_to_store_in_place(at, model):
    await speak(at("openrouter", extra_body={"provider": {"order": ["a"]}, "seed": 1}))
    body = model.asked[0].body
    assert (body["provider"], body["seed"]) == ({"data_collection": "deny", "order": ["a"]}, 1)


@pytest.mark.parametrize("words", ['Unknown name "store": Cannot find field.', ""])
async def test_an_unknown_server_that_refuses_store_is_not_sent_it_again(at, model, words):
    model.script.answers[None] = lambda asked: Answer(words, status=400) if "store" in asked.body else "Go on."
    assert await speak(at()) == await speak(at()) == ["Go on."]
    assert ["store" in asked.body for asked in model.asked] == [True, False, False]


async def test_a_server_that_has_taken_store_goes_on_getting_it(at, model):
    model.script.answers[None] = in_turn("Go on.", Answer("Odd", status=400), "Go on.")
    for _ in range(3):
        with suppress(ModelError):
            await speak(at())
    assert ["store" in asked.body for asked in model.asked] == [True] * 3


@pytest.mark.parametrize(
    ("finish", "outcome"),
    [
        ("STOP", "ok"),
        ("end_turn", "ok"),
        ("insufficient_system_resource", "cut_off"),
        ("tool_calls", "cut_off"),
        ("something new", "cut_off"),
        ("content_filter: PROHIBITED_CONTENT", "filtered"),
        ("SAFETY", "filtered"),
        ("refusal", "filtered"),
    ],
)
async def test_only_a_known_good_ending_makes_a_whole_reply(at, model, calls, finish, outcome):
    model.script.answers[None] = in_turn(Answer("You could", finish=finish), "Go on.")
    with suppress(RefusalError):
        assert await speak(at()) == (["You could"] if outcome == "ok" else ["Go on."])
    assert calls[0].outcome == outcome


@pytest.mark.parametrize("provider", ["gemini", "anthropic", "openai", "mistral", "deepseek"])
@pytest.mark.parametrize("first", ["prose", "json"])
async def test_thinking_is_found_given_room_and_counted_on_a_server_that_is_not_named(
    at, model, mock, calls, provider, first
):
    model.script.answers |= {None: "I hear how hard it is. Go on.", "Note": {"text": "A note."}}
    mock(provider)
    if first == "json":
        assert await at().ask("note", PROMPT, Note) == Note(text="A note.")
    assert await speak(at()) == ["I hear how hard it is. ", "Go on."]
    assert calls[0].outcome == "thinking" and calls[-1].completion_tokens == THINKING_TOKENS + 10


async def test_a_model_that_thinks_only_at_times_is_not_cut_short_by_it(at, model, calls):
    cramped = Answer("I hear how", finish="length", recount=lambda counts: counts | {"total_tokens": 400})
    model.script.answers[None] = in_turn("Hello.", cramped, "I hear how hard it is.")
    assert [await speak(at()) for _ in range(2)] == [["Hello."], ["I hear how hard it is."]]
    model.script.answers[None] = cramped
    with pytest.raises(ModelError, match="reasoning_effort"):
        await speak(at())


def through_openrouter(error):
    return {"message": "Provider returned error", "code": 400, "metadata": {"raw": json.dumps({"error": error})}}


AZURE_FILTER = {
    "code": "ResponsibleAIPolicyViolation",
    "content_filter_result": {"hate": {"filtered": False}, "self_harm": {"filtered": True, "severity": "medium"}},
}
FLAGGED = {"reasons": ["self-harm/intent"], "flagged_input": "I hate my life"}


@pytest.mark.parametrize(
    ("status", "error", "outcome", "said"),
    [
        (402, {"message": "Insufficient Balance"}, "no_credit", "out of credit"),
        (429, {"message": "You exceeded your quota", "code": "insufficient_quota"}, "no_credit", "out of credit"),
        (400, {"message": "Your credit balance is too low to access the API."}, "no_credit", "out of credit"),
        (400, {"code": 400, "message": "API key not valid."}, "http_401", "API_KEY_127_0_0_1"),
        (400, {"message": "Refused", "innererror": AZURE_FILTER}, "filtered", "answer (self_harm)."),
        (403, {"message": "Refused", "metadata": FLAGGED}, "filtered", "answer (self-harm)."),
        (403, {"message": "Key limit"}, "http_403", "may use 'm'"),
        (400, {"message": "Content Exists Risk"}, "filtered", "content filter"),
        (400, through_openrouter({"code": "content_filter"}), "filtered", "content filter"),
        (404, {"message": "No endpoints found matching your data policy"}, "http_404", "may keep the conversation"),
    ],
)
@pytest.mark.parametrize("wrap", [lambda body: body, lambda body: [body]], ids=["plain", "in a list"])
async def test_an_errors_real_cause_is_named_and_it_costs_nothing(at, model, calls, status, error, outcome, said, wrap):
    model.script.answers[None] = Answer(status=status, body=wrap({"error": error}))
    with pytest.raises(ModelError, match=re.escape(said)):
        await speak(at())
    assert [(it.outcome, it.prompt_tokens, it.completion_tokens) for it in calls] == [(outcome, 0, 0)]


@pytest.mark.parametrize(
    ("fault", "outcomes"),
    [
        (Answer(status=400, error=through_openrouter({"message": "prompt is too long"})), ["overflow", "ok"]),
        (Answer(status=400, error=through_openrouter({"message": "`temperature` is deprecated"})), ["ok"]),
        (Answer("Held", status=402, headers={"retry-after": "0"}), ["no_credit", "ok"]),
        (Answer(before=[{"choices": [{"error": {"code": 502}, "finish_reason": "error"}]}]), ["http_502", "ok"]),
    ],
)
async def test_what_openrouter_passes_on_is_acted_on(at, model, calls, fault, outcomes):
    model.script.answers[None] = in_turn(fault, "Go on.")
    assert await speak(at("openrouter")) == ["Go on."]
    assert [call.outcome for call in calls] == outcomes


class Bounded(BaseModel):
    tags: Annotated[list[Annotated[str, AtMost(9)]], Field(min_length=1), AtMost(2)]
    level: int = Field(ge=1, le=5)
    kind: Literal["one"]
    note: Note = Field(description="Beside a reference.")


@pytest.mark.parametrize("provider", ["openai", "anthropic", "openrouter", "deepseek", "vllm"])
async def test_bounds_are_told_in_words_and_held_to_on_our_side(at, model, mock, provider):
    answers = model.script.answers
    answers["Bounded"] = given = {"tags": ["a", "b", "c"], "level": 5, "kind": "one", "note": {"text": "x"}}
    mock(provider)
    assert (await at(provider).ask("note", PROMPT, Bounded)).tags == ["a", "b"]
    assert all("response_format" in asked.body and "maxItems" in json.dumps(asked.body) for asked in model.asked)
    for wrong in ({"tags": []}, {"level": 6}):
        answers["Bounded"] = given | wrong
        with pytest.raises(ModelError, match="not the JSON"):
            await at(provider).ask("note", PROMPT, Bounded)


async def test_a_stream_that_is_closed_early_is_counted(at, model, calls):
    model.script.answers[None] = "Hello."
    await speak(at())
    model.script.answers[None] = Answer("I hear you. Go on.", hold=threading.Event(), hold_after=5)
    await anext(sentences := at().speak("reply", PROMPT))
    await sentences.aclose()
    assert [(it.outcome, it.prompt_tokens, it.completion_tokens, it.tokens_estimated) for it in calls] == [
        ("ok", 7, 2, False),
        ("stopped", 7, 5, True),
    ]


@pytest.mark.parametrize(("small", "kept"), [(False, 100), (True, 46)])
async def test_only_a_small_model_takes_three_tokens_a_chinese_character(at, model, small, kept):
    history = [Chat(role, "这一周很难。" * 35) for _ in range(50) for role in ("user", "assistant")]
    await speak(at(small=small), Prompt("", history, max_tokens=300))
    assert len(model.asked[0].body["messages"]) == kept
