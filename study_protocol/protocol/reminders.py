"""The protocol's reminders section."""

import re
from datetime import time

from pydantic import Field, field_validator

from core.datafiles import Settings
from study_protocol.protocol.safety import Address
from study_protocol.protocol.values import TimeOfDay


class Reminders(Settings):
    """With no `mail_server`, no e-mail is sent, and participants are offered only the calendar file."""

    mail_server: Address | None = None
    at: TimeOfDay = time(19)
    give_up_after_days: int = Field(3, ge=1, le=30)

    @field_validator("mail_server")
    @classmethod
    def _is_mail(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"mailtos?://.+|\$\{\w+\}", value):
            raise ValueError("write one such as mailtos://USER:${PASSWORD}@HOST?from=study@example.org.")
        return value
