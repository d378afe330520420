"""The protocol's reminders section."""

import re
from datetime import time

from pydantic import Field, field_validator

from core.files.reading import Settings
from study_protocol.protocol.safety import Address
from study_protocol.protocol.values import TimeOfDay


class Reminders(Settings):
    mail_server: Address | None = None
    """An Apprise e-mail address. `${NAME}` stands for an environment variable. Any `to`, `cc` or `bcc` in it is
    ignored. Without one, participants are offered only the calendar file."""
    at: TimeOfDay = time(19)
    """In each participant's own zone, unless they choose another time. A change applies after their next reminder falls
    due."""
    give_up_after_days: int = Field(3, ge=1, le=30)
    """For how many days someone is reminded after their last visit, or after allocation if they never began."""

    @field_validator("mail_server")
    @classmethod
    def _is_mail(cls, value: str | None) -> str | None:
        if value is not None and not re.fullmatch(r"mailtos?://.+|\$\{\w+\}", value):
            raise ValueError("write one such as mailtos://USER:${PASSWORD}@HOST?from=study@example.org.")
        return value
