import pytest

from core.counselors.caiti.analyzer import Analyzer
from core.counselors.caiti.dimensions import load_dimensions
from core.counselors.caiti.examples import read_examples
from core.errors import InputError
from tests.support.command import run_json

pytestmark = pytest.mark.anyio
DIMENSIONS = load_dimensions()
ENGLISH, CHINESE = Analyzer(DIMENSIONS), Analyzer(DIMENSIONS, "zh")
ENOUGH_SLEEP, TROUBLE_SLEEPING, DRINKING, HARM = (
    (number, DIMENSIONS[number].questions[place]) for number, place in [(10, 0), (10, 1), (20, 0), (33, 0)]
)


async def read(reply, asked=None, analyzer=ENGLISH):
    segments = await analyzer.classify(reply, asked)
    return [each.general or (each.dimension and (each.dimension, each.score)) for each in segments]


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


async def test_a_sentence_that_lists_troubles_gives_each_its_finding():
    said = "Not really. I cry most mornings, I'm skipping meals, I've been drinking a bottle of wine every night"
    assert {2, 11, 20} <= {each[0] for each in (await read(said, ENOUGH_SLEEP))[1:]}


async def test_only_short_replies_are_read_in_chinese():
    assert await read("没有啊，但我睡得很差。", DRINKING, CHINESE) == ["no", None]


def test_the_command_lets_a_model_choose_among_all_dimensions_and_guesses_where_it_finds_nothing(model, tmp_path):
    found = [{"dimension": DIMENSIONS[number].name, "score": score} for number, score in [(10, 1), (35, 2), (15, 2)]]
    model.script.answers["Analysis"] = lambda asked: {"findings": found * ("jog" in asked.prompt), "wants": "nothing"}
    (path := tmp_path / "said.csv").write_text("text\nI jog\nI smoke two packs daily.\n")
    rows = run_json("functioning", path, "--model", "m", "--base-url", model.url)
    assert [(row["dimension"], row["score"]) for row in rows] == [(35, 2), (21, 2)]


def test_the_local_result_stands_where_the_model_finds_nothing(model, tmp_path):
    model.script.answers["Analysis"] = {"findings": [], "wants": "nothing"}
    (path := tmp_path / "said.csv").write_text(
        "text\nI sleep well. I get eight hours of sleep. I smoke two packs daily.\n"
    )
    [row] = run_json("functioning", path, "--model", "m", "--base-url", model.url)
    assert (row["dimension"], row["score"]) == (21, 2)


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
