import pytest
from bs4 import BeautifulSoup
from sqlmodel import update

from core.counselors.baseline import Baseline
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.report import make_report
from study_protocol.chat.pilot import begin_pilot_chat, open_next_day
from study_protocol.store.tables import Participant
from tests.support.people import NOON, finish, hear, say

SETTINGS = {"questionnaires": {"intake": None}, "allocation": {"factors": []}, "analysis": {"secondary_outcomes": []}}
ARMS = {"first": "baseline", "second": "baseline"}


def read(study, blind=False):
    """The report's cautions and methods, and the exported column."""
    page = BeautifulSoup(make_report(study, "E-1", NOON, include_test=True, blind=blind).page, "html.parser")
    with open_tables(study, NOON, include_test=True, blind=blind) as tables:
        column = sorted(tables["visits"]["counselor_version"].fillna(""))
    return [it.text for it in page.select(".cautions li")], page.select("section")[-2].text, column


@pytest.mark.anyio
@pytest.mark.slow
async def test_an_upgrade_during_a_study_heads_the_report_and_unblinds_nobody(make_study, converse, monkeypatch):
    study = make_study(arms=ARMS, **SETTINGS)
    conversations, [returns, midway, late] = converse(study), [begin_pilot_chat(study, "first", NOON) for _ in range(3)]

    async def greeted(who):
        open_next_day(study, who, NOON)
        await hear(conversations, who)

    monkeypatch.setattr(Baseline, "version", "7")
    for who in (returns, midway):
        await greeted(who)
    await finish(conversations, returns)
    cautions, methods, _ = read(study)
    assert not [each for each in cautions if "version" in each] and "baseline, version 7, on the model" in methods

    monkeypatch.setattr(Baseline, "version", "8")
    assert read(study)[0][0].startswith("Visits in first were held by another version")
    await say(conversations, midway, "Are you still there?")
    for who in (returns, late, begin_pilot_chat(study, "second", NOON)):
        await greeted(who)
    cautions, methods, column = read(study)
    assert cautions[0] == (
        "The treatment changed during the study: the counselor of first went from version 7 to 8. Version 7 held 1 "
        "visit of 1 person. Version 8 held 2 visits of 2 people. It changed in the middle of 1 visit of 1 person. "
        "2 people met more than one version. The results pool them."
    )
    assert "first used the counselor baseline, version 7 and then 8, on" in methods
    assert "second used the counselor baseline, version 8, on" in methods
    assert column == ["7", "7 then 8", "8", "8", "8"]

    with study.db.write() as session:  # as if they had been randomized, or a blind report would leave them out
        session.exec(update(Participant).values(skips_forms=False))
    cautions, methods, column = read(study, blind=True)
    assert cautions[0].startswith("The treatment changed during the study") and set(column) == {""}
    assert not [each for each in cautions if "first" in each or "7" in each] and "version" not in methods


def test_the_methods_give_the_reply_limit_small_models_and_who_read_the_intake(make_study, monkeypatch):
    methods = read(make_study(arms=ARMS, **SETTINGS))[1]
    assert "run to 1,000 tokens in every arm" in methods and "small" not in methods and "intake" not in methods
    monkeypatch.setattr(Baseline, "reads_intake", True)
    arms = {"plain": {"counselor": "baseline", "model": "local:360m"}, "other": "macbt"}
    methods = read(make_study(arms=arms, reply_tokens=300, **SETTINGS))[1]
    assert "run to 300 tokens" in methods and methods.count("treated as small") == 1
    assert "The model local:360m was treated as small" in methods
    assert "In the arm plain, the counselor was given the participant’s intake answers" in methods
