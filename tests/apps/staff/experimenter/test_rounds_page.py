from playwright.sync_api import expect

from study_protocol.enrollment.links import invite, revoke
from study_protocol.store.review_tables import Round, Unit
from study_protocol.store.tables import Access
from study_protocol.study import open_study, wall_clock
from tests.support.browser import DESKTOP, Experimenter
from tests.support.command import Server, run_json
from tests.support.conversations import add_course
from tests.support.people import rows


def test_a_double_click_draws_one_round_whose_work_can_be_moved_or_shared_and_which_can_be_deleted(
    browser, make_folder
):
    with open_study(folder := make_folder()) as study, Server("serve", folder) as server:
        for arm in ("baseline", "caplus"):
            add_course(study, arm, ["Hello."])
        leaving, staying = (each.id for each in invite(study, Access.RATER, wall_clock(), 2))
        console = Experimenter(browser, run_json("invite", folder, "--role", "experimenter")[0]["link"], **DESKTOP)
        console.open("Expert review")
        console.page.get_by_label("Raters for each").fill("1")
        console.page.get_by_role("button", name="Draw the sample").dblclick(delay=80)
        console.sees("0 of 2 released")
        assert len(rows(study, Round)) == 1

        revoke(study, leaving, "test", wall_clock())
        console.page.get_by_role("radiogroup").get_by_text("Raters", exact=True).click()
        expect(console.page.get_by_role("row", name=f"{leaving} (revoked) 1 0")).to_be_visible()
        console.settle()
        console.click("Move it")
        expect(console.page.get_by_role("row", name=f"{staying} 2 0")).to_be_visible()
        assert [unit.raters for unit in rows(study, Unit)] == [[staying]] * 2

        [joining], changed = invite(study, Access.RATER, wall_clock()), rows(study, Unit)[0].id
        console.page.get_by_role("combobox", name="Change the raters of").click()
        console.page.get_by_role("option", name=changed).click()
        console.sees("Its raters")
        console.page.get_by_role("combobox", name="Its raters").click()
        console.page.get_by_role("option", name=joining.id).click()
        console.page.keyboard.press("Escape")
        console.click("Save")
        expect(console.page.get_by_role("row", name=f"{joining.id} 1 0")).to_be_visible()
        assert {unit.id: set(unit.raters) for unit in rows(study, Unit) if unit.raters != [staying]} == {
            changed: {staying, joining.id}
        }
        console.settle()

        console.page.get_by_role("button", name="Delete the round").click()
        console.click("Delete it now")
        expect(console.page.get_by_role("button", name="Close the round")).to_have_count(0)
        assert not rows(study, Round)
    assert "Traceback" not in server.log
