"""The protocol's limits section."""

from pydantic import Field

from core.datafiles import Settings


class Limits(Settings):
    messages_a_minute: int = Field(60, ge=1, le=1_000_000)
    sign_ups_an_hour: int = Field(1000, ge=1, le=1_000_000)
