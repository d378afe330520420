"""Gradio without its memory of each page. Ours is the database, and Gradio's cost a third of a turn's CPU time.

Left alone, it rebuilds every output component at every update, and keeps a copy of them all, conversation included, for
each of the last 10,000 page loads.
"""

import os
import sys
from typing import Any

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr
from fastapi import FastAPI
from gradio.block_function import BlockFunction
from gradio.state_holder import SessionState, StateHolder

Updates = dict[Any, dict[str, Any]]
"""The properties to change, by component, in the form that the browser takes."""


class StatelessBlocks(gr.Blocks):
    """Its handlers take texts, and return or yield `Updates`."""

    def mount(self, app: FastAPI, path: str, **options: Any) -> None:
        self.max_threads = 10_000  # the queue runs no more handlers than this at once, async ones included
        self.queue(default_concurrency_limit=None, status_update_rate=10)
        self._queue.sleep_when_free = 0.003  # how often it looks for work
        self._queue.progress_update_sleep_when_free = 60  # there are no progress bars
        # After every event, it would put its last 10,000 through pandas for a monitoring page that is switched off.
        self._queue.ANALYTICS_MAX_EVENTS, self._queue.ANAYLTICS_CACHE_FREQUENCY = 1, sys.maxsize
        gr.mount_gradio_app(app, self, path, **options)
        mounted: Any = app.routes[-1]
        mounted.app.state_holder = _OneState(self)

    async def preprocess_data(self, block_fn: BlockFunction, inputs: list[Any], *_: Any, **__: Any) -> list[str]:
        self.validate_inputs(block_fn, inputs)
        return ["" if each is None else str(each) for each in inputs[: len(block_fn.inputs)]]

    async def postprocess_data(self, block_fn: BlockFunction, predictions: Any, *_: Any, **__: Any) -> list[Any]:
        if not isinstance(predictions, dict):  # a generator has ended
            return [None] * len(block_fn.outputs)
        return [{**predictions.get(each, {}), "__type__": "update"} for each in block_fn.outputs]

    def handle_streaming_diffs(
        self,
        block_fn: BlockFunction,
        data: list[Any],
        session_hash: str | None,
        run: str | None,
        final: bool,
        simple_format: bool = False,
    ) -> list[Any]:
        """Each update is sent whole. The browser applies edits to the one before in place, even if it has yet to draw it."""
        as_edits = not (final or simple_format) and run in self.pending_diff_streams.get(session_hash or "", ())
        whole = super().handle_streaming_diffs(block_fn, data, session_hash, run, final, simple_format=True)
        return [[["replace", [], each]] for each in whole] if as_edits else whole


class _OneState(StateHolder):
    """Nothing is ever put into it, so everyone can share it."""

    def __init__(self, blocks: gr.Blocks) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.set_blocks(blocks)
        self._state = SessionState(blocks)

    def __getitem__(self, session_id: str) -> SessionState:
        return self._state
