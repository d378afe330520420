"""Consenting on a phone, changing a choice, and being asked again."""

import signal

import pytest
from playwright.sync_api import expect

from apps.participant.pages import Pages
from study_protocol.enrollment.links import invite
from study_protocol.privacy.consenting import agreed_by
from study_protocol.store.tables import Access, Consent
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.consent import CLAUSES, CONSENT, QUESTION, edit
from tests.support.forms import asking
from tests.support.people import rows


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_person_tries_again_chooses_and_is_asked_again_after_a_change(browser, make_folder, language):
    folder = make_folder(**asking({}, consent=CONSENT, language=language))
    with open_study(folder) as study, Server("serve", folder) as server:
        text, [invited] = Pages(study.design).text, invite(study, Access.PARTICIPANT, wall_clock())
        person = Participant(browser, f"{server.url}/join/{invited.token}")
        page = person.page

        def agree(answer, button):
            page.get_by_label(answer).check()
            page.get_by_label(text["consent_statement"]).check()
            person.click(text[button])

        def restart(**change):
            server.stop(signal.SIGINT)
            edit(folder, **change)
            server.__enter__()

        page.get_by_label(CLAUSES["quotation"]).check()
        agree(QUESTION["wrong"][0], "consent_yes")
        expect(page.get_by_text(QUESTION["explain"])).to_be_in_viewport(ratio=1)
        expect(page.get_by_label(CLAUSES["quotation"])).to_be_checked()
        assert not rows(study, Consent) and not person.barriers()
        agree(QUESTION["right"], "consent_yes")
        expect(page.locator('[data-action="start"]')).to_be_visible()
        assert agreed_by(study, invited.id).chosen == {"quotation"}

        page.get_by_role("link", name=text["your_study"]).click()
        page.get_by_role("link", name=text["consent_read_or_change"]).click()
        page.get_by_label(CLAUSES["quotation"]).uncheck()
        page.get_by_label(CLAUSES["training"]).check()
        person.click(text["consent_save"])
        person.sees(text["consent_saved"])
        assert agreed_by(study, invited.id).chosen == {"training"} and not person.barriers()

        page.goto(f"{server.url}/chat/")
        page.locator('[data-action="start"]').first.click()
        person.hears(1)
        restart(consent=CONSENT | {"provider_names": {"127.0.0.1": "Example AI"}})
        person.send("Words for the old provider")
        expect(page.get_by_text(text["consent_new_provider"].format(providers="Example AI"))).to_be_in_viewport()
        expect(page.get_by_label(CLAUSES["training"])).to_be_checked()
        page.locator("#help summary").tap()
        expect(page.locator('#help [href="tel:988"]')).to_be_visible()
        page.locator("#help summary").tap()
        assert not person.barriers()
        agree(QUESTION["right"], "consent_go_on")
        expect(person.box).to_have_value("Words for the old provider")
        expect(person.own_messages).to_have_count(0)

        restart(old="{{ contact }}", new="Dr Lee")
        page.reload()
        person.sees(text["consent_removed"])
        person.click(text["consent_refuse"])
        person.click(text["withdraw_keep_yes"])
        person.sees(text["withdrawn_title"])
        assert [it.agreed for it in rows(study, Consent)] == [True, True, False]
    assert "Traceback" not in server.log
