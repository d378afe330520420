"""A rater works down PAAC and CCS on a small screen."""

from playwright.sync_api import expect

from study_protocol.review import transcripts
from study_protocol.review.rounds import RoundPlan, create_round
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Rater
from tests.support.command import Server, run_json
from tests.support.conversations import add_course

UNCOVERED = """(radio) => {
  const { x, y, width, height } = radio.getBoundingClientRect();
  return radio.getRootNode().elementFromPoint(x + width / 2, y + height - 3) === radio;
}"""


def test_every_question_and_the_guess_come_into_view_without_scrolling(browser, make_folder):
    with open_study(folder := make_folder()) as study, Server("serve", folder):
        add_course(study, "caplus", ["I grow leeks."])
        made = create_round(study, RoundPlan("First", ["paac", "ccs"], "caplus", None), wall_clock())
        transcripts.release(study, transcripts.transcripts_of(study, made.id)[0].id, None, wall_clock())
        rater = Rater(browser, run_json("invite", folder, "--role", "rater")[0]["link"]).register()
        (page := rater.page).set_viewport_size({"width": 1366, "height": 700})
        page.emulate_media(reduced_motion="reduce")
        rater.sees("Unanswered: PAAC 1–12; CCS 1–23")
        for number in range(36):
            radio = page.get_by_role("radiogroup").nth(number).get_by_role("radio").first
            page.wait_for_function(UNCOVERED, arg=radio.element_handle())
            box = radio.bounding_box()
            page.mouse.dblclick(box["x"] + 9, box["y"] + 9)
            expect(radio).to_be_checked()
            page.wait_for_timeout(600)
        rater.sees("You have finished")
        expect(page.get_by_role("radio", checked=True)).to_have_count(36)
