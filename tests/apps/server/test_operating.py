"""What an operator relies on: the health route, the log, the public address, and stopping."""

import os
import re
import signal
import socket
import sqlite3
import threading
from contextlib import closing
from functools import partial

import httpx2
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from apps.web.cookies import cookie_name
from benchmarks.model_server import Answer
from core.errors import InputError
from core.llm import ModelSpec
from study_protocol.enrollment import links, recruiting
from study_protocol.protocol.scaffold import write_study
from study_protocol.store.tables import Access, Message
from study_protocol.study import open_study, wall_clock
from study_protocol.timeline.next_step import next_step
from tests.support.browser import DESKTOP, Participant, Visitor
from tests.support.command import Server
from tests.support.people import fill_in, rows
from tests.support.script import REPLY

# Faults of the kind that quote what they were given, in a chat's handler, a plain route and a staff page.
FAULTS = """
import logging, threading, warnings
from apps.staff.experimenter import console
from study_protocol.reminders import choices as reminders
from study_protocol.chat import conversations

def fail(secret):
    logging.getLogger("library").error(f"Could not read {secret}")
    logging.getLogger("library").error("Could not write %s", secret)
    warnings.warn(secret)
    (thread := threading.Thread(target=int, args=[secret])).start()
    thread.join()
    try:
        {}[secret]
    except KeyError as error:
        raise ExceptionGroup(secret, [ValueError(secret)]) from error

screen = conversations.screen_message
conversations.screen_message = lambda study, text: fail(text) if "fault" in text else screen(study, text)
reminders.is_stop_token = lambda study, token: fail(token)
console.show = lambda *_: fail("zebra")
"""


def invited(study, role=Access.PARTICIPANT):
    [invitation] = links.invite(study, role, wall_clock())
    if role is Access.PARTICIPANT:
        fill_in(study, invitation.id, wall_clock())
    return invitation


def chatting(browser, study, invitation):
    person = Participant(browser, links.url(study, invitation.token))
    person.click("Start today’s conversation")
    person.hears(1)
    return person


def test_the_log_says_where_a_fault_was_and_nothing_that_it_was_given(study, browser, model, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULTS)
    participant, experimenter = invited(study), invited(study, Access.EXPERIMENTER)
    with Server("serve", study.design.folder, env=os.environ | {"PYTHONPATH": str(tmp_path)}) as server:
        person = chatting(browser, study, participant)
        person.send("My zebra is at fault")
        person.sees("Nothing can be saved just now")
        expect(person.box).to_have_value("My zebra is at fault")
        expect(person.page.get_by_text(re.compile("^Error|connection was lost")).filter(visible=True)).to_have_count(0)
        with closing(sqlite3.connect(study.design.folder / "study.db")) as db:
            db.execute("CREATE TRIGGER no BEFORE INSERT ON audit_entry BEGIN SELECT RAISE(ABORT, 'zebra'); END")
            failed = httpx2.get(links.url(study, participant.token), trust_env=False)
            db.execute("DROP TRIGGER no")
        assert failed.status_code == 500 and "988" in failed.text
        model.script.answers[None] = Answer("Cannot take the prompt 'My zebra is unwell'", status=400)
        person.send("My zebra is unwell")
        person.sees("Your message is saved")
        assert httpx2.get(f"{server.url}/stop/zebra", trust_env=False).status_code == 500
        staff = Visitor(browser, links.url(study, experimenter.token), **DESKTOP)
        expect(staff.page.get_by_test_id("stException")).to_be_visible()
        body = {"action": "send", "text": ["zebra"], "message_id": "zebra"}
        assert person.page.request.post(f"{server.url}/study/step", data=body).status == 400
    for secret in ("zebra", participant.token, experimenter.token):
        assert secret not in server.log
    assert server.log.count("\nExceptionGroup\n") >= 3 and "sitecustomize.py:16 in fail" in server.log
    assert "IntegrityError" in server.log and f"No reply for {participant.id}" in server.log


