import pytest
from pydantic import ValidationError

from core.llm import ModelSpec
from core.llm.spec import WhisperSpec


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


def test_a_model_on_this_machine_has_no_provider():
    assert ModelSpec(name="local").provider_name is None


@pytest.mark.parametrize(
    ("setting", "said"),
    [({"provider": "antropic"}, "Did you mean 'anthropic'"), ({"extra_body": {"stream": False}}, "Leave it out")],
)
def test_a_wrong_provider_or_parameter_is_refused(setting, said):
    with pytest.raises(ValidationError, match=said):
        ModelSpec(name="m", base_url="https://models.example/v1", **setting)
