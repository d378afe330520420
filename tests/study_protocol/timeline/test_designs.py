from datetime import timedelta

import pytest

from core.errors import InputError
from core.safety.screen import Finding, Risk
from study_protocol.operations import amendments
from study_protocol.privacy import rights
from study_protocol.store.safety_tables import SafetyEvent
from study_protocol.store.tables import Kind, Participant, Reason
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.ending import lock_data, read_timeline
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep, DebriefStep, ReadyStep, WaitStep
from tests.support.people import NOON, add_client_message, do_day, fill_in, in_chat, lowest_answers, newcomer, rows

DAY = timedelta(days=1)
WEEK_1 = {"week1": {"day": 7, "open_for_days": 3, "ask": ["phq9"]}}


@pytest.fixture
def design(make_study):
    def make(forms=None, **settings):
        usual = {"arms": {"chatbot": "baseline"}, "allocation": {"factors": []}}
        return make_study(questionnaires={"intake": None, **(forms or {})}, **usual | settings)

    return make


@pytest.fixture
def waitlisted(design):
    arms = {"waitlist": {"counselor": "none", "then": "chatbot"}, "chatbot": "baseline"}
    study = design({"assessments": WEEK_1}, arms=arms)
    while not isinstance(fill_in(study, who := newcomer(study)), WaitStep):
        pass
    return study, who


def chat_and_close_the_tab(study, who, now):
    actions.start_visit(study, next_step(study, who, now), now)
    add_client_message(study, next_step(study, who, now), "Hello", Finding(Risk.NONE, None), now)


def progress(study, who, now):
    line = read_timeline(study, who, now)
    return [each.progress for each in (*line.visits, *line.assessments)]


@pytest.mark.parametrize(("away", "status"), [(1, "completed"), (2, "completed"), (3, "dropped_out")])
def test_the_last_days_forms_wait_for_someone_who_closed_the_tab(design, away, status):
    fill_in(study := design({"daily": ["srs"]}, days=1), who := newcomer(study))
    chat_and_close_the_tab(study, who, NOON)
    end = fill_in(study, who, NOON + away * DAY)
    assert (end.timeline.status, end.timeline.use, bool(end.reward)) == (status, "to_the_end", status == "completed")


def test_someone_who_never_chats_is_asked_the_post_test_and_completes_by_giving_it(design):
    fill_in(study := design({"post_test": ["gad7"]}), who := newcomer(study))
    later = NOON + 30 * DAY
    assert (next_step(study, who, later).stage, read_timeline(study, who, later).status) == ("post_test", "active")
    end = fill_in(study, who, later)
    assert (end.timeline.status, end.timeline.use, bool(end.reward)) == ("completed", "not_started", True)
    assert end.timeline.assessments[0].completed_at == later


def test_a_weekly_visit_is_open_for_its_window_and_does_not_move_the_next(design):
    fill_in(study := design(days=15, visits={"days": "every 7", "open_for_days": 3}), who := newcomer(study))
    do_day(study, who, NOON + 2 * DAY)
    is_open = [day + 1 for day in range(2, 20) if isinstance(next_step(study, who, NOON + day * DAY), ReadyStep)]
    assert is_open == [8, 9, 10, 15, 16, 17]
    assert progress(study, who, NOON + 14 * DAY) == ["completed", "missed", "open"]


def test_a_form_comes_before_the_chat_and_only_in_its_arms(design):
    arms = {"chatbot": "baseline", "other": "baseline"}
    study = design({"before_chat": ["srs"], "only_in_arms": {"srs": ["chatbot"]}}, arms=arms)
    found = {}
    while len(found) < 2:
        step = next_step(study, who := in_chat(study), NOON)
        found[read_timeline(study, who, NOON).record.assignment.arm] = getattr(step, "stage", None)
        assert isinstance(fill_in(study, who), ChatStep)
    assert found == {"chatbot": "before_chat", "other": None}


