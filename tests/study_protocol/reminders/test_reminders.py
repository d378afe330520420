import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from sqlalchemy import event

from core.errors import CounselLabError, InputError
from study_protocol.clinical import adverse_events
from study_protocol.enrollment import links
from study_protocol.enrollment.recruiting import invite_roster
from study_protocol.reminders import choices, confirming, failures
from study_protocol.reminders.sending import send_reminders
from study_protocol.reminders.wording import load_reminder_text
from study_protocol.store.ethics_tables import Relatedness, Seriousness
from study_protocol.store.tables import Access, Kind, Outcome, Participant
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.days import Calendar
from tests.support.marked import staff
from tests.support.people import NOON, do_day, fill_in, in_chat

NEW_YORK = ZoneInfo("America/New_York")


@pytest.fixture
def reminded(make_study, mail):
    def make(**settings):
        server = {"mail_server": f"{mail.address('staff')}&bcc=copy@example.org"}
        usual = {"questionnaires": {"intake": None}, "allocation": {"factors": []}, "roles": []}
        return make_study(reminders=server, **{"public_url": "https://study.example.org"} | usual | settings)

    return make


def join(study, clock, name, at=time(19), zone="UTC", begins=True):
    who = links.invite(study, Access.PARTICIPANT, clock())[0].id
    fill_in(study, who, clock(), zone)
    if begins:
        do_day(study, who, clock())
    choices.choose(study, who, f"{name}@example.org", at, clock())
    return who


def mailed(study, clock, mail, hours, every=60):
    """Who is mailed, and when, while that many hours pass."""
    found = []
    for _ in range(hours * 60 // every):
        clock.skip(minutes=every)
        before = len(mail.received)
        send_reminders(study, clock)
        found += [(name, clock()) for name, _, _ in mail.received[before:]]
    return found


def names(*passing):
    return sorted(name for name, _ in mailed(*passing))


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (date(2027, 3, 12), ["14 03:30 EDT", "15 02:30 EDT"]),  # 02:30 is skipped on the 14th
        (date(2027, 11, 5), ["07 01:30 EDT", "08 01:30 EST"]),  # and 01:30 comes twice on the 7th
    ],
)
def test_once_a_day_across_restarts_two_servers_and_a_clock_change(reminded, clock, mail, start, expected):
    study, clock.now = reminded(days=5), datetime.combine(start, time(12), NEW_YORK).astimezone(UTC)
    join(study, clock, "night", time(2 if start.month == 3 else 1, 30), NEW_YORK.key)
    join(study, clock, "evening", time(19), NEW_YORK.key)
    sent = []
    for _ in range(6):
        with open_study(study.design.folder) as restarted:
            sent += mailed(restarted, clock, mail, 12, 30)
    local = [(name, f"{at.astimezone(NEW_YORK):%d %H:%M %Z}") for name, at in sent]
    assert [at for name, at in local if name == "night"] == expected
    assert [at[:8] for name, at in local if name == "evening"] == [f"{start.day + n:02} 19:00" for n in (1, 2)]

    clock.skip(hours=8)
    with open_study(study.design.folder) as second, ThreadPoolExecutor() as pool:
        list(pool.map(send_reminders, [study, second] * 2, [clock] * 4))
    assert len(mail.received) == 5
    clock.skip(days=-3)  # the server's clock is set back
    assert mailed(study, clock, mail, 74) == []


@pytest.mark.parametrize("starts", ["00:00", "01:30", "02:30", "03:00", "04:00", "23:30"])
def test_every_time_of_day_falls_within_its_study_day(study, starts):
    protocol = study.protocol.model_copy(update={"day_starts_at": time.fromisoformat(starts)})
    calendar = Calendar(protocol, Participant(id="P", kind=Kind.REAL, time_zone=NEW_YORK.key, days_skipped=-1))
    for day in (first + timedelta(n) for first in (date(2027, 3, 11), date(2027, 11, 4)) for n in range(4)):
        for at in (time(hour, minute) for hour in range(24) for minute in (0, 15, 30, 45)):
            assert calendar.today(calendar.moment(day, at)) == day


