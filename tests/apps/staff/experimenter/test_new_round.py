import pytest
from streamlit.testing.v1 import AppTest

from apps.staff.experimenter.context import ConsoleContext
from study_protocol.analysis.review_results import round_results
from study_protocol.review import transcripts
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import all_rounds
from study_protocol.store.review_tables import Topic
from study_protocol.store.tables import Access
from tests.support.conversations import add_course
from tests.support.marked import staff


def page(context):
    from apps.staff.experimenter import rounds

    rounds._new_round(context, {each.name: each for each in rounds.all_rounds(context.study)})


@pytest.mark.parametrize(("chosen", "right"), [(["b", "c"], []), (["b"], []), (["z", "b"], [0, 1])])
def test_a_blind_rounds_guesses_are_scored_against_the_reference_arm_or_not_at_all(make_study, clock, chosen, right):
    codes = {"z": "Arm X", "b": "Arm Y", "c": "Arm Z"}
    study = make_study(status="live", arms=dict.fromkeys(codes, "caiti"), analysis={"reference": "z"})
    for arm in codes:
        add_course(study, arm, ["Hello."])
    context = ConsoleContext(study, staff(study, Access.EXPERIMENTER), clock, False, codes, {}, None)
    app = AppTest.from_function(page, args=(context,), default_timeout=60).run()
    app.multiselect[0].set_value(chosen)
    app.button[0].click().run()
    [made] = all_rounds(study)
    for each in transcripts.transcripts_of(study, made.id):
        transcripts.release(study, each.id, None, clock())
    (desk := RaterDesk(study, staff(study, Access.RATER).id, clock)).register("LPC", 5, 500, agrees=True)
    assert [task.asks_guess for task in desk.tasks()] == [True] * len(chosen)
    for task in desk.tasks():
        desk.remark(task.id, Topic.GUESS, "control")
    assert list(round_results(study, made).guesses.get("right", [])) == right
