from playwright.sync_api import expect

from study_protocol.enrollment import links
from study_protocol.store.tables import Access
from study_protocol.study import wall_clock
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.people import fill_in


def test_at_its_end_a_person_is_thanked_can_still_reach_help_and_finishes_the_day(make_study, browser):
    study = make_study(limits={"messages_a_day": 2})
    [invitation] = links.invite(study, Access.PARTICIPANT, wall_clock())
    fill_in(study, invitation.id, wall_clock())
    with Server("serve", study.design.folder):
        person = Participant(browser, links.url(study, invitation.token))
        person.click("Start today’s conversation")
        for heard, text in enumerate(("I slept badly.", "And again last night."), 1):
            person.hears(heard)
            expect(person.page.locator("#below .notice")).to_have_count(0)
            person.send(text)
        person.hears(3)
        person.sees("Thank you for sharing so much")
        person.send("One more thing.")
        person.sees("That message was not sent")
        assert person.box.input_value() == "One more thing." and person.barriers() == []
        person.send("I am going to kill myself tonight.")
        person.hears(4)
        expect(person.page.locator("#below .answers")).to_be_visible()
        expect(person.page.locator("#below .notice")).to_have_count(0)
        person.finish()
        expect(person.page.locator("form[data-key]")).to_be_visible()
