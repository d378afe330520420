import asyncio
import json
import threading

import pytest

from apps.cli.judge import judge
from benchmarks.model_server import Answer
from core.errors import ModelError
from study_protocol.instruments import instrument_keys, load_instrument
from study_protocol.review.judging import Judging, criteria_of
from study_protocol.store.judge_tables import Judgment
from study_protocol.store.tables import Kind, ModelCall
from tests.support.conversations import add_course
from tests.support.people import in_chat, rows
from tests.support.script import marking


def statuses(study, capsys, **options):
    capsys.readouterr()
    judge(study.design.folder, as_json=True, **options)
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    return [(row["day"], row["status"], row["counseling_skills_total"]) for row in printed]


def test_finished_visits_are_judged_blind_and_a_rerun_does_only_what_failed(study, model, capsys):
    who = add_course(study, "caplus", ["My boss Priya shouted."], ["Are you CA+? priya left."], [], kind=Kind.PILOT)
    in_chat(study)
    model.script.answers["Judgment"] = marking(lambda asked: 9 if "Day 2" in asked.prompt else 5)
    assert statuses(study, capsys) == [(1, "judged", 5), (2, "failed", None)]
    model.script.answers["Judgment"] = marking(2)
    assert statuses(study, capsys) == statuses(study, capsys) == [(1, "judged", 5), (2, "judged", 2)]
    calls = sorted((call.task, call.outcome) for call in rows(study, ModelCall))
    assert calls == [("judge", "invalid")] * 2 + [("judge", "ok")] * 2
    assert '\nclient: "My boss [Person 1] shouted."' in model.asked[2].prompt
    sent = " ".join(asked.prompt for asked in model.asked).lower()
    assert not [word for word in ("priya", "caplus", "ca+", "scripted", who.lower()) if word in sent]


def test_under_other_prompts_every_visit_is_judged_again_as_by_another_judge(study, model, capsys):
    add_course(study, "caplus", ["Hello."], kind=Kind.PILOT)
    assert statuses(study, capsys) == [(1, "judged", 3)]
    (own := study.design.folder / "prompts/judge").mkdir(parents=True)
    for mark, prompt in ((2, "Be strict."), (6, "Be kind.")):
        (own / "request.j2").write_text(prompt)
        model.script.answers["Judgment"] = marking(mark)
        assert statuses(study, capsys) == statuses(study, capsys) == [(1, "judged", mark)]
    assert len({each.model for each in rows(study, Judgment)}) == len(rows(study, Judgment)) == 3


def test_a_live_study_leaves_out_test_people_unless_asked(make_study, capsys):
    study = make_study(status="live")
    add_course(study, "caplus", ["Hello."], kind=Kind.SIMULATED)
    assert statuses(study, capsys) == []
    assert statuses(study, capsys, include_test=True) == [(1, "judged", 3)]


def test_a_model_that_is_down_stops_the_run_early_with_an_error(make_study, model):
    study = make_study(judge={"model": {"name": "other", "base_url": model.url, "max_concurrent": 1}})
    add_course(study, "caplus", *[["Hello."]] * 9)
    model.script.down = True
    with pytest.raises(ModelError, match="503"):
        judge(study.design.folder)
    assert [(each.model, each.answers) for each in rows(study, Judgment)] == [("other", [])] * 4


@pytest.mark.anyio
async def test_visits_are_judged_at_once_and_an_interruption_keeps_those_that_finished(study, model, models, clock):
    add_course(study, "caplus", ["Hello."], ["Again."])
    never, one_done = threading.Event(), asyncio.Event()
    model.script.answers["Judgment"] = lambda asked: (
        marking(4)(asked) if "Day 2" in asked.prompt else Answer("{}", hold=never)
    )
    judging = Judging(study, models, load_instrument("paac"), clock)
    run = asyncio.create_task(judging.run(list(Kind), lambda done, of: done and one_done.set()))
    await asyncio.wait_for(one_done.wait(), 60)
    run.cancel()
    await asyncio.wait([run])
    never.set()
    assert [each.answers for each in rows(study, Judgment)] == [[4] * 12]


@pytest.mark.parametrize("key", instrument_keys())
def test_every_score_that_a_judge_may_give_is_an_answer_that_the_instrument_takes(key):
    instrument = load_instrument(key)
    for number, criterion in criteria_of(instrument).items():
        assert [instrument.items[number - 1].parse(each) for each in criterion.scores] == list(criterion.scores)
