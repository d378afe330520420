import re
from datetime import timedelta

import pytest

from core.errors import InputError
from core.safety.screen import Finding, Risk
from study_protocol.analysis.review_results import round_results
from study_protocol.enrollment.links import invite, revoke
from study_protocol.instruments import NOT_OBSERVABLE
from study_protocol.privacy.redaction import DetailKind, Term
from study_protocol.review import transcripts
from study_protocol.review.changes import Change, store_changes
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, all_rounds, create_round, delete_round, set_closed
from study_protocol.review.workload import assign, hand_over, read_workload
from study_protocol.store.review_tables import Rating, Topic, Unit
from study_protocol.store.safety_tables import Contact
from study_protocol.store.tables import Access, Kind
from study_protocol.study import open_study
from study_protocol.timeline.next_step import next_step
from tests.support.conversations import add_course
from tests.support.people import NOON, add_client_message, in_chat, rows
from tests.support.tables import export_tables


@pytest.fixture
def study(make_study):
    return make_study(status="live")


@pytest.fixture
def rater(study, clock):
    def rater(at=study):
        desk = RaterDesk(at, invite(at, Access.RATER, NOON)[0].id, clock)
        desk.register("LPC", 6, 900, agrees=True)
        desk.look_for_new()
        return desk

    return rater


def begin(study, per_arm=1, released=True, **plan):
    for arm in ("baseline", "caplus") * per_arm:
        add_course(study, arm, ["My boss Priya shouted."], ["I told priya about the allotment."])
    made = create_round(study, RoundPlan("One", ["paac", "ccs"], "baseline", per_arm, **plan), NOON)
    for each in transcripts.transcripts_of(study, made.id) if released else ():
        transcripts.release(study, each.id, None, NOON)
    return made


def client_lines(desk, unit):
    return [line["text"] for line in desk.read(unit)[0].lines if line["role"] == "client"]


def test_nothing_reaches_a_rater_unreleased_and_the_copy_is_frozen_with_the_experimenters_changes(study, rater):
    [first, second] = transcripts.transcripts_of(study, begin(study, released=False).id)
    desk = rater()
    assert desk.tasks() == []
    with pytest.raises(InputError, match="not available"):
        desk.read(first.id)
    transcripts.change_masking(study, first.participant_id, hide=[Term("allotment", DetailKind("Place"))])
    transcripts.release(study, first.id, None, NOON)
    transcripts.change_masking(study, first.participant_id, keep=["Priya", "allotment"])
    assert [task.id for task in desk.tasks()] == [first.id] != [second.id]
    assert client_lines(desk, first.id) == ["My boss [Person 1] shouted.", "I told [Person 1] about the [Place 1]."]
    transcripts.take_back(study, first.id)
    assert desk.tasks() == []
    transcripts.release(study, first.id, None, NOON)
    assert client_lines(desk, first.id) == ["My boss Priya shouted.", "I told priya about the allotment."]


def test_a_single_visit_is_masked_with_what_other_days_and_the_safety_contact_reveal(study, rater):
    who = add_course(study, "caplus", ["My boss Priya shouted."], ["priya and zubin laughed."])
    with study.db.write() as session:
        session.add(Contact(participant_id=who, details="my brother Zubin, 555 0100"))
    made = create_round(study, RoundPlan("One", ["paac"], "baseline", None, whole_course=False, seed=0), NOON)
    [only] = transcripts.transcripts_of(study, made.id)
    transcripts.release(study, only.id, None, NOON)
    assert (only.day, client_lines(rater(), only.id)) == (2, ["[Person 1] and [Person 2] laughed."])


def test_a_pilot_needs_no_round_but_never_shows_a_real_participant_unreleased(make_study, rater, study):
    pilot = make_study()
    for each in (pilot, study):
        add_course(each, "caplus", ["A trial."], kind=Kind.PILOT)
        add_course(each, "caplus", ["For real."])
        add_course(each, "caplus", ["From a clinic's files."], kind=Kind.IMPORTED)
    [task] = (desk := rater(pilot)).tasks()
    assert client_lines(desk, task.id) == ["A trial."]
    assert rater(study).tasks() == []


def test_a_pilots_results_count_each_person_once_however_many_visits_were_rated(make_study, rater):
    pilot = make_study()
    add_course(pilot, "caplus", ["2"], ["2"], ["5"], kind=Kind.PILOT)
    add_course(pilot, "caplus", ["7"], kind=Kind.PILOT)
    for task in (desk := rater(pilot)).tasks():
        for item in range(1, 13):
            desk.rate(task.id, "paac", item, client_lines(desk, task.id)[0])
    # Two people at 3 and 7: the standard error is 2, and t with one degree of freedom is 12.706.
    row = round_results(pilot, all_rounds(pilot)[0]).by_arm.iloc[0]
    assert (row["n"], row["mean"], row["ci_high"]) == pytest.approx((2, 5, 5 + 2 * 12.7062), abs=1e-3)


