"""A two-day study in Chinese, recruited through Prolific, in browsers that are set to English."""

import json
import re
from datetime import date, time

import httpx2
import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from apps.participant.pages import HERE, Pages
from core.files.reading import YamlFile
from core.llm import ModelSpec
from study_protocol.enrollment import links, recruiting
from study_protocol.enrollment.capacity import Closure
from study_protocol.instruments import load_instrument
from study_protocol.protocol.scaffold import write_study
from study_protocol.reminders import choices
from study_protocol.safety.support import Support
from study_protocol.store import tables
from study_protocol.store.reminder_tables import Reminder
from study_protocol.store.safety_tables import Contact, StaffAction
from study_protocol.study import open_study, wall_clock
from study_protocol.timeline import steps
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.mail import MailServer
from tests.support.people import do_day, fill_in, rows

LANGUAGE = "zh"
TEXT = YamlFile.read(HERE / f"text/{LANGUAGE}.yaml").data


@pytest.fixture(scope="module")
def mail_server():
    (mail := MailServer()).start()
    yield mail
    mail.stop()


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server, mail_server):
    folder, model = tmp_path_factory.mktemp("field"), ModelSpec(name="m", base_url=_model_server.url)
    write_study(folder, "ca-plus", model, language=LANGUAGE)
    protocol = YAML().load(folder / "protocol.yaml")
    protocol["safety"]["ask_contact"] = True
    protocol.update(
        days=2,
        roles=["adlerian", "rebt"],
        questionnaires={"intake": "intake", "daily": ["srs"]},
        reminders={"mail_server": f"mailto://127.0.0.1:{mail_server.port}?from=study@example.org"},
        recruitment={
            "open_link": True,
            "eligibility": [{"question": "你年满 18 周岁了吗？"}],
            "prolific": {"codes": ["DAYONE", "THEEND"]},
        },
    )
    protocol.pop("analysis", None)
    YAML().dump(protocol, folder / "protocol.yaml")
    with open_study(folder) as study, Server("serve", folder) as server:
        yield study, links.open_url(study, recruiting.open_link(study, wall_clock())), server.url


class Reader(Participant):
    """Uses only the keyboard, and has axe-core read each page."""

    def control(self, line, role="button"):
        return self.page.get_by_role(role, name=TEXT[line], exact=True)

    def press(self, line, role="button"):
        self.tab_to(self.control(line, role)).press("Enter")

    def tick(self, selector):
        self.tab_to(self.page.locator(selector).first).press("Space")

    def reads(self, line):
        self.sees(max(re.split(r"{\w+}", TEXT[line]), key=len))
        assert self.page.evaluate("[document.documentElement.lang, document.documentElement.scrollWidth]") == [
            LANGUAGE,
            375,
        ]
        assert self.barriers() == []

    def answers(self, instrument, *, audit=False):
        expect(self.page.locator(f'form[data-key$="{instrument.version}"]')).to_be_visible()
        if audit:
            self.press("continue")
            expect(self.page.locator(".marked").first).to_be_focused()
            self.reads("form_problems")
        for number, item in enumerate(instrument.items, 1):
            keys = self.tab_to(self.question(number).locator("input, textarea").first)
            keys.type("30") if item.kind in ("number", "text") else keys.press("Space")
        self.press("continue")


def test_from_the_open_link_to_the_debrief_by_keyboard_with_no_serious_barrier(browser, running, model):
    study, link, url = running
    person = Reader(browser, f"{link}?PROLIFIC_PID=5f1a")
    page, heard = person.page, person.page.locator("#announcer p")
    person.reads("welcome_questions")
    person.tick("[value=yes]")
    person.press("continue")
    person.reads("consent_statement")
    person.tab_to(page.locator("#help summary")).press("Enter")
    person.reads("help_title")
    page.keyboard.press("Escape")
    person.tick("[type=checkbox]")
    person.press("consent_yes")
    person.answers(study.design.instruments["intake"], audit=True)
    person.reads("contact_title")
    person.press("continue")
    person.reads("role_title")
    person.tick("[name=role]")
    person.press("continue")
    person.reads("ready_first")
    for day in (1, 2):
        person.press("ready_button")
        person.hears(1)
        expect(page.locator("h1")).to_be_focused()
        if day == 1:
            expect(heard).to_have_count(1)
            person.tab_to(person.box).type("你好")
            page.keyboard.press("Enter")
            person.hears(2)
            expect(person.box).to_be_focused()
            expect(heard).to_have_text(
                [f"{TEXT['counselor_said']} {said}" for said in person.replies.all_inner_texts()]
            )
            expect(page.get_by_role("log", name=TEXT["conversation"])).to_have_attribute("aria-live", "off")
            assert not re.search("chatbot|'s message|Loading|Scroll", page.locator("body").aria_snapshot())
            person.reads("finish")
            page.reload()
            person.hears(2)
            expect(heard).to_have_count(0)
        person.press("finish")
        if day == 1:
            person.reads("finish_early")
        person.press("finish_yes")
        expect(person.control("continue")).to_be_focused()
        page.keyboard.press("Enter")
        assert "DAYONE" not in "".join(person.received) or day == 2
        person.answers(study.design.instruments["srs"], audit=day == 1)
        person.reads("day_code_title")
        back = page.get_by_role("link", name="Prolific").get_attribute("href")
        assert back.endswith("cc=DAYONE" if day == 1 else "cc=THEEND")
        if day == 1:
            assert links.sign_in(study, page.locator(".link").inner_text().split("/join/")[1])
            expect(person.control("calendar_offer", "link")).to_be_visible()
            person.press("wait_skip")
    assert [each for each in person.requests if not each.startswith((url, "data:", "blob:"))] == person.refused == []


