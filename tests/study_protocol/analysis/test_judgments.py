import pytest

from core.llm import Models
from study_protocol.analysis.judgments import judge_agreement, judged_scores, judgment_table
from study_protocol.enrollment.links import invite
from study_protocol.instruments import load_instrument
from study_protocol.review import transcripts
from study_protocol.review.judging import Judging
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, create_round
from study_protocol.store.tables import Access, Kind
from tests.support.conversations import add_course
from tests.support.people import NOON
from tests.support.script import marking

pytestmark = pytest.mark.anyio
SKILLS = load_instrument("counseling_skills")


@pytest.fixture
def judge(study, model, clock):
    async def judge(score, instrument=SKILLS):
        clock.skip(hours=1)
        model.script.answers["Judgment"] = marking(score, [2, 1])
        async with Models() as models:
            await Judging(study, models, instrument, clock).run(list(Kind))

    return judge


def read(study, table, kinds=(Kind.REAL,)):
    with study.db.read() as session:
        return table(session, kinds)


def as_said(asked):
    return {"n": "not observable", "x": 99}.get(
        said := asked.prompt.split('[1] client: "')[1][0], said.isdigit() and int(said)
    )


async def test_what_failed_or_was_not_observable_is_missing_and_told_apart(study, judge):
    assert [len(read(study, each)) for each in (judgment_table, judged_scores, judge_agreement)] == [0, 0, 0]
    add_course(study, "caplus", ["6"], ["n"], ["x"])
    add_course(study, "caplus", ["1"], kind=Kind.PILOT)
    await judge(as_said)
    table = read(study, judgment_table).query("item == 4").astype(object).fillna("-")
    assert table[["day", "value", "not_observable", "cited", "reason"]].values.tolist() == [
        [1, 6, 0, "1 2", "A scripted reason."],
        [2, "-", 1, "", "A scripted reason."],
        [3, "-", 0, "", "-"],
    ]
    scores = read(study, judged_scores)
    assert (len(scores), scores["value"].count()) == (39, 13)
    assert scores[["measure", "label", "is_scale", "value"]].values[[0, 5]].tolist() == [
        ["counseling_skills_total", "Total", True, 6],
        ["counseling_skills_follow_up", "Follow up", False, 6],
    ]


async def test_scores_come_from_the_judge_last_used_that_answered(study, judge):
    add_course(study, "caplus", ["Hello."])
    edited, broken = (SKILLS.model_copy(update={"instructions": text}) for text in ("Be strict.", "Be odd."))
    for score, rubric, standing in ((2, SKILLS, 2), (5, edited, 5), (99, broken, 5), (7, SKILLS, 2)):
        await judge(score, rubric)
        assert read(study, judged_scores)["value"].tolist() == [standing] * 13
    assert len(read(study, judgment_table)) == 36


@pytest.mark.parametrize("whole_course", [True, False])
async def test_the_judge_is_compared_with_the_raters_mean(study, judge, clock, whole_course):
    # Judge 2, 4, 6 and raters 1, 4, 4: mean squares of 6.5, 1.5 and 0.5. The last person's judgment fails.
    courses = ["13", "44", "57", "2x"] if whole_course else "246x"
    people = [add_course(study, "caplus", *([said] for said in course)) for course in courses]
    given = dict(zip(people, [(1, 1), (3, 5), (4, 4), (7, 7)], strict=True))
    await judge(as_said)
    made = create_round(study, RoundPlan("One", [SKILLS.key], "caplus", None, whole_course=whole_course), NOON)
    desks = [RaterDesk(study, invite(study, Access.RATER, NOON)[0].id, clock) for _ in range(2)]
    for each in transcripts.transcripts_of(study, made.id):
        transcripts.release(study, each.id, None, NOON)
        for desk, value in zip(desks, given[each.participant_id], strict=True):
            desk.register("LPC", 6, 900, agrees=True)
            for item in range(1, 13):
                desk.rate(each.id, SKILLS.key, item, value)
    found = read(study, judge_agreement).set_index("statistic")
    assert found["value"].to_dict() == pytest.approx({"icc_2_1": 18 / 23, "icc_3_1": 6 / 7, "mean_difference": 1})
    assert found.loc["mean_difference", ["ci_high", "n"]].tolist() == pytest.approx([3.48414, 3])