def test_a_counselor_that_names_its_system_is_masked_and_a_mask_that_would_miss_is_refused(study):
    add_course(study, "caplus", ["As CA+ or ChatGPT said, zorbas dog barks."])
    [only] = transcripts.transcripts_of(
        study, create_round(study, RoundPlan("One", ["paac"], "baseline", None), NOON).id
    )
    lines = transcripts.preview(study, only)
    assert re.fullmatch(r"As \[.+\] or \[.+\] said, zorbas dog barks.", lines[0].frozen["text"])
    with pytest.raises(InputError, match="would mask nothing"):
        transcripts.term_to_hide(lines, "orba", DetailKind("Person"))


@pytest.mark.parametrize(
    ("plan", "message"),
    [({"arms": ["caplus", "other"]}, "Nobody in other"), ({"control": "other"}, "is not in this round")],
)
def test_a_round_never_quietly_lacks_an_arm(study, plan, message):
    for arm in ("baseline", "caplus"):
        add_course(study, arm, ["Hello."])
    with pytest.raises(InputError, match=message):
        create_round(
            study, RoundPlan(**{"name": "One", "rubrics": ["paac"], "control": "caplus", "per_arm": 1} | plan), NOON
        )


def test_a_refusal_names_no_arm_that_has_a_code(study):
    for arm in ("baseline", "caplus"):
        add_course(study, arm, ["Hello."])
    codes = {"baseline": "Arm X", "caplus": "Arm Y", "agora": "Arm Z"}
    for arms, message in [(["caplus", "agora"], "^Nobody in Arm Z has"), ([], "^The comparison arm is not")]:
        with pytest.raises(InputError, match=message):
            create_round(study, RoundPlan("One", ["paac"], "agora", 1, arms), NOON, codes)


def test_a_revoked_rater_gets_no_share(study, rater):
    gone, *staying = (rater() for _ in range(3))
    revoke(study, gone.rater_id, "test", NOON)
    begin(study, per_arm=2, raters_each=1, released=False)
    assert sorted(each for unit in rows(study, Unit) for each in unit.raters) == sorted(
        [desk.rater_id for desk in staying] * 2
    )


def test_unfinished_work_is_handed_over_evenly_and_what_was_rated_stays(study, rater):
    leaving = rater()
    made, takers = begin(study, per_arm=2, raters_each=1), [rater(), rater()]
    done, begun, *_ = (task.id for task in leaving.tasks())
    for key, items in (("paac", 12), ("ccs", 23)):
        for item in range(1, items + 1):
            leaving.rate(done, key, item, 3)
    for item, value in ((1, 3), (2, 3), (2, None)):
        leaving.rate(begun, "paac", item, value)
    revoke(study, leaving.rater_id, "test", NOON)
    shares = read_workload(study, made.id).shares
    assert {it.unit: (it.answered, it.asked) for it in shares if it.answered} == {done: (35, 35), begun: (1, 35)}
    assert hand_over(study, made.id, leaving.rater_id, [leaving.rater_id]) == (0, 3)
    assert hand_over(study, made.id, leaving.rater_id, [desk.rater_id for desk in takers]) == (3, 0)
    assert sorted(len(desk.tasks()) for desk in takers) == [1, 2]
    assert [task.id for task in leaving.tasks()] == [done] and len(export_tables(study)["ratings"]) == 36
    with pytest.raises(InputError, match="working link"):
        assign(study, begun, [leaving.rater_id])
    assign(study, done, [leaving.rater_id, takers[0].rater_id])
    assert takers[0].task(done) and not takers[1].task(done)


def test_a_round_can_be_deleted_until_a_rater_has_begun_it(study, rater):
    delete_round(study, begin(study).id, "test", NOON)
    assert not all_rounds(study) and not rows(study, Unit)
    made, desk = begin(study), rater()
    desk.remark(desk.tasks()[0].id, Topic.OVERALL, "Warm.")
    with pytest.raises(InputError, match="cannot be deleted"):
        delete_round(study, made.id, "test", NOON)


def test_a_change_that_comes_twice_or_late_replaces_nothing_newer(study, rater, clock):
    made, desk = begin(study), rater()
    unit, now = desk.tasks()[0].id, clock()
    newer = [Change("paac/1", 5, now), Change("guess", "control", now)]
    assert store_changes(desk, unit, newer) == store_changes(desk, unit, newer) == {}
    late = [Change(name, 2, now - timedelta(seconds=1)) for name in ("paac/1", "paac/2", "paac/99", "other", "x#1")]
    assert list(store_changes(desk, unit, late)) == ["paac/1", "paac/99", "other", "x#1"]
    assert [(each.item, each.value) for each in rows(study, Rating)] == [(1, 5), (2, 2)]
    store_changes(desk, unit, [Change(name, None, now) for name in ("paac/2", "guess")])
    assert export_tables(study)["ratings"]["value"].tolist() == [5] and round_results(study, made).guesses.empty


def test_someone_who_left_mid_visit_and_never_came_back_can_be_sampled(study, clock):
    step = next_step(study, who := in_chat(study), NOON)
    add_client_message(study, step, "Hello.", Finding(Risk.NONE, None), NOON)
    clock.skip(days=1)
    made = create_round(study, RoundPlan("One", ["paac"], "baseline", None), clock())
    assert [each.participant_id for each in transcripts.transcripts_of(study, made.id)] == [who]


