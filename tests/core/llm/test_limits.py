"""Servers that take no notice of `max_tokens`."""

import asyncio
import threading
from contextlib import suppress

import pytest

from benchmarks.model_server import Answer, tokens
from core.errors import ModelError
from core.llm import Gateway, ModelSpec, Prompt, limits
from tests.support.asking import PROMPT, Note, speak
from tests.support.script import in_turn

pytestmark = pytest.mark.anyio
MOST = limits.most_characters(PROMPT.max_tokens)


@pytest.fixture
def impatient(gateway, monkeypatch):
    """With a second in all, and no silence that a busy machine could reach."""
    monkeypatch.setattr(limits, "_TIMEOUTS_IN_ALL", 1 / 30)
    return gateway


@pytest.mark.parametrize("first", ["Hello.", "<think>Hm.</think>Hello."])
@pytest.mark.parametrize("sentence", ["And so it goes on. ", "就这样一直说下去。"])
async def test_a_message_that_never_stops_ends_at_a_whole_sentence(gateway, model, calls, first, sentence):
    model.script.answers[None] = in_turn(first, Answer(sentence, endless=True))
    await speak(gateway)
    assert await speak(gateway) == [sentence] * (MOST // len(sentence))
    assert [call.outcome for call in calls] == ["ok", "ok"]


async def test_a_sentence_that_never_stops_is_cut(gateway, model):
    model.script.answers[None] = in_turn("Hello.", Answer("and on ", endless=True))
    await speak(gateway)
    assert await speak(gateway) == [("and on " * MOST)[:MOST]]


async def test_the_bound_holds_across_breaks(gateway, model):
    parts = [Answer(f"This is try {word}. " * 150, finish=None) for word in ("one", "two", "six")]
    model.script.answers[None] = in_turn("Hello.", *parts)
    await speak(gateway)
    assert await speak(gateway) == ["This is try one. "] * 150 + ["This is try two. "] * (MOST // 17 - 150)


async def test_thinking_that_never_stops_is_an_error(gateway, model, calls):
    model.script.answers[None] = Answer("<think> Considering everything carefully", endless=True)
    with pytest.raises(ModelError, match="ran out of tokens"):
        await speak(gateway)
    assert [call.outcome for call in calls] == ["thinking"] * 2


@pytest.mark.parametrize(
    "line", ["| Day      | Bedtime  |\n|----------|----------|\n", "**睡眠：**固定起床时间。\n", "Something therapy. "]
)
async def test_a_reply_that_fills_its_tokens_is_whole(gateway, model, line):
    """The table is counted as a real tokenizer would, with a run of dashes or spaces as one token."""
    said = (line * (1000 // min(14, len(tokens(line))))).strip()
    model.script.answers[None] = said
    assert "".join(await speak(gateway, Prompt("Be kind."))) == said


async def test_a_message_that_drips_for_too_long_ends_at_a_whole_sentence(impatient, model, calls):
    model.script.answers[None] = in_turn("Hello.", Answer("I hear you. ", seconds_a_token=0.02, endless=True))
    await speak(impatient)
    assert {each.strip() for each in await speak(impatient)} == {"I hear you."}
    assert calls[-1].outcome == "overtime"


async def test_running_out_of_time_with_nothing_said_is_an_error(impatient, model, calls):
    model.script.answers[None] = Answer(" and", seconds_a_token=0.02, endless=True)
    with pytest.raises(ModelError, match="had not finished after 1 seconds"):
        await speak(impatient)
    assert [call.outcome for call in calls].count("overtime") == 1


async def test_an_unstreamed_answer_has_longer_the_more_it_may_write(models, model, calls):
    impatient = Gateway(models, ModelSpec(name="m", base_url=model.url, timeout_seconds=0.2), record=calls.append)
    model.script.answers["Note"] = Answer('{"text": "x"}', first_token_seconds=0.4)
    assert await impatient.ask("note", Prompt("Take notes.", max_tokens=4000), Note) == Note(text="x")
    model.script.answers["Note"] = Answer('{"text": "x"}', hold=threading.Event())
    with pytest.raises(ModelError, match=r"silent for 0\.22 seconds"):
        await impatient.ask("note", Prompt("Take notes.", max_tokens=50), Note)
    assert [call.outcome for call in calls] == ["ok", "timeout", "timeout", "timeout"]


@pytest.mark.parametrize("structured", [False, True])
@pytest.mark.parametrize(("status", "message"), [(200, "not a chat completion"), (500, "answered 500")])
async def test_a_line_that_never_ends_is_an_error(models, structured, status, message):
    async def answer(reader, writer):
        await reader.readuntil(b"]}")
        writer.write(b"HTTP/1.1 %d Hm\r\n\r\ndata: " % status)
        with suppress(OSError):
            while True:
                writer.write(b"a" * 2**16)
                await writer.drain()
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1") as server:
        gateway = Gateway(
            models, ModelSpec(name="m", base_url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        )
        with pytest.raises(ModelError, match=message):
            await (gateway.ask("note", PROMPT, Note) if structured else speak(gateway))
