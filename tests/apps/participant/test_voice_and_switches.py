import wave
from contextlib import contextmanager

import httpx2
import pytest
from playwright.sync_api import expect

from apps.participant.pages import Pages
from scripts.chromium import find_chromium
from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access, Message
from study_protocol.study import wall_clock
from study_protocol.timeline.switches import offered, set_switched_off, switched_off
from tests.support.browser import PHONE, Participant
from tests.support.command import Server
from tests.support.people import fill_in, rows
from tests.support.recording import SAID, SPEECH, transcribing

# Headless Chromium has no voices, so these stand in for a device's.
VOICES = """
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.speak = (said) => spoken.push([said.voice.name, said.text]);
    speechSynthesis.getVoices = () => voices;
    window.voices = [{name: "online", lang: "en-US", default: true}, {name: "German", lang: "de", localService: true}];
"""


@pytest.fixture
def with_microphone(_browser, tmp_path):
    """It hears a pause, as a person would leave, and then the sentence."""
    with wave.open(str(heard := tmp_path / "heard.wav"), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(32_000) + SPEECH)
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={heard}%noloop"]
    fake.append("--use-fake-ui-for-media-stream")  # the headless shell cannot ask for permission
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with _browser.browser_type.launch(executable_path=find_chromium(), args=[*fake, *quiet]) as browser:
        yield browser


@pytest.fixture
def endpoint():
    with transcribing() as server:
        yield server


@contextmanager
def arriving(browser, study):
    [invitation] = invite(study, Access.PARTICIPANT, wall_clock())
    fill_in(study, invitation.id, wall_clock())
    with Server("serve", study.design.folder) as server:
        person = Participant(browser, f"{server.url}/join/{invitation.token}", **PHONE)
        person.id, person.server = invitation.id, server
        yield person
        assert not person.refused
        assert all(url.removeprefix("blob:").startswith((server.url, "data:")) for url in person.requests)


def speak(person):
    microphone = person.page.get_by_role("button", name="Speak a message")
    person.tab_to(microphone).press("Enter")
    person.sees("Listening")
    person.page.wait_for_timeout(5000)
    person.click("Stop recording")


@pytest.mark.extras
def test_whisper_puts_a_spoken_message_in_the_box_to_be_corrected(with_microphone, make_study):
    study = make_study(voice={"model": "local:tiny"})
    with arriving(with_microphone, study) as person:
        person.click("Start today’s conversation")
        person.hears(1)
        speak(person)
        expect(person.box).to_have_value(SAID)
        assert len(rows(study, Message)) == 1
        person.box.press("End")
        person.box.press_sequentially(" Or last.")
        person.click("Send")
        person.hears(2)
        assert rows(study, Message)[1].text == f"{SAID} Or last."
    assert "sleeping" not in person.server.log


def test_speaking_through_an_endpoint_and_hearing_replies(with_microphone, make_study, endpoint):
    study = make_study(voice={"model": {"name": "ears", "base_url": f"http://127.0.0.1:{endpoint.server_port}/v1"}})
    with arriving(with_microphone, study) as person:
        page, route = person.page, f"{person.server.url}/study/speech"

        def post(audio):
            return person.context.request.post(route, data=audio)

        assert (httpx2.post(route, content=SPEECH).status_code, post(SPEECH).status) == (401, 409)
        person.click("Start today’s conversation")
        person.hears(1)
        assert (post(bytes(1_920_002)).status, post(b"odd").status) == (413, 400)
        assert post(bytes(32_000)).json() == {"text": ""} and not endpoint.asked

        page.evaluate(f"() => {{ {VOICES} }}")
        person.click("Read replies aloud")
        person.sees("no voice of its own")
        page.evaluate("voices.push({name: 'local', lang: 'en-GB', localService: true})")
        speak(person)
        person.send("A turn goes on while a recording waits")
        person.hears(2)
        assert post(SPEECH).status == 429 and page.evaluate("spoken") == []
        person.box.fill("Typed.")
        endpoint.go.set()
        expect(person.box).to_have_value("Typed. Heard")
        [asked] = endpoint.asked
        assert (asked["model"], asked["language"], asked["file"][:4]) == (b"ears", b"en", b"RIFF")
        assert len(rows(study, Message)) == 3

        person.click("Read replies aloud")
        assert person.barriers() == []
        person.click("Send")
        person.hears(3)
        assert rows(study, Message)[3].text == "Typed. Heard"
        assert [rows(study, Message)[n].input_mode for n in (1, 3)] == ["typed", "dictated"]
        assert page.evaluate("spoken") == [["local", rows(study, Message)[n].text] for n in (2, 4)]
        endpoint.status = 500
        speak(person)
        person.sees("could not be turned into text")
        for name, told in (("NotAllowedError", "not allowed to use the mic"), ("NotFoundError", "No microphone")):
            page.evaluate("(name) => { navigator.mediaDevices.getUserMedia = () => Promise.reject({name}) }", name)
            person.click("Speak a message")
            person.sees(told)
        page.evaluate("Object.defineProperty(window, 'isSecureContext', {value: false}).name")
        person.click("Speak a message")
        person.sees("only at an https:// address")


def test_switches_are_saved_at_each_change_before_and_during_a_visit(browser, make_study):
    study = make_study(arms={"caiti": "caiti", "baseline": "baseline"}, analysis={})
    first, second, *_, last = (labels := offered(study.design)[0].labels)
    with arriving(browser, study) as person:

        def box(key):
            return person.page.get_by_role("checkbox", name=labels[key], exact=True)

        person.click("Settings")
        person.sees("Each change is saved")
        expect(person.page.get_by_role("checkbox", checked=True)).to_have_count(len(labels))
        assert person.barriers() == []
        set_switched_off(study, person.id, [second], wall_clock())  # as from another tab
        person.tab_to(box(first)).press("Space")
        box(last).uncheck()
        person.sees("Each change is saved")
        assert switched_off(study, person.id) == {first, second, last}
        person.click("Close")
        person.click("Start today’s conversation")
        person.hears(1)
        person.page.reload()
        person.click("Settings")
        expect(person.page.get_by_role("checkbox", checked=False)).to_have_count(3)
        box(first).check()
        person.sees("Each change is saved")
        person.context.set_offline(True)
        box(last).click()
        person.sees("could not be loaded or saved")
        expect(box(last)).not_to_be_checked()
        assert switched_off(study, person.id) == {second, last}


def test_nothing_is_drawn_where_nothing_is_offered(study):
    assert "<button" not in Pages(study.design).render("tools")
