"""A Prolific study of three time points, from its first link to its payment lists, in browsers on a moved clock."""

import os
import sys
from urllib.parse import urlencode

from playwright.sync_api import expect

from study_protocol.enrollment import links, recruiting
from study_protocol.store.tables import Access
from study_protocol.study import open_study
from tests.support.browser import DESKTOP, Experimenter, Participant
from tests.support.command import Server
from tests.support.folders import write_folder
from tests.support.moved_clock import MovedClock
from tests.support.people import NOON
from tests.support.prolific import DAY, RECRUITMENT, pid, query


class Recruit(Participant):
    def reads(self, text, code=None):
        """The page has that code and no other. Its link to Prolific is read, and never followed."""
        self.sees(text)
        back = [each.get_attribute("href") for each in self.page.get_by_role("link", name="Return to Prolific").all()]
        assert back == [f"https://app.prolific.com/submissions/complete?cc={code}"] * bool(code)
        assert self.page.locator(".code").all_inner_texts() == [code] * bool(code)
        assert self.barriers() == []

    def talks(self, study):
        self.click("Start today’s conversation")
        self.hears(1)
        self.send("Work has been heavy.")
        self.hears(2)
        self.finish()
        self.fill_in(study.design.instruments["srs"])


def test_three_parts_with_one_person_screened_out_and_one_who_misses_a_day(browser, tmp_path, model, mail):
    folder = write_folder(
        tmp_path / "study",
        model,
        recruitment=RECRUITMENT,
        questionnaires={"intake": None, "daily": ["srs"]},
        allocation={"factors": []},
        analysis={},
        safety={"ask_contact": True},
        reminders={"mail_server": f"mailto://127.0.0.1:{mail.port}?from=study@example.org"},
    )
    (clock := MovedClock(tmp_path / "clock")).set(NOON)
    environment = os.environ | {"MOVED_CLOCK": str(clock.file)}
    command = Server("-m", "tests.support.moved_clock", "serve", folder, command=sys.executable, env=environment)

    def address(number, part, **changed):
        return f"{server.url}/enroll/{token}?{urlencode(query(number, part) | changed)}"

    def join(number, answer):
        person = Recruit(browser, address(number, 1))
        person.reads("we store your Prolific ID")
        person.page.get_by_role("radio", name=answer).check()
        person.click("Continue")
        return person

    def download(button, name):
        console.click(button)
        return console.download(f"Download {name}").decode().split()

    with open_study(folder) as study, command as server:
        token, [staff] = recruiting.open_link(study, NOON), links.invite(study, Access.EXPERIMENTER, NOON)
        steady, absent = join(1, "Yes"), join(2, "Yes")
        join(3, "No").reads("not the right fit", "SCREENED")
        for person in (steady, absent):
            person.consent()
            person.reads("may write to you through Prolific")
            expect(person.page.locator("#page textarea")).to_have_count(0)
            person.click("Continue")
            person.talks(study)
            person.reads("You will be invited to part 2 on Prolific", "PART1")
        steady.page.locator("a[href$='reminders']").click()
        steady.reads("calendar")
        expect(steady.page.locator("[type=email]")).to_have_count(0)
        steady.page.goto(address(1, 2))
        steady.reads("Part 2 is not open yet")

        clock.set(NOON + DAY)
        console = Experimenter(browser, f"{server.url}/join/{staff.token}", **DESKTOP)
        console.open("Payments")
        assert download("Show its allow-list", "allow-part-2.txt") == [pid(1), pid(2)]
        assert download("Make a batch", "batch-1-approve-part-1.txt") == [pid(1), pid(2)]
        assert console.download("Download batch-1-screened-out.txt").decode().split() == [pid(3)]
        stranger = Recruit(browser, address(4, 2))
        stranger.reads("This is a later part of a study")
        stranger.page.goto(address(1, 2))
        stranger.reads("Once you have opened it in this browser")
        steady.page.goto(address(1, 2, STUDY_ID="0" * 24))
        steady.reads("This link is not for this study")
        steady.page.goto(address(1, 2))
        steady.reads("Day 2 of 3")
        steady.talks(study)
        steady.reads("Your code for part 2", "PART2")

        clock.set(NOON + 2 * DAY)
        absent.page.goto(address(2, 2))
        absent.reads("Part 2 has closed")
        absent.page.get_by_role("link", name="Back to the study").click()
        absent.reads("Part 3 is paid through a study of its own")
        for number, person in enumerate((steady, absent), 1):
            person.page.goto(address(number, 3))
            person.talks(study)
            person.reads("Your code for part 3", "PART3")
        assert "PART2" not in "".join(absent.received)

        assert download("Make a batch", "batch-2-approve-part-2.txt") == [pid(1)]
        assert console.download("Download batch-2-approve-part-3.txt").decode().split() == [pid(1), pid(2)]
        assert console.download("Download batch-2-bonuses.txt") == f"{pid(1)},1.10\n".encode()
        console.click("Make a batch")
        console.sees("Nothing is owed")
        console.click("Show who has earned what")
        table = console.download("Download this table").decode()
        assert [table.count(pid(number)) for number in (1, 2, 3, 4)] == [4, 2, 1, 0]
        assert not any(arm in table for arm in study.protocol.arms)
        assert all(each.startswith((server.url, "data:", "blob:")) for each in steady.requests + absent.requests)
