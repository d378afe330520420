"""What protocol.yaml may say. Each setting's docstring, here and in the sections, is its line in docs/settings.md."""

import re
from collections.abc import Callable
from datetime import time
from enum import StrEnum
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from core.files.reading import MisplacedError, Settings, suggest
from core.llm import Call, Gateway, Models, ModelSpec
from core.llm.gateway import REPLY_TOKENS
from core.llm.prompt import MOST_TOKENS
from core.llm.spec import WhisperSpec
from study_protocol.instruments.library import LANGUAGE_CODE
from study_protocol.protocol.analysis import Analysis, JudgeSettings, Price
from study_protocol.protocol.recruitment import Recruitment
from study_protocol.protocol.safety import Address, Safety
from study_protocol.protocol.values import Days, Name, Names, TimeOfDay, time_zones

_ADDRESS = re.compile(r"https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d+)?(/(?!\.\.?(/|$))[A-Za-z0-9._~-]+)*/?")


class Status(StrEnum):
    PILOT = "pilot"
    LIVE = "live"


class MissedDay(StrEnum):
    SKIP = "skip"
    POSTPONE = "postpone"
    END = "end"


class AllocationMethod(StrEnum):
    MINIMIZATION = "minimization"
    BLOCKS = "blocks"


class Arm(Settings):
    counselor: str
    """[`baseline`, `caplus`](counselors.md), [`caiti`](caiti.md), [`macbt`](macbt.md), [`agora`](agora.md) or [your
    own](your-own-counselor.md). `prompt: FILE` in its place is the baseline with that prompt."""
    options: dict[str, Any] = {}
    """The counselor's own, which its page lists."""
    model: ModelSpec | None = None
    """In place of the study's."""
    task_models: dict[str, ModelSpec] = {}
    """By the name of one of the counselor's tasks."""

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: object) -> object:
        if isinstance(value, dict) and "prompt" in value and not {"counselor", "options"} & value.keys():
            rest = {name: setting for name, setting in value.items() if name != "prompt"}
            return {"counselor": "baseline", "options": {"prompt": value["prompt"]}, **rest}
        return {"counselor": value} if isinstance(value, str) else value


class Questionnaires(Settings):
    intake: Name | None = "intake"
    """Asked first, or `null`."""
    pre_test: Names = ()
    """Once, before allocation."""
    daily: Names = ()
    """After each day's chat."""
    only_on_days: dict[Name, Days] = {}
    """[The days of a daily one](protocol.md#questionnaires-on-some-days), as `[1, 14]` or `every 14`."""
    post_test: Names = ()
    """Once, after the last day."""
    accept_stand_in: Names = ()
    """Those that may go live without their official wording."""

    def daily_on(self, day: int) -> list[str]:
        rules = ((key, self.only_on_days.get(key, 1)) for key in self.daily)
        return [key for key, days in rules if (day % days == 0 if isinstance(days, int) else day in days)]

    @property
    def asked(self) -> list[tuple[str, str]]:
        """Each stage and instrument, in the order that a participant meets them."""
        later = [(stage, key) for stage in ("pre_test", "daily", "post_test") for key in getattr(self, stage)]
        return [("intake", self.intake), *later] if self.intake else later


class Allocation(Settings):
    method: AllocationMethod = AllocationMethod.MINIMIZATION
    """See [Allocation](protocol.md#allocation)."""
    factors: Names = ("age", "gender", "occupation", "education")
    """Named intake items. A number is cut at its `bands`."""
    probability: float = Field(0.8, ge=0.5, le=1)
    """Minimization: the chance of taking the arm that balances best."""
    per_arm_in_a_block: tuple[Annotated[int, Field(ge=1, le=10)], ...] = Field((1, 2), min_length=1)
    """Blocks: each block holds every arm one of these numbers of times, chosen at random."""


class Review(Settings):
    instruments: Names = Field(("paac", "ccs"), min_length=1)
    """The rubrics that a [review round](expert-review.md) starts from."""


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


class Limits(Settings):
    messages_a_minute: int = Field(60, ge=1, le=1_000_000)
    """From one participant's pages."""
    sign_ups_an_hour: int = Field(1000, ge=1, le=1_000_000)
    """By the open link, from one address."""


class VoiceSettings(Settings):
    model: WhisperSpec = WhisperSpec(name="local")
    """Whisper on this machine, or an endpoint that transcribes."""


