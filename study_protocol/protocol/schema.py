"""What protocol.yaml may say. Each setting's docstring, here and in the sections, is its line in docs/settings.md."""

import re
from collections.abc import Callable
from datetime import time
from enum import StrEnum
from itertools import pairwise
from math import gcd
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from core.files.reading import MisplacedError, Settings, suggest
from core.llm import Call, Gateway, Models, ModelSpec
from core.llm.gateway import REPLY_TOKENS
from core.llm.prompt import MOST_TOKENS
from core.llm.spec import WhisperSpec
from study_protocol.instruments.library import LANGUAGE_CODE
from study_protocol.protocol.allocation import Allocation
from study_protocol.protocol.analysis import Analysis, JudgeSettings, Price
from study_protocol.protocol.arms import Arm, check_crossing
from study_protocol.protocol.consent import ConsentSettings
from study_protocol.protocol.recruitment import Recruitment
from study_protocol.protocol.safety import Address, Safety
from study_protocol.protocol.schedule import MissedDay, Questionnaires, Visits
from study_protocol.protocol.values import Name, Names, TimeOfDay, time_zones

_ADDRESS = re.compile(r"https?://(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d+)?(/(?!\.\.?(/|$))[A-Za-z0-9._~-]+)*/?")


class Status(StrEnum):
    PILOT = "pilot"
    LIVE = "live"


class Review(Settings):
    instruments: Names = Field(("paac", "ccs"), min_length=1)
    """The rubrics that a [review round](expert-review.md) starts from."""


class Reminders(Settings):
    mail_server: Address | None = None
    """The mail server, as an Apprise address such as `mailtos://USER:${PASSWORD}@HOST?from=study@example.org`. Any
    `to`, `cc` or `bcc` in it is ignored. Without one, participants are offered only the calendar file."""
    at: TimeOfDay = time(19)
    """When reminders are sent, in each participant's own zone, unless they choose another time. A change applies after
    their next reminder falls due."""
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
    """How many messages one participant can send in any minute."""
    messages_a_day: int = Field(300, ge=1, le=1_000_000)
    """One participant's [daily allowance](formats.md#the-daily-allowance) of messages. A message counts once for each
    1,000 characters or part of that."""
    sign_ups_an_hour: int = Field(1000, ge=1, le=1_000_000)
    """How many people can join by the open link in any hour, from one IPv4 address or IPv6 /64 network."""


class VoiceSettings(Settings):
    model: WhisperSpec = WhisperSpec(name="local")
    """The model that transcribes speech, which is Whisper on this machine or an endpoint."""
    pause_seconds: float = Field(3, ge=1.5, le=10)
    """The silence that ends a message in [hands-free mode](models.md#voice)."""


