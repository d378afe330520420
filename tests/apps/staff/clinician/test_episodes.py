import pytest
from playwright.sync_api import expect

from core.counselors import Role
from core.safety.check_in import Answer
from core.safety.screen import Category, Finding, Risk
from study_protocol.clinical import duty
from study_protocol.enrollment import links
from study_protocol.privacy.erasure import erase
from study_protocol.safety.check_ins import answer_check_in
from study_protocol.safety.events import note_stray_text, raise_event
from study_protocol.store.audit_tables import AuditAction, AuditEntry
from study_protocol.store.safety_tables import Act, Contact, SafetyEvent, Source, StaffAction
from study_protocol.store.tables import Access, Message
from study_protocol.study import wall_clock as now
from study_protocol.timeline.next_step import next_step
from tests.support.browser import DESKTOP, PHONE, Experimenter, Visitor
from tests.support.command import Server
from tests.support.marked import staff
from tests.support.people import in_chat, reply_to_staff, rows

CRISIS, CONCERN = Finding(Risk.CRISIS, Category.SUICIDE), Finding(Risk.CONCERN, Category.DISTRESS)
TYPED = "<b>Yes</b> ![x](/y.png) **please**"


@pytest.fixture
def visit(browser, study):
    with Server("serve", study.design.folder) as server:

        def visit(role=Access.CLINICIAN, kind=Visitor, **device):
            token = links.invite(study, role, now())[0].token
            return kind(browser, f"{server.url}/join/{token}", **(device or DESKTOP))

        visit.url = server.url
        yield visit
    assert "Traceback" not in server.log


def in_crisis(study, text="I am going to end it tonight"):
    note_stray_text(study, who := in_chat(study, now()), text, CRISIS, now())
    with study.db.write() as session:
        session.add(Contact(participant_id=who, country="Ireland", details="My sister Sam, +353 (1) 555 0100"))
    return who


def add_message(study, who, role, text, finding=None, **columns):
    visit = next_step(study, who, now()).visit
    position = sum(each.visit_id == visit.id for each in rows(study, Message))
    with study.db.write() as session:
        session.add(
            said := Message(visit_id=visit.id, position=position, role=role, text=text, sent_at=now(), **columns)
        )
        session.flush()
        if finding:
            event = SafetyEvent(at=now(), source=Source.MODEL, message_id=said.id, **vars(finding))
            raise_event(study, session, who, event)


def test_a_clinician_on_a_phone_follows_one_live_thread_and_sees_what_is_new(study, visit):
    in_crisis(study, "Somebody else")
    who = in_chat(study, now())
    add_message(study, who, Role.COUNSELOR, "Nobody would miss you.", Finding(Risk.CONCERN, Category.HARMFUL_REPLY))
    add_message(study, who, Role.CLIENT, "I am going to end it tonight", CRISIS)
    add_message(study, who, Role.COUNSELOR, "Are you safe right now?", safety_state="asking")
    clinician = visit(**PHONE)
    page = clinician.page
    page.goto(f"{visit.url}/staff/?episode=2")
    expect(page.get_by_role("heading", name=who)).to_be_visible()
    expect(page.locator(".top .new").first).to_contain_text("end it tonight")
    expect(page.get_by_text("end it tonight").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".thread .counselor .badge:not(.fresh)")).to_have_text(["harmful reply by the counselor"])
    clinician.click("Acknowledge")
    expect(page.locator(".new")).to_have_count(0)

    page.get_by_label("Message to the participant").fill("Can I call you?")
    clinician.click("Send to their page")
    clinician.sees("Sent.")
    expect(page.get_by_label("Message to the participant")).to_have_value("")
    add_message(study, who, Role.CLIENT, "Yes")
    reply_to_staff(study, who, 2, TYPED, now())
    expect(page.locator(".thread .line p")).to_have_text(
        [
            "Nobody would miss you.",
            "I am going to end it tonight",
            "Are you safe right now?",
            "Can I call you?",
            "Yes",
            TYPED,
        ]
    )
    expect(page.locator(".thread .new p")).to_have_text(["Yes", TYPED])
    page.get_by_label("What was done").scroll_into_view_if_needed()
    expect(page.get_by_text(f"New reply to staff: {who}")).to_be_in_viewport()
    assert page.locator(".case").evaluate("(it) => it.scrollWidth <= it.clientWidth")
    assert not [url for url in clinician.requests if "y.png" in url]


