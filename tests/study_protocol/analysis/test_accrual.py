from datetime import timedelta

from study_protocol.analysis.accrual import Accrual
from study_protocol.analysis.monitoring import standing_of
from study_protocol.privacy import rights
from study_protocol.privacy.erasure import erase_rows
from study_protocol.timeline.ending import read_timeline
from tests.support.conversations import add_course
from tests.support.people import NOON, do_day, fill_in, in_arm, in_chat, newcomer

NO_FORMS = {"intake": None, "daily": []}
PLAIN = {"allocation": {"factors": []}, "analysis": {}}


def day(number):
    return NOON + timedelta(number - 1)


def accrual(study, now):
    return standing_of(study, now, include_test=False).accrual


def retention(study, now):
    """Done, still open, missed and, in free use, no chat."""
    return {title: tuple(row) for title, row in accrual(study, now).retention().iterrows()}


def come(study, *days):
    fill_in(study, who := newcomer(study), day(days[0]))
    for number in days:
        do_day(study, who, day(number))
    return who


def test_nobody_counts_before_they_are_randomized(study):
    newcomer(study)
    add_course(study, "baseline", ["An arm that was not drawn."])
    assert accrual(study, NOON).enrollment().empty and retention(study, NOON) == {}


def test_enrollment_adds_up_by_the_studys_own_dates_and_keeps_the_erased(make_study):
    study = make_study(time_zone="Asia/Shanghai")
    erase_rows(study, in_arm(study, "baseline"), "test", NOON)
    in_arm(study, "caplus", NOON + timedelta(hours=5))  # 01:00 on the 2nd there
    in_arm(study, "caplus", day(4))
    so_far = accrual(study, day(5)).enrollment()
    assert list(so_far) == [0, 1, 2, 2, 3, 3] and f"{so_far.index[1]:%F}" == "2027-03-01"
    assert sum(retention(study, day(5))["Day 1"]) == 2


def test_someone_under_way_is_not_counted_on_the_days_ahead_of_them(make_study):
    study = make_study(questionnaires=NO_FORMS, **PLAIN)
    for days in ((1, 2, 3), (1, 3), (1,), (3,)):
        come(study, *days)
    assert retention(study, day(3)) == {"Day 1": (4, 0, 0), "Day 2": (1, 0, 2), "Day 3": (2, 1, 0)}
    assert retention(study, day(9)) == {"Day 1": (4, 0, 0), "Day 2": (1, 0, 3), "Day 3": (2, 0, 2)}


def test_opening_the_chat_and_writing_nothing_is_no_visit(study):
    in_chat(study)
    assert retention(study, NOON) == {"Day 1": (0, 1, 0)}
    assert retention(study, day(2)) == {"Day 1": (0, 0, 1), "Day 2": (0, 1, 0)}


def test_whoever_left_misses_each_weekly_visit_and_assessment_only_once_it_comes_due(make_study):
    forms = NO_FORMS | {"assessments": {"week3": {"day": 21, "open_for_days": 7, "ask": ["gad7"]}}}
    study = make_study(days=15, visits={"days": "every 7", "open_for_days": 3}, questionnaires=forms, **PLAIN)
    rights.withdraw(study, come(study, 1), day(2), erase=False, by="test")
    staying = come(study, 1)
    assert retention(study, day(7)) == {"Day 1": (2, 0, 0)}
    assert retention(study, day(10)) == {"Day 1": (2, 0, 0), "Day 8": (0, 1, 1)}
    assert retention(study, day(22))["week3"] == (0, 1, 1)
    fill_in(study, staying, day(22))
    assert retention(study, day(22)) == {
        "Day 1": (2, 0, 0),
        "Day 8": (0, 0, 2),
        "Day 15": (0, 0, 2),
        "week3": (1, 0, 1),
    }


def test_a_visit_that_would_have_come_after_the_lock_is_never_missed(make_study):
    study = make_study(questionnaires=NO_FORMS, **PLAIN)
    rights.withdraw(study, who := come(study, 1), NOON, erase=False, by="test")
    locked = Accrual(study.protocol, day(30), locked_at=day(2))
    locked.add(read_timeline(study, who, day(30)))
    assert list(locked.retention().index) == ["Day 1", "Day 2"] and list(locked.enrollment()) == [0, 1, 1]


def test_free_use_counts_by_the_week_and_a_waitlist_only_at_assessments(make_study):
    study = make_study(
        "waitlist", questionnaires=NO_FORMS | {"assessments": {"week4": {"day": 28, "ask": ["gad7"]}}}, **PLAIN
    )
    in_arm(study, "waitlist")
    for days in ((1, 2, 9), (1,)):
        fill_in(study, who := in_arm(study, "chatbot"))
        for number in days:
            do_day(study, who, day(number))
    assert retention(study, day(10)) == {"Days 1–7": (2, 0, 0, 0), "Days 8–14": (1, 1, 0, 0)}
    ended = retention(study, day(29))
    assert [ended[title] for title in ("Days 8–14", "Days 22–28", "week4")] == [
        (1, 0, 0, 1),
        (0, 0, 0, 2),
        (0, 3, 0, 0),
    ]
    assert retention(study, day(90))["week4"] == (0, 0, 3, 0)


def test_a_post_test_with_no_end_stays_open_for_whoever_never_came_back(make_study):
    study = make_study(questionnaires=NO_FORMS | {"post_test": ["gad7"]}, **PLAIN)
    fill_in(study, come(study, 1, 2, 3), day(3))
    come(study, 1)
    assert retention(study, day(60))["Post-test"] == (1, 1, 0)
