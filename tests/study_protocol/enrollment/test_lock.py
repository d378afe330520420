from random import Random

import pytest

from core.errors import InputError
from study_protocol import audit
from study_protocol.enrollment import links, recruiting
from study_protocol.enrollment.allocation import allocate
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.tables import Access, Assignment, Participant
from study_protocol.timeline.ending import lock_data
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ClosedStep
from tests.support.command import run
from tests.support.people import NOON, fill_in, newcomer, rows


@pytest.fixture
def live(make_study):
    return make_study(status="live", recruitment={"open_link": True})


def test_no_command_adds_a_participant_to_locked_data_but_staff_can_be_invited(live, tmp_path):
    folder, roster, said = live.design.folder, tmp_path / "roster.csv", tmp_path / "said.csv"
    roster.write_text("name,email\nAda,ada@example.org\n")
    said.write_text("participant,arm,day,role,text\na,baseline,1,client,Hi\n")
    lock_data(live, "E-1", NOON)
    for name, *rest in (["invite"], ["invite", "--roster", roster], ["invite", "--reissue", "open"], ["import", said]):
        assert "data are locked" in run(name, folder, *rest, status=2).stderr
    assert not rows(live, Participant) and recruiting.open_link(live, NOON) is None
    assert links.invite(live, Access.RATER, NOON)


def test_an_open_links_form_that_was_drawn_before_the_lock_enrolls_nobody(live):
    token = recruiting.open_link(live, NOON)
    lock_data(live, "E-1", NOON)
    assert isinstance(recruiting.enroll(live, token, {}, {}, "n" * 40, NOON), recruiting.SignUpRefusal)
    assert not rows(live, Participant)


def test_someone_on_their_way_to_an_arm_gets_none_but_can_have_a_new_link(live, monkeypatch):
    who = newcomer(live)

    def locked_first(*given):
        lock_data(live, "E-1", NOON)
        allocate(*given)

    monkeypatch.setattr("study_protocol.timeline.next_step.allocate", locked_first)
    assert isinstance(fill_in(live, who), ClosedStep) and not rows(live, Assignment)
    assert links.reissue(live, who, "E-1", NOON).token


def test_links_that_an_earlier_version_made_after_the_lock_lead_nowhere(live):
    who, token = newcomer(live), recruiting.open_link(live, NOON)
    audit.record(live, "E-1", AuditAction.LOCKED, NOON)
    allocate(live, who, NOON, Random(1))
    assert isinstance(next_step(live, who, NOON), ClosedStep) and not rows(live, Assignment)
    assert recruiting.door(live, token, {}, NOON).refusal is recruiting.SignUpRefusal.FULL
    with pytest.raises(InputError, match="locked"):
        newcomer(live)
