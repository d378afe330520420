from typing import Literal

import pytest
from pydantic import BaseModel

from core.errors import InputError, ModelError
from core.llm import Call, Chat, Gateway, Models, ModelSpec, Prompt
from core.llm.local import files


class Capital(BaseModel):
    city: Literal["Madrid", "Paris", "Rome"]


@pytest.mark.model
@pytest.mark.anyio
async def test_the_converted_model_writes_sense_and_no_conversation_overflows_it(models):
    calls: list[Call] = []
    file = files.model_file(ModelSpec(name="local:135m"), None)
    gateway = Gateway(models, ModelSpec(name=str(file), temperature=0, context_tokens=1024), record=calls.append)
    question = Prompt("Answer briefly.", [Chat("user", "What is the capital of France?")], max_tokens=20)
    assert "Paris" in "".join([sentence async for sentence in gateway.speak("reply", question)])
    assert (await gateway.ask("capital", question, Capital)).city == "Paris"

    history = [Chat(role, "我睡不着 😀 0123456789, ugh. " * 9) for _ in range(50) for role in ("assistant", "user")]
    assert [sentence async for sentence in gateway.speak("reply", Prompt("Be kind.", history, max_tokens=8))]
    assert [call.outcome for call in calls] == ["ok"] * 3


@pytest.mark.parametrize(
    ("cores", "system", "machine", "size"),
    [(5, "Linux", "x86_64", "360M"), (6, "Linux", "x86_64", "1.7B"), (4, "Darwin", "arm64", "1.7B")],
)
def test_the_default_size_suits_the_machine(monkeypatch, cores, system, machine, size):
    monkeypatch.setattr(files, "cores", lambda: cores)
    monkeypatch.setattr(files.platform, "system", lambda: system)
    monkeypatch.setattr(files.platform, "machine", lambda: machine)
    assert files.default_size() == size


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("content", "error", "message"),
    [(b"<html>", InputError, "not a GGUF model"), (b"GGUF\3\0", ModelError, "could not load")],
)
async def test_a_bad_model_file_is_explained(tmp_path, content, error, message):
    (tmp_path / "own.gguf").write_bytes(content)
    async with Models(tmp_path) as models:
        with pytest.raises(error, match=message):
            await Gateway(models, ModelSpec(name="own.gguf")).ask("capital", Prompt("s"), Capital)
