"""A questionnaire with conditional, select-all and declinable items, and studies that ask it."""

import re

from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.people import NOON, newcomer

OWN = """\
name: Drinking and support
items:
  - {kind: choice, name: drinks, text: Did you drink alcohol last week?, labels: {0: "No", 1: "Yes"}, decline: true}
  - {kind: number, name: days, text: On how many days?, min: 1, max: 7, only_if: {item: 1, answer: 1}}
  - kind: multiple
    name: support
    text: Who have you talked to about how you feel?
    labels: [Family, Friends, A professional, Nobody]
    none_option: 4
  - {kind: text, name: profession, text: What kind of professional?, only_if: {item: 3, answer: [3]}}
  - {kind: likert, text: The counselor understood me., min: 1, max: 5, only_in_arms: [chatbot]}
scores:
  total: {method: sum, items: [1, 2]}
"""
OWN_INTAKE = re.sub(r".*only_in_arms.*\n", "", OWN)
ARMS = {"chatbot": "baseline", "other": "baseline"}


def with_own(folder, text=OWN):
    (folder / "instruments").mkdir(exist_ok=True)
    (folder / "instruments/own.yaml").write_text(text, "utf-8")
    return folder


def asking(questionnaires, **settings):
    """Settings for `make_folder`."""
    plain = {"arms": ARMS, "allocation": {"factors": []}, "analysis": {}, "safety": {"screen_out": []}}
    return plain | {"questionnaires": {"intake": None} | questionnaires} | settings


def consented(study):
    actions.decide_consent(study, next_step(study, who := newcomer(study), NOON), NOON, agreed=True)
    return who


def give(study, who, answers, submit=True):
    return answer_form(study, next_step(study, who, NOON), answers, NOON, submit=submit)