def test_stopping_finishes_a_reply_that_can_end_and_leaves_owed_one_that_cannot(study, browser, model):
    quick, stalled, go_on = invited(study), invited(study), threading.Event()
    with Server("serve", study.design.folder) as server:
        Visitor(browser, links.url(study, invited(study, Access.CLINICIAN).token), **DESKTOP).sees("Safety events")
        pages = [chatting(browser, study, each) for each in (quick, stalled)]
        for person, hold in zip(pages, (go_on, threading.Event()), strict=True):
            model.script.answers[None] = Answer("First part. Second part.", hold=hold, hold_after=4)
            person.send("Hello")
            expect(person.replies.last).to_have_text("First part.")
        server.process.send_signal(signal.SIGTERM)
        while is_listening(server.port):
            pages[0].page.wait_for_timeout(20)
        go_on.set()
        server.log += server.process.communicate()[0]
    assert server.process.returncode == 0 and "ERROR" not in server.log and server.log.endswith("Stopped.\n")
    expect(pages[0].replies.last).to_have_text("First part. Second part.")
    assert [each.text for each in rows(study, Message)] == [REPLY, REPLY, "Hello", "Hello", "First part. Second part."]
    assert next_step(study, stalled.id, wall_clock()).owed == "reply"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def under_a_path(tmp_path_factory):
    write_study(folder := tmp_path_factory.mktemp("path"), "ca-plus", ModelSpec(name="dry-run"))
    with (folder / "protocol.yaml").open("a") as protocol:
        protocol.write("public_url: https://example.org/lab/one\n")
        protocol.write("limits: {sign_ups_an_hour: 1}\nrecruitment: {open_link: true}\n")
    with open_study(folder) as study, Server("serve", folder) as server:
        yield study, server.url
    assert server.process.returncode == 0  # after Ctrl+C


@pytest.mark.parametrize("passed_on", ["/lab/one", ""])
def test_cookies_and_redirects_keep_to_the_path_whether_or_not_the_proxy_strips_it(under_a_path, passed_on):
    study, url = under_a_path
    with httpx2.Client(base_url=url + passed_on, trust_env=False) as client:
        assert client.get("/health").json() == {"status": "ok"}
        assert client.get("/staff/").status_code == client.get("/chat/config").status_code == 401
        cookie = client.get(f"/join/{invited(study, Access.EXPERIMENTER).token}").headers["set-cookie"]
        client.headers["cookie"] = cookie.split(";")[0]
        streamlits = client.get("/staff/_stcore/health").headers["set-cookie"]
        assert all(each.endswith("; Path=/lab/one/; Secure") for each in (cookie, streamlits))
        assert client.get("/staff").headers["location"] == "/lab/one/staff/"


def test_the_staffs_socket_opens_only_to_the_studys_pages_and_closes_on_a_huge_message(under_a_path):
    study, url = under_a_path
    cookie = {"cookie": f"{cookie_name(study, Access.RATER)}={invited(study, Access.RATER).token}"}
    opened = partial(connect, f"ws{url[4:]}/staff/_stcore/stream", additional_headers=cookie, proxy=None)
    with pytest.raises(InvalidStatus, match="403"):
        opened(origin="http://localhost:1")
    with opened(origin="https://example.org") as stream, pytest.raises(ConnectionClosed, match="1009"):
        stream.send(bytes(1_000_001))
        stream.recv(30)


def test_people_behind_a_proxy_that_does_not_name_them_get_ten_allowances(under_a_path):
    study, url = under_a_path
    door, nonces = f"{url}/enroll/{recruiting.open_link(study, wall_clock())}", map("{:016}".format, range(99))

    def sign_up(**headers):
        return httpx2.post(door, data={"nonce": next(nonces)}, headers=headers, trust_env=False).status_code

    assert [sign_up() for _ in range(11)] == [303] * 10 + [429]
    assert [sign_up(**{"x-forwarded-for": "203.0.113.7"}) for _ in range(2)] == [303, 429]


def test_health_fails_while_the_database_is_gone(under_a_path):
    study, url = under_a_path
    database = study.design.folder / "study.db"
    database.rename(away := database.with_suffix(".away"))
    gone = httpx2.get(f"{url}/health", trust_env=False)
    away.rename(database)
    assert (gone.status_code, gone.json()) == (503, {"status": "no database"})
    assert httpx2.head(f"{url}/health", trust_env=False).status_code == 200


@pytest.mark.parametrize(
    "url", ["example.org", "https://example.org/a b", "https://example.org/lab?x", "https://a/../b"]
)
def test_a_public_address_that_cannot_be_served_is_refused(make_folder, url):
    with pytest.raises(InputError, match="write an address such as"), open_study(make_folder(public_url=url)):
        pass
