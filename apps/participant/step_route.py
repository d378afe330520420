"""The one route of the participant's page: what they did goes in, and what is new on their page streams back.

The gate says who is calling. A turn is only watched from here, and runs on if the page is closed.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, StringConstraints
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse

from apps.participant.pages import Pages
from apps.participant.updates import Shown, Update
from apps.web.markup import growing_html
from apps.web.rate_limit import RateLimit
from core.errors import InputError, StorageError
from core.logs import describe, log
from core.safety.check_in import Answer
from core.safety.screen import Risk
from study_protocol.chat.accepting import was_stored
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.live import LiveTurn
from study_protocol.enrollment.links import link_to_keep
from study_protocol.lab.simulated import pilot_forms
from study_protocol.privacy import consenting
from study_protocol.safety.support import Support, answer_staff, support_for
from study_protocol.store.tables import InputMode
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form, as_shown, keep_wording
from study_protocol.timeline.steps import (
    ChatStep,
    ConsentStep,
    ContactStep,
    DebriefStep,
    FormStep,
    ReadyStep,
    RoleStep,
    Step,
    WaitStep,
)

_UNDERSTOOD = "Send JSON with an action and the step's key. A message needs an id of 16 to 64 letters and digits."


class Said(BaseModel):
    """From a page at the step `key`. `message_id` is that of the `text`, or of an earlier one that went unanswered."""

    action: str
    key: str = ""
    shown: dict[str, str] = {}
    message_id: Annotated[str, StringConstraints(pattern=r"^[0-9A-Za-z]{16,64}$")] | None = None
    text: str = ""
    input_mode: InputMode = InputMode.TYPED
    answers: dict[str, str] = {}
    zone: str | None = None
    version: str = ""


class StepRoute:
    def __init__(self, conversations: Conversations, pages: Pages) -> None:
        self._conversations, self._study, self._pages = conversations, conversations.study, pages
        self._messages = RateLimit(self._study.protocol.limits.messages_a_minute, 60)

    async def respond(self, request: Request) -> Response:
        try:
            said = Said.model_validate(json.loads(await request.body()))
        except (ValueError, RecursionError):
            said = None
        if said is None or (said.action == "send" and not said.message_id):
            return PlainTextResponse(_UNDERSTOOD, 400)
        who, shown = request.user.id, Shown(self._pages, said.shown)
        if said.action == "look":
            return JSONResponse(await self._look(who, said, shown))
        updates = self._send(who, said, shown) if said.action == "send" else self._act(who, said, shown)
        # The work is done before the response begins, so a connection that drops cannot cut it short.
        events = _as_events(await anext(updates), updates)
        return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

    async def _look(self, who: str, said: Said, shown: Shown) -> Update:
        """Whether staff have acted, or a late risk check has raised an alarm."""
        step = await self._conversations.step(who)
        care = await asyncio.to_thread(self._care_for, step)
        is_behind = care.version != said.version or (isinstance(step, ChatStep) and step.alarm)
        return {"behind": True} if is_behind else shown.care(step, care)

    async def _send(self, who: str, said: Said, shown: Shown) -> AsyncIterator[Update]:
        sent, notice = None, "too_fast"
        try:
            if await self._may_send(who, said.text):
                sent = await self._conversations.send(
                    who,
                    said.text,
                    key=said.key,
                    message_id=said.message_id,
                    input_mode=said.input_mode,
                    needs_allowance=True,
                )
                notice = "not_sent"
        except InputError:
            notice = "too_long" if said.text.strip() else ""
        stored, step, live = sent or (await self._was_stored(who, said), *await self._conversations.resume(who))
        yield {"stored": stored}
        async for update in self._follow(shown, step, live, "" if stored else notice):
            yield update

    async def _may_send(self, who: str, text: str) -> bool:
        """Past the limit, as many messages again are screened, and one that tells of a crisis goes through."""
        if self._messages.take(who):
            return True
        if self._messages.take((who, "screened")):
            with suppress(InputError):
                return (await self._conversations.screen(who, text)).risk is Risk.CRISIS
        return False

    async def _was_stored(self, who: str, said: Said) -> bool:
        return await asyncio.to_thread(was_stored, self._study, who, said.message_id)

    async def _act(self, who: str, said: Said, shown: Shown) -> AsyncIterator[Update]:
        if said.message_id:
            yield {"stored": await self._was_stored(who, said)}
        if said.action in (*Answer, "answer_staff"):
            step, live = await self._answer(who, said)
            if not isinstance(step, ChatStep):  # a form that is half filled in stays as it is
                yield shown.care(step, await asyncio.to_thread(self._care_for, step))
                return
            async for update in self._follow(shown, step, live):
                yield update
            return
        if said.action != "refresh":
            step = await self._conversations.step(who)
            if isinstance(step, FormStep):
                step = await asyncio.to_thread(as_shown, self._study, step, said.key)
            is_current = said.key == step.key
            problems = await asyncio.to_thread(self._apply, step, said) if is_current else {}
            saved = {"saved": is_current and isinstance(step, FormStep)}
            # An answer can raise a safety event, and then help is offered at once. A form that is over gives way.
            if said.action == "save" and (is_current or not said.answers):
                yield shown.care(step, await asyncio.to_thread(self._care_for, step)) | saved
                return
            if problems:
                step = await self._conversations.step(who)
                yield await self._draw(shown, step, None, problems=problems, given=said.answers) | saved
                return
        async for update in self._follow(shown, *await self._conversations.resume(who)):
            yield update

    async def _answer(self, who: str, said: Said) -> tuple[Step, LiveTurn | None]:
        """To a check-in or to staff, which can be done from any step."""
        conversations, text = (
            self._conversations,
            actions.tidy(said.answers.get("answer", ""))[: actions.LONGEST_MESSAGE],
        )
        if said.action != "answer_staff":
            return await conversations.press(
                who, Answer(said.action), said.answers.get("question", ""), said.input_mode
            )
        if text and await self._may_send(who, text):
            finding = await conversations.screen(who, text)
            await asyncio.to_thread(answer_staff, self._study, who, text, finding, conversations.clock())
        return await conversations.resume(who)

    def _apply(self, step: Step, said: Said) -> Mapping[int, str | None]:
        study, now = self._study, self._conversations.clock()
        match step, said.action:
            case ConsentStep(), "agree":
                return consenting.agree(study, step, said.answers, now, said.zone)
            case ConsentStep(), "decline":
                consenting.decline(study, step, now, said.zone)
            case FormStep(), "save" | "submit":
                given = {number: said.answers[str(number)] for number in step.order if str(number) in said.answers}
                return answer_form(study, step, given, now, submit=said.action == "submit")
            case ContactStep(), "contact":
                actions.give_contact(study, step, said.answers.get("country"), said.answers.get("details"))
            case RoleStep(), "choose":
                actions.choose_role(study, step, said.answers.get("role"))
            case ReadyStep() | WaitStep() | FormStep() | DebriefStep(), "start":
                actions.start_visit(study, step, now)
            case ChatStep(), "finish":
                actions.finish_chat(study, step, now)
            case ChatStep(), "leave":
                actions.leave_chat(study, step, now)
            case WaitStep(), "skip":
                actions.skip_to_next_day(study, step)
            case ReadyStep() | WaitStep(), "skip_to_assessment":
                actions.skip_to_assessment(study, step)
            case _, "fill":
                return pilot_forms.fill_form(study, step, said.answers, now, said.zone)
            case _, "skip_forms":
                return pilot_forms.skip_forms(study, step, said.answers, now, said.zone)
        return {}

    async def _follow(self, shown: Shown, step: Step, live: LiveTurn | None, notice: str = "") -> AsyncIterator[Update]:
        who = step.participant.id
        while live:
            yield await self._draw(shown, step, live, notice=notice)
            async for kept, more in growing_html(live.watch()):
                if isinstance(step, ChatStep):
                    yield {"reply": [kept, more]}
            if live.after or live.error:
                step = live.after or await self._conversations.step(who)
                if live.after or (isinstance(step, ChatStep) and step.owed is live.move):
                    break
            step, live = await self._conversations.resume(who)
        yield await self._draw(shown, step, notice=notice)

    async def _draw(self, shown: Shown, step: Step, live: LiveTurn | None = None, **values: object) -> Update:
        """An ordinary turn needs no database and adds one message, so it is spared the thread."""

        def draw() -> Update:
            if isinstance(step, FormStep):
                keep_wording(self._study, step)
            link = link_to_keep(self._study, step.participant.id) if isinstance(step, WaitStep | ReadyStep) else None
            return shown.step(step, self._care_for(step), live, link=link, **values)

        is_ordinary = isinstance(step, ChatStep) and not step.has_episodes and shown.has_most_of(step)
        return draw() if is_ordinary else await asyncio.to_thread(draw)

    def _care_for(self, step: Step) -> Support:
        if isinstance(step, ChatStep) and not step.has_episodes:
            return Support()
        return support_for(self._study, step.participant.id, self._conversations.clock())


async def _as_events(first: Update, rest: AsyncIterator[Update]) -> AsyncIterator[str]:
    yield _event(first)
    try:
        async for update in rest:
            yield _event(update)
    except Exception as error:
        log.error("A participant's page failed: %s", describe(error), exc_info=not isinstance(error, StorageError))
        yield _event({"failed": True})


def _event(update: Update) -> str:
    return f"data: {json.dumps(update, ensure_ascii=False)}\n\n"
