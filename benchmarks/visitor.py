"""A participant's page without a browser. It speaks Gradio's own protocol, at little enough cost to run a thousand.

visitor = Visitor("http://127.0.0.1:7860", token)
await visitor.join()
await visitor.reach_chat()
event = await visitor.send("Hello")
"""

import asyncio
import html
import json
import re
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import h11

_PARTS = "care", "page", "log", "below", "composer", "shown"
_LAYOUTS: dict[str, "_Layout"] = {}


class RefusedError(Exception):
    """An HTTP status of 400 or more, with its page."""


@dataclass
class Event:
    """What came of a click or a message. `acknowledged` is whether the box was emptied, which says that it is stored."""

    began: float = field(default_factory=time.perf_counter)
    acknowledged: bool = False
    first_text_seconds: float | None = None
    seconds: float = 0
    error: str | None = None


@dataclass(frozen=True)
class _Layout:
    """The page's handlers by what sets them off, each with the parts that it draws."""

    handlers: dict[tuple[str, str], tuple[int, list[str]]]

    @classmethod
    def read(cls, config: Mapping[str, Any]) -> "_Layout":
        names = {each["id"]: each["props"].get("elem_id") or "shown" for each in config["components"]}
        return cls(
            {
                ("" if kind == "load" else names[part], kind): (each["id"], [names[out] for out in each["outputs"]])
                for each in config["dependencies"]
                for part, kind in each["targets"]
            }
        )


class Visitor:
    """`parts` is what the page shows. One thing is done at a time; make a second visitor for a second device."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self._token = address, token
        self.parts: dict[str, Any] = dict.fromkeys(_PARTS, "") | {"log": []}
        self._cookie, self._session = "", secrets.token_hex(6)

    @property
    def key(self) -> str:
        """Of the step that is shown, as in P-7KQ2MX/ChatStep/1."""
        found = re.search(r'data-key="([^"]*)"', self.parts["below"] or self.parts["page"])
        return html.unescape(found[1]) if found else ""

    @property
    def chatting(self) -> bool:
        return bool(self.parts["shown"])

    @property
    def said(self) -> list[tuple[str, str]]:
        """Each bubble's role, user or assistant, and its text."""
        texts = ((each["role"], each["content"][0]["text"]) for each in self.parts["log"])
        return [
            (role, html.unescape(re.sub("<[^>]*>", "", text))) for role, text in texts if 'class="writing"' not in text
        ]

    async def join(self) -> Event:
        """Follow the personal link, and load the page."""
        async with _connect(self.address) as http:
            await http.fetch("GET", f"/join/{self._token}")
            self._cookie = http.cookie
            if self.address not in _LAYOUTS:
                _LAYOUTS[self.address] = _Layout.read(json.loads(await http.fetch("GET", "/chat/config", self._cookie)))
        self._layout = _LAYOUTS[self.address]
        return await self.reload()

    async def reload(self) -> Event:
        return await self._call(("", "load"))

    async def act(self, action: str, answers: Mapping[str, str] | None = None) -> Event:
        """Press a button, such as agree, submit, start, finish, leave or refresh."""
        said = {"action": action, "key": self.key, "zone": "UTC", "answers": answers or {}}
        return await self._call(("page", "click"), said=said)

    async def save(self, answers: Mapping[str, str]) -> Event:
        """Answer some of a form, without handing it in."""
        return await self._call(("page", "input"), said={"key": self.key, "answers": answers})

    async def send(self, text: str) -> Event:
        """Returns once the reply has ended."""
        self.parts["composer"] = text
        return await self._call(("composer", "submit"), [text, self.parts["shown"]])

    def answers(self) -> dict[str, str]:
        """The first choice or lowest mark for each question on the page, and 30 for a number."""
        given: dict[str, str] = {}
        for tag in re.findall(r"<(?:input|textarea)\b[^>]*>", self.parts["page"]):
            has = dict(re.findall(r'(\w+)="([^"]*)"', tag))
            by_kind = {"radio": has.get("value"), "range": has.get("min"), "text": "30"}
            if "name" in has:
                given.setdefault(has["name"], by_kind.get(has.get("type", "")) or "Nothing to add.")
        return given

    async def go_on(self) -> Event:
        """Fill in the page, and press its first button."""
        if not (action := re.search(r'data-action="(agree|submit|contact|choose|start)"', self.parts["page"])):
            raise RuntimeError(f"There is no way on from {self.key}.")
        return await self.act(action[1], self.answers())

    async def reach_chat(self) -> None:
        """Consent, answer what is asked, start the day's visit, and hear the opening."""
        while not self.chatting:
            key, event = self.key, await self.go_on()
            if event.error or self.key == key:
                raise RuntimeError(f"Stuck at {key}: {event.error or 'the answers were refused'}")

    async def _call(self, trigger: tuple[str, str], data: list[str] | None = None, said: object = None) -> Event:
        (number, outputs), event = self._layout.handlers[trigger], Event()
        call = {"data": data or [], "event_data": said, "fn_index": number, "session_hash": self._session}
        try:
            async with _connect(self.address) as http:
                await http.fetch("POST", "/chat/gradio_api/queue/join", self._cookie, json.dumps(call).encode())
                stream = http.stream("GET", f"/chat/gradio_api/queue/data?session_hash={self._session}", self._cookie)
                await self._follow(stream, outputs, event)
        except (OSError, h11.ProtocolError, RefusedError) as error:
            event.error = f"{type(error).__name__}: {error}"
            self._session = secrets.token_hex(6)  # or the next stream would begin with the rest of this one
        event.seconds = time.perf_counter() - event.began
        return event

    async def _follow(self, stream: AsyncIterator[bytes], outputs: list[str], event: Event) -> None:
        """A handler's first message is whole, those after it are edits, and its last is whole again."""
        rest, drawn, before = b"", None, len(self.said)
        event.error = "The stream ended early."
        async for chunk in stream:
            *lines, rest = (rest + chunk).split(b"\n\n")
            for message in (json.loads(line.removeprefix(b"data: ")) for line in lines):
                kind, output = message["msg"], message.get("output", {})
                if kind == "unexpected_error" or message.get("success") is False:
                    event.error = str(output.get("error") or message.get("message") or "The handler failed.")
                elif kind in ("process_generating", "process_completed"):
                    whole = drawn is None or kind == "process_completed"
                    drawn = output["data"] if whole else list(map(_edited, drawn or [], output["data"]))
                    self._draw(dict(zip(outputs, drawn, strict=True)), event, before)
                    event.error = None if kind == "process_completed" else event.error

    def _draw(self, drawn: Mapping[str, Any], event: Event, bubbles_before: int) -> None:
        for name, value in drawn.items():
            if isinstance(value, dict) and "value" not in value:
                continue
            self.parts[name] = value["value"] if isinstance(value, dict) else value
            event.acknowledged |= name == "composer" and self.parts[name] == ""
        if event.first_text_seconds is None and len(log := self.parts["log"]) > bubbles_before:
            last = log[-1]
            if last["role"] == "assistant" and 'class="writing"' not in last["content"][0]["text"]:
                event.first_text_seconds = time.perf_counter() - event.began