def test_someone_who_stops_the_chats_keeps_the_assessments_and_can_take_it_back(design):
    fill_in(study := design({"assessments": WEEK_1}), who := newcomer(study))
    do_day(study, who, NOON)
    rights.give_reason(study, who, Reason.NO_TIME, "Exams", NOON)
    rights.stop_chats(study, who, NOON)
    assert progress(study, who, NOON + DAY) == ["completed", "cancelled", "cancelled", "upcoming"]
    assert [(it.reason, it.reason_text) for it in rows(study, Participant)] == [("no_time", "Exams")]
    rights.resume_chats(study, who, NOON)
    assert progress(study, who, NOON + 2 * DAY) == ["completed", "missed", "open", "upcoming"]
    rights.stop_chats(study, who, NOON + 2 * DAY)
    line = fill_in(study, who, NOON + 7 * DAY).timeline
    assert (line.status, line.use) == ("completed", "asked_to_stop")


def test_a_waitlists_answers_raise_safety_events(waitlisted):
    study, who = waitlisted
    step = next_step(study, who, NOON + 7 * DAY)
    answer_form(study, step, lowest_answers(step.instrument) | {9: 3}, NOON + 7 * DAY, submit=True)
    assert [event.source for event in rows(study, SafetyEvent)] == ["questionnaire"]


@pytest.mark.parametrize("answers", [True, False])
def test_a_waitlist_gets_the_counselor_only_after_its_last_assessment_and_keeps_it_past_the_lock(waitlisted, answers):
    study, who = waitlisted
    for now in (NOON, NOON + 7 * DAY):
        actions.start_visit(study, next_step(study, who, now), now)
        assert not read_timeline(study, who, now).record.visits
    step = fill_in(study, who, now := NOON + (7 if answers else 10) * DAY)
    assert isinstance(step, DebriefStep)
    lock_data(study, "test", now)
    actions.start_visit(study, step, now)
    assert isinstance(next_step(study, who, now), ChatStep)
    assert read_timeline(study, who, now).status == ("completed" if answers else "dropped_out")


def amend(study, old, new, now):
    file = study.design.folder / "protocol.yaml"
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))
    with open_study(study.design.folder) as amended:
        amendments.adopt(amended, "test", now)
        return [read_timeline(amended, person.id, now).status for person in rows(amended, Participant)]


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("week1:", "first:", "'week1' has been answered, so it cannot be removed, renamed or moved"),
        ("day: 7", "day: 8", "'week1' has been answered, so it cannot be removed, renamed or moved"),
        ("- phq9", "- phq9\n      - gad7", "'gad7' cannot be added"),
        ("a_day: one", "a_day: any", "a_day cannot change"),
        ("days: every 2", "days: every 3", "reached day 3, so the days of the visits until then cannot change"),
        ("chatbot: baseline", "chatbot: none\n  new: baseline", "cannot gain or lose a counselor"),
    ],
)
def test_an_amendment_cannot_change_the_schedule_that_people_have_been_through(design, old, new, why):
    study = design({"assessments": WEEK_1}, days=5, visits={"days": "every 2", "a_day": "one"})
    amendments.adopt(study, "test", NOON)
    fill_in(study, who := newcomer(study, Kind.REAL))
    do_day(study, who, NOON + 2 * DAY)
    fill_in(study, who, NOON + 7 * DAY)
    with pytest.raises(InputError, match=why):
        amend(study, old, new, NOON + 7 * DAY)


def test_a_later_follow_up_is_for_those_still_taking_part(design):
    study = design({"assessments": WEEK_1})
    amendments.adopt(study, "test", NOON)
    fill_in(study, finished := newcomer(study))
    fill_in(study, finished, now := NOON + 7 * DAY)
    fill_in(study, newcomer(study), now)
    added = "  assessments:\n    week4: {day: 28, ask: [phq9]}\n"
    assert sorted(amend(study, "  assessments:\n", added, now)) == ["active", "completed"]
