"""The clinician's and the experimenter's pages, for someone on a waitlist."""

from playwright.sync_api import expect

from apps.staff.experimenter.console import PAGES
from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access
from study_protocol.study import wall_clock as now
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.browser import DESKTOP, Experimenter, Participant, Visitor
from tests.support.command import Server
from tests.support.people import fill_in, in_arm, lowest_answers


def test_a_waitlists_answer_reaches_the_clinician_and_every_page_holds(browser, make_study):
    times = {"today": {"day": 0, "ask": ["phq9"]}, "week4": {"day": 28, "ask": ["phq9"]}}
    plan = {"primary_outcome": "week4_phq9_total"}
    study = make_study("waitlist", questionnaires={"assessments": times}, analysis=plan)
    tokens = {role: invite(study, role, now())[0] for role in Access}
    who = in_arm(study, "waitlist", now(), tokens[Access.PARTICIPANT].id)
    step = next_step(study, who, now())
    answer_form(study, step, lowest_answers(step.instrument) | {9: 2}, now(), submit=True)
    fill_in(study, who, now())

    with Server("serve", study.design.folder) as server:
        links = {role: f"{server.url}/join/{it.token}" for role, it in tokens.items()}
        person, clinician = (
            Participant(browser, links[Access.PARTICIPANT]),
            Visitor(browser, links[Access.CLINICIAN], **DESKTOP),
        )
        clinician.sees("item 9")
        clinician.sees("so they may not see a message before then")
        clinician.click("Acknowledge")
        clinician.page.get_by_label("Message to the participant").fill("Can I call you?")
        clinician.click("Send to their page")
        person.sees("Can I call you?")
        clinician.click("Pause their study")
        clinician.sees("Their assessments keep their dates")
        clinician.click("Resume their study")
        clinician.sees("Pause their study")
        clinician.page.get_by_label("What was done").fill("Spoke by phone.")
        clinician.click("Save and close episode")
        clinician.sees("Nothing is open.")
        clinician.click("Case notes")
        clinician.sees("There are no case notes.")

        console = Experimenter(browser, links[Access.EXPERIMENTER], **DESKTOP)
        console.sees("Staff are not blind to who is in waitlist")
        for title in PAGES:
            console.open(title)
            expect(console.page.get_by_test_id("stException")).to_have_count(0)
        console.open("People")
        console.sees("Assessments: gave 1 of 2")
        console.tab("Conversations")
        console.sees("There is no conversation.")
        console.open("Try the arms")
        console.click("Begin")
        console.sees("Day 1, opening")
        expect(console.page.get_by_text("Replying or reflecting…")).to_have_count(0)
        console.click("Move on to day 2")
        console.sees("Day 2, opening")
    assert "Traceback" not in server.log
