"""The protocol's voice section."""

from core.datafiles import Settings
from core.llm.spec import WhisperSpec


class Voice(Settings):
    """With this section, people in every arm can speak a message and have replies read aloud."""

    model: WhisperSpec = WhisperSpec(name="local")
