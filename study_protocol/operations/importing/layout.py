"""What a file calls its columns and roles, and what it leaves unsaid."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from zoneinfo import ZoneInfo

from core.counselors import Role
from core.errors import InputError
from core.files.reading import suggest
from core.files.tables import DateOrder, column_key

_FIELDS = ("participant", "role", "text", "day", "arm", "sent_at", "messages")
_MEANINGS: dict[str, Role | None] = {"client": Role.CLIENT, "counselor": Role.COUNSELOR, "skip": None}
USUAL_ROLES: dict[str, Role | None] = {
    **dict.fromkeys(("client", "user", "patient"), Role.CLIENT),
    **dict.fromkeys(("counselor", "counsellor", "assistant", "therapist"), Role.COUNSELOR),
    **dict.fromkeys(("system", "developer")),
}


@dataclass(frozen=True)
class Layout:
    """`columns` goes from our name to the file's, and `roles` from the file's to client, counselor or skip.

    With `needs_arms`, a file in which only some people have an arm is refused, unless `arm` is given.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    arm: str | None = None
    prefix: str = ""
    time_zone: ZoneInfo | None = None
    date_order: DateOrder | None = None
    needs_arms: bool = True

    def __post_init__(self) -> None:
        for name in self.columns:
            if name not in _FIELDS:
                raise InputError(
                    f"--column takes our name, then the file's. '{name}' is not one of ours. {suggest(name, _FIELDS)}"
                )
        for meaning in self.roles.values():
            if column_key(meaning) not in _MEANINGS:
                raise InputError(
                    f"--role takes the file's name, then ours. '{meaning}' is not one of ours. {suggest(meaning, _MEANINGS)}"
                )

    def column(self, name: str) -> str:
        return self.columns.get(name, name)

    @cached_property
    def known_roles(self) -> dict[str, Role | None]:
        """By `column_key`. None is a role whose messages are left out."""
        return USUAL_ROLES | {column_key(name): _MEANINGS[column_key(ours)] for name, ours in self.roles.items()}