class Protocol(Settings):
    format: Literal[1] = 1
    """This file's format."""
    title: str = Field(min_length=1)
    """Shown to participants."""
    status: Status = Status.PILOT
    """See [Going live](running-a-study.md#going-live)."""
    contact: str | None = None
    """Whom participants can ask."""
    language: str = "en"
    """`en`, `zh`, or [any other with its files](languages.md)."""
    model: ModelSpec = ModelSpec(name="local")
    """A name alone will do. See [Models](models.md)."""
    arms: dict[Name, Arm] = Field(min_length=1)
    """By name."""
    reply_tokens: int = Field(REPLY_TOKENS, ge=1, le=MOST_TOKENS)
    """The longest message of a counselor, in every arm. A message that reaches it ends at its last whole sentence."""
    roles: Names = ()
    """[Personas](counselors.md#personas) that participants choose among before allocation."""
    pacing: Literal["natural", "matched"] = "natural"
    """See [Matched pacing](protocol.md#matched-pacing)."""
    sample_size: int | None = Field(None, ge=1, le=1_000_000)
    """The planned number, over all arms."""
    days: int = Field(3, ge=1, le=1000)
    """A visit each. See [Days](protocol.md#days)."""
    minutes_a_day: float = Field(10, ge=0, le=240)
    """The floor that the chat shows progress towards. Only the participant ends a visit, early if need be."""
    day_starts_at: TimeOfDay = time(4)
    """In the participant's zone."""
    missed_day: MissedDay = MissedDay.SKIP
    """What follows [a day with no visit](protocol.md#days)."""
    time_zone: str = "UTC"
    """For staff, and for a browser that gives none."""
    questionnaires: Questionnaires = Questionnaires()
    """Each by its [key](questionnaires.md)."""
    allocation: Allocation = Allocation()
    """How an arm is drawn."""
    safety: Safety
    """Tunes the [safety layer](safety.md), which cannot be turned off."""
    review: Review = Review()
    """Rating by counselors."""
    analysis: Analysis = Analysis()
    """The plan that [the report](statistics.md) follows."""
    judge: JudgeSettings = JudgeSettings()
    """[The model judge](judge.md)."""
    prices: dict[str, Price] = {}
    """By model name, for the report's costs and the spending limit."""
    spending_limit: float | None = Field(None, gt=0)
    """[Pauses enrollment](recruiting.md#the-cap-and-the-spending-limit) once model calls have cost this much."""
    recruitment: Recruitment = Recruitment()
    """[The open link](recruiting.md#the-open-link)."""
    reminders: Reminders = Reminders()
    """See [Reminders](reminders.md)."""
    voice: VoiceSettings | None = None
    """With this section, people can [speak a message and hear replies](voice.md)."""
    retention_days: int | None = Field(None, ge=1, le=36_500)
    """[Erases each person](privacy.md) this long after their last activity."""
    keep_backups: int = Field(7, ge=0, le=3650)
    """How many daily backups are kept. With 0, none is written or removed."""
    completion_code: str | None = None
    """One code for all who complete. Otherwise each gets a random one."""
    limits: Limits = Limits()
    """See [Limits](limits.md)."""
    public_url: str | None = None
    """The study's [address behind a proxy](deployment.md#https), which may have a path. Without it, links point to
    where the study was last served."""
    database: str | None = None
    """`postgresql://USER@HOST/NAME` for [PostgreSQL](scaling.md#postgresql). Otherwise `study.db` in the folder."""

    @field_validator("language")
    @classmethod
    def _is_language_code(cls, value: str) -> str:
        if not LANGUAGE_CODE.fullmatch(value):
            raise ValueError(f"'{value}' is not a language code. Write en, zh for Chinese, or one such as de or pt-BR.")
        return value

    @field_validator("time_zone")
    @classmethod
    def _is_zone(cls, value: str) -> str:
        if value not in time_zones():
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

    def gateway(
        self, arm: str, models: Models, record: Callable[[Call], object], *, background: bool = False
    ) -> Gateway:
        """What that arm's counselor calls."""
        model, task_models = self.arms[arm].model or self.model, self.arms[arm].task_models
        return Gateway(models, model, task_models, background, record, reply_tokens=self.reply_tokens)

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
