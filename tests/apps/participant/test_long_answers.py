from playwright.sync_api import expect

from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access, Answer
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.forms import asking, with_own
from tests.support.people import rows

OWN = "name: Own\nitems:\n  - {kind: text, text: What brings you here?, optional: true}\n"


def test_a_pasted_answer_that_is_too_long_stays_whole_until_its_writer_shortens_it(browser, make_folder):
    folder, long = with_own(make_folder(**asking({"intake": None, "pre_test": ["own"]})), OWN), "word " * 1100 + "end"
    with open_study(folder) as study, Server("serve", folder) as server:
        person = Participant(browser, f"{server.url}/join/{invite(study, Access.PARTICIPANT, wall_clock())[0].token}")
        person.consent()
        (field := person.question(1).get_by_role("textbox")).focus()
        person.page.keyboard.insert_text(long)
        person.sees("Please make this answer shorter.")
        person.click("Continue")
        person.sees("Some answers are missing or need another look.")
        expect(field).to_have_value(long)
        field.fill("word end")
        person.click("Continue")
        person.sees("Start today’s conversation")
        assert [each.text for each in rows(study, Answer)] == ["word end"]
