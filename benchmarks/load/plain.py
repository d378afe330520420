"""The yardstick: a `gradio.ChatInterface` with default settings, which streams from the same model and stores nothing."""

import json
import multiprocessing
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from multiprocessing.connection import Connection
from typing import Any

import aiohttp
import psutil

_SESSION = "onevisitor"


def _serve(parent: Connection, model_url: str) -> None:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    import gradio

    async def reply(message: str, history: list[dict[str, Any]]) -> AsyncIterator[str]:
        said = [{"role": each["role"], "content": each["content"][0]["text"]} for each in history]
        body = {"model": "scripted", "stream": True, "messages": [*said, {"role": "user", "content": message}]}
        text = ""
        async with aiohttp.request("POST", f"{model_url}/chat/completions", json=body) as response:
            async for line in response.content:
                for choice in json.loads(line[5:])["choices"] if line.startswith(b"data: {") else ():
                    if piece := choice["delta"].get("content"):
                        yield (text := text + piece)

    parent.send(gradio.ChatInterface(reply).launch(prevent_thread_lock=True, quiet=True)[1])
    parent.recv()


class PlainChatbot:
    """Sets off each handler that a browser would, as the page's configuration chains them."""

    def __init__(self, process: psutil.Process, http: aiohttp.ClientSession, config: dict[str, Any]) -> None:
        self._process, self._http, self._handlers = process, http, config["dependencies"]
        self._values = {each["id"]: each["props"].get("value") for each in config["components"]}
        ids = {each["type"]: each["id"] for each in config["components"]}
        self._box, self._log = ids["textbox"], ids["chatbot"]
        self.other_cpu_seconds = 0.0
        """Spent in the handlers around the reply's own, which empty the box and copy the history about."""

    def cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    async def send(self, text: str) -> None:
        self._values[self._box], before = text, len(self._values[self._log])
        await self._fire(self._box, "submit")
        assert [each["role"] for each in self._values[self._log][before:]] == ["user", "assistant"]

    async def _fire(self, component: int, event: str) -> None:
        for handler in self._handlers:
            if [component, event] in handler["targets"]:
                await self._run(handler)

    async def _run(self, handler: dict[str, Any]) -> None:
        cpu, output = self.cpu_seconds(), await self._call(handler)
        if not handler["types"]["generator"]:
            self.other_cpu_seconds += self.cpu_seconds() - cpu
        for component, value in zip(handler["outputs"], output["data"], strict=True):
            self._values[component] = value.get("value", self._values[component]) if isinstance(value, dict) else value
        for state in output.get("changed_state_ids", ()):
            await self._fire(state, "change")
        for following in self._handlers:
            if following["trigger_after"] == handler["id"]:
                await self._run(following)

    async def _call(self, handler: dict[str, Any]) -> Any:
        data = [self._values[each] for each in handler["inputs"]]
        call = {"data": data, "fn_index": handler["id"], "session_hash": _SESSION}
        async with self._http.post(
            f"gradio_api/{'queue/join' if handler['queue'] else 'run/predict'}", json=call
        ) as sent:
            answer = await sent.json()
        if not handler["queue"]:
            return answer
        async with self._http.get(f"gradio_api/queue/data?session_hash={_SESSION}") as stream:
            messages = [json.loads(each[5:]) for each in (await stream.read()).split(b"\n\n") if each]
        [done] = [each for each in messages if each["msg"] == "process_completed"]
        assert done["success"], done
        return done["output"]


@asynccontextmanager
async def plain_chatbot(model_url: str) -> AsyncIterator[PlainChatbot]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    (process := context.Process(target=_serve, args=(theirs, model_url), daemon=True)).start()
    theirs.close()
    try:
        async with (
            aiohttp.ClientSession(ours.recv(), raise_for_status=True, timeout=aiohttp.ClientTimeout()) as http,
            http.get("config") as config,
            http.get(f"gradio_api/heartbeat/{_SESSION}"),
        ):
            yield PlainChatbot(psutil.Process(process.pid), http, await config.json())
    finally:
        process.kill()
