"""The participant's page, which is the same for everyone and holds nothing about an arm or the debrief.

Gradio lays it out, and its events stay in the browser. What the page shows comes from `participant/step_route.py`.
"""

import os

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr
from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from apps.participant.frame import Frame
from apps.participant.pages import CSS, SCRIPT, Pages


def study_chat(title: str, pages: Pages) -> FastAPI:
    """An app to mount. As such it is never started, and so neither is Gradio's queue, which polls every millisecond."""
    app = FastAPI(openapi_url=None)
    gr.mount_gradio_app(
        app,
        _lay_out(title, pages),
        "/",
        theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css=CSS,
        footer_links=[],
        run_history=False,
        show_error=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
    )
    app.add_middleware(Frame, pages=pages)
    app.add_middleware(GZipMiddleware, compresslevel=6)  # Gradio compresses its files, but not the page
    return app


def _lay_out(title: str, pages: Pages) -> gr.Blocks:
    blocks = gr.Blocks(title=title, analytics_enabled=False, fill_width=True)
    with blocks, gr.Column(elem_id="frame"):
        _region("care")
        _region("page")
        log = gr.Chatbot(
            label=pages.text["conversation"],
            show_label=False,
            height=None,
            autoscroll=False,  # follow.js does it
            buttons=[],
            latex_delimiters=[],
            group_consecutive_messages=False,
            elem_id="log",
        )
        below = _region("below")
        _region("tools", pages.render("tools"))
        composer = gr.Textbox(
            label=pages.text["message_label"],
            placeholder=pages.text["message_placeholder"],
            submit_btn=pages.text["send"],
            show_label=False,
            container=False,
            max_lines=6,
            elem_id="composer",
        )
        below.input(None, None, log, js="() => [study.bubbles()]", trigger_mode="multiple", show_progress="hidden")
        composer.submit(None, js="() => study.send()", trigger_mode="multiple", show_progress="hidden")
    return blocks


def _region(name: str, html: str = "") -> gr.HTML:
    template = f'<div class="region" data-name="{name}"></div>'
    return gr.HTML(html, html_template=template, js_on_load=SCRIPT, apply_default_css=False, elem_id=name)
