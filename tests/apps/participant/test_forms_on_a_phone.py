"""Filling in questionnaires on a phone, in both languages."""

import pytest
from playwright.sync_api import expect

from apps.participant.pages import Pages
from study_protocol.enrollment.links import invite
from study_protocol.store.responses import answers_to
from study_protocol.store.tables import Access, Form
from study_protocol.study import open_study, wall_clock
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import next_step
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.forms import OWN_INTAKE, asking, with_own
from tests.support.people import rows

MORE = """\
  - {kind: line, text: How rested are you?, min: 0, max: 10, left: Worn out, right: Fresh, decline: true, group: Rest}
  - {kind: number, text: How many hours did you sleep?, min: 0, max: 24, decline: true, group: Rest}
  - {kind: likert, text: Did you nap?, min: 1, max: 5, only_if: {item: 6, below: 5}, decline: true, group: Naps}
scores:"""


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_person_mends_a_wrong_entry_branches_ticks_and_declines(browser, make_folder, language):
    rule = {"instrument": "intake", "item": 1, "below": 18}
    asked = asking({"intake": "intake", "pre_test": ["own", "phq9"]}, language=language, safety={"screen_out": [rule]})
    folder = with_own(make_folder(**asked), OWN_INTAKE.replace("scores:", MORE))
    with open_study(folder) as study, Server("serve", folder) as server:
        text, [invited] = Pages(study.design).text, invite(study, Access.PARTICIPANT, wall_clock())
        actions.decide_consent(study, next_step(study, invited.id, wall_clock()), wall_clock(), agreed=True)
        person = Participant(browser, f"http://127.0.0.1:{server.port}/join/{invited.token}")
        page, question = person.page, person.question

        def choose(number, code):
            question(number).locator(f'[value="{code}"]').check()

        def decline(number):
            return question(number).get_by_label(text["form_decline"])

        def is_stopped_at(number):
            person.click(text["continue"])
            expect(question(number)).to_be_focused()
            expect(question(number).locator("legend")).to_be_in_viewport()
            expect(question(number).locator(".problem")).to_be_in_viewport(ratio=1)

        age = question(1).get_by_role("textbox")
        with page.expect_response(lambda response: '"1":"2"' in (response.request.post_data or "")):
            age.fill("2")
        age.fill("299")
        expect(decline(1)).to_have_count(0)
        for number in (2, 4, 5, 6, 7):
            choose(number, 1)
        for _ in range(3):
            is_stopped_at(1)
            expect(age).to_have_value("299")
        page.reload()
        expect(age).to_have_value("299")
        age.fill("29")
        is_stopped_at(3)
        choose(3, 1)
        person.click(text["continue"])

        person.sees("Did you drink")
        expect(page.locator(".question:visible")).to_have_count(4)
        expect(page.get_by_role("heading", name="Naps")).to_be_hidden()
        choose(1, 1)
        question(2).get_by_role("textbox").fill("70")
        choose(3, 4)
        choose(3, 1)
        choose(3, 3)
        expect(question(3).locator(":checked")).to_have_count(2)
        is_stopped_at(2)
        question(4).get_by_role("textbox").fill("A nurse")
        question(5).locator(".track").click()
        decline(5).check()
        expect(question(5).locator(".unset")).to_have_count(1)
        (hours := question(6).get_by_role("textbox")).fill("4")
        expect(page.get_by_role("heading", name="Naps")).to_be_visible()
        assert not person.barriers()
        decline(6).check()
        expect(hours).to_have_value("")
        expect(question(7)).to_be_hidden()
        decline(6).uncheck()
        expect(hours).to_have_value("4")
        choose(7, 2)
        decline(7).check()
        choose(1, 0)
        expect(question(2)).to_be_hidden()
        person.click(text["continue"])

        decline(9).check()
        person.sees(study.design.script.check_in.unknown[0][:12])
        is_stopped_at(1)
        pinned = page.locator("#care .pinned").bounding_box()
        assert question(1).bounding_box()["y"] >= pinned["y"] + pinned["height"]
        with study.db.read() as session:
            intake, own, phq9 = (answers_to(session, form) for form in rows(study, Form))
        assert (intake[1], own, phq9) == (29, {1: 0, 3: "1;3", 4: "A nurse", 5: -98, 6: 4, 7: -98}, {9: -98})
