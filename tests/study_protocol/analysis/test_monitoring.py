from study_protocol.analysis.monitoring import standing_of
from tests.support.people import do_day, fill_in, newcomer


def test_the_grid_and_who_is_late_follow_each_persons_own_calendar(study, clock):
    fill_in(study, who := newcomer(study), zone="Asia/Shanghai")  # it is 20:00 there, and days turn at 04:00

    def after(**span):
        clock.skip(**span)
        [row] = standing_of(study, clock(), include_test=False).people.astype(object).fillna("").to_dict("records")
        return [state for day, state in row.items() if isinstance(day, int)], row["late"]

    assert after(hours=7) == (["open"], "")
    assert after(hours=2) == (["open"], "Has an arm, and has not begun day 1")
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
