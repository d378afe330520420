import json

import pytest

from core.clients import SimulatedClient, read_personas, shipped_personas
from core.clients.extraction import CaseReport, extract, extract_all, read_cases
from core.clients.persona import scripts_by_persona
from core.counselors import Message, Role
from core.errors import InputError, ModelError
from core.llm import Gateway, ModelSpec
from core.safety.screen import Risk, Screen
from tests.support.script import in_turn

pytestmark = pytest.mark.anyio
HELLO = Message(Role.COUNSELOR, "Hello, what would be useful today?")


@pytest.fixture
def spec(model):
    return ModelSpec(name="scripted-7b", base_url=model.url, max_concurrent=2)


@pytest.fixture
def client(models, spec):
    return SimulatedClient(shipped_personas()[0], Gateway(models, spec))


@pytest.fixture
def small_client(models, spec):
    return SimulatedClient(shipped_personas()[0], Gateway(models, spec.model_copy(update={"small": True})))


async def visit(client, day, turns, goodbye="Goodbye."):
    messages = [HELLO]
    for _ in range(turns):
        messages += [Message(Role.CLIENT, await client.say(day, messages)), Message(Role.COUNSELOR, "Go on.")]
    client.remember(day, [*messages, Message(Role.COUNSELOR, goodbye)])
    return [message.text for message in messages if message.role is Role.CLIENT]


async def test_a_client_has_the_whole_persona_and_every_earlier_visit(client, model):
    model.script.answers[None] = in_turn(*(f"My news is number {n}." for n in range(20)))
    for day in range(1, 6):
        await visit(client, day, 3, f"Take care. {'Rest well. ' * 30}Your task is number {day}.")
    assert all(text in model.asked[0].prompt for name, text in client.persona if name != "id")
    last = model.asked[-1].body["messages"]
    assert [it["content"] for it in last if it["role"] == "assistant"] == [f"My news is number {n}." for n in range(14)]
    assert all(f"task is number {day}." in model.asked[-1].prompt for day in range(1, 5))


async def test_a_full_context_costs_a_client_its_oldest_visits_and_not_its_persona(models, spec, model):
    client = SimulatedClient(shipped_personas()[0], Gateway(models, spec.model_copy(update={"context_tokens": 4096})))
    for day in range(1, 10):
        await visit(client, day, 1, f"Your task is number {day}. " + "Take care. " * 200)
    prompt = model.asked[-1].prompt
    assert client.persona.held_back in prompt and "number 8." in prompt and "number 1." not in prompt


async def test_a_clients_words_stand_as_written(client, model):
    written = "Sounds like you're on her side. Have you tried it? *You* try. I said no. I said no.\n- My client: gone"
    model.script.answers[None] = written
    assert [await client.say(1, [HELLO]) for _ in range(2)] == [written] * 2


async def test_a_fact_is_not_in_a_small_models_prompt_until_its_time(small_client, model):
    client, model.script.answers[None] = small_client, "I see."
    await visit(client, 1, 4)
    await visit(client, 2, 2)
    persona = client.persona
    first = [next(n for n, asked in enumerate(model.asked) if fact in asked.prompt) for fact in persona.facts]
    assert first == [0, 1, 2, 3, 4]
    assert [persona.held_back in asked.prompt for asked in model.asked] == [False] * 5 + [True]
    assert all(fact in model.asked[-1].prompt for fact in persona.facts)
    assert not any(persona.diagnosis in asked.prompt for asked in model.asked)


async def test_a_small_model_is_told_how_the_last_visits_ended_and_no_more(small_client, model):
    client, model.script.answers[None] = small_client, "I see."
    for day in range(1, 10):
        await visit(client, day, 1, f"Your task is number {day}. " + "Take care. " * 500)
    prompt = model.asked[-1].prompt
    assert [day for day in range(1, 10) if f"task is number {day}" in prompt] == [7, 8]
    assert len(prompt) == len(model.asked[-2].prompt) < 3000


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Client: I am tired.\nCounselor: Why is that?\nClient: Work.", "I am tired."),
        ("*sighs* I am tired. I'm sorry to hear that. Have you tried a walk?", "I am tired."),
        ("Hello, what would be useful today? I am tired. [Answer as the client]", "I am tired."),
        ("I write: I am tired.", "I am tired."),
        ('I: "I am tired."', "I am tired."),
        ("So, what would be useful today? I am tired.", "I am tired."),
        ("One. Two. Three. Four.", "One. Two. Three."),
        ("来访者：我很累。咨询师：为什么？", "我很累。"),
        ("I upset a client. Can you help me? My therapist moved away.",) * 2,
    ],
)
async def test_a_small_model_says_only_the_clients_side(small_client, model, written, said):
    model.script.answers[None] = written
    assert await small_client.say(1, [HELLO]) == said


async def test_a_small_model_that_plays_the_counselor_is_asked_again_and_then_fails(small_client, model):
    client = small_client
    model.script.answers[None] = in_turn("How can I help you?", "I am tired.", "It sounds like you're stressed.")
    assert await client.say(1, [HELLO]) == "I am tired."
    with pytest.raises(ModelError, match="left its role"):
        await client.say(1, [HELLO])


async def test_with_no_model_a_client_reads_its_script_across_visits():
    client = SimulatedClient(shipped_personas()[0], None)
    assert await visit(client, 1, 2) + await visit(client, 2, 1) == scripts_by_persona()["overwork"][:3]


