from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta

import pytest

from study_protocol.instruments.metrics import VisitMetrics, session_minutes, visit_metrics

START = datetime(2026, 3, 2, 23, 55, tzinfo=UTC)


@dataclass(frozen=True)
class Message:
    role: str
    text: str
    sent_at: datetime


def conversation(*lines):
    """Each line is the seconds since the line before, the role and the text."""
    now = START
    return [Message(role, text, now := now + timedelta(seconds=gap)) for gap, role, text in lines]


def test_an_english_visit_gives_the_figures_worked_out_from_the_definitions():
    messages = conversation(
        (0, "counselor", "How are you?"),
        (30, "client", "I don't sleep."),
        (15, "client", "I don’t... 😞"),
        (6, "counselor", "That sounds tiring."),
        (480, "client", "I work."),
        (480, "counselor", "Late?"),
        (481, "client", "I"),
        (3, "counselor", "Take your time."),
        (57, "counselor", "Goodbye for today."),
    )
    # Eight words: "i" four times, "don't" twice, "sleep" and "work" once. 1/2 × 1 + 1/4 × 2 + 2 × 1/8 × 3 bits.
    assert asdict(visit_metrics(messages)) == pytest.approx(
        {
            "session_minutes": (30 + 15 + 6 + 480 + 480 + 3 + 57) / 60,
            "rounds": 3,
            "words_per_response": (3 + 2 + 2 + 1) / 4,
            "entropy_bits": 1.75,
            "informativeness": 2 * 1.75 * 3,
            "response_seconds": (30 + 480) / 2,
            "wait_minutes": (6 + 480 + 3) / 60,
        }
    )


def test_a_chinese_visit_gives_the_figures_worked_out_from_the_definitions():
    messages = conversation(
        (0, "counselor", "今天想聊些什么？"),
        (40, "client", "我最近工作压力很大。"),
        (480, "counselor", "听起来很辛苦。"),
        (480, "client", "压力！我睡不着😞"),
        (20, "counselor", "这样多久了？"),
        (481, "counselor", "明天再聊。"),
    )
    # 我 最近 工作 压力 很大, then 压力 我 睡不着: two words twice and four once. 2 × 1/4 × 2 + 4 × 1/8 × 3 bits.
    assert visit_metrics(messages) == VisitMetrics(
        session_minutes=(40 + 480 + 480 + 20) / 60,
        rounds=2,
        words_per_response=4,
        entropy_bits=2.5,
        informativeness=20,
        response_seconds=(40 + 480) / 2,
        wait_minutes=(480 + 20) / 60,
    )


@pytest.mark.parametrize(("seconds", "minutes"), [(480, 8), (480.001, 0), (-5, 0)])
def test_a_gap_counts_up_to_exactly_eight_minutes(seconds, minutes):
    messages = conversation((0, "client", "Hello"), (seconds, "counselor", "Welcome"))
    metrics = visit_metrics(messages)
    assert session_minutes(messages) == metrics.session_minutes == metrics.wait_minutes == minutes
    assert metrics.rounds == 1


@pytest.mark.parametrize("lines", [[], [(0, "counselor", "Hello")]])
def test_a_silent_client_has_no_means(lines):
    assert visit_metrics(conversation(*lines)) == VisitMetrics(0, 0, None, None, None, None, 0)


def test_a_client_who_sends_only_emoji_has_no_entropy():
    metrics = visit_metrics(conversation((0, "client", "👍"), (5, "counselor", "Good")))
    assert (metrics.words_per_response, metrics.entropy_bits, metrics.informativeness) == (0, None, None)


def test_one_repeated_word_has_an_entropy_of_zero_with_no_minus_sign():
    assert str(visit_metrics(conversation((0, "client", "No, no"))).entropy_bits) == "0.0"