class Protocol(Settings):
    format: Literal[1] = 1
    """The version of this file's format."""
    title: str = Field(min_length=1)
    """The study's title, which participants see."""
    status: Status = Status.PILOT
    """In a `pilot`, nobody counts in the results. A `live` study is served only once `check` finds nothing in the way
    of [going live](deployment.md#going-live)."""
    contact: str | None = None
    """Whom participants can ask about the study. It is needed to go live."""
    registration: str | None = None
    """The registry, with the study's number, address and date there, for the report's methods."""
    ethics_approval: str | None = None
    """The board that approved the study, with its number, for the report's methods."""
    consent: ConsentSettings = ConsentSettings()
    """The clauses and questions that go with [the consent](ethics.md#consent)."""
    language: str = "en"
    """The language that participants read: `en`, `zh`, or [any other with its files](questionnaires.md#languages)."""
    model: ModelSpec = ModelSpec(name="local")
    """The [model](models.md) for every call that has no model of its own. A name alone will do."""
    arms: dict[Name, Arm] = Field(min_length=1)
    """The arms, by name. A counselor's name alone will do for an arm."""
    reply_tokens: int = Field(REPLY_TOKENS, ge=1, le=MOST_TOKENS)
    """The longest message of a counselor in any arm, in tokens. A message that reaches it ends at its last whole
    sentence."""
    roles: Names = ()
    """The keys of the [personas](formats.md#personas) that participants choose among before allocation."""
    pacing: Literal["natural", "matched"] = "natural"
    """With [`matched`](design.md#waiting-time), messages are held so that every arm waits as long as the slowest,
    up to 30 seconds. A safety reply is never held."""
    sample_size: int | None = Field(None, ge=1, le=1_000_000)
    """The planned number of participants, over all arms."""
    days: int = Field(3, ge=1, le=1000)
    """For how many days the [visits](design.md#visits-and-assessments) go on."""
    visits: Visits = Visits()
    """Which of those days have [a visit](design.md#visits-and-assessments), and for how long it is open."""
    minutes_a_day: float = Field(10, ge=0, le=240)
    """The least time for a visit, which the chat shows progress towards. Only the participant ends a visit, early if
    need be."""
    day_starts_at: TimeOfDay = time(4)
    """When a study day begins, in the participant's time zone."""
    missed_day: MissedDay = MissedDay.SKIP
    """What follows [a missed visit](design.md#visits-and-assessments). With `skip` it is lost, with `postpone` it waits and the later
    ones with it, and with `end` the rest are given up. Assessments are asked in any case."""
    time_zone: str = "UTC"
    """The time zone for staff, and for a participant whose browser gives none."""
    questionnaires: Questionnaires = Questionnaires()
    """What is asked when. Each questionnaire is named by its [key](questionnaires.md)."""
    allocation: Allocation = Allocation()
    """How participants are randomized to arms."""
    safety: Safety
    """The settings of the [safety layer](safety.md), which cannot be turned off."""
    review: Review = Review()
    """The settings of expert review."""
    analysis: Analysis = Analysis()
    """The plan of analysis that [the report](results.md) follows."""
    judge: JudgeSettings = JudgeSettings()
    """The settings of [the model judge](expert-review.md#the-model-judge)."""
    prices: dict[str, Price] = {}
    """Each model's prices, by its name, for the report's costs and the spending limit."""
    spending_limit: float | None = Field(None, gt=0)
    """Once model calls have cost this much, [enrollment is paused](recruiting.md#the-open-link). Those
    who have begun carry on."""
    recruitment: Recruitment = Recruitment()
    """Who can join by [the open link](recruiting.md#the-open-link), and how many are randomized."""
    reminders: Reminders = Reminders()
    """The settings of [reminders](recruiting.md#reminders) by e-mail."""
    voice: VoiceSettings | None = None
    """With this section, people can [speak a message, hear replies and talk hands-free](models.md#voice)."""
    retention_days: int | None = Field(None, ge=1, le=36_500)
    """[Each person is erased](ethics.md#participants-rights) this many days after their last activity."""
    keep_backups: int = Field(7, ge=0, le=3650)
    """How many daily backups are kept. With 0, none is written or removed."""
    completion_code: str | None = None
    """The one code for all who complete. Otherwise each gets a random one."""
    limits: Limits = Limits()
    """The [limits](formats.md#limits) on how fast people can write and sign up."""
    public_url: str | None = None
    """The study's [address behind a proxy](deployment.md#https), which may have a path. Without it, links point to
    where the study was last served."""
    database: str | None = None
    """The address of a [PostgreSQL](deployment.md#postgresql) database, as `postgresql://USER@HOST/NAME`. Otherwise the
    data are in `study.db` in the study's folder."""

    @field_validator("language")
    @classmethod
    def _is_language_code(cls, value: str) -> str:
        if not LANGUAGE_CODE.fullmatch(value):
            raise ValueError(f"'{value}' is not a language code. Write en, zh for Chinese, or one such as de or pt-BR.")
        return value

    @field_validator("arms")
    @classmethod
    def _labels_are_crossed(cls, arms: dict[str, Arm]) -> dict[str, Arm]:
        check_crossing(arms)
        return arms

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
    def _visits_fit_their_days(self) -> Self:
        days, window = self.visit_days, self.visits.open_for_days
        if days[-1] > self.days:
            raise MisplacedError(["visits", "days"], f"there is no day {days[-1]}, since 'days' is {self.days}.")
        if (gap := min((later - day for day, later in pairwise(days)), default=window)) < window:
            problem = f"a visit would still be open when the next one opens. Write {gap} or fewer."
            raise MisplacedError(["visits", "open_for_days"], problem)
        return self

    @model_validator(mode="after")
    def _questionnaires_have_their_days(self) -> Self:
        forms = self.questionnaires
        for key, days in forms.only_on_days.items():
            place = ["questionnaires", "only_on_days", key]
            if key not in (*forms.daily, *forms.before_chat):
                raise MisplacedError(place, f"'{key}' is not under 'daily'. Add it there, or remove it here.")
            if (day := days if isinstance(days, int) else days[-1]) > self.days:
                raise MisplacedError(place, f"there is no day {day}, since the study ends on day {self.days}.")
            wanted = [day for day in range(1, self.days + 1) if forms.on_day((key,), day)]
            if idle := [day for day in wanted if day not in self.visit_days]:
                raise MisplacedError(place, f"day {idle[0]} has no visit. List days that have one, as in [1, 15].")
        return self

    @model_validator(mode="after")
    def _arms_have_something_to_do(self) -> Self:
        forms = self.questionnaires
        for key, arms in forms.only_in_arms.items():
            place = ["questionnaires", "only_in_arms", key]
            if not any(key == asked and when not in ("intake", "pre_test") for when, asked in forms.asked):
                raise MisplacedError(place, f"'{key}' is not asked after allocation. Add it, or remove it here.")
            if unknown := [arm for arm in arms if arm not in self.arms]:
                raise MisplacedError(place, f"there is no arm '{unknown[0]}'. {suggest(unknown[0], self.arms)}")
        if not self.counselor_arms:
            raise MisplacedError(["arms"], "no arm has a counselor. Add one, such as 'chatbot: caplus'.")
        for name, arm in self.arms.items():
            if arm.then and arm.then not in self.counselor_arms:
                advice = suggest(arm.then, self.counselor_arms)
                raise MisplacedError(["arms", name, "then"], f"name an arm that has a counselor. {advice}")
            if not (arm.has_counselor or any(forms.in_arm(keys, name) for keys in forms.outcomes_at.values())):
                advice = "Add 'assessments' or 'post_test' under 'questionnaires'."
                raise MisplacedError(["arms", name], f"with no counselor, nothing would be measured. {advice}")
        return self

    def gateway(
        self, arm: str, models: Models, record: Callable[[Call], object], *, background: bool = False
    ) -> Gateway:
        """What that arm's counselor calls."""
        model, task_models = self.arms[arm].model or self.model, self.arms[arm].task_models
        return Gateway(models, model, task_models, background, record, reply_tokens=self.reply_tokens)

    def days_of(self, key: str) -> list[int]:
        """The days after whose chat a daily questionnaire is asked."""
        return [day for day in self.visit_days if key in self.questionnaires.on_day(self.questionnaires.daily, day)]

    def forms_with_chat(self, keys: Names, day: int, arm: str) -> list[str]:
        """Those of `before_chat` or `daily` that go with this visit. The visits that follow a waitlist have none."""
        forms = self.questionnaires
        return forms.in_arm(forms.on_day(keys, day), arm) if self.has_counselor(arm) else []

    def has_counselor(self, arm: str) -> bool:
        """An imported arm had one."""
        return arm not in self.arms or self.arms[arm].has_counselor

    def counselor_arm(self, arm: str) -> str:
        """The arm whose counselor this one's people talk with."""
        return arm if self.has_counselor(arm) else self.arms[arm].then or arm

    @property
    def counselor_arms(self) -> dict[str, Arm]:
        return {name: arm for name, arm in self.arms.items() if arm.has_counselor}

    @property
    def ratios(self) -> dict[str, int]:
        """By arm, in lowest terms."""
        common = gcd(*(arm.ratio for arm in self.arms.values()))
        return {name: arm.ratio // common for name, arm in self.arms.items()}

    @property
    def visit_days(self) -> tuple[int, ...]:
        return self.visits.on(self.days)

    @property
    def schedule(self) -> tuple[object, ...]:
        """All that decides when someone's part is over."""
        return self.days, self.visits, self.questionnaires

    @property
    def is_daily(self) -> bool:
        return len(self.visit_days) == self.days

    @property
    def is_one_sitting(self) -> bool:
        return self.last_day == 1

    @property
    def start_within_days(self) -> int:
        is_plain = self.is_daily and not (self.visits.is_free or self.questionnaires.assessments)
        return (3 if is_plain else 0) if self.visits.start_within_days is None else self.visits.start_within_days

    @property
    def last_day(self) -> int:
        """How many days someone takes part who does everything on the day that it opens."""
        return max([self.visit_days[-1], *(each.day + 1 for each in self.questionnaires.assessments.values())])

    @property
    def reference_arm(self) -> str:
        return self.analysis.reference or next(iter(self.arms))

    @property
    def judge_model(self) -> ModelSpec:
        return self.judge.model or self.model

    @property
    def models(self) -> list[ModelSpec]:
        arms = self.counselor_arms.values()
        used = (model for arm in arms for model in (arm.model or self.model, *arm.task_models.values()))
        return list(dict.fromkeys([*used, self.risk_model]))

    @property
    def risk_model(self) -> ModelSpec:
        """One for all arms, so that none is watched more closely than another."""
        return self.safety.model or self.model
