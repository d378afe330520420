import secrets
from dataclasses import replace
from datetime import time, timedelta
from unittest.mock import patch

import pytest

from apps.participant.pages import Pages
from study_protocol.clinical import duty
from study_protocol.enrollment import recruiting
from study_protocol.enrollment.recruiting import SignUpRefusal
from study_protocol.privacy import rights
from study_protocol.protocol.time_points import time_points
from study_protocol.reminders import choices
from study_protocol.safety.events import note_stray_text
from study_protocol.store.safety_tables import Act, Contact
from study_protocol.store.tables import Access, Participant
from study_protocol.timeline import actions, timeline
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.rewards import arrive
from study_protocol.timeline.steps import ConsentStep, ScreenedOutStep
from tests.support.marked import CRISIS, staff
from tests.support.people import NOON, do_day, fill_in, in_arm, lowest_answers, rows
from tests.support.prolific import BARE, DAY, RECRUITMENT, do_part, join, pid, query


@pytest.fixture
def study(make_study):
    return make_study(recruitment=RECRUITMENT, **BARE)


def shown(study, who, now):
    reward = next_step(study, who, now).reward
    return reward.code, reward.advice


@pytest.mark.parametrize(
    ("template", "settings", "points"),
    [
        ("factorial", {}, ["day 1"]),
        ("waitlist", {}, ["joining", "week4", "week8"]),
        ("ca-plus", {"questionnaires": {"post_test": ["gad7"]}}, ["day 1", "day 2", "day 3 and post_test"]),
        (
            "ca-plus",
            {
                "days": 8,
                "visits": {"days": [3, 8]},
                "questionnaires": {"assessments": {"week1": {"day": 7, "ask": ["gad7"]}}},
            },
            ["joining", "day 3", "day 8 and week1"],
        ),
    ],
)
def test_a_time_point_is_a_day_with_something_to_do(make_study, template, settings, points):
    assert list(map(str, time_points(make_study(template, **settings).protocol))) == points


def test_a_page_with_a_code_works_out_the_timeline_once(study):
    do_part(study, who := join(study, 1), 1)
    with patch.object(timeline, "timeline_of", wraps=timeline.timeline_of) as worked_out:
        assert shown(study, who, NOON)[0] == "PART1"
    assert worked_out.call_count == 1


def test_a_code_belongs_to_the_study_that_the_person_came_from_and_not_to_their_day(study):
    who = join(study, 1)
    assert do_part(study, who, 1).reward.code == "PART1"
    assert shown(study, who, NOON + 2 * DAY) == (None, "prolific_start")
    missed = arrive(study, who, 2, NOON + 2 * DAY)
    assert (missed.part.standing, missed.reward) == ("missed", None)
    assert do_part(study, who, 3).reward.code == "PART3"
    assert arrive(study, who, 1, NOON + 2 * DAY).reward.code == "PART1"
    assert shown(study, who, NOON + 9 * DAY) == ("PART3", None)


def test_someone_who_is_early_is_told_when_and_is_given_no_code(study):
    do_part(study, who := join(study, 1), 1)
    early = arrive(study, who, 2, NOON)
    assert (early.part.standing, early.part.at, early.reward) == ("upcoming", NOON.replace(day=2, hour=4), None)
    assert shown(study, who, NOON) == ("PART1", "prolific_next")


def test_no_earlier_code_shows_while_a_later_study_is_open(study):
    do_part(study, who := join(study, 1), 1)
    assert arrive(study, who, 2, NOON + DAY) is None
    assert shown(study, who, NOON + DAY) == (None, None)


def test_a_part_done_by_the_personal_link_is_claimed_from_its_study(study):
    do_part(study, who := join(study, 1), 1)
    do_day(study, who, NOON + DAY)
    assert shown(study, who, NOON + DAY) == (None, "prolific_claim")
    assert arrive(study, who, 2, NOON + DAY).reward.code == "PART2"
    assert shown(study, who, NOON + DAY) == ("PART2", "prolific_next")


def test_the_post_test_earns_the_last_code_even_after_a_missed_last_visit(make_study):
    forms = {"intake": None, "post_test": ["gad7"]}
    study = make_study(recruitment=RECRUITMENT, **BARE | {"questionnaires": forms})
    do_part(study, who := join(study, 1), 1)
    assert arrive(study, who, 3, NOON + 3 * DAY) is None
    assert fill_in(study, who, NOON + 3 * DAY).reward.code == "PART3"


