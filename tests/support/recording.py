"""A sentence synthesized with Piper's en_US-ljspeech-medium voice, whose training data is in the public domain."""

import wave
from pathlib import Path

SAID = "I have not been sleeping well this week."
with wave.open(str(Path(__file__).with_name("speech.wav"))) as _file:
    SPEECH = _file.readframes(_file.getnframes())
