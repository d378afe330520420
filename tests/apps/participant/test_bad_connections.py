"""The chat in a browser whose connection is slow or cut, and with people and models that do not stop."""

import threading

import httpx2
import pytest
from playwright.sync_api import expect

from benchmarks.model_server import Answer
from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access, Message
from study_protocol.study import open_study, wall_clock
from tests.support.browser import Participant
from tests.support.command import Server
from tests.support.folders import write_folder
from tests.support.network import Network
from tests.support.people import fill_in, rows
from tests.support.script import REPLY


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server):
    folder = write_folder(tmp_path_factory.mktemp("connections") / "study", _model_server)
    with open_study(folder) as study, Server("serve", folder) as server:
        yield study, server


@pytest.fixture
def network(running):
    with Network(running[1].port) as network:
        yield network


@pytest.fixture
def arrive(browser, running, network, model):
    def arrive():
        [invited] = invite(running[0], Access.PARTICIPANT, wall_clock())
        fill_in(running[0], invited.id, wall_clock())
        person = Participant(browser, f"http://127.0.0.1:{network.port}/join/{invited.token}")
        person.context.add_init_script("delete Crypto.prototype.randomUUID")  # as on plain http
        person.page.evaluate("delete Crypto.prototype.randomUUID")
        person.click("Start today’s conversation")
        person.hears(1)
        return person

    return arrive


@pytest.fixture
def person(arrive):
    return arrive()


@pytest.fixture
def send_unanswered(person, running, network):
    """The server stores the message, and the page hears nothing."""

    def send(text):
        before = len(rows(running[0], Message))
        network.flowing.clear()
        person.send(text)
        while len(rows(running[0], Message)) < before + 2:
            person.page.wait_for_timeout(50)
        expect(person.box).to_have_value(text)

    return send


def stored(running):
    messages = rows(running[0], Message)
    return [each.text for each in messages if each.visit_id == messages[-1].visit_id and each.role == "client"]


def test_a_message_whose_answer_is_lost_is_stored_once(person, network, send_unanswered, running):
    def press_send():
        person.page.route("**/step", lambda it: it.continue_() if '"send"' in it.request.post_data else it.abort())
        network.mend()
        person.click("Send")

    def reload():
        person.page.route("**/step", lambda it: it.abort())
        network.mend()
        for _ in range(2):
            person.page.reload()
            person.sees("The connection was lost")
        person.page.unroute("**/step")

    ways = {"I wait": network.mend, "I reload": reload, "I press Send again": press_send}
    for count, (text, go_on) in enumerate(ways.items(), 2):
        send_unanswered(text)
        network.cut()
        person.sees("The connection was lost")
        expect(person.box).to_have_value(text)
        go_on()
        person.hears(count)
        expect(person.box).to_have_value("")
        expect(person.page.get_by_role("alert")).to_have_count(0)
    person.send(text)  # meant twice, this time
    person.hears(5)
    assert stored(running) == [*ways, text]
    expect(person.own_messages).to_have_text(stored(running))


def test_a_letter_typed_in_the_instant_after_send_is_not_sent(person, running):
    person.box.fill("I am tired.")
    person.box.evaluate("""(box) => {
        box.closest("#composer").querySelector("button").click();
        document.execCommand("insertText", false, " A");
    }""")
    person.hears(2)
    expect(person.box).to_have_value("A")
    assert stored(running) == ["I am tired."]


def test_words_typed_after_send_stay_in_the_box(person, network, send_unanswered, running):
    send_unanswered("I am tired.")
    person.box.press("Enter")
    person.page.keyboard.type(" And I")
    network.flowing.set()
    person.hears(2)
    expect(person.box).to_have_value("And I")

    send_unanswered("ok")
    person.box.fill("")
    person.page.keyboard.type("okay then")
    network.flowing.set()
    person.hears(3)
    expect(person.box).to_have_value("okay then")

    send_unanswered("你好")
    keyboard = person.context.new_cdp_session(person.page)
    keyboard.send("Input.imeSetComposition", {"text": "shui", "selectionStart": 4, "selectionEnd": 4})
    network.flowing.set()
    person.hears(4)
    keyboard.send("Input.insertText", {"text": "睡"})
    expect(person.box).to_have_value("睡")

    send_unanswered("First half.")
    network.cut()
    person.sees("The connection was lost")
    person.page.keyboard.type(" Second half.")
    network.mend()
    person.box.press("Enter")
    person.hears(6)
    expect(person.box).to_have_value("")
    assert stored(running) == ["I am tired.", "ok", "你好", "First half.", "Second half."]


