from datetime import timedelta

import pytest

from core.errors import InputError
from study_protocol.clinical import duty
from study_protocol.privacy.erasure import erase
from study_protocol.protocol import load_design
from study_protocol.safety.alerts import queue_digest
from study_protocol.safety.support import support_for
from study_protocol.store.safety_tables import Alert, CheckIn, SafetyEvent
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.consent import amended
from tests.support.forms import asking, consented, give
from tests.support.people import NOON, in_arm, rows
from tests.support.report import read
from tests.support.tables import export_tables

LATER = NOON + timedelta(28)
FORMS = {"pre_test": ["gad7"], "assessments": {"week4": {"day": 28, "ask": ["gad7"]}}}
ROW = "Worsening on the Generalized Anxiety Disorder-7 (GAD-7): a rise of 4 or more, at any time"


def totalling(total):
    return {number: min(3, max(0, total - 3 * (number - 1))) for number in range(1, 8)}


def scoring(study, arm, before, after=None):
    give(study, who := consented(study), totalling(before))
    in_arm(study, arm, who=who)
    if after is not None:
        assert not answer_form(study, next_step(study, who, LATER), totalling(after), LATER, submit=True)
    return who


def test_reliable_deterioration_reaches_the_clinician_and_pages_nobody(make_study, mail):
    study = make_study(**asking(FORMS, safety={"alerts": mail.alerts}))
    worse, _, _ = (scoring(study, "chatbot", 5, after) for after in (9, 8, 0))
    [waiting] = duty.queue(study)
    assert (waiting.person.id, waiting.level) == (worse, "worse score")
    assert duty.read_case(study, waiting.episode.id).answers[0].given == "Worse than at baseline: 5 → 9"
    assert support_for(study, worse, LATER).offer_help and not rows(study, CheckIn) and not rows(study, Alert)
    queue_digest(study, LATER + timedelta(1))
    assert f"{worse}: 1 × worse score" in rows(study, Alert)[0].body
    exported = export_tables(study)["safety_events"][
        ["source", "scale", "first_score", "flagged_score", "in_every_arm"]
    ]
    assert exported.values.tolist() == [["worsening", "gad7.total", 5, 9, 1]]


@pytest.mark.slow
def test_harms_count_among_those_measured_again_with_the_erased_and_those_before_the_rule(make_study):
    study = make_study(**asking(FORMS, safety={"flag_reliable_deterioration": False}))
    scoring(study, "chatbot", 2, 12)
    assert not rows(study, SafetyEvent)
    study = amended(study, safety={"crisis_lines": [{"place": "Here", "line": "123"}]})
    erase(study, scoring(study, "chatbot", 2, 6), "test", LATER)
    scoring(study, "chatbot", 2, 2), scoring(study, "chatbot", 2), scoring(study, "other", 9, 2)
    harms = read(study, LATER)[0]["harms"].values.tolist()
    assert harms[0] == ["Any safety event", "0 of 4 (0%)", "0 of 1 (0%)"]
    assert harms[-1] == [ROW, "2 of 3 (67%)", "0 of 1 (0%)"]


def test_the_protocols_own_rule_takes_the_place_of_the_scales(make_study):
    study = make_study(**asking(FORMS, safety={"worsening": {"instrument": "gad7", "falls_by": 2}}))
    scoring(study, "chatbot", 5, 15), scoring(study, "chatbot", 5, 3)
    assert [(it.baseline, it.score) for it in rows(study, SafetyEvent)] == [(5, 3)]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"instrument": "gad7"}, "one of 'rises_by' and 'falls_by'"),
        ({"instrument": "phq9", "rises_by": 3}, "not asked more than once"),
        ({"instrument": "gad7", "score": "totl", "rises_by": 3}, "no score 'totl'"),
        ({"instrument": "gad7", "rises_by": 22}, "would flag nobody"),
    ],
)
def test_a_rule_that_could_flag_nobody_is_refused(make_folder, rule, message):
    with pytest.raises(InputError, match=message):
        load_design(make_folder(**asking(FORMS, safety={"worsening": [rule]})))
