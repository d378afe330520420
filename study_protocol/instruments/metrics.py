"""The behavioral metrics of one visit.

The seven metrics from `session_minutes` to `wait_minutes` are computed from a visit's stored messages. A tap on a
check-in's button is no message, and a reply of the safety layer counts as the counselor's. In a study's export, a visit
in which the person wrote nothing has no metrics.

**Gaps.** A gap is the time between two consecutive messages. One of more than eight minutes is a break, and is left out
whole from all three time metrics, as is a negative gap. A counselor message's time is when it was complete, so a slow
counselor lengthens `session_minutes` and not `minutes_without_waiting`.

**Words.** Words are put in lower case, and punctuation and emoji do not count. `don't`, `part-time`, `3.5`, `1,200` and
`9:30` are one word each. Chinese is segmented by jieba, also within mixed text, and other scripts without spaces are
not segmented. Word counts are not comparable between languages.

**Informativeness.** The product is the CA+ paper's formula, but the paper does not say how it computed entropy, and its
figures imply one near 0.4. Those here are many times larger, so compare them between the arms of one study and not with
the paper's.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from itertools import chain, pairwise
from math import log2
from statistics import fmean
from typing import Any, Protocol

from core.text.words import words

LONGEST_GAP = timedelta(minutes=8)
_CLIENT_TO_COUNSELOR = ("client", "counselor")
_COUNSELOR_TO_CLIENT = ("counselor", "client")


class TimedMessage(Protocol):
    """A message whose `role` is "client" or "counselor"."""

    @property
    def role(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def sent_at(self) -> datetime: ...


def _metric(label: str, unit: str, meaning: str) -> Any:
    return field(metadata={"label": label, "unit": unit, "meaning": meaning})


@dataclass(frozen=True)
class VisitMetrics:
    """The export, its codebook, the report and the outcomes that a protocol may name all follow these fields.

    A mean or an entropy of nothing is None. A sum or a count of nothing is 0.
    """

    session_minutes: float = _metric(
        "Minutes spent",
        "minutes",
        "Sum of the gaps between consecutive messages of either role, leaving out those over 8 minutes",
    )
    rounds: int = _metric("Rounds", "rounds", "Counselor messages that directly follow a client message")
    words_per_response: float | None = _metric(
        "Words per response", "words", "Mean number of words in a client message. Missing if they sent none"
    )
    entropy_bits: float | None = _metric(
        "Word entropy (bits)",
        "bits",
        "Shannon entropy, base 2, of the client's lower-cased words, pooled over the visit. Missing with no word",
    )
    informativeness: float | None = _metric(
        "Informativeness", "words × bits × rounds", "words_per_response × entropy_bits × rounds. Missing if a factor is"
    )
    response_seconds: float | None = _metric(
        "Client’s response time (s)",
        "seconds",
        "Mean gap from a counselor message to the client message that directly follows. Missing if no gap counts",
    )
    wait_minutes: float = _metric(
        "Minutes waiting",
        "minutes",
        "The part of session_minutes from a client message to the counselor message that directly follows",
    )


METRICS = {metric.name: metric.metadata for metric in fields(VisitMetrics)}
TIMED_METRICS = [name for name, told in METRICS.items() if told["unit"] in ("minutes", "seconds")]
"""Those that are unknown for a conversation that came without its times."""


def visit_metrics(messages: Sequence[TimedMessage]) -> VisitMetrics:
    """The metrics of a visit whose messages are in the order they were sent."""
    responses = [words(message.text) for message in messages if message.role == "client"]
    rounds = sum((first.role, second.role) == _CLIENT_TO_COUNSELOR for first, second in pairwise(messages))
    length = _mean([len(response) for response in responses])
    entropy = _entropy_bits(chain.from_iterable(responses))
    return VisitMetrics(
        session_minutes=session_minutes(messages),
        rounds=rounds,
        words_per_response=length,
        entropy_bits=entropy,
        informativeness=None if length is None or entropy is None else length * entropy * rounds,
        response_seconds=_mean(list(_gap_seconds(messages, _COUNSELOR_TO_CLIENT))),
        wait_minutes=sum(_gap_seconds(messages, _CLIENT_TO_COUNSELOR)) / 60,
    )


def session_minutes(messages: Sequence[TimedMessage]) -> float:
    """Time spent in the conversation, without the breaks. It reads no text, so it is cheap to call at each turn."""
    return sum(_gap_seconds(messages)) / 60


def _gap_seconds(messages: Sequence[TimedMessage], roles: tuple[str, str] | None = None) -> Iterator[float]:
    """A gap over `LONGEST_GAP` is a break, and is left out whole."""
    for first, second in pairwise(messages):
        gap = second.sent_at - first.sent_at
        # A clock that was set back gives a negative gap, whose true length is unknown.
        if timedelta(0) <= gap <= LONGEST_GAP and roles in (None, (first.role, second.role)):
            yield gap.total_seconds()


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _entropy_bits(said: Iterable[str]) -> float | None:
    counts = Counter(said)
    total = counts.total()
    return sum(count / total * log2(total / count) for count in counts.values()) if total else None
