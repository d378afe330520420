"""Changing the page that Gradio or Streamlit serves, before the browser runs any of it."""

from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class Rewritten:
    """The body of each answer to a request that `is_page` goes through `change`."""

    def __init__(self, app: ASGIApp, is_page: Callable[[Scope], bool], change: Callable[[bytes], bytes]) -> None:
        self._app, self._is_page, self._change = app, is_page, change

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not self._is_page(scope):
            await self._app(scope, receive, send)
            return
        del MutableHeaders(scope=scope)["accept-encoding"]

        async def send_changed(message: Message) -> None:
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["content-length"]
            elif body := message.get("body"):
                message["body"] = self._change(body)
            await send(message)

        await self._app(scope, receive, send_changed)
