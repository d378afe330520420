from typing import Annotated, Literal

import pytest
from pydantic import BaseModel

from core.counselors import Memory, Turn
from core.llm import Chat, Gateway, ModelSpec, Prompt
from core.llm.answers import AtMost, strict_schema
from core.llm.small import note_first
from core.llm.small.notes import grounded, shortened
from tests.support.asking import speak
from tests.support.script import in_turn

pytestmark = pytest.mark.anyio
ASKED = "Can you tell me more about what you are going through?"
PROMPT = Prompt("Be kind.", [Chat("assistant", ASKED), Chat("user", "I am tired.")])


@pytest.fixture
def turn(models, model):
    return Turn(Gateway(models, ModelSpec(name="m", base_url=model.url, small=True)), Memory())


@pytest.mark.parametrize(
    ("model", "is_small"),
    [
        ({"name": "local"}, True),
        ({"name": "own.gguf"}, True),
        ({"name": "own.gguf", "small": False}, False),
        ({"name": "dry-run"}, False),
        ({"name": "m", "base_url": "http://127.0.0.1/v1"}, False),
    ],
)
def test_only_bundled_models_and_files_are_small_by_default(model, is_small):
    assert ModelSpec(**model).is_small is is_small


@pytest.mark.parametrize(
    ("said", "shown", "repairs"),
    [
        ('"I hear you. Go on."', "I hear you. Go on.", ["quotation_marks"]),
        ('"Always" is a big word. Is it true?', '"Always" is a big word. Is it true?', []),
        ("That hurts.\n\n  I feel so tired of my job. Go on.", "That hurts.\nGo on.", ["spoke_as_client"]),
        ("Counselor: I hear you.", "I hear you.", ["speaker_label"]),
        ("I hear you. I hear you. Go on.", "I hear you. Go on.", ["repeated"]),
        (f"That hurts. {ASKED} Who knows?", "That hurts. Who knows?", ["repeated"]),
        ("That hurts. When was it? And why? Tell me.", "That hurts. When was it?", ["ran_on"]),
        ("One. Two. Three. Four. Five. Six. Seven.", "One. Two. Three. Four. Five.", ["ran_on"]),
        ('That hurts.\n\n"It does," you say.\nYou: yes?', "That hurts.", ["ran_on"]),
        ("I've been awake since I lost my job. I feel for you.", "I feel for you.", ["spoke_as_client"]),
        ("[Reflect, then ask.]\nThe client is sad. That hurts.", "That hurts.", ["recited_prompt"] * 2),
    ],
)
async def test_a_small_models_message_is_repaired_and_the_trace_says_how(turn, model, said, shown, repairs):
    model.script.answers[None] = said
    assert "".join(await speak(turn.gateway, PROMPT)).strip() == shown
    assert turn.trace.get("repairs", []) == repairs


async def test_a_message_of_which_nothing_is_left_is_written_again(turn, model):
    model.script.answers[None] = in_turn("[Reflect.]", ASKED)
    assert await speak(turn.gateway, PROMPT) == [ASKED]


async def test_prose_that_no_client_reads_is_only_tidied(turn, model):
    model.script.answers[None] = '"The client is sad. Why? I have been wondering."'
    assert await turn.gateway.write("debate", PROMPT) == "The client is sad. Why? I have been wondering."


class Notes(BaseModel):
    summary: Annotated[str, AtMost(900)]
    facts: Annotated[list[Annotated[str, AtMost(80)]], AtMost(9)]
    progress: Literal["some", "none"]


def test_its_notes_are_short_and_keep_to_their_source():
    bounds = shortened(strict_schema(Notes))["properties"]
    assert (bounds["summary"]["maxLength"], bounds["facts"]["maxItems"], bounds["facts"]["items"]["maxLength"]) == (
        160,
        2,
        80,
    )
    notes = Notes(
        summary="The landlord wrote. They seek meaning.", facts=["An astronaut", "Has a landlord"], progress="some"
    )
    kept = Notes(summary="The landlord wrote.", facts=["Has a landlord"], progress="some")
    assert grounded(notes, "My landlord wrote to me.") == kept


def test_for_the_smallest_models_a_note_goes_before_the_clients_words():
    history = [Chat(role, str(n)) for n in range(5) for role in ("assistant", "user")]
    messages = note_first(prompt := Prompt("Be kind.", history, "Ask why."), "SmolLM2-360M-Instruct").messages()
    assert (messages[0].text, messages[-1].text) == ("Be kind.\nAsk why.", "4")
    assert note_first(Prompt("Be kind.", history[:1], "Say goodbye."), "SmolLM2-360M-Instruct").note == "Say goodbye."
    assert note_first(prompt, "SmolLM2-1.7B-Instruct") == prompt
