import pytest

from core.errors import InputError
from core.llm import ModelSpec
from study_protocol.operations.readiness import review_study
from study_protocol.protocol import load_design
from study_protocol.protocol.scaffold import write_study
from study_protocol.store.tables import Form, VisitState
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import end_visit, next_step
from tests.support.people import fill_in, newcomer, rows


def test_a_questionnaire_is_asked_only_on_its_days(make_study, clock):
    study = make_study(questionnaires={"daily": ["srs", "sus"], "only_on_days": {"srs": "every 2", "sus": 1}})
    who = newcomer(study)
    for _ in range(3):
        actions.start_visit(study, fill_in(study, who, clock()), clock())
        end_visit(study, next_step(study, who, clock()).visit, VisitState.ANSWERING)
        fill_in(study, who, clock())
        clock.skip(days=1)
    assert [(form.day, form.instrument) for form in rows(study, Form) if form.day] == [(1, "sus"), (2, "srs")]


@pytest.mark.parametrize(
    ("days", "problem"),
    [
        ({"sus": [1]}, "not under 'daily'"),
        ({"srs": [1, 4]}, "no day 4"),
        ({"srs": "every 14"}, "no day 14"),
        *(({"srs": bad}, "list days from 1") for bad in ([], [0], [1.5], True, None, "every 0", "weekly")),
    ],
)
def test_days_that_cannot_be_are_refused(make_folder, days, problem):
    with pytest.raises(InputError, match=problem):
        load_design(make_folder(questionnaires={"daily": ["srs"], "only_on_days": days}))


def test_a_two_week_scale_is_warned_of_only_if_asked_more_often(make_study):
    forms = {"daily": ["phq9", "gad7"], "only_on_days": {"phq9": "every 14", "gad7": [1, 14]}}
    found = review_study(make_study(days=28, questionnaires=forms))
    assert [each.topic for each in found if "two weeks" in each.message] == ["gad7"]


@pytest.mark.parametrize(("language", "chance"), [("en", "Chance"), ("zh", "随机")])
@pytest.mark.parametrize("template", ["ca-plus", "caiti"])
def test_chance_is_spoken_of_only_with_several_arms(tmp_path, template, language, chance):
    write_study(tmp_path, template, ModelSpec(name="dry-run"), language=language)
    design = load_design(tmp_path)
    assert (chance in design.consent) == (chance in design.debrief) == (len(design.protocol.arms) > 1)
