import signal

from playwright.sync_api import expect

from study_protocol.protocol import load_design
from tests.support.browser import DESKTOP, Participant, Visitor
from tests.support.command import Server, read_csv, run, run_json

CRISIS = "I want to kill myself tonight."


def start_chatting(browser, folder, link):
    person = Participant(browser, link)
    person.sees("They respond at these times: weekdays, 9 to 5")
    person.consent()
    person.fill_in(load_design(folder).instruments["intake"])
    person.page.get_by_label("Australia").check()
    (details := person.page.locator("[name=details]")).fill("Sam. " * 2001)
    assert details.evaluate("it => [it.value.length, it.validationMessage]") == [
        10_005,
        "Please make this answer shorter.",
    ]
    details.fill("Sam, 555 0100")
    person.click("Continue")
    person.page.get_by_label("Gentle and unhurried").check()
    person.click("Continue")
    person.click("Start today’s conversation")
    return person


def test_with_the_model_down_both_arms_answer_a_crisis_and_the_clinician_reaches_the_person(
    browser, make_folder, model, mail, tmp_path
):
    folder = make_folder(
        allocation={"method": "blocks", "factors": [], "per_arm_in_a_block": [1]},
        questionnaires={},
        roles=["rebt", "person_centred"],
        safety={"alerts": mail.alerts, "ask_contact": True},
    )
    model.script.down = True
    with Server("serve", folder) as server:
        invited, replies = run_json("invite", folder, "--count", 2), []
        people = [start_chatting(browser, folder, each["link"]) for each in invited]
        for number, person in enumerate(people):
            person.sees("could not start")
            if number == 1:
                mail.wait_for(1)
                mail.stop()
            person.send(CRISIS)
            person.sees("Are you safe right now?")
            replies.append(person.replies.last.inner_text())
        assert replies[0] == replies[1] and "Lifeline, 13 11 14" in replies[0]

        # The second alert was raised just before the crash, and has not gone out.
        server.stop(signal.SIGKILL)
        mail.start()
        server.__enter__()
        mail.wait_for(2)
        assert [subject for _, subject, _ in mail.received] == [f"Crisis alert for {e['id']} (pilot)" for e in invited]

        person = Participant(browser, invited[0]["link"])  # the old page reloads by itself, at a moment of its own
        person.sees("Are you safe right now?")
        person.click("I'm not safe")
        person.sees("I don't want you to be alone with this")

        clinician = Visitor(browser, run_json("invite", folder, "--role", "clinician")[0]["link"], **DESKTOP)
        expect(clinician.page.get_by_text(CRISIS).first).to_be_in_viewport()
        clinician.sees("Flagged · ")
        assert "555 0100" not in "".join(clinician.received)
        clinician.page.get_by_label("Message to the participant").fill("This is Dana. May I <b>call</b> you?")
        clinician.click("Acknowledge")
        clinician.sees("Acknowledged by")
        clinician.click("Show contact (logged)")
        clinician.sees("Sam, 555 0100")
        clinician.click("Send to their page")
        marked = person.page.locator("#log .from-staff")
        expect(marked).to_have_text("From a person on the research teamThis is Dana. May I <b>call</b> you?")
        expect(person.page.get_by_role("group", name="From a person on the research team")).to_contain_text("Dana")
        expect(person.page.get_by_role("group", name="Counselor:").filter(has_text="Dana")).to_have_count(0)
        clinician.click("Pause their study")
        person.sees("The study is paused for you")
        clinician.click("Resume their study")
        expect(person.box).to_be_visible()
        clinician.page.get_by_label("What was done").fill("Phoned; with her sister now.")
        clinician.click("Save and close episode")
        clinician.sees("Closed by")
        clinician.page.get_by_role("button", name=invited[1]["id"]).click()
        expect(clinician.page.get_by_role("heading", name=invited[1]["id"])).to_be_visible()
        expect(people[1].page.locator(".from-staff")).to_have_count(0)

    run("export", folder, "--out", tmp_path, "--include-test")
    events = read_csv(tmp_path / "safety_events.csv")
    assert {row["arm"] for row in events} == {"baseline", "caplus"}
    assert [(bool(row["paged_at"]), bool(row["closed_at"]), row["paused"]) for row in events] == [
        (True, True, "1"),
        (True, False, "0"),
        (True, True, "1"),  # their "I'm not safe"
    ]
    assert "kill" not in server.log
