"""The staff of a live study, which lives under a path, on a moved clock."""

import os
import sys
from datetime import timedelta
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect

from apps.server.staff_sign_in import GUESSES, GUESSES_BY_LINK
from core.safety.screen import Category, Finding, Risk
from study_protocol.enrollment import links
from study_protocol.enrollment.passphrases import SESSION
from study_protocol.safety.events import note_stray_text
from study_protocol.store.tables import Access
from study_protocol.study import open_study
from tests.support.browser import DESKTOP, PHONE, Visitor
from tests.support.command import Server, run_json
from tests.support.live import PASSPHRASE, choose_passphrase, write_live_folder
from tests.support.mail import MailServer
from tests.support.moved_clock import MovedClock
from tests.support.people import NOON, in_chat

FIRST_USE = {"passphrase": PASSPHRASE, "again": PASSPHRASE}
DRAFT = "Rang their sister."


@pytest.fixture(scope="module")
def live(tmp_path_factory, _model_server):
    (mail := MailServer()).start()
    folder = write_live_folder(tmp_path_factory.mktemp("live"), _model_server, mail)
    (clock := MovedClock(tmp_path_factory.mktemp("clock") / "now")).set(NOON)
    environment = os.environ | {"MOVED_CLOCK": str(clock.file)}
    with open_study(folder) as study:
        links.invite(study, Access.CLINICIAN, NOON)
        with Server("-m", "tests.support.moved_clock", "serve", folder, command=sys.executable, env=environment) as it:
            yield SimpleNamespace(study=study, clock=clock, url=f"{it.url}/lab")
    mail.stop()
    assert "Traceback" not in it.log and PASSPHRASE not in it.log


def link_of(live, role=Access.CLINICIAN):
    return f"{live.url}/join/{links.invite(live.study, role, live.clock())[0].token}"


def device(address="203.0.113.1"):
    return httpx2.Client(follow_redirects=True, trust_env=False, headers={"x-forwarded-for": address}, timeout=30)


def submit(client, address, **fields):
    return client.post(client.get(address).url, data=fields)