def test_only_those_with_a_day_waiting_are_reminded(reminded, clock, mail):
    study = reminded()
    changes = {
        "paused": {"paused_at": NOON},
        "withdrawn": {"outcome": Outcome.WITHDRAWN},
        "erased": {"erased_at": NOON},
        "ended": {"outcome": Outcome.DROPPED_OUT},
        "simulated": {"kind": Kind.SIMULATED},
        "imported": {"kind": Kind.IMPORTED},
    }
    people = {name: join(study, clock, name) for name in [*changes, "waiting", "done", "talking", "revoked"]}
    with study.db.write() as session:
        for name, change in changes.items():
            session.get_one(Participant, people[name]).sqlmodel_update(change)
    links.revoke(study, people["revoked"], "test", clock())
    assert names(study, clock, mail, 24) == []
    do_day(study, people["done"], clock())
    actions.start_visit(study, fill_in(study, people["talking"], clock()), clock())
    assert names(study, clock, mail, 24) == ["waiting"]


def test_nobody_is_nagged_for_ever(reminded, clock, mail):
    study = reminded(missed_day="postpone", days=2, questionnaires={"intake": None, "post_test": ["sus"]})
    join(study, clock, "never_began", begins=False)
    join(study, clock, "postponed")
    who = join(study, clock, "post_test")
    sent = names(study, clock, mail, 24)
    do_day(study, who, clock())
    sent += names(study, clock, mail, 24 * 8)
    assert sorted(sent) == ["never_began"] * 4 + ["post_test"] * 3 + ["postponed"] * 3
    assert all(("last questions" in body) == (name == "post_test") for name, _, body in mail.received)


def test_after_downtime_only_todays_goes_and_not_at_night(reminded, clock, mail):
    study = reminded(days=9)
    join(study, clock, "early", time(5))
    join(study, clock, "evening", time(20))
    clock.skip(days=2, hours=10)  # until 22:00 on the 3rd
    sent = [(name, f"{at:%d %H:%M}") for name, at in mailed(study, clock, mail, 24, 120)]
    assert sent == [("early", "04 08:00"), ("evening", "04 20:00")]


def test_a_mail_server_that_is_down_is_tried_again_and_an_unconfirmed_mail_is_not(reminded, clock, mail):
    study = reminded()
    join(study, clock, "first")
    join(study, clock, "second", time(19, 1))
    clock.skip(hours=31, minutes=1)
    mail.stop()
    with pytest.raises(CounselLabError, match="Cannot sign in"):
        send_reminders(study, clock)
    receive = mail.handle_DATA

    async def unconfirmed(*arguments):
        await receive(*arguments)
        return "451 Lost track" if len(mail.received) == 1 else "250 OK"

    mail.handle_DATA = unconfirmed
    mail.start()
    with pytest.raises(CounselLabError, match="was not accepted"):
        send_reminders(study, clock)
    mailed(study, clock, mail, 3)
    assert [name for name, _, _ in mail.received] == ["first", "second"]


def test_the_mail_has_the_current_link_and_a_stop_link_that_opens_nothing_else(reminded, clock, mail, tmp_path):
    study, envelopes, receive = reminded(title="Depression trial"), [], mail.handle_DATA
    (roster := tmp_path / "roster.csv").write_text("email\no'neil+lab@example.org\n")
    invite_roster(study, roster, Access.PARTICIPANT, "test", clock())
    who = links.invitations(study, Access.PARTICIPANT)[0].id
    fill_in(study, who, clock())
    link = links.url(study, links.reissue(study, who, "test", clock()).token)

    async def keep(server, session, envelope):
        envelopes.append(envelope.rcpt_tos)
        return await receive(server, session, envelope)

    mail.stop()
    mail.handle_DATA = keep
    mail.start()
    mailed(study, clock, mail, 8)
    [(_, subject, body)] = mail.received
    assert envelopes == [["o'neil+lab@example.org"]]
    assert link in body.split() and "Depression" not in subject + body
    token = body.split("https://study.example.org/stop/")[1].strip()
    assert links.sign_in(study, token) is None and not choices.stop(study, link.rpartition("/")[2], NOON)
    assert choices.is_stop_token(study, token) and choices.preference(study, who).address
    assert choices.stop(study, token, NOON) and choices.stop(study, token, NOON)
    assert (choices.preference(study, who).address, mailed(study, clock, mail, 48)) == (None, [])


