"""The protocol's recruitment section."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, field_validator, model_validator

from core.files.reading import MisplacedError, Settings
from study_protocol.protocol.values import as_list

STAND_IN_CODE = "REPLACEME"


class EligibilityRule(Settings):
    question: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    """A question to be answered yes or no."""
    must_be: bool = True
    """The answer that lets someone in."""


def _is_quoted(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError("put quotes around it, because YAML would read it as a number and may change it.")
    return value


def _is_code(value: str) -> str:
    if not value.isalnum():
        raise ValueError("write the code alone, in letters and digits, as Prolific shows it.")
    return value


def _is_study_id(value: str) -> str:
    if not re.fullmatch(r"[0-9a-fA-F]{24}", value):
        raise ValueError("write the 24 letters and digits that end the address of the study's page on Prolific.")
    return value.lower()


def _is_money(value: float) -> float:
    if round(value, 2) != value:
        raise ValueError("write an amount with at most two decimals, such as 1.50.")
    return value


Code = Annotated[str, BeforeValidator(_is_quoted), AfterValidator(_is_code)]
Money = Annotated[float, Field(gt=0, le=1000), AfterValidator(_is_money)]


class ProlificStudy(Settings):
    code: Code
    """Its completion code."""
    study_id: Annotated[str, BeforeValidator(_is_quoted), AfterValidator(_is_study_id)] | None = None
    """Its id on Prolific. A study of one sitting needs none."""
    pay: Money | None = None
    """Its reward on Prolific. It is paid as a bonus to someone who did this part with no submission there."""

    @model_validator(mode="before")
    @classmethod
    def _code_alone(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"code": _is_code(str(_is_quoted(value) or ""))}


class Prolific(Settings):
    codes: Annotated[tuple[ProlificStudy, ...], BeforeValidator(as_list)]
    """There is one entry for each [time point](recruiting.md#prolific), in order. For one sitting, the code alone
    will do."""
    screen_out_code: Code | None = None
    """The first study's code for people who are not eligible."""
    part_pay: Money | None = None
    """A bonus for a part that was begun and not finished, as by someone who withdraws."""
    bonus: Money | None = None
    """A bonus for finishing every part."""

    @property
    def study_ids(self) -> list[str]:
        return [each.study_id for each in self.codes if each.study_id]

    @field_validator("codes", mode="before")
    @classmethod
    def _has_one(cls, value: object) -> object:
        if not as_list(value):
            raise ValueError("give the completion code that Prolific shows for your study.")
        return _is_quoted(value)

    @model_validator(mode="after")
    def _can_be_told_apart(self) -> Self:
        codes, ids = [each.code for each in self.codes], [each.study_id for each in self.codes]
        for index, (code, study_id) in enumerate(zip(codes, ids, strict=True)):
            if code in codes[:index] and code != STAND_IN_CODE:
                raise MisplacedError(["codes", index], "an earlier part has this code, so it could be claimed early.")
            if any(ids) and (study_id is None or study_id in ids[:index]):
                raise MisplacedError(["codes", index], "give each code the study_id of a Prolific study of its own.")
        if self.screen_out_code in codes and self.screen_out_code != STAND_IN_CODE:
            raise MisplacedError(["screen_out_code"], "this is a completion code, so it would earn the whole reward.")
        return self


class Sona(Settings):
    url: str
    """The address of your school's SONA site."""
    experiment_id: int = Field(ge=1)
    """The study's number there."""
    credit_token_env: str = Field("SONA_CREDIT_TOKEN", pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The variable that holds the credit token."""

    @field_validator("url")
    @classmethod
    def _is_the_site(cls, value: str) -> str:
        if not value.startswith("https://") or "?" in value or ".aspx" in value:
            raise ValueError("write only your school's site, such as https://school.sona-systems.com.")
        return value.rstrip("/")


class Recruitment(Settings):
    open_link: bool = False
    """Whether anybody can join by one link."""
    cap: int | None = Field(None, ge=0, le=1_000_000)
    """The most who are randomized. With the open link, it is otherwise `sample_size`."""
    eligibility: tuple[EligibilityRule, ...] = ()
    """The questions that are asked before anything is stored."""
    prolific: Prolific | None = None
    """The settings for people [from Prolific](recruiting.md#prolific)."""
    sona: Sona | None = None
    """The settings for people [from SONA](recruiting.md#sona)."""

    @model_validator(mode="after")
    def _needs_the_open_link(self) -> Self:
        for name in ("eligibility", "prolific", "sona"):
            if getattr(self, name) and "open_link" not in self.model_fields_set:
                raise MisplacedError([name], "this works through the open link. Add 'open_link: true' beside it.")
        return self
