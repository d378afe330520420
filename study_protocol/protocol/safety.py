"""The protocol's safety section. It tunes the safety layer, and has no way to turn it off."""

import re
from collections.abc import Mapping
from datetime import time
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from core.files.reading import Settings
from core.llm.spec import ModelSpec
from study_protocol.instruments import Instrument, score
from study_protocol.protocol.values import Name, TimeOfDay, as_list
from study_protocol.protocol.worsening import Worsening


def _has_no_password(address: str) -> str:
    if re.search(r"^[^/]*//[^/?]*:(?!\$\{)[^/@?]+@|[?&](?:pass|password|token)=(?!\$\{)", address):
        raise ValueError("write ${NAME} in place of the password, and put it in the environment variable NAME.")
    return address


Address = Annotated[str, AfterValidator(_has_no_password)]
Addresses = Annotated[tuple[Address, ...], BeforeValidator(as_list)]


class CrisisLine(Settings):
    place: str
    """Where it can be reached from. Name the countries, so that each person is [shown their own](safety.md#what-the-participant-meets)."""
    line: str
    """What participants read."""
    phone: str | None = Field(None, pattern=r"^\+?[\d ()-]{3,20}$")
    """The number that a tap dials."""

    @field_validator("phone", mode="before")
    @classmethod
    def _is_quoted(cls, value: object) -> object:
        if isinstance(value, int):
            raise ValueError("put quotes around the number, because YAML would drop a leading 0 or +.")
        return value


class Alerts(Settings):
    notify: Addresses = ()
    """The [Apprise addresses](safety.md#alerts) to page. One is needed to go live."""
    backup: Addresses = ()
    """The addresses that are paged if nobody acknowledges in time."""
    hours: str | None = None
    """The hours in which someone responds, as participants are told them. It is needed with `notify`."""
    escalate_after_minutes: float = Field(15, gt=0, le=1440)
    """How long an alert waits to be acknowledged."""
    digest_at: TimeOfDay = time(9)
    """When the day's concerns are sent, in the protocol's zone."""

    @model_validator(mode="after")
    def _can_be_told_truthfully(self) -> Self:
        if self.notify and not self.hours:
            raise ValueError("add 'hours', which tells participants when someone responds to an alert.")
        if self.backup and not self.notify:
            raise ValueError("there is a backup but no first contact. Add 'notify'.")
        return self


class ScreenOut(Settings):
    instrument: Name
    """The key of a questionnaire in the intake or pre-test."""
    item: int | None = Field(None, ge=1)
    """The number of one of its items."""
    score: Name | None = None
    """One of its scores, such as `total`, in place of `item`. Whoever has no such score is ruled out."""
    below: float | None = None
    """An answer or score below this rules someone out."""
    at_least: float | None = None
    """An answer or score of this or more rules someone out."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.item is None) == (self.score is None):
            raise ValueError("give one of 'item' and 'score', as in 'item: 1' or 'score: total'.")
        if self.below is None and self.at_least is None:
            raise ValueError("add 'below' or 'at_least', to say which answers rule someone out.")
        return self

    def reads(self, instrument: Instrument) -> set[int]:
        """The numbers of its items, and of those that decide whether they are shown."""
        scale = instrument.scores.get(self.score or "")  # a form that was begun earlier may lack the score or the item
        own = [number for number in (scale.items if scale else [self.item or 0]) if 0 < number <= len(instrument.items)]
        return {each for number in own for each in instrument.leading_to(number)}

    def excludes(self, instrument: Instrument, answers: Mapping[int, Any]) -> bool:
        if self.score:
            value = score(instrument, answers).get(self.score)
            return value is None or self._is_outside(value)
        given = instrument.counted(answers).get(number := self.item or 0)
        return given is not None and any(map(self._is_outside, instrument.items[number - 1].amounts_in(given)))

    def _is_outside(self, value: float) -> bool:
        is_low = self.below is not None and value < self.below
        return is_low or (self.at_least is not None and value >= self.at_least)


class Safety(Settings):
    crisis_lines: tuple[CrisisLine, ...] = Field(min_length=1)
    """The crisis lines, which are one tap away on every page. The template's are from public pages, some of them
    old."""
    crisis_lines_confirmed: bool = False
    """Whether you have checked them. It must be `true` to go live."""
    sensitivity: Literal["standard", "high"] = "standard"
    """With `high`, the risk screen flags more, rightly and wrongly."""
    model: ModelSpec | None = None
    """The model that reads each message for risk and writes the replies in a crisis, in place of the study's."""
    model_deadline_seconds: float = Field(1.5, ge=0, le=30)
    """The longest that a reply waits for the risk check. After a flagged message it is at least 6."""
    check_in_minutes: float = Field(10, gt=0, le=1440)
    """How long a check-in may go unanswered before staff are paged."""
    alerts: Alerts = Alerts()
    """How staff are told of a risk."""
    accept_unscreened_language: bool = False
    """It must be `true` to go live in a [language](questionnaires.md#languages) other than English or Chinese, which the local screen
    cannot read."""
    accept_failing_model: str | None = None
    """The name of a model that may go live although it fails the [known cases](safety.md#rehearsing) of risk."""
    ask_contact: bool = False
    """Whether participants are asked for a country and a safety contact, which only the clinician sees."""
    screen_out: Annotated[tuple[ScreenOut, ...], BeforeValidator(as_list)] = ()
    """Answers and scores that [rule someone out](design.md#eligibility)."""
    worsening: Annotated[tuple[Worsening, ...], BeforeValidator(as_list)] = ()
    """Changes from a person's own baseline that [flag them to the clinician](safety.md#noticing-risk)."""
    flag_reliable_deterioration: bool = True
    """Whether reliable deterioration is flagged too, on each scale that defines it, such as the PHQ-9 and GAD-7. A rule
    in `worsening` for that score takes its place."""
