"""Help is within reach whatever has become of the page's scripts, and the page arrives as lightly as it can."""

import re

import httpx2
import pytest
from playwright.sync_api import expect

from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access
from study_protocol.study import open_study, wall_clock
from tests.support.browser import PHONE, Participant
from tests.support.command import Server
from tests.support.folders import write_folder
from tests.support.people import fill_in


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server):
    folder = write_folder(tmp_path_factory.mktemp("help") / "study", _model_server)
    with open_study(folder) as study, Server("serve", folder) as server:
        yield study, server


@pytest.fixture
def link(running, model):
    [invited] = invite(running[0], Access.PARTICIPANT, wall_clock())
    fill_in(running[0], invited.id, wall_clock())
    return f"http://127.0.0.1:{running[1].port}/join/{invited.token}"


@pytest.mark.parametrize("fault", ["scripts off", "unparsed", "one missing", "stalled"])
def test_a_page_that_does_not_start_says_what_to_do_and_who_to_call(browser, link, fault):
    page = browser.new_context(**PHONE, java_script_enabled=fault != "scripts off").new_page()
    if fault == "unparsed":
        page.route("**/assets/*.js", lambda it: it.fulfill(body="/(?<", content_type="text/javascript"))
    elif fault == "one missing":
        page.route("**/assets/markdown-*.js", lambda it: it.abort())
    elif fault == "stalled":
        page.route("**/assets/*", lambda it: None)
    page.goto(link, wait_until="commit")
    expect(page.get_by_text("open your personal link in an up-to-date browser")).to_be_visible()
    expect(page.locator('#loading [href="tel:988"]')).to_be_in_viewport()
    page.locator("#help summary").tap()
    expect(page.locator('#help [href="tel:988"]')).to_be_in_viewport()
    page.touchscreen.tap(4, 400)
    expect(page.locator("#help .sheet")).to_be_hidden()


def test_a_page_whose_loading_was_cut_off_starts_when_the_connection_is_back(browser, link):
    page = (context := browser.new_context(**PHONE)).new_page()
    page.route("**/assets/*.js", lambda it: it.abort())
    page.goto(link)
    context.set_offline(True)
    page.wait_for_function("!navigator.onLine")
    page.unroute("**/assets/*.js")
    context.set_offline(False)
    expect(page.get_by_role("heading", name="You are all set")).to_be_visible()
    expect(page.locator("#loading")).to_have_count(0)


def test_sheets_need_no_popover_and_give_the_keyboard_its_place_back(browser, link):
    person = Participant(browser, link)
    person.click("Start today’s conversation")
    person.hears(1)
    page = person.page
    expect(page.locator("[popover], [popovertarget]")).to_have_count(0)
    for opener, sheet in (("#help summary", "#help .sheet"), ("[data-opens=finish]", "#finish")):
        keyboard = person.tab_to(page.locator(opener))
        keyboard.press("Enter")
        expect(page.locator(sheet)).to_be_in_viewport(ratio=1)
        assert person.barriers() == []
        keyboard.press("Tab")
        expect(page.locator(f"{sheet} :is(a, button)").first).to_be_focused()
        keyboard.press("Escape")
        expect(page.locator(sheet)).to_be_hidden()
        expect(page.locator(opener)).to_be_focused()

    person.click("Finish")
    person.click("Keep talking")
    expect(page.locator("#finish")).to_be_hidden()
    person.send("long " * 3000)
    person.click("Need help now? See who to call")
    expect(page.locator("#help-title")).to_be_focused()
    expect(page.locator('#help [href="tel:988"]')).to_be_in_viewport()


def test_the_page_is_compressed_and_never_kept_and_the_files_that_it_names_are_kept(link):
    with httpx2.Client(trust_env=False, follow_redirects=True, timeout=30) as client:
        page = client.get(link)
        assert (page.headers["content-encoding"], page.headers["cache-control"]) == ("gzip", "no-store")
        script = re.search(r'src="(\./assets/[^"]+)"', page.text)[1]
        assert "immutable" in client.get(page.url.join(script)).headers["cache-control"]
        assert "cache-control" not in client.get(page.url.join("assets/gone-12345678.js")).headers
