"""Starting on a provider, and a whole study against a mock of each. No test here calls a provider's own address."""

import re

import pytest
from ruamel.yaml import YAML

from apps.cli.provider_option import PROVIDER_HELP
from benchmarks.counselors import REPLY
from benchmarks.model_server import ModelServer
from benchmarks.provider_mocks import MOCKS, mock_of
from core.llm.providers import providers
from study_protocol.protocol.design import load_protocol
from study_protocol.store.tables import Message, Reflection
from study_protocol.study import open_study
from tests.support.command import read_csv, run
from tests.support.people import rows
from tests.support.script import Script

COUNSELORS = ["baseline", "caplus", "caiti", "macbt", "agora"]


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for provider in providers().values():
        monkeypatch.delenv(provider.api_key_env or "NONE", raising=False)


def test_the_help_and_the_mocks_name_every_provider():
    assert re.findall(r"\w+", PROVIDER_HELP.partition(".")[0].replace(" or ", " ")) == [*providers()] == [*MOCKS]


@pytest.mark.parametrize("key", [key for key, provider in providers().items() if provider.model])
def test_a_provider_alone_is_enough_for_a_capable_model(tmp_path, key):
    told, provider = run("init", tmp_path, "--provider", key.upper()).stderr, providers()[key]
    model = load_protocol(tmp_path).model
    assert model.is_capable and model.model_dump(include=set(provider.model)) == provider.model
    assert (model.base_url, model.provider_name) == (provider.base_url, provider.name)
    assert f"key in the environment variable {provider.api_key_env}" in told


def test_another_model_or_host_gets_neither_the_suggested_settings_nor_the_providers_key(tmp_path):
    run("init", tmp_path, "--provider", "openai", "--model", "other", "--base-url", "https://gate.example/v1")
    model = load_protocol(tmp_path).model
    assert (model.reasoning_effort, model.api_key_env) == (None, "API_KEY_GATE_EXAMPLE")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--provider", "gemeni"], "Did you mean 'gemini'?"),
        (["--provider", "azure"], "needs --base-url https://RESOURCE.openai.azure.com/openai/v1 and --model"),
        (["--provider", "ollama"], "needs --model"),
        (["--provider", "openai", "--model", "local"], "takes no --base-url"),
        (["--provider", "openai"], "Put your OpenAI key in the environment variable OPENAI_API_KEY"),
    ],
)
def test_a_demo_that_cannot_work_says_what_is_missing_and_writes_nothing(tmp_path, options, said):
    assert said in run("demo", "--dir", tmp_path / "demo", *options, status=2).stderr
    assert not (tmp_path / "demo").exists()


@pytest.mark.process
@pytest.mark.parametrize(("key", "language"), [*((key, "en") for key in MOCKS), ("deepseek", "zh")])
def test_a_whole_study_runs_with_no_fallback_no_missing_count_and_no_broken_reply(tmp_path, key, language):
    folder, script = tmp_path / "study", Script()
    script.answers[None] = reply = REPLY if language == "en" else "这些事你一个人扛了很久。这一周最难的是什么？"
    with ModelServer(mock_of(key, script)) as server:
        named = [] if providers()[key].model else ["--model", "deployed"]
        run("init", folder, "--provider", key, "--base-url", server.url, "--language", language, *named)
        protocol = YAML().load(folder / "protocol.yaml")
        protocol.update(arms={name: {"counselor": name} for name in COUNSELORS}, days=2)
        protocol["allocation"] = {"method": "blocks", "factors": []}
        YAML().dump(protocol, folder / "protocol.yaml")
        run("simulate", folder, "--participants", 5, "--turns", 3, "--seed", 1)
        run("judge", folder)
    run("export", folder, "--out", tmp_path / "out", "--include-test", "--identified")
    run("report", folder, "--out", tmp_path / "report.html", "--include-test")

    calls = read_csv(tmp_path / "out" / "model_calls.csv")
    assert {call["arm"] for call in calls} == set(COUNSELORS) and "judge" in {call["task"] for call in calls}
    assert all(call["prompt_tokens"] and call["completion_tokens"] for call in calls)
    assert {call["tokens_estimated"] for call in calls if call["outcome"] == "ok"} == {"0"}
    assert {call["outcome"] for call in calls} <= {"ok", "stopped", "thinking"}
    with open_study(folder) as study:
        said = [each for each in rows(study, Message) if each.role == "counselor" and not each.safety_state]
        traces = [each.trace or {} for each in (*said, *rows(study, Reflection))]
    assert not [trace for trace in traces if trace.keys() & {"fallbacks", "error", "withheld"}]
    assert len(said) >= 5 * 2 * 4 and {each.text for each in said} == {reply}
    assert "Tokens written" in (tmp_path / "report.html").read_text("utf-8")
    assert all(providers()[key].not_to_store.items() <= asked.body.items() for asked in server.asked)
