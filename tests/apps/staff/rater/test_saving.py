"""A rater's page on a connection that drops, in two tabs, and when its transcript is taken back."""

from itertools import count

import pytest
from playwright.sync_api import expect

from study_protocol.enrollment.links import invite, revoke
from study_protocol.privacy.redaction import DetailKind, Term
from study_protocol.review import transcripts
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, create_round, set_closed
from study_protocol.store.tables import Access
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Rater
from tests.support.command import Server
from tests.support.conversations import add_course
from tests.support.folders import write_folder
from tests.support.network import Network

RUBRIC = """name: Short rubric
response: {kind: likert, labels: [Poor, Fair, Good]}
items: [Listens, Asks well, {kind: number, text: Questions asked, min: 0, max: 99}]
"""
SAVED = "Everything is saved."
NUMBERS = count()


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server):
    folder = write_folder(tmp_path_factory.mktemp("saving") / "study", _model_server)
    (folder / "instruments").mkdir()
    (folder / "instruments/short.yaml").write_text(RUBRIC)
    with open_study(folder) as study, Server("serve", folder) as server:
        add_course(study, "caplus", ["I grow leeks."])
        yield study, server
    assert "Traceback" not in server.log


class Sitting:
    """A new rater, at the transcript of a new round."""

    def __init__(self, browser, study, network):
        self.browser, self.study, self.network, now = browser, study, network, wall_clock()
        self.round = create_round(study, RoundPlan(f"Round {next(NUMBERS)}", ["short"], "caplus", None), now)
        [self.transcript] = transcripts.transcripts_of(study, self.round.id)
        transcripts.release(study, self.transcript.id, None, now)
        [self.invited] = invite(study, Access.RATER, now)
        self.desk = RaterDesk(study, self.invited.id, wall_clock)
        self.desk.register("LPC", 6, 900, agrees=True)

    def open(self):
        rater = Rater(self.browser, f"http://127.0.0.1:{self.network.port}/join/{self.invited.token}")
        rater.page.on("dialog", lambda dialog: dialog.accept())
        rater.sees(SAVED)
        return rater

    @property
    def stored(self):
        found = self.desk.task(self.transcript.id).by_name.items()
        return {name.replace(self.transcript.id, ""): value for name, value in found if value is not None}


@pytest.fixture
def sitting(browser, running):
    with Network(running[1].port) as network:
        yield (made := Sitting(browser, running[0], network))
    transcripts.take_back(running[0], made.transcript.id)


def pick(rater, question, option):
    return rater.page.get_by_role("radiogroup", name=question).get_by_role("radio").nth(option)


def test_what_is_entered_during_a_drop_or_just_before_a_reload_is_stored(sitting):
    rater = sitting.open()
    sitting.network.cut()
    pick(rater, "Listens", 2).check()
    rater.page.get_by_role("button", name="Add a note to message 1").click()
    rater.page.keyboard.type("Abrupt.")
    expect(rater.page.get_by_text("Not saved yet")).to_be_visible()
    assert sitting.stored == {}
    sitting.network.mend()
    rater.sees(SAVED)
    assert sitting.stored == {"short/1": 3, "#1": "Abrupt."}
    rater.sees("2 left to answer")

    rater.page.route("**/answers", lambda route: route.abort())
    rater.page.get_by_label("Your comments").fill("Warm enough.")
    rater.page.reload()
    expect(rater.page.get_by_label("Your comments")).to_have_value("Warm enough.")
    rater.page.unroute("**/answers")
    rater.sees(SAVED)
    assert sitting.stored["overall"] == "Warm enough."

    rater.page.get_by_label("Your comments").fill("And then I left.")
    rater.page.goto("about:blank")
    expect(sitting.open().page.get_by_label("Your comments")).to_have_value("And then I left.")


def test_a_stale_tab_changes_only_what_is_changed_in_it_and_catches_up(sitting):
    old, new = sitting.open(), sitting.open()
    pick(old, "Listens", 0).check()
    old.sees("2 left to answer")
    old.page.route("**/answers", lambda route: route.abort())
    old.page.get_by_label("Your comments").fill("At first.")
    pick(new, "Listens", 2).check()
    new.page.wait_for_timeout(3500)  # the tabs' clocks agree only as closely as the server answers
    new.page.get_by_label("Your comments").fill("On second thoughts.")
    new.sees(SAVED)
    pick(old, "Asks well", 1).check()
    old.page.unroute("**/answers")
    old.sees("You changed this later in another window")
    assert sitting.stored == {"short/1": 3, "short/2": 2, "overall": "On second thoughts."}
    expect(old.page.get_by_label("Your comments")).to_have_value("At first.")
    expect(pick(old, "Listens", 2)).to_be_checked()
    expect(pick(new, "Asks well", 1)).to_be_checked()


def test_answers_can_be_cleared_and_a_number_is_only_ever_what_was_typed(sitting):
    rater = sitting.open()
    box = rater.page.get_by_role("textbox", name="Questions asked")
    for question in ("Listens", "Which system"):
        pick(rater, question, 0).check()
    box.fill("15")
    box.hover()
    rater.page.mouse.wheel(0, 120)
    rater.sees(SAVED)
    assert sitting.stored == {"short/1": 1, "short/3": 15, "guess": "control"}
    box.press(".")
    rater.sees(SAVED)
    expect(box).to_have_value("15.")
    box.press("Backspace")
    box.press("0")
    rater.sees("Not saved. Please give a number from 0 to 99.")
    for question in ("1. Listens", "Which system"):
        rater.page.get_by_role("button", name=f"Clear the answer to {question}").click()
    rater.sees("An answer that is marked is not saved.")
    rater.sees("3 left to answer")
    expect(box).to_have_value("150")
    expect(rater.page.get_by_role("radio", checked=True)).to_have_count(0)
    assert sitting.stored == {}


def test_an_open_page_gives_up_what_was_taken_back_and_says_when_nothing_can_be_saved(sitting):
    rater, study, transcript = sitting.open(), sitting.study, sitting.transcript
    rater.sees("I grow leeks.")
    transcripts.take_back(study, transcript.id)
    rater.sees("may have taken it back")
    expect(rater.page.get_by_text("leeks")).to_have_count(0)
    transcripts.release(study, transcript.id, None, wall_clock())
    rater.page.reload()
    rater.sees("I grow leeks.")

    sitting.network.cut()
    transcripts.take_back(study, transcript.id)
    transcripts.change_masking(study, transcript.participant_id, hide=[Term("leeks", DetailKind.PLACE)])
    transcripts.release(study, transcript.id, None, wall_clock())
    sitting.network.mend()
    rater.sees("I grow [Place 1].")

    rater.page.route("**/answers", lambda route: route.abort())
    rater.page.get_by_label("Your comments").fill("Too late.")
    set_closed(study, sitting.round.id, wall_clock())
    rater.page.unroute("**/answers")
    rater.sees("Not saved. This round has closed.")
    expect(rater.page.get_by_label("Your comments")).to_have_value("Too late.")
    revoke(study, sitting.invited.id, "test", wall_clock())
    expect(rater.page.get_by_text("I grow")).to_have_count(0)
