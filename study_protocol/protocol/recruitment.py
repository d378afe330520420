"""The protocol's recruitment section."""

from core.datafiles import Settings


class Recruitment(Settings):
    pass
