import asyncio
import re
import threading

import pytest

from benchmarks.model_server import Answer
from core.errors import InputError
from core.knowledge import KnowledgeBase
from core.knowledge.adding import Addition, only_writer
from core.llm import ModelSpec

pytestmark = pytest.mark.anyio
FINDING = "No trial has found that silence shortens therapy."


def drafted(asked, **changes):
    number = re.search(r"Skill (\d+)", asked.prompt)[1]
    pair = {"instruction": f"Use skill {number}.", "client_says": "I am stuck.", "counselor_says": "Tell me more."}
    pair |= {"approach": "cbt", "stages": ["middle", "initial", "middle"], "function": "explore", "evidence": ""}
    return {"pairs": [pair | changes]}


@pytest.fixture
def book(tmp_path):
    chapters = (f"## Chapter {n}\nSkill {n} is to wait quietly for the client. {FINDING}\n" for n in range(1, 7))
    (path := tmp_path / "My Book.md").write_text("# Helping\n" + "".join(chapters))
    return path


@pytest.fixture
def add(tmp_path, book, model, models):
    model.script.answers["Distillation"] = drafted

    async def run(*books, language="en", progress=lambda *_: None, **settings):
        spec = ModelSpec(name="scripted", base_url=model.url, **{"max_concurrent": 1} | settings)
        with only_writer(tmp_path):
            addition = Addition(tmp_path, language, books or [book], spec)
            await addition.run(models, progress)
        return addition.tallies[-1]

    return run


def pairs(folder, language="en"):
    return KnowledgeBase(folder, language, starter=False).pairs


def skills(folder):
    return sorted(int(pair.instruction[-2]) for pair in pairs(folder))


async def test_a_book_becomes_pairs_that_point_to_their_source(add, tmp_path, model):
    tally = await add()
    assert (tally.distilled, tally.pairs_added, tally.file.name) == (6, 6, "my-book.yaml")
    pair = pairs(tmp_path)[1]
    assert (pair.instruction, pair.example, pair.situation) == ("Use skill 2.", "Tell me more.", "I am stuck.")
    assert (pair.source, pair.stages) == ("Helping, Chapter 2 (distilled by scripted)", ("initial", "middle"))
    assert [message["role"] for message in model.asked[0].body["messages"] if FINDING in message["content"]] == ["user"]


async def test_the_same_book_adds_nothing_under_any_name(add, book, tmp_path, model):
    (copy := tmp_path / "copy.md").write_text(book.read_text().replace("to wait", "to\nwait"))
    await add(book, copy)
    tally = await add(copy)
    assert (tally.already_done, tally.distilled, len(model.asked), len(pairs(tmp_path))) == (6, 0, 6, 6)


async def test_an_instruction_is_kept_once(add, tmp_path, model):
    model.script.answers["Distillation"] = lambda asked: drafted(asked, instruction="Wait quietly.")
    assert ((await add()).distilled, len(pairs(tmp_path))) == (6, 1)


