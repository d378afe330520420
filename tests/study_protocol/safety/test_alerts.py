import pytest

from core.safety.screen import Category, Finding, Risk
from study_protocol.clinical import duty
from study_protocol.enrollment.links import invite
from study_protocol.safety.alerts import queue_digest, queue_page, send_due, undelivered
from study_protocol.safety.events import note_stray_text, raise_event
from study_protocol.safety.support import answer_staff
from study_protocol.store.safety_tables import Act, Episode, SafetyEvent, Source
from study_protocol.store.tables import Access, Account, Kind, Participant
from study_protocol.study import open_study
from study_protocol.timeline.next_step import next_step
from tests.support.command import run_json
from tests.support.marked import staff
from tests.support.people import add_client_message, in_chat


@pytest.fixture
def study(make_study, mail):
    return make_study(safety={"alerts": mail.alerts}, public_url="https://study.example.org")


@pytest.fixture
def write(study, clock):
    def write(who, risk=Risk.CRISIS):
        add_client_message(study, next_step(study, who, clock()), "zebra", Finding(risk, None), clock())

    return write


def after(study, clock, mail, **span):
    """Who is mailed once that much time has passed."""
    clock.skip(**span)
    before = len(mail.received)
    queue_digest(study, clock())
    send_due(study, clock)
    return [who for who, _, _ in mail.received[before:]]


def test_a_crisis_pages_once_with_a_pseudonym_and_a_link_and_then_the_second_contact(study, write, clock, mail):
    write(who := in_chat(study))
    write(who)
    assert after(study, clock, mail, seconds=1) == ["first"]
    _, subject, body = mail.received[0]
    assert (
        who in subject
        and "https://study.example.org/staff/?episode=1\n" in body.replace("\r", "")
        and "zebra" not in subject + body
    )
    assert after(study, clock, mail, minutes=14) == []
    assert after(study, clock, mail, minutes=1) == ["second"]
    assert after(study, clock, mail, hours=1) == []


def test_acknowledging_calls_off_the_second_contact_but_not_for_a_later_crisis(study, write, clock, mail):
    clinician = Account(id=invite(study, Access.CLINICIAN, clock())[0].id, role=Access.CLINICIAN, created_at=clock())
    write(in_chat(study))
    write(worsening := in_chat(study), Risk.CONCERN)
    for episode in (1, 2):
        duty.act(study, clinician, episode, Act.ACKNOWLEDGED, clock())
    write(worsening)
    assert after(study, clock, mail, minutes=20) == ["first", "first", "second"]
    assert worsening in mail.received[-1][1]


def page_again(study, who, now):
    with study.db.write() as session:
        episode = session.get_one(Episode, 1)
        episode.crisis_at, episode.acknowledged_at = now, None
        queue_page(study, session, session.get_one(Participant, who), episode, now)


def test_a_second_page_says_that_it_is_new_and_neither_doubles_nor_delays_the_escalation(study, write, clock, mail):
    write(who := in_chat(study))
    assert after(study, clock, mail, minutes=10) == ["first"]
    page_again(study, who, clock())
    assert after(study, clock, mail, minutes=1) == ["first"]
    assert ["New information" in subject for _, subject, _ in mail.received] == [False, True]
    assert after(study, clock, mail, minutes=4) == ["second"]
    assert after(study, clock, mail, hours=1) == []


def test_a_page_after_an_acknowledgement_gets_its_full_time(study, write, clock, mail):
    write(who := in_chat(study))
    assert after(study, clock, mail, minutes=10) == ["first"]
    duty.act(study, staff(study, Access.CLINICIAN), 1, Act.ACKNOWLEDGED, clock())
    page_again(study, who, clock())
    assert after(study, clock, mail, minutes=14) == ["first"]
    assert after(study, clock, mail, minutes=1) == ["second"]


def test_a_run_of_replies_to_staff_is_one_alert_and_reopens_a_closed_episode(study, write, clock, mail):
    def subjects(*replies, risk=Risk.NONE):
        before = len(mail.received)
        for text in replies:
            clock.skip(minutes=1)
            answer_staff(study, who, text, Finding(risk, None), clock())
        send_due(study, clock)
        return [subject for _, subject, _ in mail.received[before:]]

    write(who := in_chat(study), Risk.CONCERN)
    clinician = staff(study, Access.CLINICIAN)
    for what in (Act.MESSAGED, Act.CLOSED):
        duty.act(study, clinician, 1, what, clock(), "How are you?")
    assert subjects("okapi", "And more") == [f"Reply from {who}"] and "okapi" not in repr(mail.received)
    assert [len(each.news.replies) for each in duty.queue(study)] == [2]
    duty.act(study, clinician, 1, Act.ACKNOWLEDGED, clock())
    assert subjects("Hello?") == [f"Reply from {who}"]
    duty.act(study, clinician, 1, Act.ACKNOWLEDGED, clock())
    assert subjects("zebra", risk=Risk.CRISIS) == [f"Crisis alert for {who}"]