def test_a_clinician_lands_on_the_alert_and_an_open_page_lapses(live, browser):
    link, alert = link_of(live), f"{live.url}/staff/?episode=2"
    for text in ("Somebody else", "I am going to end it tonight"):
        who = in_chat(live.study, live.clock())
        note_stray_text(live.study, who, text, Finding(Risk.CRISIS, Category.SUICIDE), live.clock())

    def is_on_the_alert(visitor):
        expect(visitor.page.get_by_role("heading", name=who)).to_be_visible()
        return visitor.page.url == alert

    desk = Visitor(browser, alert, **DESKTOP)
    desk.page.goto(link)
    assert desk.barriers() == []
    assert is_on_the_alert(choose_passphrase(desk))
    desk.sees("Sign out")
    desk.page.get_by_label("What was done").fill(DRAFT)

    live.clock.set(live.clock() + SESSION - timedelta(minutes=5))
    desk.page.reload()
    with desk.context.expect_page() as opened:
        desk.page.get_by_role("link", name="Stay signed in").click()
    opened.value.get_by_label("Passphrase").fill(PASSPHRASE)
    opened.value.get_by_role("button", name="Stay signed in").click()
    expect(opened.value.get_by_role("link", name="Sign out")).to_be_visible()
    opened.value.close()
    expect(desk.page.get_by_role("link", name="Sign out")).to_be_visible()
    assert is_on_the_alert(desk)

    live.clock.set(live.clock() + SESSION)
    expect(desk.page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert who not in desk.page.content()
    desk.page.get_by_label("Passphrase").fill(PASSPHRASE)
    desk.page.keyboard.press("Enter")
    assert is_on_the_alert(desk)
    expect(desk.page.get_by_label("What was done")).to_have_value(DRAFT)
    desk.context.close()

    phone = Visitor(browser, alert, **PHONE)
    phone.page.get_by_label("Your personal link").fill(f" {link}.")
    phone.page.get_by_label("Passphrase").fill(PASSPHRASE)
    phone.click("Sign in")
    assert is_on_the_alert(phone)
    phone.sees("Sign out")
    phone.page.get_by_label("What was done").fill(DRAFT)
    assert DRAFT in phone.page.evaluate("Object.values(sessionStorage)")
    with phone.context.expect_page() as opened:
        phone.page.get_by_role("link", name="Sign out").click()
    opened.value.get_by_role("button", name="Sign out").click()
    expect(phone.page.get_by_label("Your personal link")).to_be_visible()
    assert DRAFT not in phone.page.evaluate("Object.values(sessionStorage)")


@pytest.mark.parametrize("role", [Access.EXPERIMENTER, Access.RATER, Access.COMMITTEE])
def test_a_link_alone_gets_only_the_form(live, role):
    link, own, other = link_of(live, role), device(), device()
    assert "differ" in submit(own, link, passphrase=PASSPHRASE, again="another").text
    home = submit(own, link, **FIRST_USE).url.path
    assert home == ("/lab/committee/" if role is Access.COMMITTEE else "/lab/staff/") == own.get(link).url.path
    assert submit(other, link, passphrase="a second one of mine", again="a second one of mine").status_code == 422
    for path in ("/staff/", "/staff/people", "/committee/report"):
        assert other.get(live.url + path).url.path == "/lab/sign-in"
    for path in ("/staff/media/0a1b.zip", "/staff/_stcore/health"):
        assert other.get(live.url + path).status_code == 401
    assert submit(other, link, passphrase=PASSPHRASE).url.path == home
    copy = device()
    copy.cookies.update(other.cookies)
    other.post(f"{live.url}/sign-in/out", params={"to": home.removeprefix("/lab")})
    ends = [each.get(live.url + home.removeprefix("/lab")).url.path for each in (own, other, copy)]
    assert ends == [home, "/lab/sign-in", "/lab/sign-in"]


@pytest.mark.parametrize("to", ["//example.org/", "/staff/../join/x", "/committee/", "/staff/\\example.org"])
def test_signing_in_leads_only_to_ones_own_pages(live, to):
    link, client = link_of(live), device()
    submit(device(), link, **FIRST_USE)
    page = client.post(f"{live.url}/sign-in", params={"to": to}, data={"link": link, "passphrase": PASSPHRASE})
    assert str(page.url) == f"{live.url}/staff/"


def test_guesses_are_limited_and_lock_nobody_out_of_their_own_device(live):
    link, own = link_of(live), device()
    submit(own, link, **FIRST_USE)
    live.clock.set(live.clock() + SESSION)

    def guess(client, times):
        return [submit(client, link, passphrase="not this one").status_code for _ in range(times)]

    assert guess(stranger := device(), GUESSES + 1) == [422] * GUESSES + [429]
    assert submit(stranger, link, passphrase=PASSPHRASE).status_code == 429
    assert submit(device("203.0.113.2"), link, passphrase=PASSPHRASE).url.path == "/lab/staff/"
    elsewhere = [guess(device(f"198.51.100.{n}"), GUESSES) for n in range(GUESSES_BY_LINK // GUESSES)]
    assert elsewhere[-1] == [429] * GUESSES
    assert submit(own, link, passphrase=PASSPHRASE).url.path == "/lab/staff/"


def test_a_forgotten_passphrase_is_replaced_from_the_command_line(live):
    link, own = link_of(live), device()
    submit(own, link, **FIRST_USE)
    who = links.sign_in(live.study, link.rpartition("/")[2]).id
    [row] = run_json("invite", live.study.design.folder, "--reissue", who)
    assert own.get(f"{live.url}/staff/").url.path == "/lab/sign-in" and own.get(link).status_code == 404
    new = f"{live.url}/join/{row['link'].rpartition('/')[2]}"
    assert (
        submit(own, new, passphrase="one that I will recall", again="one that I will recall").url.path == "/lab/staff/"
    )


def test_a_link_that_lay_unused_for_two_weeks_says_so_and_takes_no_passphrase(live):
    link = link_of(live)
    live.clock.set(live.clock() + timedelta(14))
    with device() as client:
        for page in (client.get(link), submit(client, link, **FIRST_USE), submit(client, link, link=link, **FIRST_USE)):
            assert page.status_code == 410 and "has expired" in page.text and "Choose a passphrase" not in page.text
