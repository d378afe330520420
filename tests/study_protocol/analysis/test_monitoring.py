from datetime import date

from study_protocol.analysis.follow_up import schedule_of
from study_protocol.analysis.monitoring import pseudonyms, standing_of
from study_protocol.privacy import rights
from study_protocol.store.tables import Reason
from study_protocol.timeline.ending import read_timeline
from tests.support.people import do_day, fill_in, in_arm, newcomer

WEEKLY = {"days": 36, "visits": {"days": "every 7", "open_for_days": 3}, "questionnaires": {"daily": ["srs"]}}


def visits_and_lateness(study, clock):
    standing = standing_of(study, clock(), include_test=False)
    return list(standing.visits.iloc[0]), standing.people["late"].fillna("")[0]


def test_the_grid_and_who_is_late_follow_each_persons_own_calendar(study, clock):
    fill_in(study, who := newcomer(study), zone="Asia/Shanghai")  # it is 20:00 there, and days turn at 04:00

    def after(**span):
        clock.skip(**span)
        return visits_and_lateness(study, clock)

    assert after(hours=7) == (["open"], "")
    assert after(hours=2) == (["open"], "Has an arm, and has not begun")
    do_day(study, who, clock())
    assert after(hours=22) == (["done"], "")
    assert after(hours=2) == (["done", "open"], "")
    assert after(hours=20, minutes=30) == (["done", "open"], "Day 2 has under 3 h left")
    assert after(hours=3) == (["done", "missed", "open"], "Last came 2 days ago")
    assert after(days=1) == (["done", "missed", "missed"], "")


def test_balance_counts_each_arm_at_each_level(study, clock):
    for _ in range(3):
        fill_in(study, newcomer(study))
    balance = standing_of(study, clock(), include_test=False).balance
    assert list(balance.index[:3]) == ["Everyone", "Age: under 25", "Gender: Woman"]
    assert sorted(balance.loc["Gender: Woman"]) == [1, 2]


def test_a_weekly_visit_is_not_late_within_its_window_and_is_between_windows_once_missed(make_study, clock):
    fill_in(study := make_study(**WEEKLY), who := newcomer(study))
    do_day(study, who, clock())

    def after(**span):
        clock.skip(**span)
        return visits_and_lateness(study, clock)

    assert after(days=8) == (["done", "open"], "")
    assert after(days=1, hours=10) == (["done", "open"], "Day 8 has under 7 h left")
    assert after(days=1) == (["done", "missed"], "Last came 10 days ago")
    rows = schedule_of(read_timeline(study, who, clock()))
    assert rows[1] == ("Visit 2, day 8", date(2027, 3, 8), date(2027, 3, 10), "missed", None)
    assert [row.state for row in rows] == ["done", "missed", *["to come"] * 4]


def test_use_and_outcomes_are_counted_apart(make_study, clock):
    study = make_study("waitlist")
    waits, gives, silent, leaves = (in_arm(study, arm) for arm in ("waitlist", *["chatbot"] * 3))
    for who in (gives, silent):
        do_day(study, who, clock())
    rights.give_reason(study, gives, Reason.NO_TIME, "", clock())
    rights.stop_chats(study, gives, clock())
    rights.withdraw(study, leaves, clock(), erase=False, by=leaves)
    clock.skip(days=5)
    standing = standing_of(study, clock(), include_test=False)
    assert standing.people["late"].isna().all() and list(standing.visits) == []  # in free use, no day is owed
    chats = standing.people.set_index("participant").loc[[waits, gives, leaves], ["days_chatted", "last_chat"]]
    assert chats.fillna(-1).to_numpy().tolist() == [[-1, -1], [1, 1], [0, -1]]

    clock.skip(days=28)
    fill_in(study, gives, clock())
    standing = standing_of(study, clock(), include_test=False)
    assert standing.uses.to_dict() == {"chatbot": {"Never chatted": 1, "Stopped coming": 1, "Asked to stop": 1}}
    assert standing.outcomes.to_numpy().tolist()[:2] == [
        ["week4", "waitlist", 0, 1, 0, 0, 0],
        ["week4", "chatbot", 1, 1, 0, 0, 1],
    ]
    assert standing.reasons["chatbot"].to_dict() == {"No time": 1, "None given": 1}
    closing = standing.people.set_index("participant")["closing"].dropna()
    assert closing.to_dict() == dict.fromkeys([waits, silent], "week4 has under 41 h left")
    assert pseudonyms(study, include_test=False) == list(standing.people["participant"])

    rights.withdraw(study, silent, clock(), erase=True, by=silent)
    counts = standing_of(study, clock(), include_test=False).outcomes.iloc[1]
    assert (counts["Open"], counts["Erased"]) == (0, 1)


def test_a_waitlists_schedule_gains_its_later_visits(make_study, clock):
    who = in_arm(study := make_study("waitlist"), "waitlist")
    clock.skip(days=57)
    fill_in(study, who, clock())
    assert schedule_of(read_timeline(study, who, clock())) == [
        ("Assessment week4", date(2027, 3, 29), date(2027, 4, 4), "missed", None),
        ("Assessment week8", date(2027, 4, 26), date(2027, 5, 9), "done", clock()),
        ("Free use after waiting", date(2027, 4, 27), date(2027, 5, 24), "open", None),
    ]
