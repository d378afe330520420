"""Settings and texts that do not suit a study's schedule or its arms."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from study_protocol.protocol import Design, Protocol
from study_protocol.protocol.schedule import POST_TEST, MissedDay
from study_protocol.timeline.assessments import LAST_OF_AN_OPEN_END

FORTNIGHT = 14
# From the first release's drafts, which studies keep in their own folders.
_EVERYONE_CHATS_DAILY = "Then, on each of {{ days }} days, you chat", "之后的研究共 {{ days }} 天，每天请你聊"
_EVERYONE_TALKED = "Chance decided which one you talked with", "你和哪个版本交谈，是随机决定的"
_NEW_DRAFT = "Run `counsel-lab init` on a new folder for a draft that suits any design."


class Caution(NamedTuple):
    """One that `blocks` keeps the study from going live."""

    blocks: bool
    topic: str
    message: str


def schedule_cautions(design: Design, *, is_under_way: bool) -> Iterator[Caution]:
    yield from _retention(design.protocol, is_under_way)
    for part in (_primary_outcome, _texts, _two_week_scales, _reminders):
        yield from part(design)


def longest_idle(protocol: Protocol) -> int:
    """The days from allocation until the last thing closes, for someone who does nothing meanwhile.

    A post-test with no limit counts until its last reminder.
    """
    forms, visits = protocol.questionnaires, protocol.visits
    waits = visits.postpone_for_days if protocol.missed_day is MissedDay.POSTPONE and forms.outcomes_at else 0
    visits_end = protocol.start_within_days + protocol.visit_days[-1] - 1 + max(visits.open_for_days, waits)
    post_test = (forms.post_test_open_for_days or LAST_OF_AN_OPEN_END + 1) if forms.post_test else 0
    return max([visits_end + post_test, *(each.day + each.open_for_days for each in forms.assessments.values())])


def _idle_arms(protocol: Protocol) -> list[str]:
    return [name for name, arm in protocol.arms.items() if not arm.has_counselor]


def _retention(protocol: Protocol, is_under_way: bool) -> Iterator[Caution]:
    """A daily study that is under way with only a post-test has promised its people the period, and is not stopped."""
    forms, idle = protocol.questionnaires, longest_idle(protocol)
    if protocol.retention_days and protocol.retention_days <= idle:
        blocks = bool(forms.assessments or _idle_arms(protocol) or (forms.post_test and not is_under_way))
        last = "assessment" if forms.outcomes_at else "visit"
        problem = f"Someone can be idle for {idle} days before their last {last} closes, and would be erased first."
        yield Caution(blocks, "retention", f"{problem} Make retention_days {idle + 1} or more.")


def _primary_outcome(design: Design) -> Iterator[Caution]:
    protocol, outcome = design.protocol, design.protocol.analysis.primary_outcome
    asked_in = design.arms_with(outcome)
    if lacking := [arm for arm in protocol.arms if arm not in asked_in]:
        blocks = len(asked_in) < 2 or protocol.reference_arm in lacking
        result = "so no arm can be compared on it" if blocks else "which the primary comparison leaves out"
        problem = f"'{outcome}' is not measured in {', '.join(lacking)}, {result}."
        yield Caution(blocks, "primary outcome", f"{problem} Name a score from an assessment that every arm is asked.")


def _texts(design: Design) -> Iterator[Caution]:
    protocol, idle = design.protocol, _idle_arms(design.protocol)
    consent, debrief = (" ".join(design.files[name].split()) for name in ("consent.md", "debrief.md"))
    is_daily_for_all = protocol.is_daily and not (idle or protocol.visits.is_free)
    if not is_daily_for_all and any(words in consent for words in _EVERYONE_CHATS_DAILY):
        problem = "consent.md tells everyone that they will chat every day, which is not so in this study."
        yield Caution(True, "consent", f"{problem} {_NEW_DRAFT}")
    elif idle and not _tells_of_idle_arms(consent):
        advice = "Say so in consent.md, between {% if waiting_arm or reading_arm %} and {% endif %}."
        yield Caution(False, "consent", f"People in {', '.join(idle)} get no counselor, and will know it. {advice}")
    if idle and not _tells_of_idle_arms(debrief) and any(words in debrief for words in _EVERYONE_TALKED):
        problem = f"debrief.md tells everyone that they talked with a counselor, which {', '.join(idle)} did not."
        yield Caution(False, "debrief", f"{problem} {_NEW_DRAFT}")


def _tells_of_idle_arms(text: str) -> bool:
    return "waiting_arm" in text or "reading_arm" in text


def _two_week_scales(design: Design) -> Iterator[Caution]:
    """Days are counted from allocation. A pre-test is not held against a visit, since the first follows it at once."""
    protocol, forms = design.protocol, design.protocol.questionnaires
    for key in (key for key, instrument in design.instruments.items() if not instrument.daily):
        with_chat = [each for each in (*forms.before_chat, *forms.daily) if each == key]
        visits = [(day - 1, f"day {day}") for day in protocol.visit_days for _ in forms.on_day(tuple(with_chat), day)]
        assessed = [
            (protocol.days if name == POST_TEST else forms.assessments[name].day, name)
            for name, keys in forms.outcomes_at.items()
            if key in keys
        ]
        pre_test = [(0, "pre_test")] * (key in forms.pre_test)
        if _too_close(visits):
            advice = "Ask it with visits that are 14 days apart, by questionnaires.only_on_days."
            yield Caution(False, key, f"It asks about the past two weeks, and is not meant for every visit. {advice}")
        elif close := _too_close([*visits, *assessed]) or _too_close([*pre_test, *assessed]):
            problem = f"It asks about the past two weeks, and {close} are closer than that, so their answers overlap."
            yield Caution(False, key, f"{problem} Move them apart, or choose a scale about a shorter time.")


def _too_close(times: list[tuple[int, str]]) -> str | None:
    close = (f"{first} and {second}" for (a, first), (b, second) in pairwise(sorted(times)) if b - a < FORTNIGHT)
    return next(close, None)


def _reminders(design: Design) -> Iterator[Caution]:
    protocol = design.protocol
    falls_later = protocol.questionnaires.assessments or _idle_arms(protocol)
    if falls_later and not (protocol.is_one_sitting or protocol.reminders.mail_server or protocol.recruitment.prolific):
        problem = "Nobody will be reminded of an assessment, unless they add the calendar file."
        yield Caution(False, "reminders", f"{problem} Set reminders.mail_server, or many outcomes will be missing.")
