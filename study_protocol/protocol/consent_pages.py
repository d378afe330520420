"""The consent and the debrief, with the protocol's values filled in.

`consent.md` and `debrief.md` in the study's folder are Markdown, and are Jinja templates. Write `{{ days }}` to fill in
a value, or `{% if free_use %}` and `{% endif %}` around a passage that depends on one. The values are the whole
study's, so none tells of a person's arm.
"""

from pathlib import Path
from typing import NamedTuple

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from core.errors import InputError
from core.files.reading import read_text
from study_protocol.protocol.providers import host_of, in_a_sentence, provider_name, providers_of
from study_protocol.protocol.schema import Protocol

_NO_CONTACT = {"en": "the person who sent you this link", "zh": "给你发送链接的人"}


class PageValues(NamedTuple):
    days: str
    """The protocol's `days`."""
    minutes: str
    """Its `minutes_a_day`."""
    contact: str
    """Its `contact`, or else words for whoever sent the link."""
    retention_days: str
    """Its `retention_days`, or empty."""
    arms: int
    """The number of arms."""
    reads_intake: bool
    """Whether any arm's counselor reads the intake."""
    visits: int
    """The number of visits."""
    daily: bool
    """Whether there is one visit every day."""
    free_use: bool
    """Whether use is free."""
    assessment_days: list[int]
    """The days of the named assessments, in order."""
    post_test: bool
    """Whether there is a post-test."""
    counselor_arms: int
    """The number of arms with a counselor."""
    waiting_arm: bool
    """Whether an arm has neither a counselor nor a page."""
    reading_arm: bool
    """Whether an arm has a page to read in place of a counselor."""
    counselor_later: bool
    """Whether there are arms with no counselor, and all are offered one afterwards."""
    screens: bool
    """Whether an answer to the intake or the pre-test can rule a person out."""
    prolific: bool
    """Whether the study recruits on Prolific."""
    voice: str
    """Where speech is transcribed: `here`, `elsewhere`, or empty in a study with no voice."""
    providers: str
    """The outside providers of the chat models, listed as in a sentence, or empty."""
    voice_provider: str
    """The outside provider that transcribes speech, or empty."""


def filled_page(path: Path, protocol: Protocol, reads_intake: bool) -> str:
    values = _values(protocol, reads_intake)._asdict()
    try:
        text = SandboxedEnvironment(undefined=StrictUndefined).from_string(read_text(path)).render(values).strip()
    except TemplateError as error:
        raise InputError(f"{path}: {error}. Between double braces, write only {', '.join(values)}.") from None
    if not text:
        raise InputError(f"{path} is empty. Write the text that participants should read.")
    return text


def _values(protocol: Protocol, reads_intake: bool) -> PageValues:
    others, voice = [arm for arm in protocol.arms.values() if not arm.has_counselor], protocol.voice
    return PageValues(
        days=str(protocol.days),
        minutes=f"{protocol.minutes_a_day:g}",
        contact=protocol.contact or _NO_CONTACT.get(protocol.language, _NO_CONTACT["en"]),
        retention_days=str(protocol.retention_days or ""),
        arms=len(protocol.arms),
        reads_intake=reads_intake,
        visits=len(protocol.visit_days),
        daily=protocol.is_daily,
        free_use=protocol.visits.is_free,
        assessment_days=sorted(each.day for each in protocol.questionnaires.assessments.values()),
        post_test=bool(protocol.questionnaires.post_test),
        counselor_arms=len(protocol.counselor_arms),
        waiting_arm=any(not arm.page for arm in others),
        reading_arm=any(arm.page for arm in others),
        counselor_later=bool(others) and all(arm.then for arm in others),
        screens=bool(protocol.safety.screen_out),
        prolific=protocol.recruitment.prolific is not None,
        voice="" if voice is None else "elsewhere" if voice.model.base_url else "here",
        providers=in_a_sentence(providers_of(protocol, with_voice=False).values(), protocol.language),
        voice_provider=(voice and provider_name(protocol, host_of(voice.model))) or "",
    )
