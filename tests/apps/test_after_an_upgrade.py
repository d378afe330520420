"""tests/kept/0.1.0-day-2 is a live study and its backup, both made by 0.1.0 with two people in the middle of day 2."""

import json
import os
import re
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from study_protocol.enrollment import links
from study_protocol.store.tables import Access, Message
from study_protocol.study import open_study
from tests.support.browser import DESKTOP, Experimenter, Participant
from tests.support.command import Server, run
from tests.support.kept import copy_of
from tests.support.live import choose_passphrase
from tests.support.marked import dump
from tests.support.moved_clock import MovedClock
from tests.support.people import rows

KEPT = Path(__file__).parents[1] / "kept/0.1.0-day-2"
FACTS = json.loads((KEPT / "day-2.json").read_text())
NOW = datetime.fromisoformat(FACTS["now"]) + timedelta(minutes=10)


def restored(folder):
    run("restore", KEPT / "study.backup", folder, "--key", KEPT / "study/secret.key")
    return folder


def serving(folder, model, mail):
    """The scripted model cannot pass the known cases of risk."""
    text = re.sub(r"http://127\.0\.0\.1:\d+/v1", model.url, (folder / "protocol.yaml").read_text("utf-8"))
    text = text.replace("\nsafety:\n", "\nsafety:\n  accept_failing_model: scripted-7b\n")
    (folder / "protocol.yaml").write_text(text, "utf-8")
    (clock := MovedClock(folder.with_name("clock"))).set(NOW)
    environment = os.environ | {"MOVED_CLOCK": str(clock.file), "ALERTS": mail.address("first")}
    return Server("-m", "tests.support.moved_clock", "serve", folder, command=sys.executable, env=environment)


def test_the_study_and_its_backup_open_with_the_same_rows(tmp_path, model):
    with open_study(copy_of(KEPT, tmp_path / "a", model)) as study, open_study(restored(tmp_path / "b")) as other:
        upgraded, from_backup = dump(study), dump(other)
    assert (upgraded["audit_entry"].pop().deed, from_backup["audit_entry"].pop().deed) == ("backed_up", "restored")
    assert upgraded == from_backup
    assert {name: len(found) for name, found in upgraded.items() if found} == FACTS["rows"]


@pytest.mark.parametrize("source", ["study", "backup"])
def test_someone_in_each_arm_carries_on_with_their_old_link(browser, tmp_path, model, mail, source):
    folder = copy_of(KEPT, tmp_path / "study", model) if source == "study" else restored(tmp_path / "study")
    with serving(folder, model, mail) as server, open_study(folder) as study:
        for token in FACTS["tokens"]:
            person = Participant(browser, f"{server.url}/join/{token}")
            person.hears(2)
            expect(person.own_messages).to_contain_text(["The second night was no better."])
            person.send("Then I tried a walk.")
            person.hears(3)
            person.finish()
            person.fill_in(study.design.instruments["sus"], 1)
            expect(person.page.locator(f'form[data-key$="{study.design.instruments["pets"].version}"]')).to_be_visible()
            person.context.close()
        assert sum(each.text == "Then I tried a walk." for each in rows(study, Message)) == 2
    assert "Traceback" not in server.log


def test_once_it_is_locked_every_page_says_so_and_the_console_invites_nobody(browser, tmp_path, model, mail):
    folder = copy_of(KEPT, tmp_path / "study", model)
    with serving(folder, model, mail) as server, open_study(folder) as study:
        [invited] = links.invite(study, Access.EXPERIMENTER, NOW)
        console = choose_passphrase(Experimenter(browser, f"{server.url}/join/{invited.token}", **DESKTOP))
        console.open("Results")
        console.page.get_by_role("button", name="Lock the data").click()
        console.click("End the study now")
        console.sees("People who had not finished: 2.")
        expect(console.page.get_by_role("button", name="Lock the data")).to_have_count(0)
        for page in ("Today", "Invitations"):
            console.open(page)
            console.sees("The data were locked on 02 Mar 2027.")
        console.click("Make links")
        console.sees("so nobody new can join it")
        assert len(links.invitations(study, Access.PARTICIPANT)) == 2
    assert "Traceback" not in server.log
