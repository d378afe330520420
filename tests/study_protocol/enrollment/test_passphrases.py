from dataclasses import replace
from datetime import timedelta

import pytest

from apps.web.cookies import STAFF, account_from, cookie_name
from core.errors import InputError
from study_protocol.enrollment import links, passphrases
from study_protocol.enrollment.passphrases import DEVICE_KNOWN_FOR, SESSION, choose, claimant, prove
from study_protocol.operations.link_watch import queue_link_alerts
from study_protocol.protocol import load_design
from study_protocol.store.safety_tables import Alert
from study_protocol.store.sign_in_tables import Passphrase
from study_protocol.store.tables import Access
from tests.support.consent import edit
from tests.support.people import NOON, rows

WORDS = "café under the bridge"


@pytest.fixture
def live(make_study):
    return make_study(status="live")


def opens(study, token, now=NOON, roles=STAFF):
    return account_from(study, {cookie_name(study, roles[0]): token}, now, *roles) is not None


def invited(study, role=Access.CLINICIAN):
    return links.invite(study, role, NOON)[0]


@pytest.mark.parametrize("role", [*STAFF, Access.COMMITTEE])
def test_a_link_alone_opens_nothing_and_a_session_lapses(live, role):
    link, roles = invited(live, role).token, STAFF if role in STAFF else (role,)
    device = choose(live, claimant(live, link, NOON), WORDS, NOON)
    assert not opens(live, link, roles=roles)
    assert opens(live, device, NOON + SESSION - timedelta(seconds=1), roles)
    assert not opens(live, device, NOON + SESSION, roles) and claimant(live, device, NOON + SESSION)
    assert claimant(live, device, NOON + DEVICE_KNOWN_FOR) is None


def test_a_pilot_needs_only_the_link_and_a_participant_is_never_staff(study):
    assert opens(study, invited(study).token) and not opens(study, invited(study, Access.PARTICIPANT).token)


def test_the_passphrase_is_hashed_and_each_sign_in_ends_the_old_cookie(live):
    first = choose(live, claimant(live, invited(live).token, NOON), WORDS, NOON)
    assert rows(live, Passphrase)[0].hashed.startswith("$argon2id$")
    with pytest.raises(InputError, match="not your passphrase"):
        prove(live, claimant(live, first, NOON), WORDS.upper(), NOON)
    second = prove(live, claimant(live, first, NOON), "cafe\u0301 under the bridge ", NOON)
    assert opens(live, second) and not opens(live, first)
    passphrases.sign_out(live, second, NOON)
    assert claimant(live, second, NOON) is None


@pytest.mark.parametrize("weak", ["", "eleven char", "abababababababab", " " * 20, "{link}"])
def test_a_weak_passphrase_is_refused(live, weak):
    link = invited(live).token
    with pytest.raises(InputError):
        choose(live, claimant(live, link, NOON), weak.format(link=links.url(live, link)), NOON)


def test_a_link_expires_two_weeks_after_a_passphrase_could_first_be_chosen_with_it(live):
    unused, used = invited(live), invited(live)
    served = NOON + timedelta(100)
    last_day, too_late = served + timedelta(13), served + timedelta(14)
    for start in (served, last_day):
        passphrases.note_serving(live, start)
    choose(live, claimant(live, used.token, last_day), WORDS, last_day)
    with pytest.raises(InputError, match="has expired"):
        choose(live, claimant(live, unused.token, too_late), WORDS, too_late)
    assert not passphrases.has_expired(live, claimant(live, used.token, too_late), too_late)
    for new in (links.reissue(live, unused.id, "test", too_late), *links.invite(live, Access.RATER, too_late)):
        claim = claimant(live, new.token, too_late)
        assert [passphrases.has_expired(live, claim, too_late + timedelta(days)) for days in (13, 14)] == [False, True]


def test_time_as_a_pilot_again_expires_no_link(live):
    link, again = invited(live).token, NOON + timedelta(60)
    passphrases.note_serving(live, NOON)
    edit(live.design.folder, status="pilot")
    passphrases.note_serving(replace(live, design=load_design(live.design.folder)), NOON + timedelta(1))
    passphrases.note_serving(live, again)
    claim = claimant(live, link, again)
    assert [passphrases.has_expired(live, claim, again + timedelta(days)) for days in (13, 14)] == [False, True]


def test_staff_are_alerted_once_before_a_clinicians_link_expires_and_once_after(make_study, mail):
    live = make_study(status="live", time_zone="UTC", safety={"alerts": mail.alerts})
    unused, used, _ = invited(live), invited(live), invited(live, Access.RATER)
    passphrases.note_serving(live, NOON)
    choose(live, claimant(live, used.token, NOON), WORDS, NOON)
    counts = []
    for days in (6, 7, 13, 14, 30):
        queue_link_alerts(live, NOON + timedelta(days))
        counts.append(len(rows(live, Alert)))
    assert counts == [0, 1, 1, 2, 2]
    before, after = rows(live, Alert)
    assert f"{unused.id} expires on {NOON + timedelta(14):%d %b %Y}" in before.title
    assert f"--reissue {unused.id}" in after.body


def test_only_a_reissued_link_can_choose_again(live):
    old = invited(live)
    unset = claimant(live, old.token, NOON)
    assert passphrases.not_yet_chosen(live, NOON, *STAFF) == {old.id: NOON + timedelta(14)}
    device = choose(live, unset, WORDS, NOON)
    assert passphrases.not_yet_chosen(live, NOON, *STAFF) == {}
    with pytest.raises(InputError, match="just changed"):
        choose(live, unset, "somebody else entirely", NOON)
    new = links.reissue(live, old.id, "test", NOON)
    with pytest.raises(InputError, match="just changed"):
        choose(live, unset, "somebody else entirely", NOON)
    assert not opens(live, device) and opens(live, choose(live, claimant(live, new.token, NOON), WORDS, NOON))
