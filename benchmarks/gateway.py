"""The CPU time that one call costs the process that makes it: python -m benchmarks.gateway

A call has a prompt of 60 messages and an answer of 60 tokens, either streamed or structured. The scripted server runs
in a process of its own, over plain HTTP on loopback. Expect more over TLS, where each token wakes the process to be
buffered.
"""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import time
from multiprocessing.connection import Connection

from pydantic import BaseModel

from benchmarks.model_server import Answer, Asked, ModelServer, tokens
from core.llm import Chat, Gateway, Models, ModelSpec, Prompt

MESSAGES, CHUNKS = 60, 60
SAID = "I kept thinking about the letter from my landlord, and I could not get to sleep until three. " * 2
PROSE = "".join(
    tokens("".join(f"That was night {n} of it, and you still got up for work. " for n in range(9)))[:CHUNKS]
)


class Note(BaseModel):
    text: str


def script(asked: Asked) -> Answer:
    text = json.dumps({"text": "".join(tokens(PROSE)[: CHUNKS - 5])}) if asked.schema else PROSE
    return Answer(text, first_token_seconds=0.3, seconds_a_token=float(asked.body["model"]))


def serve(pipe: Connection) -> None:
    """In a process of its own, which reports its CPU time whenever it is asked."""
    with ModelServer(script, remember=False) as server:
        pipe.send(server.url)
        while pipe.recv():
            pipe.send(time.process_time())


async def converse(gateway: Gateway, name: str, calls: int, structured: bool) -> None:
    """As in a visit, each prompt has two messages that the last did not."""
    roles = itertools.cycle(("assistant", "user"))
    history = [Chat(next(roles), f"{name} {n} {SAID}") for n in range(MESSAGES + 2 * calls)]  # type: ignore[arg-type]
    for turn in range(calls):
        prompt = Prompt(SAID * 10, history[2 * turn : 2 * turn + MESSAGES], f"{turn} {SAID}")
        if structured:
            await gateway.ask("note", prompt, Note)
        else:
            async for _ in gateway.speak("reply", prompt):
                pass


async def measure(pipe: Connection, url: str, at_once: int, calls: int, pace: float) -> None:
    async with Models() as models:
        gateway = Gateway(models, ModelSpec(name=str(pace), base_url=url, max_concurrent=at_once))
        for structured in (False, True):
            await converse(gateway, "warm", 1, structured)
            pipe.send(True)
            theirs, ours, began = pipe.recv(), time.process_time(), time.perf_counter()
            await asyncio.gather(*(converse(gateway, f"{structured}{n}", calls, structured) for n in range(at_once)))
            pipe.send(True)
            ours, theirs = (
                1000 * each / at_once / calls for each in (time.process_time() - ours, pipe.recv() - theirs)
            )
            print(
                f"{'ask  ' if structured else 'speak'} {at_once:3} at once: {ours:5.1f} CPU ms a call "
                f"(the scripted server {theirs:4.1f}), {time.perf_counter() - began:4.1f} s in all"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--at-once", type=int, nargs="+", default=[30, 200, 600])
    parser.add_argument("--calls", type=int, default=3, help="in a row, by each caller")
    parser.add_argument("--seconds-a-token", type=float, default=0.02)
    options = parser.parse_args()
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    url = ours.recv()
    for at_once in options.at_once:
        asyncio.run(measure(ours, url, at_once, options.calls, options.seconds_a_token))


if __name__ == "__main__":
    main()
