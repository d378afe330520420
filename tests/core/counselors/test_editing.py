import pytest

from core.counselors.editing import Editor
from core.sentences import split_sentences

pytestmark = pytest.mark.anyio
FINDING = "Studies found that 70% of patients slept better after keeping a fixed waking time."


async def edited(text, **settings):
    async def draft():
        complete, rest = split_sentences(text)
        for sentence in filter(None, [*complete, rest]):
            yield sentence

    return "".join([sentence async for sentence in Editor(**settings).edit(draft())]).strip()


@pytest.mark.parametrize(
    ("draft", "shown"),
    [
        ("That hurts. When was it? And why? Tell me.", "That hurts. When was it?"),
        ("One. Two. Three. Four. Five. Six. And you? Or not?", "One. Two. Three. Four. And you?"),
        ('That hurts.\n\n"It does," you say.\nYou: yes?', "That hurts."),
        ("I've been awake since I lost my job. I feel for you. Why?", "I feel for you. Why?"),
        ("That hurts. Here are some ideas:\n1. Walk.\n2. Rest.", "That hurts."),
        ("[Reflect, then ask.]\nThe client is sad. That hurts.", "That hurts."),
        ("That hurts. Let's wrap up for today. What else?", "That hurts. What else?"),
        ("I am Albert Ellis. I'm a real person. That hurts.", "That hurts."),
        (
            'You tell yourself "I am a human, I slip." That helps.',
            'You tell yourself "I am a human, I slip." That helps.',
        ),
        ("Research shows this works for 90% of people. It will help you sleep.", "It may help you sleep."),
        ("研究表明这很有效。这一定会帮到你。", "这也许能帮到你。"),
    ],
)
async def test_a_draft_is_held_to_its_prompt(draft, shown):
    assert await edited(draft) == shown


async def test_a_claim_stands_only_as_far_as_the_knowledge_base_supports_it():
    claim = "Studies found that 70% of patients slept better with a fixed waking time."
    assert await edited(claim, evidence=[FINDING]) == claim
    assert await edited(claim.replace("70", "95"), evidence=[FINDING]) == ""


async def test_the_last_messages_question_is_not_asked_again():
    question = "Can you tell me more about what you are going through?"
    assert (
        await edited(f"That hurts. {question} Who knows?", earlier=[f"I see. {question}"]) == "That hurts. Who knows?"
    )


async def test_an_opening_is_not_used_twice_running():
    draft, earlier = "I'm sorry to hear that. It sounds like you are worn out.", ["It sounds like a lot."]
    assert await edited(draft, earlier=earlier) == draft
    assert await edited(draft, earlier=[*earlier, "I'm sorry to hear it."]) == "You are worn out."
