"""The protocol's reminders section."""

from core.datafiles import Settings


class Reminders(Settings):
    pass
