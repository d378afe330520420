"""The counselors. These names are all that a counselor of your own needs."""

from core.counselors.interface import Counselor, Memory, Message, Move, Options, Role, Setting, Turn

__all__ = ["Counselor", "Memory", "Message", "Move", "Options", "Role", "Setting", "Turn"]
