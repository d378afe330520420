import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import InputError
from core.safety.screen import Finding, Risk
from study_protocol import audit
from study_protocol.enrollment import recruiting
from study_protocol.operations import payments
from study_protocol.operations.prolific_cautions import prolific_cautions
from study_protocol.privacy import erasure, rights
from study_protocol.protocol import load_design
from study_protocol.store.recruitment_tables import Submission
from study_protocol.store.tables import Kind
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.rewards import arrive
from tests.support.command import run, run_json
from tests.support.people import NOON, add_client_message, do_day, fill_in
from tests.support.prolific import BARE, DAY, PROLIFIC, RECRUITMENT, STUDY_IDS, do_part, join, pid

PILOTS = [Kind.PILOT]


@pytest.fixture
def study(make_study):
    return make_study(recruitment=RECRUITMENT, **BARE)


def batch(study, day):
    made = payments.make_batch(study, PILOTS, "E-1", NOON + (day - 1) * DAY)
    return made and {name: text.split() for name, text in made.files.items()}


def invited(study, part, day):
    return payments.allow_list(study, part, PILOTS, "E-1", NOON + (day - 1) * DAY)


def test_each_thing_earned_is_in_one_batch_only(study):
    steady, absent, _ = join(study, 1), join(study, 2), join(study, 3, "no")
    for who in (steady, absent):
        do_part(study, who, 1)
    first = {"approve-part-1.txt": [pid(1), pid(2)], "screened-out.txt": [pid(3)]}
    with ThreadPoolExecutor(4) as pool:
        assert [each for each in pool.map(lambda _: batch(study, 1), range(4)) if each] == [first]
    for who, part in ((steady, 2), (steady, 3), (absent, 3)):
        do_part(study, who, part)
    assert batch(study, 3) == {
        "approve-part-2.txt": [pid(1)],
        "approve-part-3.txt": [pid(1), pid(2)],
        "bonuses.txt": [f"{pid(1)},1.10"],
    }
    assert batch(study, 30) is None
    assert payments.batch_again(study, 1, "E-1", NOON).files["approve-part-1.txt"] == f"{pid(1)}\n{pid(2)}\n"
    assert [each.deed for each in audit.entries(study)] == ["viewed", "listed_payments", "listed_payments"]
    assert not any(pid(1) in each.detail for each in audit.entries(study))


def test_someone_who_withdraws_is_paid_for_what_they_finished_and_began(make_study):
    study = make_study(recruitment=RECRUITMENT, **BARE | {"questionnaires": {"intake": None, "daily": ["mood"]}})
    do_part(study, who := join(study, 1), 1)
    arrive(study, who, 2, now := NOON + DAY)
    actions.start_visit(study, next_step(study, who, now), now)
    add_client_message(study, next_step(study, who, now), "Hello", Finding(Risk.NONE, None), now)
    assert batch(study, 3) == {"approve-part-1.txt": [pid(1)]}  # the day's questions can still be answered
    rights.withdraw(study, who, now, erase=False, by=who)
    assert batch(study, 3) == {"bonuses.txt": [f"{pid(1)},0.70"]}
    assert invited(study, 3, 3).ids == []


def test_a_part_paid_by_a_bonus_gives_no_code_afterwards(study):
    do_part(study, who := join(study, 1), 1)
    do_day(study, who, NOON + DAY)
    do_part(study, who, 3)
    assert invited(study, 2, 3).ids == [pid(1)]
    assert batch(study, 3)["bonuses.txt"] == [f"{pid(1)},3.60"]
    assert (arrive(study, who, 2, NOON + 2 * DAY).reward, invited(study, 2, 3).ids, batch(study, 4)) == (None, [], None)


def test_naming_the_studies_midway_pays_nobody_again_for_a_part_whose_code_they_had(study):
    do_part(study, who := join(study, 1), 1)
    do_day(study, who, NOON + DAY)
    with study.db.write() as session:  # as it is for someone who joined before
        session.delete(session.get(Submission, (who, 1)))
    assert arrive(study, who, 1, NOON + DAY).reward.code == "PART1"
    assert batch(study, 2) == {"approve-part-1.txt": [pid(1)], "approve-part-2.txt": [pid(1)]}


