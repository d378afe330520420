import threading
from datetime import time

import pytest

from core.safety.screen import Finding, Risk
from study_protocol.enrollment import links
from study_protocol.operations import scheduler
from study_protocol.operations.backup import latest_backup
from study_protocol.reminders import choices
from study_protocol.safety.alerts import queue_spending_alert, send_due
from study_protocol.store.tables import Access, Kind, ModelCall, Participant, Visit
from study_protocol.study import open_study
from study_protocol.timeline.next_step import next_step
from tests.support.people import add_client_message, fill_in, hear, in_chat, rows, say
from tests.support.waiting import until

pytestmark = pytest.mark.anyio


@pytest.fixture
def study(make_study, mail, clock):
    """With a reminder due."""
    study = make_study(safety={"alerts": mail.alerts}, reminders={"mail_server": mail.address("staff")})
    who = links.invite(study, Access.PARTICIPANT, clock())[0].id
    fill_in(study, who, clock())
    choices.choose(study, who, "person@example.org", time(14), clock())
    clock.skip(hours=2)
    return study


async def test_a_failing_job_is_logged_without_its_text_and_stops_no_other(study, converse, mail, monkeypatch, caplog):
    monkeypatch.setattr(scheduler, "enforce_retention", lambda study, now: int("zebra"))
    for _ in ("first run", "restart"):
        caplog.clear()
        async with scheduler.running(study, converse(study)):
            await until(lambda: mail.received and latest_backup(study) and "retention period failed" in caplog.text)
    assert [name for name, _, _ in mail.received] == ["person"]
    assert "ValueError" in caplog.text and "zebra" not in caplog.text


def test_erasing_follows_a_jump_of_the_clock_only_after_a_day(clock):
    steady, start = scheduler.without_jumps(clock), clock()
    steady()
    clock.skip(days=900, hours=12)
    assert [abs(steady() - start).days for _ in range(144)] == [0] * 143 + [900]


async def test_a_stuck_reminder_and_backup_delay_no_alert(study, converse, clock, mail, monkeypatch):
    stuck = threading.Barrier(3, timeout=60)
    for job in ("send_reminders", "daily_backup"):
        monkeypatch.setattr(scheduler, job, lambda *_: stuck.wait())
    monkeypatch.setattr(scheduler, "ALERT_SECONDS", 0.05)
    async with scheduler.running(study, converse(study)):
        await until(lambda: stuck.n_waiting == 2)
        step = next_step(study, in_chat(study), clock())
        add_client_message(study, step, "zebra", Finding(Risk.CRISIS, None), clock())
        await until(lambda: mail.received)
        assert stuck.n_waiting == 2 and "Crisis" in mail.received[0][1]
        stuck.wait()


async def test_an_abandoned_visit_is_closed_and_reflected_on_before_its_person_returns(make_study, converse, clock):
    conversations = converse(study := make_study())
    gone, paused, _ = in_chat(study), in_chat(study), in_chat(study, kind=Kind.SIMULATED)
    await hear(conversations, gone)
    await say(conversations, gone, "Work has been hard.")
    with study.db.write() as session:
        session.get_one(Participant, paused).paused_at = clock()
    clock.skip(hours=15, minutes=30)
    late = in_chat(study, clock())
    await conversations.close_abandoned()
    assert {visit.state for visit in rows(study, Visit)} == {"talking"}
    clock.skip(minutes=45)  # the next day has begun
    async with scheduler.running(study, conversations):
        await until(lambda: any(visit.closing_reflected for visit in rows(study, Visit)))
    states = {visit.participant_id: visit.state for visit in rows(study, Visit)}
    assert (states.pop(gone), states[late], set(states.values())) == ("lapsed", "talking", {"talking"})


def test_staff_are_told_once_for_each_spending_limit(make_folder, clock, mail):
    folder = make_folder(safety={"alerts": mail.alerts}, prices={"m": {"input": 1, "output": 1}}, spending_limit=1.5)
    call = {"task": "reply", "model": "m", "prompt_hash": "", "background": False, "outcome": "ok", "seconds": 1}

    def spend_one():
        with open_study(folder) as restarted:
            with restarted.db.write() as session:
                session.add(ModelCall(at=clock(), prompt_tokens=1_000_000, completion_tokens=0, **call))
            queue_spending_alert(restarted, clock())
            send_due(restarted, clock)
        return len(mail.received)

    assert [spend_one() for _ in range(3)] == [0, 1, 1]
    file = folder / "protocol.yaml"
    file.write_text(file.read_text().replace("spending_limit: 1.5", "spending_limit: 5"))
    assert [spend_one() for _ in range(3)] == [1, 2, 2]
    assert [subject for _, subject, _ in mail.received] == [f"Spending limit of {n} reached" for n in (1.5, 5)]
