"""The manual's questionnaire with conditional, select-all and declinable items, and studies that ask it."""

import re
from pathlib import Path

from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.people import NOON, newcomer

_MANUAL = (Path(__file__).parents[2] / "docs/questionnaires.md").read_text("utf-8")
OWN = re.findall(r"```yaml\n(.*?)```", _MANUAL, re.DOTALL)[2]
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
