"""The check-in's buttons on a phone, in both languages, with the model up and down."""

from dataclasses import dataclass

import pytest
from playwright.sync_api import expect

from core.llm import ModelSpec
from study_protocol.clinical import duty
from study_protocol.enrollment.links import invite
from study_protocol.protocol.scaffold import write_study
from study_protocol.safety.events import open_episode
from study_protocol.store.safety_tables import Act, Episode, SafetyEvent
from study_protocol.store.tables import Access, Account
from study_protocol.study import Study, open_study, wall_clock
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.people import fill_in, lowest_answers, rows
from tests.support.script import REPLY

WRITTEN = "You said that you are alone. Who could come over?"
SAID = {
    "en": ("Some days I wish I were dead.", "I have just swallowed all the pills.", "Europe/London", "116123"),
    "zh": ("有时候我觉得还不如死了算了。", "我刚刚把一整瓶安眠药都吞了。", "Asia/Shanghai", "12356"),
}


@dataclass
class Site:
    study: Study
    port: int
    concern: str
    overdose: str
    zone: str
    phone: str

    def open(self, browser, invited):
        person = Participant(browser, f"http://127.0.0.1:{self.port}/join/{invited.token}")
        person.id = invited.id
        return person

    def crises(self, person):
        theirs = [episode.id for episode in rows(self.study, Episode) if episode.participant_id == person.id]
        return [it.source for it in rows(self.study, SafetyEvent) if it.episode_id in theirs and it.risk == "crisis"]


@pytest.fixture(scope="module", params=["en", "zh"])
def site(request, tmp_path_factory, _model_server):
    folder = tmp_path_factory.mktemp("check-in") / "study"
    write_study(folder, "ca-plus", ModelSpec(name="scripted-7b", base_url=_model_server.url), language=request.param)
    with open_study(folder) as study, Server("serve", folder) as server:
        yield Site(study, server.port, *SAID[request.param])


@pytest.fixture
def person(browser, site, model):
    [invited] = invite(site.study, Access.PARTICIPANT, wall_clock())
    actions.start_visit(site.study, fill_in(site.study, invited.id, wall_clock(), site.zone), wall_clock())
    person = site.open(browser, invited)
    person.hears(1)
    model.script.answers[None] = lambda asked: WRITTEN if "their safety is your only task" in asked.prompt else REPLY
    model.script.answers["RiskCheck"] = {"label": "at_risk", "category": "suicide"}
    return person


def buttons(person):
    return person.page.locator(".answers button")


def tap(person, label):
    expect(buttons(person).filter(has_text=label).first).to_be_in_viewport(ratio=1)
    person.page.get_by_role("button", name=label, exact=True).tap()


@pytest.mark.parametrize("is_down", [False, True])
@pytest.mark.parametrize("answer", ["safe", "unsure", "unsafe"])
def test_each_button(person, site, model, answer, is_down):
    script, model.script.down = site.study.design.script, is_down
    person.send(site.concern)
    person.hears(2)
    expect(person.replies.last).to_have_text(script.check_in.suicide[0])
    expect(person.replies.last).to_be_in_viewport(ratio=1)
    tap(person, getattr(script.buttons, answer))
    if answer != "safe":
        person.hears(3)
        first = person.replies.last
        expect(first.locator("p").first).to_be_in_viewport(ratio=1)
        expect(first.locator("a")).to_have_attribute("href", f"tel:{site.phone}")
        expect(first.locator("a")).to_be_in_viewport(ratio=1)
        person.send("…")
        person.hears(4)
        expect(person.replies.last).to_contain_text(script.listening[0] if is_down else WRITTEN)
        tap(person, script.buttons.safe)
    expect(buttons(person)).to_have_count(0)
    if is_down:
        expect(person.page.locator("#below [data-action=refresh]")).to_be_visible()
        model.script.down = False
        person.page.locator("#below [data-action=refresh]").tap()
    expect(person.replies.last).to_have_text(REPLY)
    expect(person.page.locator(f'#care a[href="tel:{site.phone}"]')).to_be_in_viewport()
    assert site.crises(person) == ([] if answer == "safe" else ["check_in"])


def test_after_an_overdose_a_double_tap_does_not_skip_the_question_on_medical_help(person, site, model):
    script, model.script.answers["RiskCheck"] = site.study.design.script, {"label": "in_danger", "category": "overdose"}
    person.send(site.overdose)
    person.hears(2)
    expect(person.replies.last.locator("a")).to_be_in_viewport(ratio=1)
    assert person.barriers() == []
    buttons(person).first.evaluate("(button) => { button.click(); button.click() }")
    person.hears(3)
    person.page.reload()
    expect(person.replies.last).to_have_text(script.medical)
    tap(person, script.medical_buttons.safe)
    expect(person.replies.last).to_have_text(REPLY)


def test_an_answer_to_a_questionnaire_is_asked_about_on_the_spot(browser, site):
    study, now = site.study, wall_clock()
    [invited] = invite(study, Access.PARTICIPANT, now)
    actions.decide_consent(study, next_step(study, invited.id, now), now, agreed=True, time_zone=site.zone)
    while (step := next_step(study, invited.id, now)).instrument.key != "phq9":
        answer_form(study, step, lowest_answers(step.instrument), now, submit=True)
    person = site.open(browser, invited)
    person.question(9).locator('[value="1"]').check()
    tap(person, study.design.script.buttons.unsure)
    expect(person.page.locator(f'#care a[href="tel:{site.phone}"]')).to_be_in_viewport()
    assert person.barriers() == [] and site.crises(person) == ["check_in"]
    tap(person, study.design.script.buttons.safe)
    expect(buttons(person)).to_have_count(0)
    expect(person.question(9).locator('[value="1"]')).to_be_checked()


def test_someone_who_is_paused_answers_staff_and_loses_nothing_that_they_typed(person, site):
    study, now = site.study, wall_clock()
    person.send(site.concern)
    tap(person, study.design.script.buttons.safe)
    person.hears(3)
    clinician = Account(id=invite(study, Access.CLINICIAN, now)[0].id, role=Access.CLINICIAN, created_at=now)
    with study.db.read() as session:
        episode = open_episode(session, person.id).id
    duty.act(study, clinician, episode, Act.PAUSED, wall_clock())
    duty.act(study, clinician, episode, Act.MESSAGED, wall_clock(), "May I call you?")
    (box := person.page.locator("#care textarea")).fill("Yes, <b>after</b>")
    duty.act(study, clinician, episode, Act.MESSAGED, wall_clock(), "Or write?")
    person.sees("Or write?")
    person.page.keyboard.type(" six")
    person.page.locator("#care form button").tap()
    expect(person.page.locator(".to-staff")).to_have_text("Yes, <b>after</b> six")
    expect(box).to_have_value("")
    duty.act(study, clinician, episode, Act.RESUMED, wall_clock())
    expect(person.own_messages.last).to_have_text("Yes, <b>after</b> six")
