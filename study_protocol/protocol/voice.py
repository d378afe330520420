"""The protocol's voice section."""

from core.datafiles import Settings


class Voice(Settings):
    pass
