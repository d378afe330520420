"""The protocol's limits section."""

from pydantic import Field

from core.files.reading import Settings


class Limits(Settings):
    messages_a_minute: int = Field(60, ge=1, le=1_000_000)
    """From one participant's pages."""
    sign_ups_an_hour: int = Field(1000, ge=1, le=1_000_000)
    """By the open link, from one address."""
