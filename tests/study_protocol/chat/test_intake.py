import pytest
from sqlalchemy import event

from core.counselors.baseline import Baseline
from core.llm import ModelSpec
from study_protocol.chat.briefing import read_briefing
from study_protocol.operations.readiness import review_study
from study_protocol.protocol import load_design
from study_protocol.protocol.scaffold import write_study
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ContactStep, FormStep
from tests.support.people import NOON, in_chat, newcomer

OWN_INTAKE = """
name: About you
items:
  - {kind: text, text: What is your name?}
  - {kind: number, text: What is your student number?, min: 1, max: 99999999}
  - {kind: number, text: How old are you?, min: 1, max: 100}
  - {kind: choice, text: Do you live alone?, labels: ["Yes", "No"]}
  - {kind: line, text: How do you sleep?, min: 0, max: 10, left: Badly, right: Well}
  - {kind: choice, text: Choose the second., labels: [First, Second], expected: 2}
"""
OWN_SCALE = """
name: Calm
response: {kind: likert, labels: [Never, Sometimes, Always]}
items: [I worry., I brood.]
scores:
  total: {method: mean, items: [1, 2], reverse: [1, 2], norms: Most people score 2.}
"""
GIVEN = {
    "about": {1: "Ada Quill", 2: 20271234, 3: 34, 4: 2, 5: 3, 6: 2},
    "phq9": dict.fromkeys(range(1, 8), 2) | {8: 0, 9: 0},
    "calm": {1: 3, 2: 2},
}


def turn_of(study, who):
    with study.db.read() as session:
        return read_briefing(study, session, who).turn(next_step(study, who, NOON), None, [])


@pytest.fixture
def reading(monkeypatch):
    monkeypatch.setattr(Baseline, "reads_intake", True)


def test_it_is_told_answers_and_scores_in_words_and_nothing_that_identifies(make_folder, reading):
    forms, safety = {"intake": "about", "pre_test": ["phq9", "calm"]}, {"screen_out": [], "ask_contact": True}
    folder = make_folder(arms={"only": "baseline"}, questionnaires=forms, allocation={"factors": []}, safety=safety)
    (folder / "instruments").mkdir(exist_ok=True)
    (folder / "instruments/about.yaml").write_text(OWN_INTAKE)
    (folder / "instruments/calm.yaml").write_text(OWN_SCALE)
    with open_study(folder) as study:
        who = newcomer(study)
        actions.decide_consent(study, next_step(study, who, NOON), NOON, agreed=True)
        while isinstance(step := next_step(study, who, NOON), FormStep | ContactStep):
            if isinstance(step, ContactStep):
                actions.give_contact(study, step, details="My sister Sam, 555 0100")
            else:
                assert not answer_form(study, step, GIVEN[step.instrument.key], NOON, submit=True)
        actions.start_visit(study, step, NOON)
        turn = turn_of(study, who)
    assert turn.intake == [
        "How old are you? — 34",
        "Do you live alone? — No",
        "How do you sleep? — 3, from “Badly” (0) to “Well” (10)",
        "Patient Health Questionnaire-9: 14, on a scale from 0 to 27. Scores rise with answers nearer "
        "“Daily or almost daily” (3) to items such as “Things I usually enjoy left me cold.”",
        "Calm: 1.5, on a scale from 1 to 3. Scores rise with answers nearer “Never” (1) to items such as “I worry.” "
        "Most people score 2.",
    ]


def test_for_any_other_counselor_no_answer_is_read(study):
    who, statements = in_chat(study), []
    event.listen(study.db.engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    assert not turn_of(study, who).intake
    assert statements and not [each for each in statements if "answer" in each]


@pytest.mark.parametrize(("language", "words"), [("en", "may also be given your answers"), ("zh", "问卷答案和得分")])
def test_the_draft_consent_says_so_only_if_an_arm_reads_it(tmp_path, request, language, words):
    write_study(tmp_path, "ca-plus", ModelSpec(name="dry-run"), language=language)
    assert words not in load_design(tmp_path).consent
    request.getfixturevalue("reading")
    assert words in load_design(tmp_path).consent


def test_a_consent_that_is_silent_about_it_is_warned_of(make_folder, reading):
    def warnings():
        with open_study(folder) as study:
            return [each.message for each in review_study(study) if each.topic == "consent"]

    folder = make_folder()
    assert not warnings()
    (folder / "consent.md").write_text("The model reads your messages.")
    assert "reads the intake and pre-test in baseline" in warnings()[0]
