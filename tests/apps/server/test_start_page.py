import json
import os
import pty
import re
import signal
import subprocess

import httpx2
import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from apps.cli.demo import FINISHED_STUDY
from apps.server.start.finished_study import PAGES, FinishedStudy
from apps.server.start.page import StartPage
from core.errors import InputError
from study_protocol.protocol import load_design
from study_protocol.store.tables import Account
from tests.support.browser import DESKTOP, PHONE, Participant, Rater
from tests.support.command import COMMAND, Server, run
from tests.support.people import rows
from tests.support.waiting import until

AS_A_PAGE = {"Accept": "text/html"}


@pytest.fixture
def finished(tmp_path):
    return FinishedStudy(tmp_path / "finished")


@pytest.fixture
def start(study, clock, finished):
    return StartPage(study, clock, finished)


@pytest.fixture
def client(start):
    start.add_to(app := FastAPI())
    app.add_api_route("/other", lambda: HTMLResponse("<p>Another page</p>"))
    return TestClient(app, headers=AS_A_PAGE, follow_redirects=False)


@pytest.mark.parametrize("place", ["", "take-part", "alert", "as/console", "progress", "finished/report.html"])
def test_nothing_opens_without_the_secret(client, study, start, place):
    answer = client.get(f"/start/{'é' * 32}/{place}")
    assert (answer.status_code, dict(answer.cookies), rows(study, Account)) == (404, {}, [])
    assert client.get(start.path + place).status_code < 400


def test_only_a_browser_that_has_been_there_is_shown_the_way_back(client, start):
    assert client.get("/other").text == "<p>Another page</p>"
    client.get(start.path)
    assert f'href="{start.path}"' in client.get("/other").text


def test_a_live_study_has_none(make_study, clock, finished):
    study = make_study(status="live")
    with pytest.raises(InputError):
        StartPage(study, clock, finished)
    assert "is a live study" in run("demo", "--dir", study.design.folder, status=2).stderr


def test_the_report_is_said_to_be_on_its_way_until_it_is_there(client, start, finished):
    assert 'data-progress="preparing"' in client.get(f"{start.path}finished/report.html").text
    finished.folder.mkdir()
    for name in (*PAGES, "other.html"):
        (finished.folder / name).write_text(f"<h1>{name}</h1>")
    assert client.get(f"{start.path}progress").json() == "ready"
    assert client.get(f"{start.path}finished/report.html").text == "<h1>report.html</h1>"
    assert client.get(f"{start.path}finished/other.html").status_code == 404


@pytest.mark.process
@pytest.mark.anyio
async def test_a_study_that_cannot_be_made_is_said_to_have_failed(client, start, finished, capfd):
    finished.folder.write_text("A file is in the folder's place.")
    finished.prepare()
    await until(lambda: finished.progress == "failed")
    assert 'data-progress="failed"' in client.get(f"{start.path}finished/report.html").text
    assert "could not be made" in capfd.readouterr().err


def test_at_a_terminal_it_prints_and_opens_one_link_which_serve_does_not_have(make_folder, tmp_path):
    folder, opened, (screen, terminal) = make_folder(), tmp_path / "opened", pty.openpty()
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o755)
    os.mkfifo(opened)
    command, environment = [COMMAND, "demo", "--dir", folder, "--port", "0"], os.environ | {"BROWSER": str(browser)}
    with subprocess.Popen(command, stdout=terminal, stderr=subprocess.PIPE, text=True, env=environment) as demo:
        try:
            link = next(line for line in demo.stderr if "http" in line).removeprefix("Start here: ")
            assert opened.read_text() == link
        finally:
            demo.send_signal(signal.SIGINT)
        assert "Traceback" not in demo.stderr.read()
    os.write(terminal, b"nothing else")
    assert (demo.returncode, os.read(screen, 1000)) == (0, b"nothing else")
    with Server("serve", folder) as server:
        assert httpx2.get(f"{server.url}/start/{link.split('/')[-2]}/", trust_env=False).status_code == 404


@pytest.mark.timeout(600)
def test_a_newcomer_follows_every_link_in_one_browser_and_always_gets_back(browser, make_folder):
    folder = make_folder()
    with Server("demo", "--dir", folder, "--json") as server:
        printed = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
        assert [(list(row), row["role"]) for row in printed] == [
            (["id", "role", "link"], role) for role in ("participant", "rater", "experimenter", "clinician")
        ]
        person = Participant(browser, start := re.search(r"Start here: (\S+)", server.log)[1], **DESKTOP)
        page, followed = person.page, set()

        def follow(name, and_see):
            if page.url != start:
                page.get_by_role("link", name="Start page").click()
            link = page.get_by_role("link", name=name)
            followed.add(link.get_attribute("href"))
            link.click()
            person.sees(and_see)

        follow("Answer an alert", "better off without me")
        person.sees("SIMULATED-")
        person.click("Acknowledge")
        expect(page.get_by_text("A crisis is waiting")).to_have_count(0)
        follow("Try the arms side by side", "Write as a client")
        person.click("Begin")
        expect(page.get_by_text("a lot to carry")).to_have_count(2)
        follow("Take part", "Only in a pilot")
        person.click("Fill in this one")
        person.sees("Whatever you leave blank")
        person.click("Fill in all")
        person.hears(1)
        expect(person.box).to_be_in_viewport(ratio=1)
        follow("Rate a transcript", "Before you start")
        Rater.register(person).sees("model-written")
        follow("Continue as P-", "Day 1 of 3")
        follow("Take part", "Only in a pilot")
        follow("Run the study", "Pilot and simulated people")
        expect(page.get_by_role("heading", name="Today", exact=True)).to_be_visible()
        follow("Read the report", re.compile("simulated", re.IGNORECASE))
        expect(page.locator("#progress")).to_have_count(0, timeout=400_000)
        expect(page.locator("table").first).to_be_attached()
        follow("Read its transcripts", re.compile("simulated", re.IGNORECASE))

        page.goto(start)
        assert {link.get_attribute("href") for link in page.get_by_role("link").all()} == followed
        expect(page.get_by_text("being prepared")).to_be_hidden()
        assert person.barriers() == []
        page.set_viewport_size(PHONE["viewport"])
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert [url for url in person.requests if not url.startswith((server.url, "data:", "blob:"))] == []
    assert "Traceback" not in server.log and "ERROR" not in server.log
    assert (folder / FINISHED_STUDY).is_dir()
    assert not [name for name in load_design(folder).files if FINISHED_STUDY in name]
