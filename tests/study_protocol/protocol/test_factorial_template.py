import pytest

from study_protocol.enrollment import recruiting
from study_protocol.operations.readiness import review_study
from study_protocol.timeline import actions
from tests.support.people import NOON, fill_in, finish, hear, say


def test_two_prompts_differ_by_one_paragraph_for_each_label_on_which_they_differ(make_study):
    design = make_study("factorial").design
    cells = [
        ({*arm.factors.values()}, {*design.files[arm.options["prompt"]].split("\n\n")})
        for arm in design.protocol.arms.values()
    ]
    assert len(cells) == 4
    assert all(len(labels - other) == len(text - its) for labels, text in cells for other, its in cells)


def test_it_cannot_go_live_with_the_stand_in_for_prolifics_code(make_study):
    def levels(study):
        return [found.level for found in review_study(study) if found.topic == "prolific"]

    assert levels(make_study("factorial")) == ["before_live"]
    prolific = {"codes": "C1ABCDEF", "screen_out_code": "C2ABCDEF", "part_pay": 1}
    assert levels(make_study("factorial", recruitment={"open_link": True, "prolific": prolific})) == []


@pytest.mark.anyio
async def test_someone_from_prolific_finishes_in_one_sitting_and_is_sent_back(make_study, converse):
    study = make_study("factorial")
    query, token = {"PROLIFIC_PID": "5f8a1c0b9e7d6a4b3c2d1e0f"}, recruiting.open_link(study, NOON)
    who = recruiting.enroll(study, token, query, {1: "yes"}, "a" * 64, NOON).id
    actions.start_visit(study, fill_in(study, who), NOON)
    await hear(conversations := converse(study), who)
    await say(conversations, who, "Work has been busy.")
    await finish(conversations, who)
    assert fill_in(study, who).reward.url == "https://app.prolific.com/submissions/complete?cc=REPLACEME"
