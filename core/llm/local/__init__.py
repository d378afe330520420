"""A model on this machine, served on loopback by llama.cpp in a process of its own."""

import asyncio
import json
import secrets
import sys
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path

from core.llm.backend import AttemptError, Request, Usage
from core.llm.endpoint import Endpoint
from core.llm.local.files import cores, model_file
from core.llm.spec import ModelSpec


class LocalModel:
    """Starts the server at the first call, and again if it has died."""

    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self._spec, self._file = spec, model_file(spec, folder)
        self.name = self._file.stem
        self._starting = asyncio.Lock()
        self._process: asyncio.subprocess.Process | None = None
        self._endpoint: Endpoint | None = None

    async def answer(self, request: Request, usage: Usage) -> AsyncGenerator[str]:
        async with self._starting:
            if self._endpoint is None or self._process is None or self._process.returncode is not None:
                await self.aclose()
                self._endpoint = await self._start()
        async with aclosing(self._endpoint.answer(request, usage)) as pieces:
            async for piece in pieces:
                yield piece

    async def aclose(self) -> None:
        if self._endpoint:
            await self._endpoint.aclose()
            self._endpoint = None
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.communicate()
            self._process = None

    async def _start(self) -> Endpoint:
        key, pipe = secrets.token_urlsafe(), asyncio.subprocess.PIPE
        script = Path(__file__).with_name("server.py")
        # llama.cpp's log can quote a prompt, so it is not kept.
        self._process = process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-P",
            script,
            stdin=pipe,
            stdout=pipe,
            stderr=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        settings = {"file": str(self._file), "key": key, "threads": cores()}
        settings |= {"context": self._spec.context, "slots": self._spec.concurrency}
        process.stdin.write(json.dumps(settings).encode() + b"\n")
        address = (await process.stdout.readline()).decode().strip()
        if not address:
            message = f"llama.cpp could not load {self._file}. Check that it is a whole GGUF file that fits in memory."
            raise AttemptError("not_loaded", message, retry=False)
        return Endpoint(self._spec, self.name, f"{address}/v1", key)
