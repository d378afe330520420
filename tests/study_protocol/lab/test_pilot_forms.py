import pytest

from study_protocol.instruments import score
from study_protocol.lab.simulated.pilot_forms import can_fill, fill_form, skip_forms
from study_protocol.protocol.scaffold import template_names
from study_protocol.store.responses import answers_to
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import Answer, Consent, Form, Kind
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep, FormStep, ScreenedOutStep, WaitStep
from tests.support.consent import CONSENT
from tests.support.people import NOON, newcomer, rows

FOLLOW_UPS = """
key: own
name: Own
items:
  - {text: 'Do you drink?', kind: choice, labels: [Never, Often]}
  - {text: 'How many a day?', kind: number, min: 1, max: 30, only_if: {item: 1, answer: 2}}
  - {text: Choose the third., kind: likert, min: 1, max: 5, expected: 3}
scores:
  attention: {method: check, items: [3]}
"""


def tap(study, who, how=fill_form, sent=None):
    assert how(study, next_step(study, who, NOON), sent or {}, NOON) == {}
    return next_step(study, who, NOON)


def answers(study):
    with study.db.read() as session:
        return [(form.instrument, answers_to(session, form)) for form in rows(study, Form)]


@pytest.mark.parametrize("template", template_names())
def test_one_tap_takes_a_pilot_from_consent_into_any_template_with_no_alert(make_study, template):
    study = make_study(template, consent=CONSENT)
    step = tap(study, newcomer(study, Kind.PILOT), skip_forms)
    assert isinstance(step, ChatStep) or (isinstance(step, WaitStep) and not step.timeline.visits)
    assert rows(study, SafetyEvent) == []


@pytest.mark.parametrize("how", [fill_form, skip_forms])
def test_nothing_is_filled_in_for_a_real_participant(study, how):
    who = newcomer(study, Kind.REAL)
    consent = tap(study, who, how)
    assert not can_fill(consent)
    assert rows(study, Consent) == []
    actions.decide_consent(study, consent, NOON, agreed=True)
    assert not can_fill(tap(study, who, how))
    assert rows(study, Answer) == []


@pytest.mark.parametrize(("drinks", "asked"), [("1", {1, 3}), ("2", {1, 2, 3})])
def test_own_answers_stand_and_decide_what_else_is_asked(make_folder, drinks, asked):
    folder = make_folder(questionnaires={"intake": None, "pre_test": ["own"]}, allocation={"factors": []}, analysis={})
    (folder / "instruments").mkdir()
    (folder / "instruments/own.yaml").write_text(FOLLOW_UPS)
    with open_study(folder) as study:
        tap(study, who := newcomer(study, Kind.PILOT))
        tap(study, who, sent={"1": drinks})
        [(_, given)] = answers(study)
        assert (given.keys(), given[1], given[3]) == (asked, int(drinks), 3)


def test_a_wrong_answer_of_their_own_stops_them_and_one_that_rules_them_out_does(study):
    intake = tap(study, who := newcomer(study, Kind.PILOT))
    assert [*skip_forms(study, intake, {"1": "old"}, NOON)] == [1]
    assert isinstance(tap(study, who, skip_forms, {"1": "17"}), ScreenedOutStep)


def test_a_later_assessment_is_no_worse_than_the_first(make_study):
    study = make_study("waitlist", safety={"screen_out": []})
    step = tap(study, who := newcomer(study, Kind.PILOT))
    while isinstance(step, FormStep):
        step = tap(study, who, sent={str(n): "0" for n in step.order} if step.instrument.key == "phq9" else {})
    actions.skip_to_assessment(study, step)
    tap(study, who)
    phq9 = study.design.instruments["phq9"]
    assert [score(phq9, given)["total"] for key, given in answers(study) if key == "phq9"] == [0, 0]
    assert rows(study, SafetyEvent) == []
