"""What protocol.yaml may say."""

import re
from datetime import time
from enum import StrEnum
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from pydantic import Field, field_validator, model_validator

from core.datafiles import MisplacedError, Settings, suggest
from core.llm.spec import ModelSpec
from study_protocol.instruments.library import LANGUAGE_CODE
from study_protocol.protocol.analysis import Analysis, Judge, Price
from study_protocol.protocol.limits import Limits
from study_protocol.protocol.recruitment import Recruitment
from study_protocol.protocol.reminders import Reminders
from study_protocol.protocol.safety import Safety
from study_protocol.protocol.values import Days, Name, Names, TimeOfDay
from study_protocol.protocol.voice import Voice

_ADDRESS = re.compile(r"https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d+)?(/(?!\.\.?(/|$))[A-Za-z0-9._~-]+)*/?")


class Status(StrEnum):
    PILOT = "pilot"
    LIVE = "live"


class MissedDay(StrEnum):
    SKIP = "skip"
    POSTPONE = "postpone"
    END = "end"


class Method(StrEnum):
    MINIMIZATION = "minimization"
    BLOCKS = "blocks"


class Arm(Settings):
    counselor: str
    options: dict[str, Any] = {}
    model: ModelSpec | None = None
    task_models: dict[str, ModelSpec] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: object) -> object:
        if isinstance(value, dict) and "prompt" in value and not {"counselor", "options"} & value.keys():
            rest = {name: setting for name, setting in value.items() if name != "prompt"}
            return {"counselor": "baseline", "options": {"prompt": value["prompt"]}, **rest}
        return {"counselor": value} if isinstance(value, str) else value


class Questionnaires(Settings):
    intake: Name | None = "intake"
    pre_test: Names = ()
    daily: Names = ()
    only_on_days: dict[Name, Days] = {}
    post_test: Names = ()
    accept_stand_in: Names = ()

    def daily_on(self, day: int) -> list[str]:
        rules = ((key, self.only_on_days.get(key, 1)) for key in self.daily)
        return [key for key, days in rules if (day % days == 0 if isinstance(days, int) else day in days)]

    @property
    def asked(self) -> list[tuple[str, str]]:
        """Each stage and instrument, in the order that a participant meets them."""
        later = [(stage, key) for stage in ("pre_test", "daily", "post_test") for key in getattr(self, stage)]
        return [("intake", self.intake), *later] if self.intake else later


class Allocation(Settings):
    method: Method = Method.MINIMIZATION
    factors: Names = ("age", "gender", "occupation", "education")
    probability: float = Field(0.8, ge=0.5, le=1)
    per_arm_in_a_block: tuple[Annotated[int, Field(ge=1, le=10)], ...] = Field((1, 2), min_length=1)


class Review(Settings):
    instruments: Names = Field(("paac", "ccs"), min_length=1)


class Protocol(Settings):
    format: Literal[1] = 1
    title: str = Field(min_length=1)
    status: Status = Status.PILOT
    contact: str | None = None
    language: str = "en"
    model: ModelSpec = ModelSpec(name="local")
    arms: dict[Name, Arm] = Field(min_length=1)
    roles: Names = ()
    pacing: Literal["natural", "matched"] = "natural"
    sample_size: int | None = Field(None, ge=1, le=1_000_000)
    days: int = Field(3, ge=1, le=1000)
    minutes_a_day: float = Field(10, ge=0, le=240)
    day_starts_at: TimeOfDay = time(4)
    missed_day: MissedDay = MissedDay.SKIP
    time_zone: str = "UTC"
    questionnaires: Questionnaires = Questionnaires()
    allocation: Allocation = Allocation()
    safety: Safety
    review: Review = Review()
    analysis: Analysis = Analysis()
    judge: Judge = Judge()
    prices: dict[str, Price] = {}
    spending_limit: float | None = Field(None, gt=0)
    recruitment: Recruitment = Recruitment()
    reminders: Reminders = Reminders()
    voice: Voice | None = None
    retention_days: int | None = Field(None, ge=1, le=36_500)
    keep_backups: int = Field(7, ge=0, le=3650)
    completion_code: str | None = None
    limits: Limits = Limits()
    public_url: str | None = None
    database: str | None = None

    @field_validator("language")
    @classmethod
    def _is_language_code(cls, value: str) -> str:
        if not LANGUAGE_CODE.fullmatch(value):
            raise ValueError(f"'{value}' is not a language code. Write en, zh for Chinese, or one such as de or pt-BR.")
        return value

    @field_validator("time_zone")
    @classmethod
    def _is_zone(cls, value: str) -> str:
        if value not in available_timezones():
            raise ValueError(f"'{value}' is not a time zone. Write one such as Europe/London or Asia/Shanghai.")
        return value

    @field_validator("completion_code", mode="before")
    @classmethod
    def _is_quoted(cls, value: object) -> object:
        if isinstance(value, int | float):
            raise ValueError("put quotes around the code, because YAML would read it as a number and may change it.")
        return value

    @field_validator("public_url")
    @classmethod
    def _is_an_address(cls, value: str | None) -> str | None:
        if value is not None and not _ADDRESS.fullmatch(value):
            advice = "A path takes letters, digits and - _ . ~, and nothing may follow it."
            raise ValueError(f"write an address such as https://example.org or https://example.org/lab. {advice}")
        return value

    @field_validator("database")
    @classmethod
    def _is_postgres(cls, value: str | None) -> str | None:
        if value is not None:
            url = urlsplit(value)
            if url.scheme not in ("postgresql", "postgres", "postgresql+psycopg"):
                raise ValueError("write postgresql://USER@HOST/NAME, or remove the line to use SQLite.")
            if url.password or "password=" in url.query:
                raise ValueError("leave the password out, and put it in the environment variable PGPASSWORD.")
        return value

    @model_validator(mode="after")
    def _live_needs_a_model(self) -> Self:
        if self.status is Status.LIVE and any(model.is_dry_run for model in self.models):
            raise MisplacedError(["status"], "a live study cannot use dry-run. Name a real model, or stay a pilot.")
        return self

    @model_validator(mode="after")
    def _reference_is_an_arm(self) -> Self:
        if self.reference_arm not in self.arms:
            raise MisplacedError(["analysis", "reference"], f"no such arm. {suggest(self.reference_arm, self.arms)}")
        return self

    @model_validator(mode="after")
    def _questionnaires_have_their_days(self) -> Self:
        for key, days in self.questionnaires.only_on_days.items():
            place = ["questionnaires", "only_on_days", key]
            if key not in self.questionnaires.daily:
                raise MisplacedError(place, f"'{key}' is not under 'daily'. Add it there, or remove it here.")
            if (day := days if isinstance(days, int) else days[-1]) > self.days:
                raise MisplacedError(place, f"there is no day {day}, since the study ends on day {self.days}.")
        return self

    def days_of(self, key: str) -> list[int]:
        """The days after whose chat a daily questionnaire is asked."""
        return [day for day in range(1, self.days + 1) if key in self.questionnaires.daily_on(day)]

    @property
    def reference_arm(self) -> str:
        return self.analysis.reference or next(iter(self.arms))

    @property
    def judge_model(self) -> ModelSpec:
        return self.judge.model or self.model

    @property
    def models(self) -> list[ModelSpec]:
        used = (model for arm in self.arms.values() for model in (arm.model or self.model, *arm.task_models.values()))
        return list(dict.fromkeys([*used, self.risk_model]))

    @property
    def risk_model(self) -> ModelSpec:
        """One for all arms, so that none is watched more closely than another."""
        return self.safety.model or self.model
