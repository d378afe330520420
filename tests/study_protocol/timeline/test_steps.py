from datetime import UTC, datetime, timedelta

import pytest

from study_protocol.instruments import install_wording
from study_protocol.store.tables import Answer, Consent, Kind, ProtocolVersion, Visit
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep, ConsentStep, DebriefStep, ReadyStep, WaitStep
from tests.support.people import NOON, do_day, fill_in, in_chat, newcomer, rows

DAY = timedelta(days=1)
BARE = {"questionnaires": {"intake": None}, "allocation": {"factors": []}}


def after_day_one(study, now=NOON, zone=None, kind=Kind.REAL):
    fill_in(study, who := newcomer(study, kind), now, zone)
    do_day(study, who, now)
    return who


def test_consent_is_recorded_with_its_text_and_a_no_can_be_changed(study):
    step = next_step(study, who := newcomer(study), NOON)
    actions.decide_consent(study, step, NOON, agreed=False)
    assert isinstance(again := next_step(study, who, NOON), ConsentStep) and again.declined
    for _ in range(2):
        actions.decide_consent(study, step, NOON, agreed=True)
    assert [(each.agreed, each.version, each.text) for each in rows(study, Consent)] == [
        (agreed, study.design.consent_version, study.design.consent) for agreed in (False, True)
    ]


def test_a_form_keeps_what_is_valid_and_says_what_is_not(study):
    actions.decide_consent(study, next_step(study, who := newcomer(study), NOON), NOON, agreed=True)
    problems = answer_form(study, next_step(study, who, NOON), {1: "700", 2: "1", 99: "1"}, NOON, submit=True)
    assert problems == {1: "Please give a number from 1 to 100.", **dict.fromkeys(range(3, 8))}
    answer_form(study, next_step(study, who, NOON), {2: "3"}, NOON, submit=False)
    assert next_step(study, who, NOON).answers == {1: "700", 2: 3}
    assert [answer.given for answer in rows(study, Answer)] == ["700", 1, 3]


def test_a_form_that_was_handed_in_cannot_be_changed_from_an_old_tab(study):
    actions.decide_consent(study, next_step(study, who := newcomer(study), NOON), NOON, agreed=True)
    old, _ = next_step(study, who, NOON), fill_in(study, who)
    before = len(rows(study, Answer))
    answer_form(study, old, {1: 50}, NOON, submit=False)
    assert len(rows(study, Answer)) == before


def test_a_begun_form_keeps_its_wording_and_its_shuffled_order(make_study, tmp_path):
    study = make_study(**BARE | {"questionnaires": {"intake": None, "pre_test": ["pets"]}})
    people = [newcomer(study), newcomer(study)]
    for who in people:
        actions.decide_consent(study, next_step(study, who, NOON), NOON, agreed=True)
    answer_form(study, begun := next_step(study, people[0], NOON), {1: 0}, NOON, submit=False)
    (tmp_path / "pets.txt").write_text("\n".join(f"Statement {letter}" for letter in "abcdefghij"))
    install_wording(study.design.folder, "pets", tmp_path / "pets.txt")
    with open_study(study.design.folder) as restarted:
        resumed, fresh = (next_step(restarted, who, NOON) for who in people)
    assert (resumed.instrument.wording, fresh.instrument.wording) == ("stand-in", "official")
    assert (resumed.order, resumed.answers) == (begun.order, {1: 0})
    assert sorted(resumed.order) == list(range(1, 11)) != resumed.order


@pytest.mark.parametrize(
    ("zone", "first", "opens"),
    [
        ("Asia/Shanghai", "2027-03-01 13:00", "2027-03-01 20:00"),
        ("Asia/Shanghai", "2027-03-01 17:00", "2027-03-01 23:00"),  # 01:00 there, and visits are six hours apart
        ("America/New_York", "2027-03-13 17:00", "2027-03-14 08:00"),  # the clocks go forward
        ("America/New_York", "2027-11-06 17:00", "2027-11-07 09:00"),  # and back
        ("Not/AZone", "2027-03-01 12:00", "2027-03-02 04:00"),
    ],
)
def test_the_next_day_opens_at_four_at_the_earliest_in_the_participants_zone(make_study, zone, first, opens):
    first, opens = (datetime.fromisoformat(time).replace(tzinfo=UTC) for time in (first, opens))
    who = after_day_one(study := make_study(**BARE), first, zone)
    waiting = next_step(study, who, opens - timedelta(seconds=1))
    assert (type(waiting), waiting.opens_at) == (WaitStep, opens)
    assert isinstance(ready := next_step(study, who, opens), ReadyStep) and ready.day == 2


@pytest.mark.parametrize(
    ("rule", "away", "day"),
    [("skip", 2, 3), ("skip", 3, None), ("postpone", 30, 2), ("end", 1, 2), ("end", 2, None)],
)
def test_the_protocol_says_what_a_missed_day_does(make_study, rule, away, day):
    who = after_day_one(study := make_study(missed_day=rule, **BARE))
    step = next_step(study, who, NOON + away * DAY)
    assert step.day == day if day else step.timeline.status == "dropped_out"


def test_an_unfinished_visit_lapses_but_not_under_the_participants_hands(make_study):
    study, late = make_study(**BARE), NOON.replace(hour=3, minute=50)
    who = in_chat(study, late)
    assert isinstance(next_step(study, who, late + timedelta(minutes=50)), ChatStep)
    assert next_step(study, who, late + timedelta(minutes=70)).day == 2
    assert rows(study, Visit)[0].state == "lapsed"


@pytest.mark.parametrize("days", [1, 14, pytest.param(168, marks=pytest.mark.slow)])
def test_any_number_of_days_leads_to_the_post_test_and_one_completion_code(make_study, days):
    study = make_study(days=days, **BARE | {"questionnaires": {"intake": None, "post_test": ["gad7"]}})
    fill_in(study, who := newcomer(study), zone="Europe/Berlin")
    for day in range(days):
        do_day(study, who, NOON + day * DAY)
    end = NOON + days * DAY
    assert next_step(study, who, end).stage == "post_test"
    assert isinstance(step := fill_in(study, who, end), DebriefStep) and step.timeline.status == "completed"
    assert len(step.participant.completion_code) == 9
    assert next_step(study, who, end + DAY).participant.completion_code == step.participant.completion_code
    assert [visit.day for visit in rows(study, Visit)] == list(range(1, days + 1))


@pytest.mark.parametrize(("kind", "then"), [(Kind.PILOT, ReadyStep), (Kind.REAL, WaitStep)])
def test_only_a_pilot_skips_and_a_double_click_skips_one_day(make_study, kind, then):
    step = next_step(study := make_study(**BARE), who := after_day_one(study, kind=kind), NOON)
    for _ in range(2):
        actions.skip_to_next_day(study, step)
    after = next_step(study, who, NOON)
    assert (type(after), after.day) == (then, 2)


def test_each_visit_points_to_the_protocol_that_it_ran_under(make_study):
    who = after_day_one(study := make_study(**BARE))
    file = study.design.folder / "protocol.yaml"
    file.write_text(file.read_text().replace("minutes_a_day: 10", "minutes_a_day: 15"))
    with open_study(study.design.folder) as amended:
        fill_in(amended, who, NOON + DAY)  # the consent tells of the minutes
        do_day(amended, who, NOON + DAY)
    assert [visit.protocol_version for visit in rows(study, Visit)] == [1, 2]
    assert "minutes_a_day: 10" in rows(study, ProtocolVersion)[0].files["protocol.yaml"]
