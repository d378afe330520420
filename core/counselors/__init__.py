"""The counselors. These names are all that a counselor of your own needs."""

from core.counselors.interface import (
    Counselor,
    Memory,
    Message,
    Move,
    Note,
    Options,
    Role,
    Score,
    Setting,
    Switches,
    Turn,
)

__all__ = ["Counselor", "Memory", "Message", "Move", "Note", "Options", "Role", "Score", "Setting", "Switches", "Turn"]