def _edited(value: Any, edits: list[list[Any]]) -> Any:
    """In place, unlike Gradio's own client, which copies the whole conversation each time."""
    root = [value]
    for action, path, new in edits:
        holder: Any = root
        steps: list[Any] = [0, *path]
        last = steps.pop()
        for step in steps:
            holder = holder[step]
        if action == "delete":
            del holder[last]
        elif action == "add" and isinstance(holder, list):
            holder.insert(last, new)
        else:
            holder[last] = holder[last] + new if action == "append" else new
    return root[0]


class _Http:
    def __init__(self, address: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._url, self._reader, self._writer = urlsplit(address), reader, writer
        self._state, self.cookie = h11.Connection(h11.CLIENT), ""

    async def fetch(self, method: str, path: str, cookie: str = "", body: bytes = b"") -> bytes:
        return b"".join([chunk async for chunk in self.stream(method, path, cookie, body)])

    async def stream(self, method: str, path: str, cookie: str = "", body: bytes = b"") -> AsyncIterator[bytes]:
        headers = {"Host": self._url.netloc, "Cookie": cookie, "Content-Type": "application/json"}
        request = h11.Request(
            method=method, target=self._url.path + path, headers=[*headers.items(), ("Content-Length", str(len(body)))]
        )
        self._writer.write(self._state.send(request) + body)
        self._state.send(h11.Data(data=body))
        self._state.send(h11.EndOfMessage())
        status, refusal = 0, b""
        while not isinstance(part := self._state.next_event(), h11.EndOfMessage):
            if part is h11.NEED_DATA:
                self._state.receive_data(await self._reader.read(1 << 16))
            elif isinstance(part, h11.Response):
                status = part.status_code
                self.cookie = dict(part.headers).get(b"set-cookie", b"").decode().partition(";")[0]
            elif isinstance(part, h11.Data) and status >= 400:
                refusal += part.data
            elif isinstance(part, h11.Data):
                yield bytes(part.data)
        if status >= 400:
            raise RefusedError(f"{status} {html.unescape(refusal.decode())}")
        if self._state.their_state is h11.DONE:
            self._state.start_next_cycle()


@asynccontextmanager
async def _connect(address: str) -> AsyncIterator[_Http]:
    """A connection for each event, since at a person's pace the server has closed the last."""
    url = urlsplit(address)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    try:
        yield _Http(address, reader, writer)
    finally:
        writer.close()
