import shutil
from pathlib import Path

import pytest

from study_protocol.operations.readiness import Level, review_study
from study_protocol.operations.schedule_cautions import longest_idle, schedule_cautions
from study_protocol.protocol import load_design
from study_protocol.timeline.ending import read_timeline
from tests.support.people import in_arm

RELEASED = Path(__file__).parents[2] / "kept/0.1.0/study"
WEEKLY = {"days": 36, "visits": {"days": "every 7", "open_for_days": 3}}
POST_TEST = {"daily": ["srs"], "post_test": ["phq9"], "post_test_open_for_days": 5}
WEEK_4 = {"assessments": {"week4": {"day": 28, "ask": ["phq9", "gad7"]}}}
ON_WEEK_4 = {"primary_outcome": "week4_phq9_total"}


def blocking(folder, topic, is_under_way=False):
    """For each caution on the topic, whether it keeps the study from going live."""
    return [it.blocks for it in schedule_cautions(load_design(folder), is_under_way=is_under_way) if it.topic == topic]


@pytest.mark.parametrize(
    "template", ["ca-plus", "ca-plus-ablation", "caiti", "macbt", "agora", "factorial", "waitlist"]
)
def test_a_template_needs_at_most_a_mail_server(make_folder, template):
    found = schedule_cautions(load_design(make_folder(template)), is_under_way=False)
    assert [it.topic for it in found] == ["reminders"] * (template == "waitlist")


def test_a_retention_period_that_would_erase_a_waitlist_before_week_8_blocks_going_live(make_study, make_folder):
    [found] = [it for it in review_study(make_study("waitlist", retention_days=70)) if it.topic == "retention"]
    assert found.level is Level.BEFORE_LIVE and "71 or more" in found.message
    assert blocking(make_folder("waitlist", retention_days=70), "retention", is_under_way=True) == [True]
    assert blocking(make_folder("waitlist", retention_days=71), "retention") == []


def test_a_short_retention_period_does_not_stop_a_daily_study_that_is_under_way(make_folder):
    folder = make_folder(questionnaires=POST_TEST, retention_days=7)
    assert [blocking(folder, "retention", is_under_way) for is_under_way in (False, True)] == [[True], [False]]


@pytest.mark.parametrize("settings", [{}, WEEKLY, {"missed_day": "postpone"}, {"visits": {"a_day": "any"}}])
def test_someone_who_does_nothing_is_done_within_the_longest_idle_time(make_study, clock, settings):
    who = in_arm(study := make_study(questionnaires=POST_TEST, **settings), "caplus")
    clock.skip(days=longest_idle(study.protocol))
    assert read_timeline(study, who, clock()).is_over


@pytest.mark.parametrize(
    ("template", "settings", "consent", "debrief"),
    [("waitlist", {}, [True], [False]), ("ca-plus", WEEKLY, [True], []), ("ca-plus", {}, [], [])],
)
def test_the_first_releases_texts_are_held_against_the_design(make_folder, template, settings, consent, debrief):
    folder = make_folder(template, **settings)
    for name in ("consent.md", "debrief.md"):
        shutil.copy(RELEASED / name, folder)
    assert (blocking(folder, "consent"), blocking(folder, "debrief")) == (consent, debrief)


def test_a_consent_of_ones_own_is_only_warned_of(make_folder):
    ((folder := make_folder("waitlist")) / "consent.md").write_text("Our board’s own words.")
    assert blocking(folder, "consent") == [False]


@pytest.mark.parametrize(
    ("forms", "is_warned"),
    [
        ({"before_chat": ["phq9"]}, True),
        ({"before_chat": ["phq9"], "only_on_days": {"phq9": [1, 15]}} | WEEK_4, False),
        ({"before_chat": ["phq9"], "only_on_days": {"phq9": [1, 22]}} | WEEK_4, True),
        ({"pre_test": ["phq9"], "assessments": {"week1": {"day": 7, "ask": ["phq9"]}}}, True),
        ({"assessments": {f"day{day}": {"day": day, "ask": ["phq9"]} for day in (14, 21)}}, True),
        (
            {"pre_test": ["phq9"], "assessments": {f"day{day}": {"day": day, "ask": ["phq9"]} for day in (14, 28)}},
            False,
        ),
    ],
)
def test_a_two_week_scale_is_warned_of_wherever_it_is_asked_too_often(make_folder, forms, is_warned):
    folder = make_folder(questionnaires={"daily": ["srs"]} | forms, **WEEKLY)
    assert blocking(folder, "phq9") == [False] * is_warned


def test_a_mail_server_settles_the_reminders(make_folder):
    assert blocking(make_folder("waitlist", reminders={"mail_server": "${MAIL}"}), "reminders") == []


@pytest.mark.parametrize(
    ("plan", "asked_in", "found"),
    [
        (ON_WEEK_4, ["waitlist", "one", "other"], []),
        (ON_WEEK_4, ["one", "other"], [True]),
        (ON_WEEK_4, ["waitlist", "one"], [False]),
        ({"primary_outcome": "srs_total"}, ["one"], [True]),
        ({"primary_outcome": "minutes_without_waiting", "reference": "one"}, ["one"], [False]),
    ],
)
def test_a_primary_outcome_must_be_measured_in_the_reference_and_another_arm(make_folder, plan, asked_in, found):
    arms = {"waitlist": "none", "one": "caplus", "other": "baseline"}
    forms = WEEK_4 | {"daily": ["srs"], "only_in_arms": {"phq9": asked_in}}
    assert blocking(make_folder("waitlist", arms=arms, questionnaires=forms, analysis=plan), "primary outcome") == found
