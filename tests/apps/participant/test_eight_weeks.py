"""The waitlist template from consent to week 8, in browsers, on a moved clock and with a real mail server."""

import os
import sys
from datetime import timedelta

from playwright.sync_api import expect

from study_protocol.analysis.export.writing import export
from study_protocol.enrollment.allocation import arm_of
from study_protocol.enrollment.links import invite
from study_protocol.reminders.sending import send_reminders
from study_protocol.store.tables import Access
from study_protocol.study import open_study
from tests.support.browser import Participant
from tests.support.command import Server, read_csv
from tests.support.folders import write_folder
from tests.support.moved_clock import MovedClock
from tests.support.people import NOON

START = "Start today’s conversation"


def answer(person, study, *keys, choice=0):
    for key in keys:
        person.fill_in(study.design.instruments[key], choice)


def enroll(browser, study, server, token):
    person = Participant(browser, f"{server.url}/join/{token}")
    person.sees("You will know which group you are in")
    person.consent()
    answer(person, study, "intake", "phq9", "gad7")
    person.page.get_by_role("link", name="Get a reminder").click()
    return person


def talk(person, button, heard):
    person.click(button)
    person.hears(heard)
    person.send("Work has been heavy.")
    person.hears(heard + 1)
    person.click("Finish")
    person.page.locator("[data-action=finish]").click()
    person.sees("That’s all for now.")
    person.click("Continue")


def test_a_waitlist_and_someone_who_stops_chatting_both_give_week_8(browser, tmp_path, model, mail):
    reminders = {"mail_server": f"mailto://127.0.0.1:{mail.port}?from=study@example.org"}
    blocks_of_two = {"method": "blocks", "factors": [], "per_arm_in_a_block": [1]}
    folder = write_folder(tmp_path / "study", model, "waitlist", reminders=reminders, allocation=blocks_of_two)
    (clock := MovedClock(tmp_path / "clock")).set(NOON)
    environment, mailed = os.environ | {"MOVED_CLOCK": str(clock.file)}, {"waitlist": [], "chatbot": []}
    command = Server("-m", "tests.support.moved_clock", "serve", folder, command=sys.executable, env=environment)

    def live_until(day):
        """Noon, that many days after allocation."""
        while (today := (clock() - NOON).days) < day:
            before = len(mail.received)
            for hours in (7, 8, 10, 24):
                clock.set(NOON + timedelta(today, hours=hours))
                send_reminders(study, clock)
            for name, _, _ in mail.received[before:]:
                mailed[name].append(today)

    with open_study(folder) as study, command as server:
        people = {}
        for invited in invite(study, Access.PARTICIPANT, NOON, 2):
            person = enroll(browser, study, server, invited.token)
            with study.db.read() as session:
                people[arm := arm_of(session, invited.id)] = person
            person.page.get_by_label("E-mail address").fill(f"{arm}@example.org")
            person.click("Remind me")
            person.page.get_by_role("link", name="Back to the study").click()
        waiting, chatting = people["waitlist"], people["chatbot"]
        waiting.sees("Chance put you in the group that does not talk with the counselor")
        expect(waiting.page.get_by_text("Thank you for your answers.")).to_have_count(0)
        assert waiting.barriers() == []
        talk(chatting, START, 1)
        talk(chatting, "Talk again", 3)
        live_until(2)
        chatting.page.reload()
        talk(chatting, START, 1)

        for day, person in ((29, waiting), (31, chatting)):
            live_until(day)
            person.page.reload()
            person.sees("These questions are open until")
            answer(person, study, "phq9", "gad7")
            person.sees("Your next questions open")
            person.sees("Thank you for your answers. One more set of questions is to come.")

        clock.set(NOON + timedelta(900))
        waiting.page.reload()
        waiting.sees("There is no completion code")
        clock.set(NOON + timedelta(31))

        for day, person in ((57, chatting), (69, waiting)):
            live_until(day)
            person.page.reload()
            answer(person, study, "phq9", "gad7")
            person.sees("Your completion code")
        expect(chatting.page.get_by_role("button", name=START)).to_have_count(0)
        waiting.sees("The counselor is open to you now")
        talk(waiting, START, 1)
        live_until(75)
        export(study, out := tmp_path / "export", "test", clock(), include_test=True, exact_times=True)

    assert mailed == {"waitlist": [28, 56, 58], "chatbot": [1, 3, 4, 5, 28, 30, 56]}
    columns = "arm", "assessment", "due_on", "status", "phq9_total"
    assert sorted(tuple(row[name] for name in columns) for row in read_csv(out / "assessments.csv")) == [
        (arm, name, due_on, "completed", "0")
        for arm in ("chatbot", "waitlist")
        for name, due_on in (("week4", "2027-03-29"), ("week8", "2027-04-26"))
    ]
    assert {row["arm"]: (row["status"], row["counselor_use"]) for row in read_csv(out / "participants.csv")} == {
        "chatbot": ("completed", "stopped_coming"),
        "waitlist": ("completed", "no_counselor"),
    }
    visits = sorted((row["arm"], row["day"], row["after_waitlist"]) for row in read_csv(out / "visits.csv"))
    assert visits == [("chatbot", "1", "0"), ("chatbot", "3", "0"), ("waitlist", "1", "1")]
