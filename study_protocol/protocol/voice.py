"""The protocol's voice section."""

from core.files.reading import Settings
from core.llm.spec import WhisperSpec


class VoiceSettings(Settings):
    model: WhisperSpec = WhisperSpec(name="local")
    """Whisper on this machine, or an endpoint that transcribes."""
