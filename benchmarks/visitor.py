"""A participant's page without a browser. It calls the page's route, at little enough cost to run a thousand.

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


class RefusedError(Exception):
    """An HTTP status of 400 or more, with its page."""


@dataclass
class Event:
    """What came of a click or a message. `acknowledged` is whether the server said that it is stored."""

    began: float = field(default_factory=time.perf_counter)
    acknowledged: bool = False
    first_text_seconds: float | None = None
    seconds: float = 0
    error: str | None = None


class Visitor:
    """`parts` is what the page shows. One thing is done at a time; make a second visitor for a second device."""

    def __init__(self, address: str, token: str) -> None:
        self.address, self._token = address, token
        self.parts: dict[str, Any] = {"care": "", "page": "", "log": [], "below": "", "composer": ""}
        self._cookie, self._message_id, self._shown = "", "", dict[str, str]()
        self._reply: str | None = None

    @property
    def key(self) -> str:
        """Of the step that is shown, as in P-7KQ2MX/ChatStep/1."""
        found = re.search(r'data-key="([^"]*)"', self.parts["below"] or self.parts["page"])
        return html.unescape(found[1]) if found else ""

    @property
    def chatting(self) -> bool:
        return bool(self.parts["below"])

    @property
    def said(self) -> list[tuple[str, str]]:
        """Each bubble's role, user or assistant, and its text."""
        bubbles = [*self.parts["log"], *([{"role": "counselor", "html": self._reply}] if self._reply else [])]
        return [
            ("user" if each["role"] == "client" else "assistant", html.unescape(re.sub("<[^>]*>", "", each["html"])))
            for each in bubbles
        ]

    async def join(self) -> Event:
        """Follow the personal link, and load the page."""
        async with _connect(self.address) as http:
            async for _ in http.stream("GET", f"/join/{self._token}"):
                pass
            self._cookie = http.cookie
        return await self.reload()

    async def reload(self) -> Event:
        self._shown = {}
        return await self._call(action="refresh")

    async def act(self, action: str, answers: Mapping[str, str] | None = None) -> Event:
        """Press a button, such as agree, submit, start, finish, leave or refresh."""
        return await self._call(action=action, zone="UTC", answers=answers or {})

    async def save(self, answers: Mapping[str, str]) -> Event:
        """Answer some of a form, without handing it in."""
        return await self._call(action="save", answers=answers)

    async def send(self, text: str) -> Event:
        """Returns once the reply has ended. Text that is still in the box keeps its id."""
        if text != self.parts["composer"]:
            self.parts["composer"], self._message_id = text, secrets.token_hex(16)
        return await self._call(action="send", text=text, message_id=self._message_id)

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

    async def _call(self, **said: object) -> Event:
        event, rest = Event(), b""
        body = json.dumps({"key": self.key, "shown": self._shown, **said}).encode()
        try:
            async with _connect(self.address) as http:
                async for chunk in http.stream("POST", "/study/step", self._cookie, body):
                    *lines, rest = (rest + chunk).split(b"\n\n")
                    for line in lines:
                        self._draw(json.loads(line.removeprefix(b"data: ")), event)
            if self._reply is not None:
                event.error = event.error or "The stream ended early."
        except (OSError, h11.ProtocolError, RefusedError) as error:
            event.error = f"{type(error).__name__}: {error}"
        event.seconds = time.perf_counter() - event.began
        return event

    def _draw(self, update: Mapping[str, Any], event: Event) -> None:
        self._shown = update.get("shown", self._shown)
        self.parts |= update.get("regions", {})
        if update.get("failed"):
            event.error = "503 The server failed in the middle of its answer."
        if update.get("stored"):
            event.acknowledged, self.parts["composer"] = True, ""
        if "log" in update:
            kept, added = update["log"]
            self.parts["log"][kept:] = added
        if "reply" in update:
            reply = update["reply"]
            self._reply = reply and (self._reply or "")[: reply[0]] + reply[1]
            if self._reply and event.first_text_seconds is None:
                event.first_text_seconds = time.perf_counter() - event.began


class _Http:
    def __init__(self, address: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._url, self._reader, self._writer = urlsplit(address), reader, writer
        self._state, self.cookie = h11.Connection(h11.CLIENT), ""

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


@asynccontextmanager
async def _connect(address: str) -> AsyncIterator[_Http]:
    """A connection for each event, since at a person's pace the server has closed the last."""
    url = urlsplit(address)
    reader, writer = await asyncio.open_connection(url.hostname, url.port)
    try:
        yield _Http(address, reader, writer)
    finally:
        writer.close()
