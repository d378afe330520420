"""The protocol's safety section. It tunes the safety layer, and has no way to turn it off."""

import re
from datetime import time
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from core.datafiles import Settings
from core.llm.spec import ModelSpec
from study_protocol.protocol.values import Name, TimeOfDay, as_list


def _has_no_password(address: str) -> str:
    if re.search(r"^[^/]*//[^/@?]*:(?!\$\{)[^/@?]+@|[?&](?:pass|password|token)=(?!\$\{)", address):
        raise ValueError("write ${NAME} in place of the password, and put it in the environment variable NAME.")
    return address


Address = Annotated[str, AfterValidator(_has_no_password)]
Addresses = Annotated[tuple[Address, ...], BeforeValidator(as_list)]


class CrisisLine(Settings):
    place: str
    line: str
    phone: str | None = Field(None, pattern=r"^\+?[\d ()-]{3,20}$")

    @field_validator("phone", mode="before")
    @classmethod
    def _is_quoted(cls, value: object) -> object:
        if isinstance(value, int):
            raise ValueError("put quotes around the number, because YAML would drop a leading 0 or +.")
        return value


class Alerts(Settings):
    notify: Addresses = ()
    backup: Addresses = ()
    hours: str | None = None
    escalate_after_minutes: float = Field(15, gt=0, le=1440)
    digest_at: TimeOfDay = time(9)

    @model_validator(mode="after")
    def _can_be_told_truthfully(self) -> Self:
        if self.notify and not self.hours:
            raise ValueError("add 'hours', which tells participants when someone responds to an alert.")
        if self.backup and not self.notify:
            raise ValueError("there is a backup but no first contact. Add 'notify'.")
        return self


class ScreenOut(Settings):
    """Whoever answers `item` of `instrument` below `below`, or at `at_least` or above, cannot take part."""

    instrument: Name
    item: int = Field(ge=1)
    below: float | None = None
    at_least: float | None = None

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.below is None and self.at_least is None:
            raise ValueError("add 'below' or 'at_least', to say which answers rule someone out.")
        return self

    def excludes(self, answer: object) -> bool:
        if not isinstance(answer, int | float):
            return False
        return (self.below is not None and answer < self.below) or (
            self.at_least is not None and answer >= self.at_least
        )


class Safety(Settings):
    crisis_lines: tuple[CrisisLine, ...] = Field(min_length=1)
    crisis_lines_confirmed: bool = False
    sensitivity: Literal["standard", "high"] = "standard"
    model: ModelSpec | None = None
    model_deadline_seconds: float = Field(1.5, ge=0, le=30)
    alerts: Alerts = Alerts()
    accept_unscreened_language: bool = False
    ask_contact: bool = False
    screen_out: Annotated[tuple[ScreenOut, ...], BeforeValidator(as_list)] = ()