def test_a_pilot_is_no_longer_reminded_once_their_address_is_a_real_participants(reminded, clock, mail, tmp_path):
    pilot = reminded()
    for name in ("both", "only"):
        join(pilot, clock, name, begins=False)
    file = pilot.design.folder / "protocol.yaml"
    file.write_text(file.read_text().replace("status: pilot", "status: live"))
    (roster := tmp_path / "roster.csv").write_text("email\nBoth@example.org\n")
    with open_study(pilot.design.folder) as study:
        [real] = invite_roster(study, roster, Access.PARTICIPANT, "test", clock())
        fill_in(study, real.id, clock())
        assert names(study, clock, mail, 8) == ["Both", "only"]
    assert sum(real.token in body for _, _, body in mail.received) == 1


def code_sent(study, mail, who):
    assert confirming.send_code(study, who, confirming.unconfirmed(study, who))
    *_, body = mail.received.pop()
    assert "http" not in body
    return re.search(r"\d{6}", body)[0]


def test_the_personal_link_goes_only_to_an_address_that_its_owner_has_confirmed(reminded, clock, mail):
    study = reminded(days=9)
    who, other = join(study, clock, "mistyped"), join(study, clock, "mistyped")
    strangers = code_sent(study, mail, who)
    assert not confirming.confirm(study, other, strangers)
    choices.choose(study, other, None, time(19), clock())

    def has_link():
        while not mailed(study, clock, mail, 1):
            assert clock() < NOON + timedelta(9)
        return "/join/" in mail.received[-1][2]

    assert not has_link() and "https://study.example.org/" in mail.received[-1][2].split()
    choices.choose(study, who, "mine@example.org", time(19), clock())
    assert not any(confirming.confirm(study, who, typed) for typed in (strangers, "", "六", "\ud800"))
    as_typed_in_chinese = " ".join(chr(ord(digit) + 0xFEE0) for digit in code_sent(study, mail, who))
    assert confirming.confirm(study, who, as_typed_in_chinese) and confirming.unconfirmed(study, who) is None
    choices.choose(study, who, "mine@example.org", time(20), clock())
    assert has_link()
    choices.choose(study, who, "another@example.org", time(20), clock())
    assert not has_link()


def test_a_reminder_has_the_headers_for_unsubscribing_in_one_click(reminded, clock, mail):
    study = reminded(language="zh", public_url=(public := f"https://{'long.' * 15}example.org/lab"))
    join(study, clock, "first")
    mailed(study, clock, mail, 32)
    [stop] = re.findall(rf"{public}/stop/\w+", mail.received[0][2])
    headers = re.sub(r"\r\n[ \t]+", " ", mail.raw[0].decode()).splitlines()
    assert {f"List-Unsubscribe: <{stop}>", "List-Unsubscribe-Post: List-Unsubscribe=One-Click"} <= set(headers)


@pytest.mark.databases("sqlite", "postgres")
def test_reminders_that_fail_are_shown_until_they_go_again(reminded, clock, mail):
    study = reminded(days=9)
    who, _ = join(study, clock, "gone"), join(study, clock, "fine", time(18))
    mail.refused = {"gone"}
    mailed(study, clock, mail, 30)
    assert failures.held_up_since(study, clock()) is None and failures.refused(study, clock()) == []
    due = clock() + timedelta(hours=1)
    clock.skip(hours=2)
    mail.stop()
    with pytest.raises(CounselLabError, match="Cannot sign in"):
        send_reminders(study, clock)
    assert failures.held_up_since(study, clock()) == due
    mail.start()
    with pytest.raises(CounselLabError, match="was not accepted"):
        send_reminders(study, clock)
    assert failures.held_up_since(study, clock()) is None and failures.refused(study, clock()) == [who]
    mail.refused = set()
    mailed(study, clock, mail, 24)
    assert failures.refused(study, clock()) == []