def test_three_crises_at_once_can_be_told_apart_and_worked_through_on_a_phone(study, visit):
    first, unsure, overdose = in_crisis(study), in_chat(study, now()), in_chat(study, now())
    for _ in range(8):
        add_message(study, unsure, Role.COUNSELOR, "And how was the rest of the day?")
    add_message(study, unsure, Role.CLIENT, "I wish I could sleep for ever", Finding(Risk.CONCERN, Category.SUICIDE))
    with study.db.write() as session:
        answer_check_in(study, session, unsure, Answer.UNSURE, None, now())
    note_stray_text(study, overdose, "I took them all", Finding(Risk.CRISIS, Category.OVERDOSE), now())
    clinician = visit(**PHONE)
    page = clinician.page
    expect(page.get_by_role("button", name="crisis P-")).to_contain_text([overdose, first, unsure])
    clinician.sees("Overdose, from a message")
    clinician.sees("they have not chosen an answer")
    page.get_by_role("button", name="Not sure whether they are safe").click()
    expect(page.get_by_text("sleep for ever").first).to_be_in_viewport(ratio=1)
    clinician.click("Acknowledge")
    expect(page.locator(".new")).to_have_count(0)
    expect(page.locator(".top .line")).to_contain_text(["Not sure whether", "sleep for ever"])
    clinician.click("Pause their study")
    clinician.sees("their chat is closed")

    for width, height in ((667, 2000), (375, 667)):
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.get_by_label(f"Message to the participant {unsure}").scroll_into_view_if_needed()
    reply_to_staff(study, unsure, 2, "Still here", now())
    expect(page.locator(".thread").get_by_text("Still here")).to_be_in_viewport()
    expect(page.get_by_role("button", name="See it")).to_be_in_viewport()
    expect(page.get_by_role("link", name="Sign out")).not_to_be_in_viewport()


def test_a_click_on_a_stale_view_acknowledges_nothing(study, visit):
    who, clinician = in_crisis(study), visit()
    clinician.sees("end it tonight")
    # The page's timers stand still, as they do in a phone that has been asleep.
    clinician.page.evaluate("for (let timer = setInterval(() => {}); timer; timer--) clearInterval(timer)")
    clinician.settle()
    note_stray_text(study, who, "I have swallowed all the pills", Finding(Risk.CRISIS, Category.OVERDOSE), now())
    clinician.click("Acknowledge")
    clinician.sees("Something new has come in")
    clinician.sees("swallowed all the pills")
    assert rows(study, StaffAction) == []
    clinician.click("Acknowledge")
    clinician.sees("Acknowledged by")
    expect(clinician.page.get_by_text("A crisis is waiting")).to_have_count(0)


