from dataclasses import replace
from datetime import timedelta

import pytest

from study_protocol.analysis.export.writing import export
from study_protocol.clinical import duty
from study_protocol.enrollment.links import invite, sign_in
from study_protocol.lab.example_alert import open_example_alert
from study_protocol.protocol import load_design
from study_protocol.review.rounds import candidates
from study_protocol.safety.alerts import queue_digest
from study_protocol.safety.check_ins import page_unanswered
from study_protocol.store.safety_tables import Act, Alert
from study_protocol.store.tables import Access, Kind
from study_protocol.timeline.ending import settle_finished
from tests.support.consent import edit
from tests.support.people import NOON, rows

LATER = NOON + timedelta(days=30)


def answer(study, episode):
    clinician = sign_in(study, invite(study, Access.CLINICIAN, NOON)[0].token)
    for act in (Act.ACKNOWLEDGED, Act.VIEWED_CONTACT, Act.MESSAGED, Act.CLOSED):
        duty.act(study, clinician, episode, act, NOON, "I rang them.")


@pytest.mark.databases("sqlite", "postgres")
def test_one_crisis_waits_with_its_context_and_another_comes_once_it_is_closed(study):
    episode = open_example_alert(study, NOON)
    assert open_example_alert(study, NOON) == episode
    [waiting], case = duty.queue(study), duty.read_case(study, episode)
    assert (waiting.level, waiting.person.id[:10], case.has_contact) == ("crisis", "SIMULATED-", True)
    assert [each.risk for each in case.messages] == [None] * 5 + ["crisis", None]
    assert "988" in case.messages[-1].text
    answer(study, episode)
    assert open_example_alert(study, NOON) != episode


def test_it_pages_nobody(make_study, mail):
    study = make_study(safety={"alerts": mail.alerts})
    open_example_alert(study, NOON)
    page_unanswered(study, LATER)
    queue_digest(study, LATER)
    assert rows(study, Alert) == []


def test_it_is_in_no_round_and_no_export_even_of_test_people(study, tmp_path):
    answer(study, episode := open_example_alert(study, NOON))
    with study.db.write() as session:
        settle_finished(study.protocol, session, LATER)
        assert candidates(study, session, list(Kind), LATER) == []
    export(study, tmp_path / "out", "E-1", LATER, include_test=True, identified=True)
    written = "".join(path.read_text("utf-8") for path in (tmp_path / "out").glob("*.csv"))
    assert "participant" in written
    assert duty.read_case(study, episode).person.id not in written and "my appeal" not in written


def test_it_leaves_the_queue_when_the_study_goes_live(study):
    open_example_alert(study, NOON)
    edit(study.design.folder, status="live")
    assert duty.queue(replace(study, design=load_design(study.design.folder))) == []
