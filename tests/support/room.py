"""A room with a phone on its table. The microphone hears the participant, any noise, and the phone's own voice."""

import subprocess
from base64 import b64encode
from contextlib import contextmanager

from playwright.sync_api import expect

from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access
from study_protocol.study import wall_clock
from tests.support.browser import PHONE, Participant
from tests.support.people import fill_in

# Headless Chromium has no voices, microphone or screen to keep awake. The phone's voice is a snatch of real speech.
_ROOM = """([language, ownVoice]) => {
    const room = (window.room = {said: [], touches: 0, tracks: [], locks: [], lag: 0});
    room.voices = [{name: "online", lang: language, default: true}, {name: "local", lang: language, localService: true}];
    let air, isSpeaking = false;
    // Sounds are made in the page's own audio context. On the way from another, a busy machine would drop samples.
    AudioContext.prototype.createMediaStreamSource = function () {
        // Chromium turns off a node that has no source left, as happens once an ended sound is garbage-collected.
        const silence = new ConstantSourceNode(this, {offset: 0});
        silence.start();
        return silence.connect((air = this.createGain()));
    };
    function sound(options, seconds) {
        const source = new AudioBufferSourceNode(air.context, options);
        source.connect(air);
        source.start(0, 0, seconds);
        return Object.assign(source, {ended: new Promise((resolve) => (source.onended = resolve))});
    }
    room.play = async (wav, seconds) => {
        if (air?.context.state !== "running") return;
        const bytes = Uint8Array.from(atob(wav), (each) => each.charCodeAt(0));
        await sound({buffer: await air.context.decodeAudioData(bytes.buffer)}, seconds).ended;
    };
    room.hiss = (level, seconds) => {
        const buffer = air.context.createBuffer(1, air.context.sampleRate, air.context.sampleRate);
        let seed = 1;
        const sample = () => level * ((seed = (seed * 16807) % 2147483647) / 2 ** 30 - 1);
        buffer.copyToChannel(buffer.getChannelData(0).map(sample), 0);
        sound({buffer, loop: true}, seconds);
    };
    // On a busy device the samples reach the page late, by `room.lag` seconds.
    window.AudioWorkletNode = class extends AudioWorkletNode {
        constructor(...given) {
            super(...given);
            const [late, held] = [{}, []];
            this.port.onmessage = (event) => {
                held.push(event);
                while (held.length * 128 > room.lag * this.context.sampleRate) late.onmessage(held.shift());
            };
            Object.defineProperty(this, "port", {value: late});
        }
    };
    const {openMicrophone} = study;
    study.openMicrophone = async () => (room.microphone = await openMicrophone());
    room.skip = (seconds) => {
        const blocks = (seconds * room.microphone.context.sampleRate) / 1024;
        for (let count = 0; count < blocks; count++) room.microphone.onSamples(new Float32Array(1024));
    };
    navigator.mediaDevices.getUserMedia = async () => {
        const {stream} = new AudioContext().createMediaStreamDestination();
        room.tracks.push(stream.getTracks()[0]);
        return stream;
    };
    navigator.wakeLock.request = async () => (room.locks.push({release() { this.released = true; }}), room.locks.at(-1));
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    Object.defineProperty(speechSynthesis, "speaking", {get: () => isSpeaking});
    speechSynthesis.getVoices = () => room.voices;
    speechSynthesis.speak = async (utterance) => {
        if (!utterance.text) return;
        room.said.push(utterance.voice.localService ? utterance.text : "AN ONLINE VOICE");
        isSpeaking = true;
        await room.play(ownVoice, 0.4);
        isSpeaking = false;
        utterance.onend?.({type: "end"});
    };
    addEventListener("pointerdown", () => room.touches++);
}"""


def _synthesized(text):
    command = ["espeak-ng", "-v", "en-us", "-s", "140", "-m", "--stdout", text]
    return b64encode(subprocess.run(command, capture_output=True, check=True).stdout).decode()


class Talker(Participant):
    def __init__(self, browser, link, language):
        super().__init__(browser, link, **PHONE)
        self._told = 0
        self.page.evaluate(_ROOM, [language, _synthesized("I am safe")])

    def is_in(self, state):
        expect(self.page.locator("#hands-free")).to_have_attribute("data-state", state)

    def says(self, text):
        self.is_in("listening")
        self.page.evaluate("(wav) => room.play(wav)", _synthesized(text))

    def keeps_quiet(self, seconds):
        self.is_in("listening")
        self.page.evaluate("(seconds) => room.skip(seconds)", seconds)

    def is_told(self, words, then="listening"):
        """Waits for them among what is newly said, and returns all of that once the phone is in the state `then`."""
        has = "([start, words]) => room.said.slice(start).join(' ').includes(words)"
        try:
            self.page.wait_for_function(has, arg=[self._told, words], timeout=100_000, polling=100)
        except Exception as error:
            raise AssertionError(f"{words!r} is not in {self.page.evaluate('room.said')[self._told :]}") from error
        if then:
            self.is_in(then)
        said = self.page.evaluate("room.said")
        new, self._told = said[self._told :], len(said)
        return " ".join(new)

    @property
    def is_heard(self):
        """Whether the microphone is open and the screen is kept on, which go together."""
        is_open = self.page.evaluate("room.tracks.some((track) => track.readyState === 'live')")
        assert is_open == self.page.evaluate("room.locks.some((lock) => !lock.released)")
        return is_open


@contextmanager
def at_the_table(browser, study, server):
    [invitation] = invite(study, Access.PARTICIPANT, wall_clock())
    fill_in(study, invitation.id, wall_clock(), "Europe/London")
    person = Talker(browser, f"{server.url}/join/{invitation.token}", study.protocol.language)
    person.id = invitation.id
    yield person
    assert not person.refused and "AN ONLINE VOICE" not in person.page.evaluate("room.said")
    assert all(url.removeprefix("blob:").startswith((server.url, "data:")) for url in person.requests)
