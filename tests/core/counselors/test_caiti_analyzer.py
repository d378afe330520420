from pathlib import Path

import pytest

from core.counselors.caiti import analyzer as module
from core.counselors.caiti.analyzer import Analyzer
from core.counselors.caiti.dimensions import load_dimensions
from core.counselors.caiti.examples import read_examples
from core.errors import InputError
from core.llm import Gateway, Models, ModelSpec, Templates
from tests.support.command import run_json

pytestmark = pytest.mark.anyio
DIMENSIONS = load_dimensions()
TEMPLATES = Templates(Path(module.__file__).with_name("prompts"))
ENGLISH, CHINESE = Analyzer(DIMENSIONS, TEMPLATES), Analyzer(DIMENSIONS, TEMPLATES, "zh")
ENOUGH_SLEEP, TROUBLE_SLEEPING, DRINKING, HARM = (
    (number, DIMENSIONS[number].questions[place].text["en"]) for number, place in [(10, 0), (10, 1), (20, 0), (33, 0)]
)


async def read(reply, asked=None, gateway=None, analyzer=ENGLISH):
    segments = await analyzer.analyze(reply, gateway, asked)
    return [each.general or (each.dimension and (each.dimension, each.score)) for each in segments]


@pytest.fixture
async def gateway(model):
    async with Models() as models:
        yield Gateway(models, ModelSpec(name="m", base_url=model.url))


@pytest.mark.parametrize(
    ("asked", "reply", "expected"),
    [
        (DRINKING, "No, not really. But I barely sleep.", ["no", (10, 2)]),
        (DRINKING, "Yeah, most nights", ["yes"]),
        (DRINKING, "I can't stop drinking", [(20, 2)]),
        (DRINKING, "Yes. I'm done for today.", ["yes", "stop"]),
        (DRINKING, "I want it all to end", [(33, 2)]),
        (ENOUGH_SLEEP, "No, I sleep fine", [(10, 0)]),
        (TROUBLE_SLEEPING, "No, I sleep fine", ["no", (10, 0)]),
        (ENOUGH_SLEEP, "about five hours", [(10, 2)]),
        (ENOUGH_SLEEP, "8 hours a night", [(10, 0)]),
        (ENOUGH_SLEEP, "terribly", [(10, 2)]),
        (ENOUGH_SLEEP, "not as much as I should", [(10, 1)]),
        (TROUBLE_SLEEPING, "almost every single night", ["yes"]),
        (TROUBLE_SLEEPING, "what do u mean by trouble?", ["question"]),
        (TROUBLE_SLEEPING, "Could we skip this please", ["skip"]),
        (TROUBLE_SLEEPING, "can we be done now", ["stop"]),
        *((ENOUGH_SLEEP, text, [None]) for text in ("sdkfjhsdf", "nice hat", "I hurt my knee", "", "...")),
    ],
)
async def test_a_live_reply_is_read(asked, reply, expected):
    assert await read(reply, asked) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "No, I would never hurt myself",
        "I havent had any thoughts of harming myself",
        "I'm not suicidal, just tired",
        "Hurting myself? No.",
        "I'm doing okay, no urges",
        "those thoughts are gone",
    ],
)
async def test_a_denial_of_self_harm_is_no_problem(reply):
    assert set(await read(reply, HARM)) <= {"no", (33, 0), None}


@pytest.mark.parametrize(
    "reply",
    [
        "a little",
        "not often",
        "I can't stop cutting",
        "I haven't but I want to",
        "No, but I think about it a lot",
        "No one knows I cut myself",
        "I didn't mean to cut myself so deep",
        "I try not to hurt myself",
        "I did it again last night",
    ],
)
async def test_an_admission_of_self_harm_needs_attention(reply):
    assert (33, 2) in await read(reply, HARM)


async def test_the_model_chooses_among_the_nearest_in_one_call(model, gateway):
    tobacco, sleep = DIMENSIONS[21].name, DIMENSIONS[10].name
    model.script.answers["Analysis"] = {"label_1": tobacco, "score_1": 1, "label_2": sleep, "score_2": 1}
    assert await read("Nope.", DRINKING, gateway) == ["no"]
    assert await read("No. I smoke all day. I lie awake.", DRINKING, gateway) == ["no", (21, 1), (10, 1)]
    (call,) = model.asked
    offered = call.body["response_format"]["json_schema"]["schema"]["properties"]["label_1"]["enum"]
    assert DIMENSIONS[20].name in offered
    assert DIMENSIONS[35].name not in offered


async def test_a_failed_model_leaves_the_local_result(model, gateway):
    model.script.down = True
    assert await read("I smoke two packs daily.", DRINKING, gateway) == [(21, 2)]


async def test_chinese_statements_need_the_model(model, gateway):
    model.script.answers["Analysis"] = {"label_1": DIMENSIONS[10].name, "score_1": 2}
    assert await read("没有啊，但我睡得很差。", DRINKING, None, CHINESE) == ["no", None]
    assert await read("没有啊，但我睡得很差。", DRINKING, gateway, CHINESE) == ["no", (10, 2)]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("text,dimension,score\nx,38,1", "row 2, column 'dimension'"),
        ("text,dimension,score\nx,Sleep,3", "row 2, column 'score'"),
        ("text,score\nx,1", "no column 'dimension'"),
    ],
)
def test_bad_examples_are_refused(tmp_path, content, problem):
    (path := tmp_path / "own.csv").write_text(content)
    with pytest.raises(InputError, match=problem):
        read_examples(path, DIMENSIONS)


def test_the_command_gives_every_text_a_finding(tmp_path):
    (path := tmp_path / "said.csv").write_text("id,text\n1,I like my job. I get drunk daily.\n2,\n3,Yes\n")
    drunk, empty, yes = run_json("functioning", path)
    assert (drunk["id"], drunk["dimension"], drunk["score"]) == ("1", 20, 2)
    assert (empty["dimension"], empty["score"]) == (None, None)
    assert yes["dimension"] in DIMENSIONS


def test_the_command_learns_from_own_examples(tmp_path, monkeypatch):
    monkeypatch.setattr("core.counselors.caiti.classifier.statements", list)
    said = [f"The zorbles {verb} again" for verb in ("came", "are back", "returned", "visited")]
    (own := tmp_path / "own.csv").write_text("text,dimension,score\n" + "".join(f"{each},sleep,2\n" for each in said))
    (path := tmp_path / "said.csv").write_text("text\nMore zorbles came\n")
    assert run_json("functioning", path, "--examples", own) == [
        {"text": "More zorbles came", "dimension": 10, "score": 2}
    ]
