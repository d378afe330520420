"""The participant's pages. Every handler learns who is calling from the cookie, and draws that person's next step."""

import asyncio
import heapq
import os
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr
from fastapi import FastAPI

from apps.participant.frame import Frame
from apps.participant.pages import CSS, SCRIPT, Bubble, Pages, bubble
from apps.participant.stateless import StatelessBlocks, Updates
from apps.web.rate_limit import RateLimit
from core.counselors import Role
from core.errors import InputError, StorageError
from core.logs import describe, log
from core.safety.screen import Risk
from study_protocol.chat.accepting import screen_message
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.live import LiveTurn
from study_protocol.enrollment.links import link_to_keep
from study_protocol.safety.support import Support, support_for
from study_protocol.store.tables import Account, VisitState
from study_protocol.timeline import actions
from study_protocol.timeline.steps import (
    ChatStep,
    ConsentStep,
    ContactStep,
    FormStep,
    ReadyStep,
    RoleStep,
    Step,
    WaitStep,
)

SECONDS_BETWEEN_UPDATES = 0.1
Problems = Mapping[int, str | None]


class StudyChat:
    """The layout is the same for everyone, and holds nothing about an arm or the debrief."""

    def __init__(self, conversations: Conversations, pages: Pages) -> None:
        self._conversations, self._study, self._pages = conversations, conversations.study, pages
        self._messages = RateLimit(self._study.protocol.limits.messages_a_minute, 60)
        self._blocks = StatelessBlocks(title=self._study.protocol.title, analytics_enabled=False, fill_width=True)
        with self._blocks:
            self._lay_out()
            self._wire()

    def mount(self, app: FastAPI, path: str) -> None:
        fonts = ["system-ui", "sans-serif"]
        self._blocks.mount(
            app,
            path,
            theme=gr.themes.Base(font=fonts, font_mono=["monospace"]),
            css=CSS,
            footer_links=[],
            run_history=False,
            show_error=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=False,
            pwa=False,
        )
        app.add_middleware(Frame, path=f"{path}/", pages=self._pages)

    def _lay_out(self) -> None:
        def region(name: str, html: str = "") -> gr.HTML:
            template = '<div class="region"></div>'
            return gr.HTML(html, html_template=template, js_on_load=SCRIPT, apply_default_css=False, elem_id=name)

        text = self._pages.text
        with gr.Column(elem_id="frame"):
            region("header", self._pages.render("header", signed_in=True, in_chat=True))
            self._care = region("care")
            self._page = region("page")
            self._log = gr.Chatbot(
                label=text["conversation"],
                show_label=False,
                height=None,
                autoscroll=False,  # follow.js does it
                buttons=[],
                latex_delimiters=[],
                group_consecutive_messages=False,
                visible=False,
                elem_id="log",
            )
            self._below = region("below")
            region("tools", self._pages.render("tools"))
            self._composer = gr.Textbox(
                label=text["message_label"],
                placeholder=text["message_placeholder"],
                submit_btn=text["send"],
                show_label=False,
                container=False,
                max_lines=6,
                visible=False,
                elem_id="composer",
            )
        self._shown = gr.Textbox(visible="hidden", container=False)

    def _wire(self) -> None:
        quiet: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
        outputs = [self._care, self._page, self._log, self._below, self._composer, self._shown]
        self._blocks.load(self.show, None, outputs, **quiet)
        gr.on([self._page.click, self._below.click], self.act, None, outputs, trigger_mode="multiple", **quiet)
        self._care.select(self.look, None, outputs, trigger_mode="multiple", **quiet)
        self._page.input(self.save, None, self._care, trigger_mode="always_last", **quiet)
        self._composer.submit(self.send, [self._composer, self._shown], outputs, trigger_mode="multiple", **quiet)

    async def show(self, request: gr.Request) -> AsyncIterator[Updates]:
        with self._telling_if_unsaved():
            async for updates in self._follow(*await self._conversations.resume(_who(request))):
                yield updates

    async def act(self, event: gr.EventData, request: gr.Request) -> AsyncIterator[Updates]:
        with self._telling_if_unsaved():
            who = _who(request)
            step, said = await self._conversations.step(who), event._data
            problems = await asyncio.to_thread(self._apply, step, said) if said.get("key") == step.key else {}
            if problems:
                yield self._draw(await self._conversations.step(who), await self._care_for(step), problems=problems)
                return
            async for updates in self._follow(*await self._conversations.resume(who)):
                yield updates

    async def save(self, event: gr.EventData, request: gr.Request) -> Updates:
        """An answer can raise a safety event, and then help is offered at once."""
        with self._telling_if_unsaved():
            step, said = await self._conversations.step(_who(request)), event._data
            if said.get("key") == step.key:
                await asyncio.to_thread(self._apply, step, {**said, "action": "save"})
            return {self._care: self._draw_care(step, await self._care_for(step))}

    async def look(self, event: gr.EventData, request: gr.Request) -> AsyncIterator[Updates]:
        with self._telling_if_unsaved():
            step = await self._conversations.step(_who(request))
            care = await self._care_for(step)
            if care.version == event._data.get("version") and not (isinstance(step, ChatStep) and step.alarm):
                yield {self._care: self._draw_care(step, care)}
            else:
                async for updates in self.show(request):
                    yield updates

    async def send(self, text: str, shown: str, request: gr.Request) -> AsyncIterator[Updates]:
        """The box is emptied only once the message is committed."""
        with self._telling_if_unsaved():
            who, (key, _, seen) = _who(request), shown.rpartition("#")
            if text.strip() and not await self._may_send(who, text):
                async for updates in self._follow(*await self._conversations.resume(who), "too_fast"):
                    yield updates
                return
            try:
                stored, step, live = await self._conversations.send(
                    who, text, key=key, message_id=f"{seen}/{hash(text)}"
                )
                notice = "" if stored or not text.strip() else "not_sent"
            except InputError:
                stored, notice = False, "too_long" if text.strip() else ""
                step, live = await self._conversations.resume(who)
            async for updates in self._follow(step, live, notice):
                if stored:
                    updates[self._composer]["value"], stored = "", False
                yield updates

    @contextmanager
    def _telling_if_unsaved(self) -> Iterator[None]:
        """Nothing is drawn again, so what was typed stays on the page. queue.js knows the title."""
        try:
            yield
        except gr.Error:
            raise
        except Exception as error:
            log.error("A participant's page failed: %s", describe(error), exc_info=not isinstance(error, StorageError))
            raise gr.Error(self._pages.text["not_saved"], title="not_saved", print_exception=False) from None

    async def _may_send(self, who: str, text: str) -> bool:
        """Past the limit, as many messages again are screened, and one that tells of a crisis goes through."""
        if self._messages.take(who):
            return True
        if self._messages.take((who, "screened")):
            with suppress(InputError):
                return (await asyncio.to_thread(screen_message, self._study, text)).risk is Risk.CRISIS
        return False

    def _apply(self, step: Step, said: Mapping[str, Any]) -> Problems:
        study, now = self._study, self._conversations.clock()
        match step, said.get("action"):
            case ConsentStep(), "agree" | "decline" as choice:
                actions.decide_consent(study, step, now, agreed=choice == "agree", time_zone=said.get("zone"))
            case FormStep(), "save" | "submit" as choice:
                given = {int(number): value for number, value in said["answers"].items()}
                return actions.answer_form(study, step, given, now, submit=choice == "submit")
            case ContactStep(), "contact":
                actions.give_contact(study, step, said["answers"].get("country"), said["answers"].get("details"))
            case RoleStep(), "choose":
                actions.choose_role(study, step, said["answers"].get("role"))
            case ReadyStep(), "start":
                actions.start_visit(study, step, now)
            case ChatStep(), "finish":
                actions.finish_chat(study, step, now)
            case ChatStep(), "leave":
                actions.leave_chat(study, step, now)
            case WaitStep(), "skip":
                actions.skip_to_next_day(study, step)
        return {}

    async def _follow(self, step: Step, live: LiveTurn | None, notice: str = "") -> AsyncIterator[Updates]:
        """Only watches. The turn runs on if the page is closed."""
        who = step.participant.id
        while live:
            drawn = self._draw(step, await self._care_for(step), live, notice=notice)
            earlier = drawn[self._log]["value"][:-1]
            yield drawn
            async for _ in live.watch():
                if isinstance(step, ChatStep):
                    yield {self._log: {"value": [*earlier, self._live_bubble(live)]}}
                    await asyncio.sleep(SECONDS_BETWEEN_UPDATES)
            if live.error:
                step = await self._conversations.step(who)
                if isinstance(step, ChatStep) and step.owed is live.move:
                    break
            step, live = await self._conversations.resume(who)
        link = await asyncio.to_thread(link_to_keep, self._study, who) if isinstance(step, WaitStep) else None
        yield self._draw(step, await self._care_for(step), notice=notice, link=link)

    def _draw(
        self,
        step: Step,
        care: Support,
        live: LiveTurn | None = None,
        *,
        problems: Problems | None = None,
        notice: str = "",
        link: str | None = None,
    ) -> Updates:
        drawn: Updates = {
            self._care: self._draw_care(step, care, live),
            self._page: {"value": self._pages.step(step, problems=problems or {}, link=link)},
        }
        if not isinstance(step, ChatStep):
            return drawn | {
                self._log: {"visible": False, "value": []},
                self._below: {"value": ""},
                self._composer: {"visible": False},
                self._shown: {"value": ""},
            }
        return drawn | {
            self._log: {"visible": True, "value": self._bubbles(step, care, live)},
            self._below: {"value": self._pages.render("below_chat", step=step, waiting=bool(live), notice=notice)},
            self._composer: {"visible": step.visit.state is VisitState.TALKING},
            self._shown: {"value": f"{step.key}#{len(step.messages)}"},
        }

    def _draw_care(self, step: Step, care: Support, live: LiveTurn | None = None) -> dict[str, str]:
        """In the chat, staff's messages are among the others. A risk check that is still out may yet raise an alarm."""
        messages = step.messages[: live.position if live else None] if isinstance(step, ChatStep) else ()
        html = self._pages.render(
            "care",
            care=care,
            chatting=isinstance(step, ChatStep),
            checking=any(message.check_pending for message in messages),
            replies=[message for message in messages[-3:] if message.role is Role.COUNSELOR],
        )
        return {"value": html}

    async def _care_for(self, step: Step) -> Support:
        return await asyncio.to_thread(support_for, self._study, step.participant.id, self._conversations.clock())

    def _bubbles(self, step: ChatStep, care: Support, live: LiveTurn | None) -> list[Bubble]:
        said = [
            (each.sent_at, bubble(each.role, each.text)) for each in step.messages[: live.position if live else None]
        ]
        from_staff = [(each.at, self._pages.staff_bubble(each.text or "")) for each in care.messages]
        bubbles = [shown for _, shown in heapq.merge(said, from_staff, key=lambda timed: timed[0])]
        return [*bubbles, self._live_bubble(live)] if live else bubbles

    def _live_bubble(self, live: LiveTurn) -> Bubble:
        return bubble(Role.COUNSELOR, live.text) if live.text else self._pages.writing_bubble()


def _who(request: gr.Request) -> str:
    """The gate has read the cookie of this very request, and lets only participants through."""
    assert request.request
    account: Account = request.request.scope["user"]
    return account.id
