from datetime import timedelta

from playwright.sync_api import expect

from study_protocol import audit
from study_protocol.enrollment.links import invite
from study_protocol.store.ethics_tables import AdverseEvent
from study_protocol.store.tables import Access
from study_protocol.study import wall_clock as now
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.browser import DESKTOP, PHONE, Experimenter, Visitor
from tests.support.command import Server
from tests.support.forms import asking
from tests.support.people import fill_in, rows

TYPED = "Her GP rang. <b>Admitted</b> ![x](/y.png) on :red[Monday]"


def choose(staff, label, option):
    staff.settle()
    staff.page.get_by_role("combobox", name=label).click()
    staff.page.get_by_role("option", name=option).click()


def test_an_experimenter_records_an_event_and_a_clinician_corrects_it(browser, make_study):
    study = make_study(**asking({"pre_test": ["gad7"], "before_chat": ["gad7"]}))
    who = invite(study, Access.PARTICIPANT, now() - timedelta(3))[0].id
    actions.start_visit(study, fill_in(study, who, now()), now())
    answer_form(study, next_step(study, who, now()), dict.fromkeys(range(1, 8), 1), now(), submit=True)
    tokens = [invite(study, role, now())[0].token for role in (Access.EXPERIMENTER, Access.CLINICIAN)]
    with Server("serve", study.design.folder) as server:
        console = Experimenter(browser, f"{server.url}/join/{tokens[0]}", **DESKTOP)
        console.open("Adverse events")
        console.page.get_by_label("What happened").fill(TYPED)
        console.click("Record it")
        console.sees("Not saved. Choose the participant")
        choose(console, "Participant", who)
        console.page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
        console.page.keyboard.type(f"{now():%Y%m%d}")
        console.page.keyboard.press("Escape")
        console.page.get_by_text("Serious: a stay in hospital").click()
        console.click("Record it")
        console.sees("Not saved. Choose whether it is related.")
        console.page.get_by_text("Possibly related").click()
        console.click("Record it")
        console.sees(f"Adverse event 1 is recorded for {who}.")
        expect(console.page.get_by_label("What happened")).to_have_value("")

        clinician = Visitor(browser, f"{server.url}/join/{tokens[1]}", **PHONE)
        clinician.sees(TYPED)
        clinician.sees("Worse than at baseline: 0 → 7")
        clinician.click("Acknowledge")
        clinician.sees("Acknowledged by")
        clinician.click("Adverse events")
        clinician.page.get_by_role("tab", name="Those recorded").click()
        choose(clinician, "Read or correct one", f"1 · {who}")
        clinician.sees("Recorded by")
        panel = clinician.page.get_by_role("tabpanel", name="Those recorded")
        panel.get_by_text("Unlikely to be related").click()
        clinician.click("Save the correction")
        clinician.sees("Not saved. Say why")
        panel.get_by_label("Why it is being corrected").fill("It was appendicitis.")
        clinician.click("Save the correction")
        clinician.sees("Why: It was appendicitis.")
        assert not [url for url in clinician.requests + console.requests if "y.png" in url]
    stored = [(it.description, it.seriousness, it.relatedness) for it in rows(study, AdverseEvent)]
    assert stored == [(TYPED, "hospitalization", "possible"), (TYPED, "hospitalization", "unlikely")]
    assert {it.deed for it in audit.entries(study) if "adverse" in it.detail} == {"recorded", "viewed", "corrected"}
    assert "Traceback" not in server.log