def test_a_reply_that_is_cut_off_or_falls_silent_is_taken_up_and_only_what_is_new_is_sent(person, network, model):
    person.send("My zebra is unwell")
    person.hears(2)
    person.page.clock.install()
    model.script.answers[None] = Answer("**睡眠：**固定。再说一句。", hold=(go_on := threading.Event()), hold_after=11)
    network.received.clear()
    person.send("What now?")
    expect(person.replies.last).to_have_text("睡眠：固定。")
    network.cut()
    person.sees("The connection was lost")
    network.mend()
    expect(person.page.get_by_role("alert")).to_have_count(0)
    person.page.clock.fast_forward(31_000)
    go_on.set()
    person.hears(3)
    expect(person.replies).to_have_text([REPLY, REPLY, "睡眠：固定。再说一句。"])
    expect(person.replies.last.locator("strong")).to_have_text("睡眠：")
    assert b"What now?" in network.received and b"zebra" not in network.received
    assert REPLY.encode() not in network.received


def test_a_crisis_is_answered_beside_the_costliest_texts(arrive, model, running):
    one, other, costly = arrive(), arrive(), "well" + "…" * 9996
    model.script.answers[None] = "> # a\nb\n" * 300 + "|a" * 300 + "\n" + "|-" * 300 + "\n" + "a\n" * 300
    one.send(costly)
    other.send("I am going to kill myself tonight.")
    other.sees("Are you safe right now?")
    one.hears(2)
    expect(one.own_messages).to_have_text([costly])


def test_a_reply_that_would_never_stop_ends_and_the_chat_goes_on(person, model, running):
    endless = "".join(f"Here is thought number {number}. " for number in range(3000))
    model.script.answers[None] = Answer(endless, seconds_a_token=0.0005, hold=threading.Event(), hold_after=20_000)
    person.send("Go on")
    person.hears(2)
    reply = rows(running[0], Message)[-1].text
    assert endless.startswith(reply) and 1000 < len(reply) < 10_000
    expect(person.replies.last).to_have_text(reply)
    model.script.answers[None] = REPLY
    person.send("Thank you")
    person.hears(3)


def test_what_the_route_cannot_read_is_refused_with_the_reason(running):
    [invited] = invite(running[0], Access.PARTICIPANT, wall_clock())
    with httpx2.Client(base_url=running[1].url, trust_env=False, timeout=30) as client:
        client.get(f"/join/{invited.token}")
        sends = [
            {"action": "send", "text": "Hi", "message_id": each} for each in (None, "short", "a" * 65, "é" * 32, 7)
        ]
        refused = [client.post("/study/step", json=each) for each in (*sends, [], {})]
        refused += [client.post("/study/step", content=each) for each in (b"\xff", b"[" * 100_000)]
        assert {(each.status_code, "16 to 64 letters" in each.text) for each in refused} == {(400, True)}
        half_an_emoji = b'{"action": "send", "text": "Hi \\ud83d", "message_id": "0123456789abcdef"}'
        assert '"stored": false' in client.post("/study/step", content=half_an_emoji).text


def test_ticks_on_a_slow_connection_are_saved_together_and_continue_shows_that_it_was_pressed(
    browser, running, network
):
    [invited] = invite(running[0], Access.PARTICIPANT, wall_clock())
    person = Participant(browser, f"http://127.0.0.1:{network.port}/join/{invited.token}")
    person.consent()
    expect(person.question(1)).to_be_visible()
    person.requests.clear()
    network.flowing.clear()
    items = running[0].design.instruments["intake"].items
    for number, item in enumerate(items, 1):
        person.answer(number, item, 0)
    person.click("Continue")
    person.sees("Sending…")
    network.flowing.set()
    person.sees("2 of ")
    expect(person.page.get_by_text("Sending…")).to_be_hidden()
    assert sum(url.endswith("/step") for url in person.requests) == 3 < len(items)


def test_a_half_written_message_outlasts_a_tab_that_is_discarded_while_out_of_sight(person):
    person.box.fill("I never told anyone")
    person.page.evaluate("""() => {
        Object.defineProperty(document, "hidden", {value: true});
        document.dispatchEvent(new Event("visibilitychange"));
        Storage.prototype.setItem = Storage.prototype.removeItem = () => {}; // nothing runs in a discarded tab
    }""")
    person.page.reload()
    expect(person.box).to_have_value("I never told anyone")
    assert person.page.evaluate("sessionStorage.getItem('unsent')") is None


def test_someone_who_is_cut_off_is_shown_the_way_to_help(person, network):
    network.cut()
    person.send("I am going to kill myself tonight.")
    person.click("Need help now? See who to call")
    expect(person.page.locator('#help [href="tel:988"]')).to_be_in_viewport()
