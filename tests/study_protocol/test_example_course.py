"""A model-written course, replayed with the notes and plans that were written for it."""

import json
import re
from pathlib import Path

import pytest

from tests.support.people import come_back, finish, hear, in_chat, say
from tests.support.script import in_turn

RECORDED = Path(__file__).parents[1] / "support/answers/example_course"
MESSAGE = re.compile(r"(?m)^\*\*(Client|CA\+)\*\*\n\n((?:>.*\n)+)")


def by(speaker, text):
    return [re.sub(r"(?m)^> ?", "", quoted).strip() for who, quoted in MESSAGE.findall(text) if who == speaker]


@pytest.mark.anyio
async def test_it_is_shown_word_for_word_and_day_three_knows_day_one(make_study, converse, model):
    page = RECORDED.with_suffix(".md").read_text("utf-8")
    notes = json.loads(RECORDED.with_suffix(".json").read_text("utf-8"))
    model.script.answers |= {name: in_turn(*answers) for name, answers in {None: by("CA+", page), **notes}.items()}
    conversations = converse(study := make_study(arms={"only": "caplus"}))
    who, turns = in_chat(study), []
    for day in page.split("\n## Day")[1:]:
        turns.append(await (come_back if turns else hear)(conversations, who))
        for text in by("Client", day):
            turns.append(await say(conversations, who, text))
            prompt = [asked.prompt for asked in model.asked if not asked.schema][-1]
            await conversations.reflect(who)
        turns.append(await finish(conversations, who))
        await conversations.reflect(who)

    assert [turn.text for turn in turns] == by("CA+", page) and len(turns) == 13
    assert not any("fallbacks" in turn.trace for turn in turns)
    known = "day 3 of 3", "Flatmate Josie", "12 January", "they let me in by mistake", "unless they do: Imani's dad"
    assert [each for each in known if each not in prompt] == []
