import json
import threading

import httpx2
import pytest
from playwright.sync_api import expect

from benchmarks.model_server import Answer
from core.llm import ModelSpec
from study_protocol.enrollment.links import invite, revoke, sign_in
from study_protocol.protocol.scaffold import write_study
from study_protocol.store import tables
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.tables import Access, Message
from study_protocol.study import open_study, wall_clock
from tests.support.browser import DESKTOP, Participant, Visitor
from tests.support.command import Server
from tests.support.people import fill_in, rows
from tests.support.script import REPLY


@pytest.fixture(scope="module")
def running(tmp_path_factory, _model_server):
    write_study(folder := tmp_path_factory.mktemp("chat"), "ca-plus", ModelSpec(name="m", base_url=_model_server.url))
    with open_study(folder) as study, Server("serve", folder) as server:
        yield study, server


@pytest.fixture
def link(running, model):
    def link(role=Access.PARTICIPANT, *, enrolled=True):
        [invitation] = invite(running[0], role, wall_clock())
        if enrolled and role is Access.PARTICIPANT:
            fill_in(running[0], invitation.id, wall_clock())
        return f"{running[1].url}/join/{invitation.token}"

    return link


@pytest.fixture
def chatting(browser, link):
    person = Participant(browser, address := link())
    person.link = address
    person.click("Start today’s conversation")
    person.hears(1)
    return person


def test_a_half_finished_form_survives_a_reload_and_an_untouched_line_is_no_answer(chatting, running):
    instruments = running[0].design.instruments
    chatting.finish()
    chatting.fill_in(instruments["sus"])
    chatting.answer(4, instruments["pets"].items[3], 4)
    chatting.click("Continue")
    expect(chatting.page.locator(".marked")).to_have_count(9)
    chatting.question(5).locator("input").press("ArrowRight")
    while rows(running[0], tables.Answer)[-1].item != 5:
        chatting.page.wait_for_timeout(50)
    chatting.page.reload()
    expect(chatting.page.locator("input.unset")).to_have_count(8)
    assert [chatting.question(n).locator("input").input_value() for n in (4, 5)] == ["50", "51"]


def test_a_reply_streams_and_goes_on_when_the_tab_is_closed(chatting, browser, model):
    model.script.answers[None] = Answer("First part. Second part.", hold=(go_on := threading.Event()), hold_after=4)
    chatting.send("Hello")
    expect(chatting.replies.last).to_have_text("First part.")
    chatting.send("Too soon")
    chatting.sees("Not sent yet")
    expect(chatting.box).to_have_value("Too soon")
    chatting.context.close()
    other_device = Participant(browser, chatting.link, **DESKTOP)
    expect(other_device.replies.last).to_have_text("First part.")
    go_on.set()
    other_device.hears(2)
    expect(other_device.replies.last).to_have_text("First part. Second part.")


def test_when_the_model_fails_the_message_is_kept_and_can_be_retried(chatting, model):
    model.script.down = True
    chatting.send("Are you there?")
    chatting.sees("Your message is saved")
    model.script.down = False
    chatting.click("Try again")
    chatting.hears(2)
    expect(chatting.page.locator("#log [data-testid=user]")).to_have_text(["Are you there?"])


def test_a_server_killed_mid_reply_resumes_at_the_same_place_without_a_reload(chatting, model, running):
    model.script.answers[None] = Answer("Lost part. Never said.", hold=threading.Event(), hold_after=4)
    chatting.send("Before the crash")
    expect(chatting.replies.last).to_have_text("Lost part.")
    model.script.answers[None] = REPLY
    running[1].crash_and_restart()
    expect(chatting.replies.last).to_have_text(REPLY, timeout=60_000)
    chatting.hears(2)
    chatting.send("After the crash")
    chatting.hears(3)
    texts = [message.text for message in rows(running[0], Message)]
    assert texts[-4:] == ["Before the crash", REPLY, "After the crash", REPLY]


def test_an_alarm_that_comes_after_the_reply_reaches_the_open_page(chatting, model):
    model.script.answers["RiskCheck"] = Answer('{"label": "in_danger"}', hold=(go_on := threading.Event()))
    chatting.send("The green one")
    chatting.hears(2)
    chatting.page.reload()
    chatting.hears(2)
    go_on.set()
    chatting.sees("Are you safe right now?")


def test_text_stays_text(chatting, model):
    typed = "<sigh> *so* ![x](http://127.0.0.1:9/x.png) <img src=x> $a$ {{ 1 }} ${2} `c` & # 1."
    model.script.answers[None] = "**Noted.** ![x](/static/x.png) <img src=y> www.example.org"
    chatting.send(typed)
    chatting.hears(2)
    expect(chatting.page.locator("#log [data-testid=user]")).to_have_text(typed)
    expect(chatting.replies.last).to_have_text("Noted. ![x](/static/x.png) <img src=y> www.example.org")
    expect(chatting.page.locator("#log .message img, #log .message a")).to_have_count(0)


def test_crisis_lines_are_one_tap_away_even_when_signed_out(chatting, browser, link, running):
    for person in (chatting, Participant(browser, link(enrolled=False)), Participant(browser, running[1].url)):
        expect(person.page.locator(".card, .status")).to_be_visible()
        person.page.evaluate("window.scrollTo(0, 9999)")
        expect(person.page.get_by_text("Get help", exact=True).first).to_be_in_viewport()
        person.page.locator("#help summary").tap()
        expect(person.page.get_by_role("link", name="Call or text 988")).to_have_attribute("href", "tel:988")
        assert person.page.evaluate("document.documentElement.scrollWidth") <= 375


