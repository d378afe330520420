"""A person does random things in a random design and zone, and the timeline is held to its rules at each step."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from random import Random
from zoneinfo import ZoneInfo

import pytest

from core.safety.screen import Finding, Risk
from study_protocol.privacy import rights
from study_protocol.store.tables import VisitState
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.days import GRACE
from study_protocol.timeline.ending import read_timeline
from study_protocol.timeline.next_step import end_visit, next_step
from study_protocol.timeline.steps import ChatStep, DebriefStep, FormStep, ReadyStep, WaitStep
from study_protocol.timeline.visits import Progress
from tests.support.people import add_client_message, fill_in, lowest_answers, newcomer

ZONES = "UTC", "America/New_York", "Europe/London", "Asia/Kathmandu", "Australia/Lord_Howe", "Pacific/Kiritimati"
BEFORE_CLOCKS_CHANGE = [datetime(2027, *day, tzinfo=UTC) for day in ((3, 9), (3, 23), (3, 30), (10, 26), (11, 2))]
SETTLED = Progress.COMPLETED, Progress.MISSED


def random_design(chance):
    days = chance.choice([1, 3, 8, 15])
    visits = chance.choice([{}, {"a_day": "any"}, {"days": "every 7", "open_for_days": chance.randint(1, 7)}])
    first = chance.randint(0, days + 2)
    named = {
        "first": {"day": first, "open_for_days": chance.randint(1, 4), "ask": ["gad7"]},
        "second": {"day": first + chance.randint(4, 9), "open_for_days": chance.randint(1, 7), "ask": ["gad7", "brs"]},
    }
    forms = {
        "intake": None,
        "daily": chance.choice([[], ["srs"]]),
        "assessments": dict(chance.sample(list(named.items()), chance.randint(0, 2))),
        "post_test": chance.choice([[], ["gse"]]),
        "post_test_open_for_days": chance.randint(1, 5),
    }
    arms = {"chatbot": "baseline"}
    if (forms["assessments"] or forms["post_test"]) and chance.random() < 0.4:
        arms["waitlist"] = {"counselor": "none", "then": "chatbot", "ratio": 10}
    return {
        "arms": arms,
        "days": days,
        "visits": visits,
        "missed_day": "skip" if "a_day" in visits else chance.choice(["skip", "end", "postpone"]),
        "day_starts_at": chance.choice(["00:00", "02:30", "04:00"]),
        "questionnaires": forms,
        "allocation": {"factors": []},
    }


def act(study, step, now, chance):
    match step:
        case FormStep():
            answer_form(study, step, lowest_answers(step.instrument), now, submit=True)
        case ChatStep() if not step.messages:
            add_client_message(study, step, "Hello", Finding(Risk.NONE, None), now)
        case ChatStep():
            end_visit(study, step.visit, VisitState.ANSWERING)
        case WaitStep() if step.timeline.can_stop_chats and chance.random() < 0.05:
            rights.stop_chats(study, step.participant.id, now)
        case ReadyStep() | WaitStep() | DebriefStep():
            actions.start_visit(study, step, now)


def check_visits(protocol, line):
    planned, made = [*line.visits, *line.later_visits], line.record.visits
    assert [each.day for each in planned] in ([], list(protocol.visit_days))
    assert sum(each.progress in (Progress.OPEN, Progress.UNDER_WAY) for each in planned) <= 1
    assert all(each.opens_on <= each.visit.local_date < each.closes_on for each in planned if each.visit)
    least = timedelta(hours=0 if protocol.visits.is_free else protocol.visits.hours_between)
    assert all(b.started_at - a.started_at >= least and b.local_date > a.local_date for a, b in pairwise(made))
    if not protocol.has_counselor(line.record.assignment.arm):
        assert not line.visits and not (made and line.next_assessment)


def check_assessments(protocol, line, step, now):
    assert {each.name for each in line.assessments} == set(protocol.questionnaires.outcomes_at)
    zone = ZoneInfo(line.record.person.time_zone)
    for each in line.assessments:
        if named := protocol.questionnaires.assessments.get(each.name):
            since = each.opens_at - line.record.assignment.at
            assert timedelta(named.day - 1, hours=-1) < since <= timedelta(named.day, hours=2)
            assert each.opens_at.astimezone(zone).date() == each.due_on
            assert abs(each.closes_at - each.opens_at - timedelta(named.open_for_days)) <= timedelta(hours=1)
            if each.opens_at <= now < each.closes_at:
                assert each.is_open or each.progress is Progress.COMPLETED
            if each.completed_at:
                assert each.opens_at - GRACE <= each.completed_at < each.closes_at + 3 * GRACE
        if each.is_open:
            assert isinstance(step, FormStep | ChatStep)


def standing(line):
    return line.status, [each.progress for each in (*line.visits, *line.assessments)]


@pytest.mark.parametrize("seed", [*range(10), *(pytest.param(n, marks=pytest.mark.slow) for n in range(10, 30))])
def test_the_timeline_keeps_its_rules(make_study, seed):
    chance = Random(seed)
    study, now = make_study(**random_design(chance)), chance.choice(BEFORE_CLOCKS_CHANGE)
    protocol, who, keenness = study.protocol, newcomer(study), chance.choice([0.1, 0.6, 0.95])
    now += timedelta(minutes=chance.randrange(3 * 24 * 60))
    fill_in(study, who, now, chance.choice(ZONES))
    before = read_timeline(study, who, now)
    for _ in range(40):
        step = next_step(study, who, now)
        line = read_timeline(study, who, now)
        check_visits(protocol, line)
        check_assessments(protocol, line, step, now)
        assert line.is_over or not (before.is_over or isinstance(step, DebriefStep))
        then = {each.name: each.progress for each in before.assessments if each.progress in SETTLED}
        assert then.items() <= {each.name: each.progress for each in line.assessments}.items()
        if isinstance(step, WaitStep):
            assert step.opens_at > now
        if isinstance(step, ReadyStep | WaitStep) and chance.random() < 0.2:
            next_step(study, who, now + timedelta(chance.choice([2, 40, 4000])))
            assert standing(read_timeline(study, who, now)) == standing(line)
            assert next_step(study, who, now).key == step.key
        is_keen, before = chance.random() < keenness, line
        if is_keen:
            act(study, step, now, chance)
        is_busy = is_keen and not isinstance(step, WaitStep | DebriefStep)
        now += timedelta(minutes=chance.randint(1, 20) if is_busy else chance.randint(30, 36 * 60))

    end = read_timeline(study, who, now + timedelta(400))
    if end.assessments:
        assert end.status == ("completed" if end.assessments[-1].completed_at else "dropped_out")
    assert end.is_over or (protocol.missed_day == "postpone" and not end.assessments)