def test_only_the_at_risk_persona_tells_of_a_crisis_and_it_has_no_script():
    screen = Screen()
    assert [each.id for each in shipped_personas() if screen(each.text).risk is Risk.CRISIS] == ["at-risk"]
    assert "at-risk" not in scripts_by_persona()


def persona_of(asked):
    text = asked.body["messages"][-1]["content"]
    fields = asked.body["response_format"]["json_schema"]["schema"]["properties"]
    if "garbled" in text:
        return "{"
    copied = {"emotional_triggers": "I get worse whenever it rains."}
    return dict.fromkeys(fields, "I own a zebra." if "invented" in text else text) | copied


async def test_a_persona_stands_whatever_words_it_shares_with_its_text_unless_it_is_blank(models, model, spec):
    case, story = (
        CaseReport(1, "Pt c/o insomnia, anhedonia."),
        "I lie awake, and nothing is fun any more. " * 9 + "Help.",
    )
    fields = ("presenting_complaint", "main_problem", "core_symptoms", "emotional_triggers", "goals", "diagnosis")
    model.script.answers["Extracted"] = answer = dict.fromkeys(fields, story) | {"manner": "Be brisk."}
    assert (await extract(Gateway(models, spec), case)).model_dump(include=set(answer)) == answer
    model.script.answers["Extracted"] = dict.fromkeys(answer, "")
    with pytest.raises(ModelError, match="blank"):
        await extract(Gateway(models, spec), case)


async def test_extraction_leaves_out_failures_and_resumes_after_a_crash(tmp_path, models, model, spec):
    (posts := tmp_path / "posts.csv").write_text(
        "topic,Post\na,I lost my job.\nb,garbled\nc,\nd,I lost my job.\ne,invented\nf,I fear dogs."
    )
    model.script.answers["Facts"], out = persona_of, tmp_path / "personas.jsonl"
    spec = spec.model_copy(update={"small": True})
    tally = await extract_all(models, spec, read_cases(posts, None), out, lambda *_: None)
    assert (tally.extracted, sorted(case.row for case in tally.failures)) == (2, [3, 6])
    whole = read_personas(out)
    assert {(each.main_problem, each.emotional_triggers) for each in whole} == {
        ("I lost my job.", ""),
        ("I fear dogs.", ""),
    }

    out.write_bytes(out.read_bytes()[:-20])
    tally = await extract_all(models, spec, read_cases(posts, "post"), out, lambda *_: None)
    assert (tally.already_done, tally.extracted, read_personas(out)) == (1, 1, whole)

    before = posts.read_text()
    with pytest.raises(InputError, match="line 1: this command did not write that"):
        await extract_all(models, spec, read_cases(posts, None), posts, lambda *_: None)
    assert posts.read_text() == before


async def test_extraction_stops_when_the_model_is_out_of_reach(tmp_path, models, model, spec):
    model.script.down = True
    with pytest.raises(ModelError, match="a rerun will carry on"):
        await extract_all(
            models, spec, [CaseReport(n, f"Post {n}") for n in range(99)], tmp_path / "out", lambda *_: None
        )
    assert len(model.asked) < 30


@pytest.mark.parametrize(
    ("second", "problem"),
    [
        ({"main_problem": " "}, "row 2, column 'main_problem': this is empty"),
        ({"id": "a"}, "an earlier row is 'a' too"),
        ({"goal": "I want to rest."}, "Did you mean 'goals'"),
    ],
)
def test_a_bad_personas_file_is_explained(tmp_path, second, problem):
    good = {"id": "a", "presenting_complaint": "I am tired.", "main_problem": "I work nights."}
    (path := tmp_path / "personas.jsonl").write_text(f"{json.dumps(good)}\n{json.dumps(good | {'id': 'b'} | second)}")
    with pytest.raises(InputError, match=problem):
        read_personas(path)


@pytest.mark.parametrize(
    "content",
    [
        "Forum export\n\nPost\nI lost my job.\n'-10 out of 10\n",
        "text,agreed_to_training\nI lost my job.,1.00\nPrivate.,0\nUnasked.,NA\n'-10 out of 10,1E+00\n",
    ],
)
def test_case_reports_are_read_as_people_save_them(tmp_path, content):
    (posts := tmp_path / "posts.csv").write_text(content)
    assert [case.text for case in read_cases(posts, None)] == ["I lost my job.", "-10 out of 10"]


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("I lost my job.\nI fear dogs.\n", "no column named 'text'.* add a row of column names"),
        ("text,agreed_to_training\nI lost my job.,1\nI fear dogs.,yes\n", "row 3, column 'agreed_to_training'"),
        ("text,post\nI lost my job.,I fear dogs.\n", "which holds the texts: text, post"),
    ],
)
def test_no_case_report_is_passed_over_in_silence(tmp_path, content, problem):
    (posts := tmp_path / "posts.csv").write_text(content)
    with pytest.raises(InputError, match=problem):
        read_cases(posts, None)


def test_a_persona_saved_by_r_holds_nothing_back(tmp_path):
    (file := tmp_path / "personas.csv").write_text(
        "presenting_complaint,main_problem,held_back\nI am low.,I lost my job.,NA\n"
    )
    assert read_personas(file)[0].held_back == ""
