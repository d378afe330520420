"""DC2: the case conceptualization, the counseling records, and the phase that follows from them."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Message, Role
from core.counselors.caplus.desk import CONTEXT_MESSAGES, Desk
from core.counselors.caplus.memory import Case, Progress, Record, Section
from core.knowledge import Phase
from core.llm.answers import AtMost, clip
from core.overlap import content_words, mentions
from core.sentences import split_sentences

NOTES_A_SECTION = 3


class Finding(BaseModel):
    note: Annotated[str, AtMost(120)]
    section: Section


class ProfileUpdate(BaseModel):
    findings: Annotated[list[Finding], AtMost(3)]


class RecordUpdate(BaseModel):
    summary: Annotated[str, AtMost(360)]
    progress: Progress


class CumulativeSummary(BaseModel):
    summary: Annotated[str, AtMost(600)]


async def update_documents(desk: Desk, new: Sequence[Message]) -> None:
    """The paper's UpdateDocuments, over the last ten messages or all the `new` ones if there are more."""
    case, messages = desk.case, desk.turn.messages[-max(CONTEXT_MESSAGES, len(new)) :]
    said = [message.text for message in new if message.role is Role.CLIENT]
    if not said:
        return
    case.record.rounds += len(said)
    case.record.quote = max(
        case.record.quote, *(clip(text, 240) for text in said), key=lambda text: len(content_words(text))
    )
    told = " ".join(message.text for message in desk.turn.messages if message.role is Role.CLIENT)
    if update := await desk.ask("profile", ProfileUpdate, messages):
        for finding in update.findings:
            # A note that shares no word with the client is invention, and would move the phase on too soon.
            if content_words(finding.note) & content_words(told) and _grounded(desk, finding.note, told):
                _file(case, finding)
    if record := await desk.ask("record", RecordUpdate, messages):
        case.record.summary = _grounded(desk, record.summary, told) or case.record.summary
        case.record.progress = record.progress


def _grounded(desk: Desk, text: str, source: str) -> str:
    """Of a small model's notes, only the sentences that keep close to their source. Invention would be recalled for days."""
    complete, rest = split_sentences(text)
    return "".join(each for each in (*complete, rest) if not desk.small or mentions(source, each, share=0.4)).strip()


def _file(case: Case, finding: Finding) -> None:
    if not any(finding.note in notes for notes in case.profile.values()) and not any(
        mentions(note, finding.note) for note in case.profile.get(finding.section, [])
    ):
        first, *later = [*case.profile.get(finding.section, []), finding.note]
        case.profile[finding.section] = [first, *later[1 - NOTES_A_SECTION :]]


async def close_record(desk: Desk) -> None:
    """Fold today's record into the cumulative summary. A visit where the client said nothing leaves no record."""
    case, record = desk.case, desk.case.record
    if record.rounds:
        record.day = desk.turn.day
        today = record.summary or f"“{record.quote}”"
        if not case.cumulative_summary:
            case.cumulative_summary = today
        elif merged := await desk.ask("summary", CumulativeSummary, [], today=today):
            case.cumulative_summary = (
                _grounded(desk, merged.summary, f"{case.cumulative_summary} {today}") or case.cumulative_summary
            )
        case.last_visit = record
    case.record = Record()


def determine_phase(case: Case, middle_at: float) -> Phase:
    """The paper's phase rule. Ending needs a whole visit's record behind it, and a setback leads back out of it."""
    if case.completeness < middle_at:
        return Phase.INITIAL
    met = case.last_visit is not None and case.last_visit.progress is Progress.GOALS_MET
    return Phase.ENDING if met else Phase.MIDDLE