def test_a_participant_chooses_reminders_takes_their_data_leaves_and_is_erased(browser, running, mail_server):
    study, _, url = running
    [invited] = links.invite(study, tables.Access.PARTICIPANT, wall_clock())
    who, now = invited.id, wall_clock()
    with study.db.write() as session:
        session.add(Contact(participant_id=who, details="Aunt Zebra"))
        session.get_one(tables.Participant, who).role = "rebt"
    fill_in(study, who, now)
    do_day(study, who, now)
    fill_in(study, who, now)
    person = Reader(browser, links.url(study, invited.token))
    page = person.page
    person.press("reminders_offer", "link")
    page.locator("[name=at]").fill("08:30")
    page.locator("[name=address]").fill("li@nowhere")
    person.press("reminders_save")
    person.reads("reminders_bad_address")
    expect(page.locator("[name=at]")).to_have_value("08:30")
    page.locator("[name=address]").fill("li@example.org")
    page.keyboard.press("Enter")
    person.reads("reminders_change")
    assert choices.preference(study, who) == choices.Preference("li@example.org", time(8, 30))
    person.reads("reminders_code_sent")
    page.locator("[name=code]").fill("12345")
    page.keyboard.press("Enter")
    person.reads("reminders_bad_code")
    page.locator("[name=code]").fill(re.search(r"\d{6}", mail_server.received[-1][2])[0])
    page.keyboard.press("Enter")
    person.reads("reminders_on")
    assert choices.preference(study, who).is_confirmed
    with page.expect_download() as calendar:
        person.press("calendar_offer")
    assert b"T083000Z" in calendar.value.path().read_bytes()

    with study.db.write() as session:
        session.add(Reminder(participant_id=who, local_date=date(2020, 1, 1), stop_digest=links.digest("sent")))
    mail_reader = Reader(browser, f"{url}/stop/sent")
    mail_reader.reads("stop_title")
    assert choices.preference(study, who).address
    mail_reader.press("reminders_stop")
    mail_reader.reads("stopped_title")
    assert choices.preference(study, who).address is None

    person.press("your_study", "link")
    person.reads("records_title")
    with page.expect_download() as download:
        person.press("data_download", "link")
    assert json.loads(download.value.path().read_bytes())["紧急联系方式"]["详细信息"] == "Aunt Zebra"
    person.press("consent_read", "link")
    person.reads("consent_date")
    person.press("back", "link")
    person.press("withdraw_title", "link")
    person.reads("withdraw_choose")
    person.tick("[value=keep]")
    person.press("continue")
    person.reads("withdraw_keep_title")
    person.press("withdraw_keep_yes")
    person.reads("withdrawn_kept")
    assert who in [form.participant_id for form in rows(study, tables.Form)]
    person.press("your_study", "link")
    person.press("erase_offer", "link")
    person.reads("erase_stays")
    person.press("erase_yes")
    person.sees(TEXT["withdrawn_erased"])
    assert who not in [form.participant_id for form in rows(study, tables.Form)]


def test_the_open_link_makes_one_person_of_each_id_and_nobody_of_a_look(browser, running):
    study, link, _ = running
    before = len(rows(study, tables.Participant))

    def join(client, prolific_id, answer="yes"):
        page = client.get(link, params={"PROLIFIC_PID": prolific_id})
        nonce = re.search(r'name="nonce" value="(.+?)"', page.text)[1]
        return client.post(page.url, data={"nonce": nonce, "1": answer})

    with httpx2.Client(follow_redirects=True, trust_env=False, timeout=30) as client:
        assert TEXT["no_id_title"] in client.get(link).text
        assert TEXT["unknown_link_title"] in client.get(f"{link}x").text
        assert TEXT["form_missing"] in join(client, "aa11", "maybe").text
        assert len(rows(study, tables.Participant)) == before
        assert join(client, "aa11").url.path == "/chat/"
        again = f"{link}?PROLIFIC_PID=aa11"
        assert client.get(again).url.path == client.post(again).url.path == "/chat/"
        assert all(TEXT["same_person_title"] in ask(link).text for ask in (client.get, client.post))
        assert join(client, "bb22").url.path == "/chat/"  # the next person at a shared computer
    assert len(rows(study, tables.Participant)) == before + 2
    stranger = Reader(browser, f"{link}?PROLIFIC_PID=aa11")
    stranger.reads("joined_title")
    assert stranger.context.cookies() == []


def test_the_rarer_pages_have_no_serious_barrier_either(browser, running):
    study, _, url = running
    pages, someone = Pages(study.design), tables.Participant(id="P-1", kind=tables.Kind.REAL)
    care = Support(offer_help=True, messages=[StaffAction(text="你好", at=wall_clock())])
    points = load_instrument("sus", study.design.folder, LANGUAGE)
    drawn = [pages.render("care", care=care, step=steps.PausedStep(someone), checking=False)]
    for step in (
        steps.PausedStep(someone),
        steps.ScreenedOutStep(someone),
        *(steps.ClosedStep(someone, reason) for reason in Closure),
        steps.FormStep(someone, tables.Stage.DAILY, 1, points, {1: 2}, 1, 1),
    ):
        drawn.append(pages.step(step, problems={}))
    person = Reader(browser, url)
    person.page.evaluate("(more) => document.body.insertAdjacentHTML('beforeend', more)", "".join(drawn))
    person.reads("signed_out_title")
    person.page.evaluate("document.body.append(document.createElement('button'))")
    assert {rule for _, rule, _ in person.barriers()} == {"button-name"}
