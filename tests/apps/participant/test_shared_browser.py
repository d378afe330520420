"""One browser and several people, in a live Chinese study that had a pilot."""

from playwright.sync_api import expect

from apps.participant.pages import HERE
from core.files.reading import YamlFile
from study_protocol.enrollment import links, recruiting
from study_protocol.store import tables
from study_protocol.store.tables import Access, Kind
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.live import write_live_folder
from tests.support.people import rows

TEXT = YamlFile.read(HERE / "text/zh.yaml").data
NOTE_ENGLISH = """
    const look = () => {
        if (/Loading/.test(document.body?.innerText)) window.keepReceived("ENGLISH ON THE SCREEN");
        requestAnimationFrame(look);
    };
    look();"""


def test_the_open_link_asks_who_is_there_and_signing_out_keeps_a_way_back(browser, tmp_path, model, mail):
    folder = write_live_folder(tmp_path / "study", model, mail, language="zh", recruitment={"open_link": True})
    with open_study(folder) as study:
        links.invite(study, Access.CLINICIAN, now := wall_clock())
        with study.db.write() as session:
            pilot = links.add_invited(session, Access.PARTICIPANT, Kind.PILOT, now)
        with Server("serve", folder) as server:
            home = f"{server.url}/lab"
            door = f"{home}/enroll/{recruiting.open_link(study, now)}"
            person = Participant(browser, f"{home}/")
            page = person.page
            page.add_init_script(NOTE_ENGLISH)

            def follow(line):
                page.get_by_role("link", name=TEXT[line], exact=True).click()

            def own_token():
                follow("your_study")
                return page.locator("p.link").inner_text().rpartition("/")[2]

            page.goto(f"{home}/join/{pilot.token}")
            person.sees(TEXT["past_pilot"])
            page.goto(door)
            person.sees(TEXT["past_pilot"])
            follow("same_person_real")
            person.click(TEXT["continue"])
            expect(page.get_by_role("checkbox")).to_be_visible()
            expect(page.get_by_text(TEXT["past_pilot"])).to_have_count(0)
            first = own_token()

            for address in (f"{home}/", door):
                page.goto(address)
                person.sees(links.sign_in(study, first).id)
            assert person.barriers() == []
            follow("same_person_no")
            page.goto(door)  # having pressed it by mistake
            follow("same_person_yes")
            assert own_token() == first

            follow("sign_out")
            person.click(TEXT["sign_out"])
            assert page.locator("p.link").inner_text().endswith(first) and person.barriers() == []
            page.get_by_role("checkbox").check()
            person.click(TEXT["sign_out"])
            person.sees(TEXT["signed_out_title"])
            assert page.goto(f"{home}/chat/").status == 401
            page.goto(door)
            person.click(TEXT["continue"])
            assert own_token() != first
            page.goto(f"{home}/join/{first}")
            assert own_token() == first
        assert sorted(each.kind for each in rows(study, tables.Participant)) == ["pilot", "real", "real"]
    assert "ENGLISH ON THE SCREEN" not in person.received