@pytest.mark.parametrize(("is_closed", "hours", "told"), [(False, 13, True), (True, 1, True), (True, 12, False)])
def test_the_first_chat_message_after_one_from_staff_tells_them(study, write, clock, mail, is_closed, hours, told):
    write(who := in_chat(study), Risk.CONCERN)
    clinician = staff(study, Access.CLINICIAN)
    for what in (Act.MESSAGED, Act.CLOSED if is_closed else Act.ACKNOWLEDGED):
        duty.act(study, clinician, 1, what, clock(), "May I call you?")
    clock.skip(hours=hours)
    for _ in range(2):
        write(who, Risk.NONE)
    send_due(study, clock)
    assert [subject for _, subject, _ in mail.received] == [f"Reply from {who}"] * told
    assert [len(each.news.messages) for each in duty.queue(study)] == [1] * told


@pytest.mark.parametrize(
    "others", [",gone@example.org,third@example.org", "&cc=gone@example.org&bcc=third@example.org"]
)
def test_each_recipient_is_paged_once_while_a_bad_one_is_tried_again_and_named(make_study, others, clock, mail):
    study, mail.refused = (
        make_study(safety={"alerts": {"notify": mail.address("first") + others, "hours": "9"}}),
        {"gone"},
    )
    add_client_message(study, next_step(study, in_chat(study), clock()), "zebra", Finding(Risk.CRISIS, None), clock())
    assert after(study, clock, mail, seconds=1) == ["first", "third"]
    assert undelivered(study) == ["gone@example.org"]
    with open_study(study.design.folder) as restarted:
        assert [after(restarted, clock, mail, minutes=20) for _ in range(3)] == [[], [], []]
    assert undelivered(study) == ["gone@example.org"]
    file = study.design.folder / "protocol.yaml"
    file.write_text(file.read_text().replace("gone@", "corrected@"))
    with open_study(study.design.folder) as restarted:
        assert after(restarted, clock, mail, minutes=20) == ["corrected"]
        assert (undelivered(study), after(restarted, clock, mail, minutes=20)) == ([], [])


def test_an_alert_is_tried_until_the_mail_server_is_back(study, write, clock, mail):
    mail.stop()
    write(in_chat(study))
    for _ in range(3):
        assert after(study, clock, mail, minutes=2) == []
    assert undelivered(study) == ["address 1 of safety.alerts.notify"]
    mail.start()
    assert after(study, clock, mail, minutes=2) == ["first"]
    assert (undelivered(study), after(study, clock, mail, minutes=2)) == ([], [])


def test_a_waiting_alert_follows_a_corrected_address(study, write, clock, mail):
    write(in_chat(study))
    file = study.design.folder / "protocol.yaml"
    file.write_text(file.read_text().replace("to=first", "to=corrected"))
    with open_study(study.design.folder) as restarted:
        assert after(restarted, clock, mail, seconds=1) == ["corrected"]


def test_concerns_come_in_one_digest_a_day_even_after_downtime(study, write, clock, mail):
    people = [in_chat(study), in_chat(study)]
    for who in (*people, people[0]):
        write(who, Risk.CONCERN)
    assert after(study, clock, mail, hours=20) == []
    assert after(study, clock, mail, days=3) == ["first"]
    assert f"{people[0]}: 2 × concern" in mail.received[0][2] and f"{people[1]}: 1 × concern" in mail.received[0][2]
    assert after(study, clock, mail, days=1) == []


def test_the_digest_does_not_call_a_counselors_harmful_reply_the_participants_risk(study, clock, mail):
    event = SafetyEvent(at=clock(), risk=Risk.CONCERN, category=Category.HARMFUL_REPLY, source=Source.MODEL)
    who = in_chat(study)
    with study.db.write() as session:
        raise_event(study, session, who, event)
    assert after(study, clock, mail, days=1) == ["first"]
    assert f"{who}: 1 × harmful reply" in mail.received[0][2]
    assert [each.level for each in duty.queue(study)] == ["harmful reply"]


def test_simulated_and_imported_people_never_cause_an_alert(study, write, clock, mail):
    for kind in (Kind.SIMULATED, Kind.IMPORTED):
        write(in_chat(study, kind=kind))
    assert (after(study, clock, mail, days=2), duty.open_episodes(study)) == ([], [])


def test_check_sends_a_test_to_an_address_from_the_environment(make_folder, mail, monkeypatch):
    folder = make_folder(safety={"alerts": {"notify": "${STAFF_URL}", "hours": "weekdays"}})
    assert any("Set the environment variable STAFF_URL" in row["message"] for row in run_json("check", folder))
    monkeypatch.setenv("STAFF_URL", mail.address("first"))
    run_json("check", folder, "--test-alert")
    assert [subject for _, subject, _ in mail.received] == ["Test alert"]


def test_check_names_a_recipient_whom_the_test_did_not_reach(make_folder, mail):
    mail.refused = {"gone"}
    folder = make_folder(safety={"alerts": {"notify": mail.address("first") + ",gone@example.org", "hours": "9 to 5"}})
    found = run_json("check", folder, "--test-alert", status=1)
    assert any("Nothing could be sent to gone@example.org" in row["message"] for row in found)


def test_the_backup_is_told_why_they_are_called(make_study, mail, clock):
    study = make_study(safety={"alerts": mail.alerts | {"escalate_after_minutes": 1}})
    note_stray_text(study, in_chat(study), "zebra", Finding(Risk.CRISIS, Category.SUICIDE), clock())
    clock.skip(minutes=2)
    send_due(study, clock)
    [body] = [body for to, _, body in mail.received if to == "second"]
    assert "nobody has acknowledged it for a minute. You are the backup." in body
