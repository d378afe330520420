import sys

import pytest

from core.errors import InputError
from study_protocol.operations.readiness import Level
from study_protocol.operations.voice_check import try_voice
from study_protocol.protocol import load_design


@pytest.mark.anyio
async def test_check_names_the_missing_extra_and_a_consent_that_is_silent_on_voice(make_folder, monkeypatch):
    assert await try_voice(load_design(make_folder())) == []
    monkeypatch.setitem(sys.modules, "core.llm.transcription.whisper", None)
    folder = make_folder(voice={"model": "local"}, public_url="http://study.example.org")
    (folder / "consent.md").write_text("You will type to an AI counselor.\n", encoding="utf-8")
    extra, consent, https = await try_voice(load_design(folder))
    assert extra.level is Level.FAILED and "--extra voice" in extra.message
    assert consent.level is https.level is Level.BEFORE_LIVE
    assert "consent.md" in consent.message and "HTTPS" in https.message
    with (folder / "consent.md").open("a", encoding="utf-8") as file:
        file.write("\nYou may use the microphone.\n")
    assert await try_voice(load_design(folder)) == [extra, https]


def test_an_endpoints_model_needs_its_address(make_folder):
    with pytest.raises(InputError, match="'whisper-1' needs a base_url"):
        load_design(make_folder(voice={"model": "whisper-1"}))
