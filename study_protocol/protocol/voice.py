"""The protocol's voice section."""

from core.datafiles import Settings
from core.llm.spec import WhisperSpec


class Voice(Settings):
    model: WhisperSpec = WhisperSpec(name="local")
    """Whisper on this machine, or an endpoint that transcribes."""
