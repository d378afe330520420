from datetime import timedelta

from playwright.sync_api import expect

from benchmarks.population import populate
from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access, Outcome, Participant
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Experimenter
from tests.support.command import Server
from tests.support.people import newcomer

CUT_OFF = "(labels) => labels.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent)"


def test_today_is_whole_and_legible_in_light_and_dark_and_its_pictures_name_no_arm(browser, make_folder):
    now = wall_clock()
    with open_study(folder := make_folder(sample_size=40)) as study, Server("serve", folder) as server:
        populate(study, 4, rounds=1, began=[now - timedelta(days) for days in (20, 9, 5, 4)], now=now)
        minor = newcomer(study)
        with study.db.write() as session:
            session.get_one(Participant, minor).outcome = Outcome.SCREENED_OUT
        link = f"{server.url}/join/{invite(study, Access.EXPERIMENTER, now)[0].token}"
        console = Experimenter(browser, link, viewport={"width": 1100, "height": 800})
        page, charts = console.page, console.page.get_by_test_id("stVegaLiteChart")
        console.sees("4 randomized of the 40 planned, 2 of them in the 7 days")
        console.sees("Screened out: 1.")
        console.sees("At Day 3, 4 of 4 are done")
        expect(charts.first).to_contain_text("Target: 40")
        expect(charts.last).to_contain_text("Still open")
        assert not any(name in each.inner_html() for each in charts.all() for name in ("Arm ", "caplus", "baseline"))
        for width in (1100, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.locator("[data-testid=stMetricLabel] *").evaluate_all(CUT_OFF) == []
        for scheme, ink in (("dark", "rgb(231, 236, 234)"), ("light", "rgb(34, 48, 46)")):
            page.emulate_media(color_scheme=scheme)
            expect(page.get_by_role("heading", name="Today")).to_have_css("color", ink)
        assert console.barriers() == [] and page.title() == "Today · Counsel Lab"
        assert all(url.startswith((server.url, "data:", "blob:")) for url in console.requests)
    assert not console.refused and "Traceback" not in server.log
