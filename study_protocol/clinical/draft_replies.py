"""A draft of the next reply in a conversation that a clinician pastes in. None of its text is stored."""

import re
from dataclasses import asdict, replace
from datetime import datetime

from core.counselors import Message, Role
from core.counselors.macbt import MACBT
from core.counselors.macbt.drafting import DraftReply, draft_reply
from core.errors import InputError
from core.llm import Call, Models
from core.safety.guard import read_message
from core.safety.screen import Risk
from study_protocol.store.tables import ModelCall
from study_protocol.study import Study

LONGEST_PASTED = 50_000
_SPEAKER = re.compile(
    r"^[ \t*]*(?:(?P<client>client|patient|participant|user|来访者|患者)|counsell?or|therapist|clinician|assistant|咨询师|治疗师)[ *]*[:：]\**",
    re.IGNORECASE | re.MULTILINE,
)


def drafting_arm(study: Study) -> str | None:
    return next((arm for arm, counselor in study.design.counselors.items() if isinstance(counselor, MACBT)), None)


async def draft(study: Study, pasted: str, now: datetime) -> tuple[DraftReply, Risk]:
    """By the first MACBT arm and its model, with the highest risk that the screen finds in the client's messages."""
    name, messages, calls = drafting_arm(study) or "", _messages(pasted), list[Call]()
    if not isinstance(counselor := study.design.counselors.get(name), MACBT):
        raise InputError("This study has no MACBT arm to draft with.")
    messages = [replace(it, risk=study.screen(it.text).risk) if it.role is Role.CLIENT else it for it in messages]
    try:
        async with Models(study.design.folder) as models:
            made = await draft_reply(counselor, study.protocol.gateway(name, models, calls.append), messages)
    finally:
        with study.db.write() as session:
            session.add_all(ModelCall(at=now, **asdict(call)) for call in calls)
    text = "".join(sentence for sentence, breach in read_message(made.text) if not breach).strip()
    return replace(made, text=text), max((message.risk for message in messages), key=lambda risk: risk.rank)


def _messages(pasted: str) -> list[Message]:
    marks = list(_SPEAKER.finditer(pasted))
    if not marks or pasted[: marks[0].start()].strip():
        raise InputError("Begin each message on a new line, with “Client:” or “Counselor:”.")
    ends = [*(mark.start() for mark in marks[1:]), len(pasted)]
    said = ((mark, pasted[mark.end() : end].strip()) for mark, end in zip(marks, ends, strict=True))
    return [Message(Role.CLIENT if mark["client"] else Role.COUNSELOR, text) for mark, text in said if text]