async def test_passages_run_together_and_an_interruption_keeps_the_finished_ones(add, tmp_path, model):
    hold, finished = threading.Event(), asyncio.Semaphore(0)
    model.script.answers["Distillation"] = lambda a: Answer("{}", hold=hold) if "Skill 1" in a.prompt else drafted(a)
    task = asyncio.create_task(add(max_concurrent=2, progress=lambda done, of: done and finished.release()))
    for _ in range(5):
        await finished.acquire()
    task.cancel()
    await asyncio.wait([task])
    hold.set()
    assert skills(tmp_path) == [2, 3, 4, 5, 6]
    model.script.answers["Distillation"] = drafted
    assert ((await add()).distilled, skills(tmp_path)) == (1, [1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize(
    ("small", "bad"),
    [
        (False, lambda asked: "not JSON"),
        (False, lambda asked: drafted(asked, counselor_says=" ")),
        (False, lambda asked: drafted(asked, instruction="先倾听再提问。")),
        (True, lambda asked: drafted(asked, instruction="Suggest a bicycle ride.", client_says="I like hills.")),
        (True, lambda asked: drafted(asked, instruction="Allow a pause when the client is searching for words.")),
    ],
)
async def test_bad_answers_are_counted_and_tried_again_next_time(add, tmp_path, model, small, bad):
    model.script.answers["Distillation"] = lambda asked: drafted(asked) if "Skill 6" in asked.prompt else bad(asked)
    tally = await add(small=small)
    assert [source for source, _ in tally.failures] == [f"Helping, Chapter {n}" for n in range(1, 6)]
    assert skills(tmp_path) == [6]
    model.script.answers["Distillation"] = drafted
    assert (await add()).distilled == 5


async def test_no_likeness_or_keyword_overrules_a_capable_model(add, book, tmp_path, model):
    book.write_text(f"Skill 1 is to wait quietly. {(finding := 'Of 60 who waited, 41 said more.')}")
    changes = {"client_says": "I like hills.", "counselor_says": "Go on. " * 50 + "Well?", "evidence": finding}
    model.script.answers["Distillation"] = lambda asked: {
        "pairs": [drafted(asked, instruction=f"Suggest bicycle ride {n}.", **changes)["pairs"][0] for n in range(5)]
    }
    await add()
    assert [(it.example, it.evidence) for it in pairs(tmp_path)] == [(changes["counselor_says"], finding)] * 5


async def test_it_stops_early_when_the_model_is_down(add, model):
    model.script.down = True
    tally = await add()
    assert (len(tally.failures), tally.distilled, tally.file.exists()) == (4, 0, False)


async def test_a_passage_with_nothing_to_teach_is_done(add, tmp_path, model):
    model.script.answers["Distillation"] = {"pairs": []}
    await add()
    assert ((await add()).already_done, pairs(tmp_path)) == (6, ())


@pytest.mark.parametrize(
    ("quote", "kept"),
    [
        (FINDING, FINDING),
        ("Silence shortens  therapy", FINDING),
        ("Trials show that silence cures nine in ten.", ""),
        ("is to wait quietly for the client", ""),
        ("trial", ""),
    ],
)
async def test_evidence_is_a_whole_finding_from_the_passage_or_nothing(add, tmp_path, model, quote, kept):
    model.script.answers["Distillation"] = lambda asked: drafted(asked, evidence=quote)
    await add(small=True)
    assert pairs(tmp_path)[0].evidence == kept


async def test_a_book_is_distilled_into_the_studys_language(add, tmp_path, model):
    chinese = {"instruction": "安静地等待。", "client_says": "我说不出来。", "counselor_says": "慢慢来。"}
    model.script.answers["Distillation"] = lambda asked: drafted(asked, **chinese)
    file = (await add(language="zh")).file
    assert "Write in Chinese" in model.asked[0].prompt
    assert "安静地等待。" in file.read_text(encoding="utf-8")
    assert pairs(tmp_path, "zh")[0].language == "zh"


async def test_edits_made_while_a_book_is_added_are_kept(add, tmp_path):
    file = tmp_path / "knowledge/my-book.yaml"

    def edit(done, of):
        text = file.read_text() if done else ""
        if "skill 2" in text and "Checked" not in text:
            indented = re.sub(r"(?m)^([ -])", r"    \1", text)
            file.write_text("# Checked\n" + indented.replace("Tell me more.", "Go on.").rstrip())

    await add(progress=edit)
    assert [pair.example for pair in pairs(tmp_path)] == ["Go on."] * 2 + ["Tell me more."] * 4
    assert file.read_text().startswith("# Checked\n")


async def test_what_cannot_work_is_refused_before_any_call(add, book, tmp_path, model):
    with pytest.raises(InputError, match="no file"):
        await add(book, tmp_path / "missing.pdf")
    with pytest.raises(InputError, match="Raise context_tokens"):
        await add(context_tokens=2048)
    with only_writer(tmp_path), pytest.raises(InputError, match="already being added"):
        await add()
    assert not model.asked


@pytest.mark.slow
async def test_a_full_passage_fits_the_local_models_context_whole(add, book, model):
    book.write_text("".join(f"Skill {number} is to wait. " for number in range(600)))
    await add(context_tokens=ModelSpec(name="local").context, small=True)
    sent = "".join(asked.prompt for asked in model.asked)
    assert re.findall(r"Skill (\d+)", sent) == [str(number) for number in range(600)]
