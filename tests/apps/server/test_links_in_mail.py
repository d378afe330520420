"""Links as mail leaves them, and what a mail client's own button sends, on a study that lives under a path."""

import re
from datetime import date, time

import httpx2
import pytest

from apps.participant.pages import HERE
from apps.participant.reminder_pages import CODES_AN_HOUR, TRIES_AN_HOUR
from core.files.reading import YamlFile
from study_protocol.enrollment import links, recruiting
from study_protocol.reminders import choices
from study_protocol.store.reminder_tables import Reminder
from study_protocol.store.tables import Access
from study_protocol.study import open_study, wall_clock
from tests.support.command import Server
from tests.support.folders import write_folder
from tests.support.mail import MailServer
from tests.support.people import fill_in

TEXT = YamlFile.read(HERE / "text/zh.yaml").data


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server):
    (mail := MailServer()).start()
    settings = {"recruitment": {"open_link": True}, "reminders": {"mail_server": mail.address("staff")}}
    folder = write_folder(tmp_path_factory.mktemp("links"), _model_server, language="zh", **settings)
    with (folder / "protocol.yaml").open("a") as file:
        file.write("public_url: http://localhost/lab\n")
    with open_study(folder) as study, Server("serve", folder) as server:
        yield study, f"{server.url.removesuffix('/lab')}/lab", mail
    mail.stop()


@pytest.fixture
def client():
    with httpx2.Client(follow_redirects=True, trust_env=False) as client:
        yield client


def invited(study):
    [invitation] = links.invite(study, Access.PARTICIPANT, wall_clock())
    fill_in(study, invitation.id, wall_clock())
    return invitation


def test_a_new_token_has_nothing_that_mail_takes_for_punctuation():
    tokens = {links.new_token() for _ in range(300)}
    assert len(tokens) == 300 and all(re.fullmatch("[A-Za-z0-9]{32}", token) for token in tokens)


@pytest.mark.parametrize("added", ["", ".", ").", ",", "%3E", "/", "/.", "%20", "%0D%0A", "。请保存", "_", "”"])
def test_what_follows_a_link_is_forgiven(running, client, added):
    study, url, _ = running
    page = client.get(f"{url}/join/{invited(study).token}{added}")
    assert (page.status_code, page.url.path) == (200, "/lab/chat/")
    client.cookies.clear()
    page = client.get(f"{url}/enroll/{recruiting.open_link(study, wall_clock())}{added}?from=a%20b")
    assert TEXT["welcome_title"] in page.text and page.url.query == b"from=a%20b"


@pytest.mark.parametrize("end", ["-", "_", "_-"])
def test_an_old_link_works_whole_and_without_its_last_sign(running, client, monkeypatch, end):
    study, url, _ = running
    start = links.new_token()[len(end) :]
    monkeypatch.setattr(links, "new_token", lambda: start + end)
    invited(study)
    for token in (start + end, f"{start}{end}.", start, f"{start}."):
        client.cookies.clear()
        assert client.get(f"{url}/join/{token}").url.path == "/lab/chat/"


def test_a_wrong_link_or_address_gets_a_page_in_the_studys_language(running, client):
    study, url, _ = running
    token = invited(study).token
    pages = {
        "signed_out_title": [f"join/{token[:-1]}", f"join/{token}x", f"join/{token[::-1]}."],
        "wrong_address_title": ["join", "join/", f"jion/{token}", "stop/", "enroll/a/b", "chat/nothing", "docs"],
    }
    for line, paths in pages.items():
        for page in (client.get(f"{url}/{path}") for path in paths):
            assert page.status_code == 404 and TEXT[line] in page.text and TEXT["help_button"] in page.text
    client.get(f"{url}/join/{token}")
    for path, status in (("study/nothing", 404), ("study/step", 405)):
        page = client.get(f"{url}/{path}")
        assert page.status_code == status and TEXT["wrong_address_text"] in page.text and 'href="/lab/"' in page.text


@pytest.mark.parametrize("headers", [{}, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}])
def test_a_mail_clients_button_unsubscribes_with_no_cookie_and_a_scanner_does_not(running, client, headers):
    study, url, _ = running
    who, token = invited(study).id, links.new_token()
    choices.choose(study, who, "li@example.org", time(9), wall_clock())
    with study.db.write() as session:
        session.add(Reminder(participant_id=who, local_date=date(2020, 1, 1), stop_digest=links.digest(token)))
    client.head(f"{url}/stop/{token}")
    assert TEXT["stop_title"] in client.get(f"{url}/stop/{token}.").text and choices.preference(study, who).address
    done = client.post(f"{url}/stop/{token}", files={"List-Unsubscribe": (None, "One-Click")}, headers=headers)
    assert (done.status_code, done.history, choices.preference(study, who).address) == (200, [], None)


def test_codes_cannot_be_sent_or_guessed_without_end(running, client):
    study, url, mail = running
    client.get(f"{url}/join/{invited(study).token}")

    def post(**fields):
        return client.post(f"{url}/study/reminders", data=fields).text

    mail.refused = {"nobody"}
    assert TEXT["reminders_code_failed"] in post(action="mail", address="nobody@example.org", at="09:00")
    pages = [post(action="mail", address="wang@example.org", at="09:00") for _ in range(CODES_AN_HOUR)]
    codes = [
        re.search(r"\d{6}", body)[0] for name, subject, body in mail.received if name == "wang" and "验证码" in subject
    ]
    assert len(codes) == CODES_AN_HOUR - 1 and TEXT["reminders_too_often"] in pages[-1]
    assert all(TEXT["reminders_bad_code"] in post(action="confirm", code="0") for _ in range(TRIES_AN_HOUR))
    assert TEXT["reminders_too_often"] in post(action="confirm", code=codes[0])