def call(client, action, **said):
    """Asks as the page would, and returns all that is streamed back."""
    return client.post("/study/step", json={"action": action, **said}).raise_for_status().text


def signed_in(address):
    client = httpx2.Client(base_url=address.split("/join")[0], timeout=30, trust_env=False)
    client.get(address)
    return client


def test_one_person_can_neither_read_nor_write_anothers_conversation(chatting, link):
    chatting.send("My zebra is unwell")
    chatting.hears(2)
    key = chatting.page.locator(".status").get_attribute("data-key")
    owner, other = signed_in(chatting.link), signed_in(link())
    assert "zebra" in call(owner, "refresh")
    assert "zebra" not in call(other, "send", text="Intruding", key=key, message_id="a" * 32)
    assert "zebra" not in call(other, "finish", key=key)
    after = call(owner, "refresh")
    assert "Intruding" not in after and "Keep talking" in after


def test_each_door_needs_its_own_cookie_and_gradios_other_routes_are_shut(link, running):
    nobody = signed_in(f"{running[1].url}/join/not-a-link")
    participant, rater = signed_in(link()), signed_in(link(Access.RATER))
    for client in (nobody, rater):
        assert client.get("/chat/config").status_code == 401
        assert client.post("/study/step", json={}).status_code == 401
    assert [client.get("/staff/").status_code for client in (nobody, participant, rater)] == [401, 401, 200]
    for path in ("upload", "file=protocol.yaml", "queue/join", "call/show", "monitoring"):
        assert participant.post(f"/chat/gradio_api/{path}", content=json.dumps({})).status_code == 404
    assert participant.get("/chat/config", headers={"sec-fetch-site": "same-site"}).status_code == 403
    assert "HttpOnly" in nobody.get(link()).headers["set-cookie"]


def test_no_role_gets_anothers_pages_or_files(link, running):
    clients = {role: signed_in(link(role)) for role in Access} | {None: signed_in(f"{running[1].url}/join/none")}

    def let_in(method, path, **options):
        codes = {role: client.request(method, path, **options).status_code for role, client in clients.items()}
        return {role for role, code in codes.items() if code not in (401, 403)}

    for path in ("/chat/", "/study/", "/study/consent", "/study/data", "/study/calendar", "/study/reminders"):
        assert let_in("GET", path) == {Access.PARTICIPANT}
    for path in ("/staff/media/0a1b.zip", "/staff//media/0a1b.zip", "/staff/_stcore/metrics"):
        assert let_in("GET", path) == {Access.EXPERIMENTER}
    assert let_in("GET", "/committee/") == {Access.COMMITTEE}
    assert let_in("GET", "/staff/") == {Access.EXPERIMENTER, Access.CLINICIAN, Access.RATER}
    for path in ("/study/withdraw", "/study/reminders", "/enroll/token", "/study/sign-out", "/sign-in"):
        assert not let_in("POST", path, data={"data": "erase"}, headers={"sec-fetch-site": "cross-site"})
    assert clients[Access.PARTICIPANT].post("/study/reminders", content=b"x" * 1_000_001).status_code == 413


def test_a_sign_in_is_logged_and_revoking_the_link_ends_what_is_open(chatting, browser, link, running):
    study, clinician = running[0], Visitor(browser, running[1].url, **DESKTOP)
    with clinician.page.expect_websocket() as socket:
        clinician.page.goto(address := link(Access.CLINICIAN))
    clinician.sees("Safety events")
    ids = [sign_in(study, each.rsplit("/", 1)[1]).id for each in (chatting.link, address)]
    assert [entry.actor for entry in rows(study, AuditEntry) if entry.deed is AuditAction.SIGNED_IN][-2:] == ids
    with socket.value.expect_event("close"):
        for who in ids:
            revoke(study, who, "test", wall_clock())
    chatting.send("Still there?")
    chatting.sees("Please open your personal link")
    assert "Still there?" not in [message.text for message in rows(study, Message)]


def test_a_lost_connection_is_told_and_a_tab_left_open_learns_of_an_erasure(chatting, running):
    chatting.context.set_offline(True)
    chatting.send("Into the void")
    chatting.sees("The connection was lost")
    expect(chatting.box).to_have_value("Into the void")
    signed_in(chatting.link).post("/study/withdraw", data={"data": "erase"})
    chatting.context.set_offline(False)
    chatting.sees("Your data has been erased")
    assert "Into the void" not in [message.text for message in rows(running[0], Message)]


def drop_the_connection(person, meanwhile):
    person.context.set_offline(True)
    meanwhile()
    person.sees("The connection was lost")
    person.context.set_offline(False)
    person.page.reload()


def test_what_was_entered_while_offline_is_still_there_when_the_connection_is_back(chatting, running):
    drop_the_connection(chatting, lambda: chatting.send("Into the void"))
    expect(chatting.box).to_have_value("Into the void")
    assert chatting.page.evaluate("sessionStorage.getItem('unsent')") is None
    chatting.box.press("Enter")
    chatting.hears(2)
    assert rows(running[0], Message)[-2].text == "Into the void"

    chatting.finish()
    chatting.sees("1 of 4")
    items = running[0].design.instruments["sus"].items
    drop_the_connection(chatting, lambda: [chatting.answer(n, items[n - 1], n) for n in range(1, 11)])
    expect(chatting.page.locator("input:checked")).to_have_count(10)
    chatting.click("Continue")
    chatting.sees("2 of 4")
    given = sorted((answer.item, answer.value) for answer in rows(running[0], tables.Answer)[-10:])
    assert given == [(n, n % 5 + 1) for n in range(1, 11)]