def test_the_allow_list_has_those_whose_part_is_open_whether_or_not_they_missed_a_day(study):
    steady, absent, _, _ = join(study, 1), join(study, 2), join(study, 3, "no"), join(study, 4)
    for who in (steady, absent):
        do_part(study, who, 1)
    assert invited(study, 2, 1) == payments.AllowList([], 2, NOON.replace(day=2, hour=4))
    assert invited(study, 2, 2).ids == [pid(1), pid(2)]
    do_part(study, steady, 2)
    assert (invited(study, 2, 2).ids, invited(study, 3, 3).ids) == ([pid(2)], [pid(1), pid(2)])
    with pytest.raises(InputError, match="from 2 to 3"):
        invited(study, 1, 1)


def test_erasing_takes_an_id_out_of_old_batches_and_frees_no_number(study):
    do_part(study, who := join(study, 1), 1)
    batch(study, 1)
    assert rights.own_data(study, who, NOON)["payments"] == [{"part": 1, "action": "approve", "cents": None}]
    erasure.erase(study, who, "E-1", NOON)
    join(study, 2, "no")
    assert payments.make_batch(study, PILOTS, "E-1", NOON).number == 2
    assert (payments.batch_again(study, 1, "E-1", NOON).files, payments.erased(study, PILOTS)) == ({}, 1)


def test_sona_lists_survey_codes_as_they_came(make_study):
    sona = {"url": "https://school.example.org", "experiment_id": 7}
    study = make_study(days=1, recruitment={"open_link": True, "sona": sona}, **BARE)
    token = recruiting.open_link(study, NOON)
    done, left = (
        recruiting.enroll(study, token, {"survey_code": code}, {}, secrets.token_hex(), NOON).id
        for code in ("04211", "77")
    )
    for who in (done, left):
        fill_in(study, who)
    do_day(study, done, NOON)
    rights.withdraw(study, left, NOON, erase=False, by=left)
    assert batch(study, 1) == {"sona-credit.txt": ["04211"], "sona-unfinished.txt": ["77"]}


def test_the_command_shows_ids_and_no_arm_and_writes_a_batch_once(study, tmp_path):
    who, folder, out = join(study, 1, "no"), study.design.folder, tmp_path / "pay"
    row = {"participant": who, "platform": "prolific", "platform_id": pid(1), "status": "screened_out", "part": 1}
    row |= {"reason": "screened out", "action": "screen_out", "amount": None}
    assert run_json("payments", folder) == [row | {"batch": None}]
    run("payments", folder, "--out", out)
    assert (out / "batch-1/screened-out.txt").read_bytes() == f"{pid(1)}\n".encode()
    assert "Nothing is owed" in run("payments", folder, "--out", out).stderr
    assert run_json("payments", folder) == [row | {"batch": 1}]
    assert "no batch 2" in run("payments", folder, "--out", out, "--batch", 2, status=2).stderr


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({}, None),
        ({"codes": "ONLYEND"}, "in this order: day 1; day 2; day 3"),
        ({"codes": ["A", "B", "C"]}, "Without its study_id"),
        ({"screen_out_code": None}, "screen_out_code"),
    ],
)
def test_a_set_up_that_breaks_prolifics_rules_cannot_go_live_but_one_under_way_carries_on(make_folder, change, problem):
    design = load_design(make_folder(recruitment=RECRUITMENT | {"prolific": PROLIFIC | change}, **BARE))
    blocking = [each.message for each in prolific_cautions(design, is_under_way=False) if each.blocks]
    assert [problem in each for each in blocking] == [True] * bool(problem)
    assert not any(each.blocks for each in prolific_cautions(design, is_under_way=True))


def test_a_text_that_asks_for_an_address_is_pointed_out(make_folder):
    folder = make_folder(recruitment=RECRUITMENT)
    assert not list(prolific_cautions(load_design(folder), is_under_way=False))
    (folder / "debrief.md").write_text("Leave your\ne-mail address to hear the results.")
    [found] = prolific_cautions(load_design(folder), is_under_way=False)
    assert "debrief.md mentions 'your e-mail'" in found.message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"codes": [{"code": "A", "study_id": STUDY_IDS[0]}, "B"]}, "give each code the study_id"),
        ({"codes": [{"code": code, "study_id": STUDY_IDS[0]} for code in "AB"]}, "of its own"),
        ({"codes": [{"code": "A", "study_id": "https://app.example.org/studies/66b1"}]}, "24 letters"),
        ({"codes": []}, "give the completion code"),
        ({"codes": 1234}, "put quotes"),
        ({"screen_out_code": "PART1"}, "whole reward"),
        ({"bonus": 1.005}, "two decimals"),
    ],
)
def test_a_mistaken_prolific_section_is_explained(make_folder, change, message):
    with pytest.raises(InputError, match=message):
        load_design(make_folder(recruitment=RECRUITMENT | {"prolific": PROLIFIC | change}))