@pytest.mark.parametrize("arm", ["waitlist", "chatbot"])
def test_a_waitlist_and_free_use_earn_the_same_parts(make_study, arm):
    study = make_study("waitlist", recruitment=RECRUITMENT)
    who = in_arm(study, arm, who=join(study, 1))
    assert shown(study, who, NOON)[0] == "PART1"
    for part, now in ((2, NOON + 28 * DAY), (3, NOON + 56 * DAY)):
        assert arrive(study, who, part, now - DAY).part.standing == "upcoming"
        assert arrive(study, who, part, now) is None
        assert fill_in(study, who, now).reward.code == f"PART{part}"


def test_nobody_is_made_from_a_later_part_or_an_unknown_study(study):
    token = recruiting.open_link(study, NOON)
    for asked, refusal in (
        (query(1, 2), SignUpRefusal.NEVER_JOINED),
        (query(1) | {"STUDY_ID": "0" * 24}, SignUpRefusal.UNKNOWN_STUDY),
        (query(1) | {"STUDY_ID": "{{%STUDY_ID%}}"}, SignUpRefusal.UNKNOWN_STUDY),
        ({"PROLIFIC_PID": "5f8a"}, SignUpRefusal.UNKNOWN_STUDY),
    ):
        assert recruiting.enroll(study, token, asked, {1: "yes"}, secrets.token_hex(), NOON) is refusal
    assert not rows(study, Participant)


def test_both_ways_of_being_screened_out_give_that_code_and_no_second_try(make_study):
    study = make_study(recruitment=RECRUITMENT)
    at_the_link, child = join(study, 1, "no"), join(study, 2)
    actions.decide_consent(study, next_step(study, child, NOON), NOON, agreed=True)
    intake = next_step(study, child, NOON)
    answer_form(study, intake, lowest_answers(intake.instrument) | {1: 15}, NOON, submit=True)
    for who in (at_the_link, child):
        assert isinstance(next_step(study, who, NOON), ScreenedOutStep)
        assert (shown(study, who, NOON), arrive(study, who, 2, NOON)) == (("SCREENED", None), None)
    again = recruiting.enroll(study, recruiting.open_link(study, NOON), query(1), {1: "yes"}, "n" * 16, NOON)
    assert again is SignUpRefusal.ALREADY_JOINED


def test_someone_who_declines_or_withdraws_is_told_to_return_the_submission(study):
    actions.decide_consent(study, next_step(study, who := join(study, 1), NOON), NOON, agreed=False)
    page = Pages(study.design).step(next_step(study, who, NOON), problems={})
    assert "please return it there" in page and "we store your Prolific ID" in page
    fill_in(study, who)
    rights.withdraw(study, who, NOON + timedelta(minutes=5), erase=False, by=who)
    assert shown(study, who, NOON + DAY) == (None, "prolific_return_paid")
    rights.withdraw(study, who, NOON + DAY, erase=True, by=who)
    assert shown(study, who, NOON + DAY) == (None, "prolific_return")


def test_someone_from_prolific_is_asked_for_a_country_and_gives_no_contact_or_address(make_study):
    study = make_study(recruitment=RECRUITMENT, safety={"ask_contact": True}, **BARE)
    step, place = fill_in(study, join(study, 1)), study.protocol.safety.crisis_lines[0].place
    actions.give_contact(study, step, place, "My sister, 07700 900123")
    assert [(each.country, each.details) for each in rows(study, Contact)] == [(place, None)]
    choices.choose(study, step.participant.id, "me@example.org", time(9), NOON)
    assert choices.preference(study, step.participant.id) == choices.Preference(None, time(9))


def test_the_clinician_can_reach_them_by_their_prolific_id(study):
    fill_in(study, who := join(study, 1))
    note_stray_text(study, who, "I cannot go on.", CRISIS, NOON)
    assert duty.read_case(study, 1).has_contact
    assert duty.act(study, staff(study, Access.CLINICIAN), 1, Act.VIEWED_CONTACT, NOON) == (None, None, pid(1))


def test_a_changed_consent_does_not_hide_a_code_that_was_just_earned(make_study):
    study = make_study("waitlist", recruitment=RECRUITMENT)
    actions.decide_consent(study, next_step(study, who := join(study, 1), NOON), NOON, agreed=True)
    in_arm(study, "chatbot", who=who)
    study.design = replace(study.design, consent=f"{study.design.consent}\n\nThere is a new risk.")
    assert shown(study, who, NOON)[0] == "PART1"
    assert isinstance(next_step(study, who, NOON + DAY), ConsentStep)