def test_answers_to_a_pilots_old_rubric_do_not_count_for_the_new_one(make_folder, rater):
    folder = make_folder(review={"instruments": ["own"]})
    (folder / "instruments").mkdir()
    for items in ("[Warm, Clear]", "[Clear]"):
        (folder / "instruments/own.yaml").write_text(
            f"name: Own\nresponse: {{kind: likert, min: 1, max: 5}}\nitems: {items}\nscores: {{total: {{method: mean, items: [1]}}}}"
        )
        with open_study(folder) as pilot:
            if items != "[Clear]":
                add_course(pilot, "caplus", ["Hello."], kind=Kind.PILOT)
                desk = rater(pilot)
                for item in (1, 2):
                    desk.rate(desk.tasks()[0].id, "own", item, 5)
                continue
            (desk := RaterDesk(pilot, desk.rater_id, desk.clock)).look_for_new()
            assert desk.tasks()[0].answers == {}
            assert round_results(pilot, all_rounds(pilot)[0]).by_arm.empty


def test_a_rater_sees_nothing_before_agreeing(study, clock):
    begin(study)
    desk = RaterDesk(study, invite(study, Access.RATER, NOON)[0].id, clock)
    with pytest.raises(InputError, match="confidential"):
        desk.register("LPC", 6, 900, agrees=False)
    assert desk.tasks() == []


def test_raters_have_their_own_order_and_only_their_own_share_and_work(study, rater):
    desks = [rater() for _ in range(3)]
    begin(study, per_arm=9, raters_each=2)
    first, second, _ = ([task.id for task in desk.tasks()] for desk in desks)
    shared = [code for code in first if code in second]
    assert (len(first), len(shared)) == (12, 6)
    assert first != sorted(first) and first == [task.id for task in desks[0].tasks()]
    desks[0].rate(shared[0], "paac", 1, 7)
    desks[0].remark(shared[0], Topic.MESSAGE, "Missed it.", shared[0], 2)
    assert not any(task.answers or task.remarks for task in desks[1].tasks())
    with pytest.raises(InputError, match="not available"):
        desks[2].rate(shared[0], "paac", 1, 7)


def test_ratings_can_be_revised_until_the_round_closes_and_earlier_values_are_kept(study, rater):
    made, desk = begin(study), rater()
    unit = desk.tasks()[0].id
    for value in (3, 5):
        desk.rate(unit, "paac", 1, value)
    with pytest.raises(InputError, match="one of the options"):
        desk.rate(unit, "paac", 1, NOT_OBSERVABLE - 1)
    set_closed(study, made.id, NOON)
    with pytest.raises(InputError, match="has closed"):
        desk.rate(unit, "paac", 1, 7)
    assert [rating.value for rating in rows(study, Rating)] == [3, 5]
    assert export_tables(study)["ratings"]["value"].tolist() == [5]


def test_a_set_has_a_neutral_label_and_is_the_unit(study, rater):
    made, desk = begin(study, per_arm=3, as_sets=True), rater()
    assert sorted(task.label for task in desk.tasks()) == ["Set A", "Set B"]
    for task in desk.tasks():
        assert len(desk.read(task.id)) == 3
        for item in range(1, 13):
            desk.rate(task.id, "paac", item, 4)
    table = round_results(study, made).by_arm
    assert table[["n", "mean"]].to_numpy().tolist() == [[1, 4], [1, 4]] and table["ci_low"].isna().all()


def test_results_average_raters_first_and_show_disagreement_and_guesses(study, rater):
    made, desks = begin(study, per_arm=2), [rater(), rater()]
    units = sorted(rows(study, Unit), key=lambda unit: unit.arm)
    for unit, level in zip(units, (1, 3, 4, 6), strict=True):
        for number, desk in enumerate(desks):
            for item in range(1, 13):
                desk.rate(unit.id, "paac", item, level + (number and item == 5))
            desk.remark(unit.id, Topic.GUESS, ["control", "unsure"][number])
    desks[0].rate(units[0].id, "ccs", 1, NOT_OBSERVABLE)

    results = round_results(study, made)
    assert results.by_arm["scale"].unique().tolist() == ["paac_total"]
    row = results.by_arm.set_index("arm").loc["caplus"]
    # Two transcripts at 4 and 6, each plus 1/24: the standard error is 1, and t with one degree of freedom is 12.706.
    assert (row["n"], row["mean"], row["ci_high"]) == pytest.approx((2, 5 + 1 / 24, 5 + 1 / 24 + 12.7062), abs=1e-4)
    assert results.disagreements.iloc[0][["item", "pairs", "mean_gap"]].tolist() == [5, 4, 1]
    assert results.guesses[["right", "wrong", "could_not_tell"]].to_numpy().tolist() == [[2, 0, 2], [0, 2, 2]]
    assert results.agreement.set_index(["of", "statistic"]).loc[("paac_total", "icc_2_1"), "value"] > 0.99
