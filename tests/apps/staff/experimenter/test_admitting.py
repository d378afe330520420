"""Who is let in, and as what, in the console of a live study that had a pilot."""

import csv
import io

from playwright.sync_api import expect

from study_protocol.enrollment import links
from study_protocol.privacy import rights
from study_protocol.store.tables import Access, Kind
from study_protocol.study import open_study, wall_clock
from tests.support.browser import DESKTOP, Experimenter
from tests.support.command import Server
from tests.support.live import choose_passphrase, write_live_folder
from tests.support.people import fill_in


def pick(console, label, option):
    console.settle()
    console.page.get_by_role("combobox", name=label).click()
    console.page.get_by_role("option", name=option).click()


def downloaded(console):
    console.page.get_by_test_id("stDataFrame").last.hover()
    unguarded = console.page.get_by_test_id("stElementToolbar").get_by_label("Download as CSV")
    assert unguarded.count() and not any(it.is_visible() for it in unguarded.all())
    return {
        it["id"]: it for it in csv.DictReader(io.StringIO(console.download("Download these links").decode("utf-8-sig")))
    }


def test_the_console_says_who_can_get_in_and_never_shows_the_wrong_person(browser, tmp_path, model, mail):
    folder = write_live_folder(tmp_path / "study", model, mail, recruitment={"open_link": True, "cap": 3})
    with open_study(folder) as study:
        links.invite(study, Access.CLINICIAN, now := wall_clock())
        [experimenter] = links.invite(study, Access.EXPERIMENTER, now)
        with study.db.write() as session:
            pilot = links.add_invited(session, Access.PARTICIPANT, Kind.PILOT, now).id
        people = sorted(each.id for each in links.invite(study, Access.PARTICIPANT, now, 3))
        for who in people:
            fill_in(study, who, now)
        rights.withdraw(study, people[1], now, erase=False, by=people[1])
        links.revoke(study, links.OPEN, "test", now)
        with Server("serve", folder) as server:
            console = choose_passphrase(Experimenter(browser, f"{server.url}/lab/join/{experimenter.token}", **DESKTOP))
            page = console.page
            console.sees("No passphrase has been chosen by C-")
            console.sees("The cap of 3 is reached")
            console.sees("The open link is revoked")

            grid = page.get_by_test_id("stDataFrame").filter(has_text=people[0]).locator(".dvn-scroller")
            for _ in range(2):
                grid.click(position={"x": 40, "y": 17}, delay=100)
                page.wait_for_timeout(700)
            console.sees("People (3 invited)")
            grid.click(position={"x": 40, "y": 52}, delay=100)
            expect(page.get_by_role("heading", name="People", exact=True)).to_be_visible()
            console.sees("Withdraw or erase")
            assert page.url.endswith(f"id={people[2]}")
            for who in people[:2]:
                pick(console, "Participant", who)
                page.wait_for_url(f"**/people?id={who}")
            page.goto(f"{server.url}/lab/staff/people?id={pilot}")
            console.sees(f"{pilot} is not among the people shown")
            expect(page.get_by_role("tab")).to_have_count(0)

            console.open("Invitations")
            console.sees("The open link is revoked")
            pick(console, "Invite", "Clinicians")
            roster = {"name": "people.csv", "mimeType": "text/csv", "buffer": b"email\nada@example.org\n"}
            page.locator("input[type=file]").set_input_files(roster)
            console.click("Invite the roster")
            console.sees("New people: 1 of 1.")
            assert [each["role"] for each in downloaded(console).values()] == ["participant"]
            pick(console, "The people in this file are", "Raters")
            console.sees("Invite the roster as raters")

            console.click("Show all links, names and platform ids (logged)")
            expect(page.locator("[data-testid=stCode]")).to_have_count(0)
            listed = downloaded(console)
            assert pilot not in listed and [bool(listed[who]["link"]) for who in people] == [True, False, True]
            page.get_by_text("Pilot and simulated people").click()
            console.click("Show all links, names and platform ids (logged)")
            expect(page.get_by_text("pilot participant")).to_be_attached()
            console.settle()
            assert downloaded(console)[pilot]["role"] == "pilot participant"
    assert "Traceback" not in server.log