def test_nothing_typed_or_revealed_is_lost_to_a_refresh_a_reload_another_episode_or_a_colleague(study, visit):
    who, other, colleague = in_crisis(study), in_crisis(study, "Somebody else"), staff(study, Access.CLINICIAN)
    clinician = visit()
    page = clinician.page
    note, message = page.get_by_label("What was done"), page.get_by_label("Message to the participant")
    clinician.click("Show contact (logged)")
    expect(page.get_by_role("link", name="555 0100")).to_have_attribute("href", "tel:+35315550100")
    message.fill("This is Dana")
    note.press_sequentially("Rang her")
    note_stray_text(study, who, "So tired", CONCERN, now())
    clinician.sees("So tired")
    page.keyboard.type(" sister")
    page.get_by_role("button", name=other).click()
    expect(page.get_by_role("heading", name=other)).to_be_visible()
    expect(note).to_have_value("")
    expect(page.get_by_text("555 0100")).to_have_count(0)
    page.get_by_role("button", name=who).click()
    expect(note).to_have_value("Rang her sister")
    page.reload()
    clinician.sees("555 0100")

    for what in (Act.ACKNOWLEDGED, Act.CLOSED):
        duty.act(study, colleague, 1, what, now(), "Spoke to her.")
    clinician.sees(f"Closed by {colleague.id}")
    clinician.click("Send to their page")
    clinician.sees("Reopen it first")
    clinician.click("Save note")
    expect(note).to_have_value("")
    clinician.click("Closed episodes")
    page.get_by_role("button", name=f"{who} · closed").click()
    clinician.click("Reopen episode")
    clinician.click("Send to their page")
    clinician.sees("Sent.")
    assert [(each.act, each.text) for each in rows(study, StaffAction)[3:]] == [
        (Act.NOTED, "Rang her sister"),
        (Act.REOPENED, None),
        (Act.MESSAGED, "This is Dana"),
    ]

    note.fill("All is well")
    reply_to_staff(study, who, 1, "Wait", now())
    clinician.sees("Wait")
    clinician.click("Save and close episode")
    clinician.sees("Something new has come in")
    clinician.click("Acknowledge")
    expect(page.locator(".new")).to_have_count(0)
    clinician.click("Save and close episode")
    clinician.sees("Closed by")
    expect(page.get_by_label(f"What was done for {who}")).to_have_value("")  # and not the next person's box
    assert rows(study, StaffAction)[-1].text == "All is well"
    assert [value for value in page.evaluate("Object.values(sessionStorage)") if "well" in value] == []


def test_views_are_logged_once_and_an_erased_persons_episode_can_be_closed(study, visit):
    who, clinician = in_crisis(study), visit()
    clinician.click("Show contact (logged)")
    clinician.sees("555 0100")
    erase(study, who, "test", now())
    clinician.sees("has been erased")
    for gone in ("555 0100", "end it tonight"):
        expect(clinician.page.get_by_text(gone)).to_have_count(0)
    clinician.click("Acknowledge")
    clinician.sees("Acknowledged by")
    clinician.click("Close episode")
    clinician.sees("Nothing is open.")
    viewed = [(each.subject, each.detail) for each in rows(study, AuditEntry) if each.deed is AuditAction.VIEWED]
    assert viewed == [(who, "safety case"), (who, "safety contact")]
    clinician.page.goto(f"{visit.url}/staff/?episode=99")
    clinician.sees("This link leads to no episode")


def test_experimenters_see_who_has_an_open_episode_with_no_reload_and_raters_see_nothing(study, visit):
    console, rater = visit(Access.EXPERIMENTER, Experimenter), visit(Access.RATER)
    rater.sees("Before you start")
    console.sees("Nobody has been invited yet.")
    who = in_crisis(study)
    console.sees(f"A crisis is waiting to be acknowledged: {who}")
    console.sees("no clinician has acknowledged")
    expect(console.page.get_by_test_id("stMetric").filter(has_text="Safety events")).to_contain_text("1")
    console.open("Audit log")
    duty.act(study, staff(study, Access.CLINICIAN), 1, Act.ACKNOWLEDGED, now())
    expect(console.page.get_by_text("A crisis is waiting")).to_have_count(0)
    reply_to_staff(study, who, 1, "Please call", now())
    console.sees(f"New reply to staff: {who}")
    for name in ("Today", "People"):
        console.open(name)
        console.sees(f"{who} · new · opened")
    assert not [words for words in ("end it tonight", "Please call") if words in "".join(console.received)]
    assert who not in "".join(rater.received)
