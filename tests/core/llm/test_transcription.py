import numpy as np
import pytest

from core.errors import InputError
from core.llm.spec import WhisperSpec
from core.llm.transcription import Transcriber
from core.llm.transcription.pauses import RATE, speech_in
from tests.support.recording import SAID, SPEECH

SECONDS = np.arange(2 * RATE) / RATE
HISS = np.random.default_rng(0).normal(0, 2000, len(SECONDS))
NO_SPEECH = {
    "nothing": SECONDS[:0],
    "hiss": HISS,
    "hum": 6000 * np.sin(314 * SECONDS),
    "knocks": 4 * HISS * np.exp(-15 * (SECONDS % 0.7)),
}


@pytest.mark.parametrize("sound", NO_SPEECH)
def test_noise_is_not_speech(sound):
    assert speech_in(NO_SPEECH[sound].astype("<i2").tobytes()) == []


@pytest.mark.extras
@pytest.mark.anyio
async def test_nothing_is_lost_from_a_recording_longer_than_whispers_window():
    audio = SPEECH + bytes(20 * RATE) + (SPEECH + bytes(RATE)) * 11
    first, second = speech_in(audio)
    assert 60 * RATE < len(first + second) < len(audio) - 16 * RATE
    assert (first + second).count(SPEECH[RATE : 4 * RATE]) == 12
    async with Transcriber(WhisperSpec(name="local:tiny"), "en-GB") as transcriber:
        assert await transcriber.transcribe(bytes(60 * RATE) + SPEECH) == SAID


@pytest.mark.extras
def test_a_language_that_whisper_lacks_is_refused():
    with pytest.raises(InputError, match="does not know the language 'zu'"):
        Transcriber(WhisperSpec(name="local:tiny"), "zu")
