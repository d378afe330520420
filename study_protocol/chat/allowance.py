"""How much one person may write in a day. It counts only what they wrote, so it comes as soon in one arm as in another.

A participant can send `limits.messages_a_day` messages in a day's visit, however often it is reopened. A message counts
once for each 1,000 characters or part of that. What the safety layer answers is not counted, and the allowance does not
apply while a check-in is open.

A message past the allowance is still read for risk, and is stored and answered if any is found. Once a visit has had
three times as many risk checks as the allowance, only the local risk screen reads further messages. `talk` and
`simulate` have no allowance or rate limit.
"""

import asyncio
from contextlib import suppress
from itertools import zip_longest
from math import ceil

from sqlmodel import func, select

from core.counselors import Role
from core.llm import Call, Chat, Models
from core.safety.risk_check import Reading
from core.safety.screen import Finding, Risk
from study_protocol.chat.briefing import keep_calls
from study_protocol.chat.risk_checks import flagged_texts, read_risk
from study_protocol.chat.safety_stages import FLAGGED_SECONDS
from study_protocol.protocol import Protocol
from study_protocol.safety.support import conversation
from study_protocol.store.tables import ModelCall, Visit, VisitState
from study_protocol.study import Clock, Study, lock_person
from study_protocol.timeline.steps import ChatStep

CHARACTERS_A_MESSAGE = 1000
CHECKS_A_MESSAGE = 3
"""The model's risk checks go on until a visit has had this many for each message of the allowance."""


def is_used_up(protocol: Protocol, step: ChatStep) -> bool:
    """Never while a check-in is open. What the safety layer answered is not counted.

    The spending limit only pauses enrollment, so this is what bounds the cost of one person.
    """
    if step.check_in or step.visit.state is not VisitState.TALKING:
        return False
    used = sum(
        ceil(len(said.text) / CHARACTERS_A_MESSAGE)
        for said, answer in zip_longest(step.messages, step.messages[1:])
        if said.role is Role.CLIENT and not (said.is_press or (answer and answer.safety_state))
    )
    return used >= protocol.limits.messages_a_day


async def risk_in_refused(
    study: Study, models: Models, step: ChatStep, text: str, screened: Finding, clock: Clock
) -> Finding:
    """A message past the allowance is read for risk as any other is. If the model fails, the screen's finding stands."""
    reading, calls, who = Reading(), list[Call](), step.participant.id

    def may_check() -> bool:
        checks = select(func.count()).where(ModelCall.visit_id == step.visit.id, ModelCall.task == "risk")
        with study.db.read() as session:
            return session.exec(checks).one() < CHECKS_A_MESSAGE * study.protocol.limits.messages_a_day

    def keep() -> None:
        with study.db.write() as session:
            lock_person(session, who)
            if session.get(Visit, step.visit.id):  # or else erased meanwhile
                keep_calls(session, calls, step.visit, clock())

    if await asyncio.to_thread(may_check):
        said = await asyncio.to_thread(conversation, study, who, step.messages)
        flagged = flagged_texts(step.messages)
        with suppress(TimeoutError):
            async with asyncio.timeout(None if screened.risk is Risk.NONE else FLAGGED_SECONDS):
                reading = await read_risk(study, models, [*said, Chat("user", text)], flagged, calls)
        await asyncio.to_thread(keep)
    return reading.settle(screened)
