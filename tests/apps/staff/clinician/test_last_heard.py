from datetime import timedelta

import pytest

from apps.staff.clinician.case_pane import ago
from apps.staff.clinician.thread import last_heard, lines_of
from core.safety.check_in import Answer
from core.safety.screen import Category, Finding, Risk
from study_protocol.clinical import duty
from study_protocol.safety.check_ins import answer_check_in, page_unanswered
from study_protocol.safety.events import note_stray_text
from tests.support.people import in_chat

CONCERN = Finding(Risk.CONCERN, Category.SUICIDE)


def test_a_tap_counts_as_hearing_from_them_and_silence_does_not(study, clock):
    def heard():
        return last_heard(case := duty.read_case(study, 1), lines_of(case))

    note_stray_text(study, who := in_chat(study), "zebra", CONCERN, wrote_at := clock())
    clock.skip(minutes=11)
    page_unanswered(study, clock())
    assert duty.queue(study)[0].news.crisis and heard() == wrote_at
    with study.db.write() as session:
        answer_check_in(study, session, who, Answer.UNSURE, None, tapped_at := clock())
    assert heard() == tapped_at


@pytest.mark.parametrize(
    ("minutes", "words"),
    [(-1, "just now"), (0.9, "just now"), (119, "119 min ago"), (120, "2 hours ago"), (2880, "2 days ago")],
)
def test_how_long_ago(clock, minutes, words):
    assert ago((now := clock()) - timedelta(minutes=minutes), now) == words
