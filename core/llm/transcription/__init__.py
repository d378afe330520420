"""Speech to text. The audio is only ever in memory."""

import asyncio
import io
import os
import wave
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from core.errors import InputError, ModelError
from core.llm.backend import AttemptError
from core.llm.endpoint import Endpoint
from core.llm.spec import ModelSpec, WhisperSpec
from core.llm.transcription.pauses import RATE, speech_in

LONGEST_SECONDS = 60
ENDPOINT_SECONDS = 60


class Transcriber:
    """Making one blocks while a local model is downloaded and converted, so a server does it before it serves."""

    def __init__(self, spec: WhisperSpec, language: str) -> None:
        self._spec, self._language = spec, language.partition("-")[0]
        # A thread of its own, so that waiting recordings never take those that turns need.
        self._worker = ThreadPoolExecutor(1)
        self._model: Endpoint | Callable[[bytes], str]
        if spec.base_url:
            served = ModelSpec.model_validate(spec.model_dump())
            self._model = Endpoint(served, spec.name, spec.base_url, os.environ.get(spec.api_key_env))
            return
        try:
            from core.llm.transcription.whisper import Whisper
        except ModuleNotFoundError:
            raise InputError(
                "Whisper on this server needs the `voice` extra. In Counsel Lab's folder, run: "
                "uv sync --inexact --extra voice"
            ) from None
        self._model = Whisper(spec.size, self._language)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
        if isinstance(self._model, Endpoint):
            await self._model.aclose()

    async def transcribe(self, audio: bytes) -> str:
        """`audio` is 16-bit little-endian mono at `RATE`. With no speech in it, no model is asked to invent any."""
        if len(audio) % 2 or len(audio) > 2 * RATE * LONGEST_SECONDS:
            raise InputError(f"Send at most {LONGEST_SECONDS} seconds of 16-bit mono samples, at {RATE} a second.")
        pieces = await asyncio.get_running_loop().run_in_executor(self._worker, speech_in, audio)
        return ("" if self._language in ("zh", "ja") else " ").join([await self.recognize(each) for each in pieces])

    async def recognize(self, piece: bytes) -> str:
        """What the model makes of up to 30 seconds, whether or not anybody speaks."""
        if not isinstance(self._model, Endpoint):
            return await asyncio.get_running_loop().run_in_executor(self._worker, self._model, piece)
        try:
            async with asyncio.timeout(ENDPOINT_SECONDS):
                return await self._model.transcribe(_wav(piece), self._language)
        except AttemptError as error:
            raise ModelError(str(error)) from None
        except TimeoutError:
            raise ModelError(f"{self._spec.base_url} gave no transcript in {ENDPOINT_SECONDS} seconds.") from None


def _wav(audio: bytes) -> bytes:
    with wave.open(file := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(audio)
    return file.getvalue()
