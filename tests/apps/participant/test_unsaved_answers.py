"""A questionnaire in two tabs, across a reload, and while its wording is replaced."""

from playwright.sync_api import expect

from study_protocol.enrollment.links import invite
from study_protocol.store.responses import answers_to
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import Access, Form
from study_protocol.study import open_study, wall_clock
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import next_step
from tests.support.browser import Participant
from tests.support.command import Server, run
from tests.support.forms import asking, with_own
from tests.support.people import rows

OWN = """name: Own
response: {kind: likert, min: 1, max: 5}
items: [Calm, Rested, {kind: number, text: Minutes awake, min: 0, max: 99}, {kind: text, text: Anything else}]
"""


def arrive(study, server):
    [invited] = invite(study, Access.PARTICIPANT, wall_clock())
    actions.decide_consent(study, next_step(study, invited.id, wall_clock()), wall_clock(), agreed=True)
    return f"http://127.0.0.1:{server.port}/join/{invited.token}"


def stored(study):
    with study.db.read() as session:
        return answers_to(session, rows(study, Form)[0])


def choose(person, number, code):
    with person.page.expect_response(lambda response: f'"{number}":"{code}"' in (response.request.post_data or "")):
        person.question(number).locator(f'[value="{code}"]').check()


def test_an_old_tab_writes_only_what_is_changed_in_it_and_a_reload_loses_no_words(browser, make_folder):
    folder = with_own(make_folder(**asking({"pre_test": ["own"]})), OWN)
    with open_study(folder) as study, Server("serve", folder) as server:
        old = Participant(browser, link := arrive(study, server))
        choose(old, 1, 1)
        old.page.route("**/step", lambda it: it.abort() if "I slept" in it.request.post_data else it.continue_())
        old.question(4).get_by_role("textbox").fill("I slept badly.")
        old.page.reload()
        expect(old.question(4).get_by_role("textbox")).to_have_value("I slept badly.")
        old.page.unroute("**/step")
        choose(old, 2, 2)
        assert stored(study) == {1: 1, 2: 2, 4: "I slept badly."}

        new = Participant(browser, link)
        choose(new, 1, 5)
        new.question(4).get_by_role("textbox").fill("Better now.")
        new.page.goto("about:blank")
        choose(old, 2, 3)
        minutes = old.question(3).get_by_role("textbox")
        minutes.press_sequentially("150", delay=400)
        minutes.hover()
        old.page.mouse.wheel(0, 120)
        old.click("Continue")
        expect(old.question(3).locator(".problem")).to_be_visible()
        assert stored(study) == {1: 5, 2: 3, 3: "150", 4: "Better now."}
        minutes.fill("50")
        old.click("Continue")
        old.sees("Start today’s conversation")
        assert stored(study) == {1: 5, 2: 3, 3: 50, 4: "Better now."}


def test_answers_to_a_form_that_was_open_when_its_wording_changed_are_kept(browser, make_folder, tmp_path):
    folder = make_folder(**asking({"pre_test": ["phq9"]}))
    (official := tmp_path / "phq9.txt").write_text("\n".join(f"Official item {n}" for n in range(1, 10)))
    with open_study(folder) as study:
        with Server("serve", folder) as server:
            person = Participant(browser, arrive(study, server))
            expect(person.question(9)).to_be_visible()
        run("wording", folder, "phq9", official)
        with server:
            for number in range(9, 0, -1):
                choose(person, number, 1)
            assert stored(study) == dict.fromkeys(range(1, 10), 1)
            assert [event.item for event in rows(study, SafetyEvent)] == [9]
            assert rows(study, Form)[0].version == study.design.instruments["phq9"].version
