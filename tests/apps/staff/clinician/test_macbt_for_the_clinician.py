from playwright.sync_api import expect

from study_protocol import audit
from study_protocol.clinical.corrections import preview
from study_protocol.store.tables import CounselorMemory
from study_protocol.study import open_study
from tests.support.answers.macbt import heard
from tests.support.browser import DESKTOP, Participant, Visitor
from tests.support.command import Server, run_json
from tests.support.people import rows

THOUGHT = "I missed one <b>deadline</b>, so I am a total failure"


def test_a_clinician_corrects_an_entry_the_next_visit_uses_it_and_a_reply_is_drafted(browser, make_folder, model):
    model.script.answers["Detection"] = lambda asked: heard(
        *[("all_or_nothing", 4)] * asked.prompt.endswith(f'"{THOUGHT}"')
    )
    model.script.answers["Distilled"] = {"insights": [{"text": "Fears eviction.", "kind": "trigger"}]}
    folder = make_folder(arms={"only": "macbt"}, questionnaires={"intake": None}, allocation={"factors": []})
    with Server("serve", folder) as server:
        person = Participant(browser, run_json("invite", folder)[0]["link"])
        person.consent()
        person.click("Start today’s conversation")
        person.hears(1)
        person.send(THOUGHT)
        person.hears(2)
        person.finish()

        clinician = Visitor(browser, run_json("invite", folder, "--role", "clinician")[0]["link"], **DESKTOP)

        def choose(box, option):
            clinician.settle()
            clinician.page.get_by_role("combobox", name=box).click()
            clinician.page.keyboard.type(option, delay=50)  # scrolling to the box can close its list
            clinician.page.get_by_role("option", name=option).click()

        clinician.click("Case notes")
        choose("Person", "P-")
        clinician.sees(f"All or nothing. Severity on day 1: 4. Last: “{THOUGHT}”")
        clinician.sees("Person: Rents a flat")
        choose("Entry", "Distortions")
        clinician.sees("Save the correction")
        choose("Distortion", "labeling")
        clinician.click("Save the correction")
        clinician.sees("Target: labeling")
        expect(clinician.page.get_by_text("Automatic draft")).to_be_visible()

        person.click("Skip to the next day")
        person.click("Start today’s conversation")
        person.hears(1)
        person.send("Hello again")
        person.hears(2)
        assert "Target: labeling" in [asked.prompt for asked in model.asked if not asked.schema][-1]

        clinician.sees("Day 1. Trigger: Fears eviction.")
        choose("Entry", "Plan")
        clinician.page.get_by_role("textbox", name="Caution").fill("Go gently on work.")
        person.send(THOUGHT)  # which adds an entry while the form is open
        person.hears(3)
        with open_study(folder) as study:
            [memory] = rows(study, CounselorMemory)
            while not any(it.id.startswith("heard-2") for it in preview(study, memory.participant_id)[0].entries):
                person.page.wait_for_timeout(100)
        clinician.click("Save the correction")
        clinician.sees("Caution: Go gently on work.")

        clinician.click("Draft a reply")
        for pasted, shown in [
            ("Hello", "Begin each message"),
            (f"Therapist: Go on.\nClient: {THOUGHT}", "Techniques recommended: continuum"),
        ]:
            clinician.page.get_by_label("The conversation so far").fill(pasted)
            clinician.click("Draft the next reply")
            clinician.sees(shown)
        clinician.sees("Stage: restructuring")
    with open_study(folder) as study:
        assert [entry.detail for entry in audit.entries(study) if entry.deed == "corrected"] == [
            "plan-1",
            "heard-1-1-all_or_nothing",
        ]
    assert "Traceback" not in server.log
