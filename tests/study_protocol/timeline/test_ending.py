import pytest

from study_protocol.privacy.erasure import erase
from study_protocol.privacy.rights import withdraw
from study_protocol.store.tables import Answer
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.ending import lock_data
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ClosedStep, DebriefStep
from tests.support.people import NOON, fill_in, in_chat, lowest_answers, newcomer, rows
from tests.support.tables import export_tables


def statuses(study, clock, *people):
    return export_tables(study, clock)["participants"].set_index("participant")["status"][list(people)].tolist()


def test_locking_the_data_ends_everyones_part_where_it_stands(study, clock):
    invited, talking = newcomer(study), in_chat(study)
    fill_in(study, never_began := newcomer(study))
    assert [lock_data(study, "E-1", NOON) for _ in range(2)] == [3, 0]
    assert statuses(study, clock, invited, talking, never_began) == ["invited", "dropped_out", "dropped_out"]
    assert [type(next_step(study, who, NOON)) for who in (invited, talking)] == [ClosedStep, DebriefStep]


def test_leaving_after_ones_days_ran_out_is_no_withdrawal(study, clock):
    early, late, erased = in_chat(study), in_chat(study), in_chat(study)
    withdraw(study, early, clock(), erase=False, by=early)
    clock.skip(days=30)
    withdraw(study, late, clock(), erase=False, by=late)
    erase(study, erased, "E-1", clock())
    assert statuses(study, clock, early, late, erased) == ["withdrawn", "dropped_out", "dropped_out"]


@pytest.mark.parametrize("ending", ["withdrawing", "locking"])
def test_answers_that_were_on_their_way_are_not_stored_once_ones_part_has_ended(make_study, clock, ending):
    study = make_study(questionnaires={"post_test": ["brs"]})
    who = in_chat(study)
    clock.skip(days=30)
    form, before = next_step(study, who, clock()), len(rows(study, Answer))
    withdraw(study, who, clock(), erase=False, by=who) if ending == "withdrawing" else lock_data(study, "E-1", clock())
    answer_form(study, form, lowest_answers(form.instrument), clock(), submit=True)
    assert (form.stage, len(rows(study, Answer))) == ("post_test", before)