def test_what_is_typed_is_one_recipient_and_is_stored_encrypted(study):
    who = in_chat(study)
    for typed in (
        "a@example.org, b@example.org",
        "a@example.org b@example.org",
        "a@example.org?smtp=example.net",
        "a@example.org&bcc=b@example.org",
        "a@example.org\r\nBcc: b@example.org",
        "A <a@example.org>",
        "a%example.net@example.org",
        "example.net!a@example.org",
        "${HOME}@example.org",
        "a@example",
        "a@.org",
        "a" * 300 + "@example.org",
        "a@" + "".join(map(chr, range(0x4E00, 0x9000))) + ".org",
    ):
        with pytest.raises(InputError, match="not one e-mail address"):
            choices.choose(study, who, typed, time(9), NOON)
    assert choices.preference(study, who) == choices.Preference(None, time(19))
    choices.choose(study, who, " Ｚebra＠Example。org ", time(0), NOON)
    assert choices.preference(study, who) == choices.Preference("Zebra@example.org", time(0))
    assert not any(b"Zebra" in file.read_bytes() for file in study.design.folder.glob("study.db*"))


def test_a_look_with_nothing_due_is_one_query(reminded, clock, mail):
    study, queries = reminded(), []
    for name in "abc":
        join(study, clock, name)
    mailed(study, clock, mail, 8)
    event.listen(study.db.engine, "before_cursor_execute", lambda *call: queries.append(call[2]))
    mailed(study, clock, mail, 1)
    assert sum(query != "BEGIN" for query in queries) == 1


def test_the_words_fall_back_to_english_and_a_study_can_change_them(tmp_path):
    assert load_reminder_text(tmp_path, "de") == load_reminder_text(tmp_path, "en")
    (tmp_path / "text").mkdir()
    (own := tmp_path / "text/reminders-zh.yaml").write_text("subject: 你好", encoding="utf-8")
    assert (text := load_reminder_text(tmp_path, "zh")).subject == "你好" and "提醒" in text.day
    own.write_text("subject: Hi\nday: Go to {link}")
    with pytest.raises(InputError, match=r"line 2: day: put in both"):
        load_reminder_text(tmp_path, "zh")


def test_the_calendar_has_the_remaining_days_at_the_local_time(reminded, clock):
    study, clock.now = reminded(days=4), datetime(2027, 3, 12, 17, tzinfo=UTC)
    who = join(study, clock, "a", time(20, 15), NEW_YORK.key)

    def events():
        file = choices.calendar_file(study, who, clock(), "Today, 10 minutes; 提醒")
        assert who.encode() not in file and b"/join/" not in file
        return icalendar.Calendar.from_ical(file).events

    first = events()
    assert [f"{each.start.astimezone(NEW_YORK):%d %H:%M}" for each in first] == ["13 20:15", "14 20:15", "15 20:15"]
    assert all(
        each["summary"] == "Today, 10 minutes; 提醒" and each.alarms.times[0].trigger == each.start for each in first
    )
    clock.skip(days=2)
    assert [each.uid for each in events()] == [each.uid for each in first[1:]]
    clock.skip(days=2)
    assert events() == []


@pytest.mark.databases("sqlite", "postgres")
def test_none_goes_to_someone_whose_death_was_recorded(reminded, clock, mail):
    study = reminded()
    for name, seriousness in (("died", Seriousness.DEATH), ("ill", Seriousness.HOSPITALIZATION)):
        details = adverse_events.Details(clock().date(), seriousness, Relatedness.UNRELATED, "Their sister rang.")
        adverse_events.record(study, staff(study, Access.CLINICIAN), join(study, clock, name), details, clock())
    assert names(study, clock, mail, 36) == ["ill"] and not failures.held_up_since(study, clock())
