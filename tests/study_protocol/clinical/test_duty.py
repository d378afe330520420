import pytest

from core.errors import InputError
from core.safety.screen import Finding, Risk
from study_protocol.clinical import duty
from study_protocol.safety.events import note_stray_text
from study_protocol.safety.support import support_for
from study_protocol.store.safety_tables import Act, Contact, StaffAction
from study_protocol.store.tables import Access, Kind
from study_protocol.timeline.next_step import next_step
from tests.support.marked import CRISIS, staff
from tests.support.people import add_client_message, in_chat, reply_to_staff, rows

CONCERN = Finding(Risk.CONCERN, None)


@pytest.fixture
def who(study, clock):
    note_stray_text(study, who := in_chat(study), "zebra", CRISIS, clock())
    return who


@pytest.fixture
def clinician(study):
    return staff(study, Access.CLINICIAN)


@pytest.fixture
def do(study, clinician, clock):
    def do(what, text="", episode=1, **seen):
        clock.skip(minutes=1)
        duty.act(study, clinician, episode, what, clock(), text, **seen)
        clock.skip(minutes=1)

    return do


def news(study):
    return duty.read_case(study, 1).news


def test_only_what_came_since_the_last_acknowledgement_is_new(study, who, do, clock):
    assert news(study).crisis and len(news(study).events) == 1
    do(Act.ACKNOWLEDGED)
    do(Act.MESSAGED, "May I call you?")
    assert not news(study)
    note_stray_text(study, who, "okapi", CONCERN, clock())
    reply_to_staff(study, who, 1, "Later", clock())
    for text in ("Yes", "And as I was saying"):
        add_client_message(study, next_step(study, who, clock()), text, Finding(Risk.NONE, None), clock())
    case = duty.read_case(study, 1)
    assert [each.text for each in case.news.events] == ["okapi"] and not case.news.crisis
    assert [each.text for each in case.actions if each.id in case.news.replies] == ["Later"]
    assert [each.text for each in case.messages if each.id in case.news.messages] == ["Yes"]
    do(Act.ACKNOWLEDGED)
    assert not news(study)


@pytest.mark.parametrize("what", [Act.ACKNOWLEDGED, Act.CLOSED])
def test_a_stale_view_neither_acknowledges_nor_closes_what_it_did_not_show(study, who, do, clock, what):
    do(Act.ACKNOWLEDGED)
    seen = news(study).total
    reply_to_staff(study, who, 1, "Wait", clock())
    with pytest.raises(InputError, match="Something new"):
        do(what, "Done", seen=seen)
    assert news(study) and duty.open_episodes(study)
    do(what, "Done", seen=news(study).total)
    assert not news(study)


def test_a_closed_episode_keeps_notes_is_found_and_reopens_unless_another_is_open(study, who, do, clock):
    do(Act.ACKNOWLEDGED)
    for what, text in ((Act.CLOSED, "First"), (Act.CLOSED, "Too slow"), (Act.NOTED, "Later")):
        do(what, text)
    kept = [(each.act, each.text) for each in rows(study, StaffAction)[1:]]
    assert kept == [(Act.CLOSED, "First"), (Act.NOTED, "Too slow"), (Act.NOTED, "Later")]
    with pytest.raises(InputError, match="Reopen it first"):
        do(Act.MESSAGED, "Hello")
    assert [len(duty.closed_episodes(study, name)) for name in ("", f" {who[2:].lower()} ", "%")] == [1, 1, 0]
    note_stray_text(study, who, "okapi", CONCERN, clock())
    with pytest.raises(InputError, match="another open episode"):
        do(Act.REOPENED)
    do(Act.CLOSED, "Nothing in it", episode=2)
    do(Act.REOPENED)
    assert [episode.id for episode, _ in duty.open_episodes(study)] == [1]


def test_a_message_from_staff_waits_for_the_person_as_long_as_the_episode_is_open(study, who, do, clock):
    do(Act.ACKNOWLEDGED)
    do(Act.MESSAGED, "May I call you?")
    clock.skip(days=8)
    assert [each.text for each in support_for(study, who, clock()).messages] == ["May I call you?"]
    do(Act.CLOSED, "No answer")
    support = support_for(study, who, clock())
    assert support.watch and not support.messages
    clock.skip(hours=12)
    assert not support_for(study, who, clock()).watch


def test_a_contact_stays_for_a_shift_with_the_clinician_who_asked(study, who, do, clinician, clock):
    with study.db.write() as session:
        session.add(Contact(participant_id=who, details="Sam"))

    def shown(to):
        return duty.revealed_contact(study, to, duty.read_case(study, 1), clock())

    assert shown(clinician) is None
    do(Act.VIEWED_CONTACT)
    assert shown(clinician).details == "Sam" and shown(staff(study, Access.CLINICIAN)) is None
    clock.skip(hours=12)
    assert shown(clinician) is None


def test_no_episode_but_a_persons_can_be_asked_for_by_number(study, do, clock):
    note_stray_text(study, in_chat(study, kind=Kind.SIMULATED), "zebra", CRISIS, clock())
    for number in (1, 2):
        with pytest.raises(InputError, match="no episode"):
            duty.read_case(study, number)
