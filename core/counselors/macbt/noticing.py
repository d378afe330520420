"""The intra-session loop: what each client message adds to Basic Memory and CD Memory."""

import asyncio
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, create_model

from core.counselors import Role
from core.counselors.desk import Desk
from core.counselors.macbt.catalogue import Catalogue
from core.counselors.macbt.memory import Case, Efficacy, Insight, InsightKind, Occurrence, keep
from core.counselors.macbt.options import MACBTOptions
from core.counselors.macbt.recall import is_known
from core.llm import Chat, Prompt
from core.llm.answers import AtMost, clip
from core.overlap import mentions

NO_DISTORTION = "plain_statement"
_LONGEST_QUOTE = 300
_OWN_WORDS = 0.6


class Distilled(BaseModel):
    insight: Annotated[str, AtMost(140)]
    kind: InsightKind


class Sign(StrEnum):
    ABSENT = "absent"
    SHOWN = "shown"


class Response(BaseModel):
    attitude_shift: Sign
    feels_better: Sign
    willing_to_try: Sign


async def notice(desk: Desk[Case], options: MACBTOptions, catalogue: Catalogue) -> None:
    """Reads the messages that are new. One that tells of danger, or was handed off, is no thought to be questioned."""
    case, messages = desk.turn.memory, desk.turn.messages
    for place in range(case.read, len(messages)):
        set_aside = any({"safety", "handoff"} & each.trace.keys() for each in messages[place + 1 : place + 2])
        if messages[place].role is Role.COUNSELOR or messages[place].risk.rank or set_aside:
            continue
        steps = [_distortion(desk, catalogue, place)]
        if options.has_cd_memory:
            steps += [_insight(desk, place), *([_efficacy(desk, place)] if options.efficacy else [])]
        await asyncio.gather(*steps)
    case.read = len(messages)


async def _distortion(desk: Desk[Case], catalogue: Catalogue, place: int) -> None:
    day, said = desk.turn.day, desk.turn.messages[place].text
    offered = tuple(name for name, it in catalogue.distortions.items() if not desk.small or it.is_cued_in(said))
    if not offered:
        return
    system, examples = desk.templates.few_shot("detect", distortions=catalogue.distortions)
    prompt = Prompt(system, [*examples, Chat("user", clip(said, 1000))], max_tokens=40)
    found: Any = await desk.attempt("detect", prompt, _detection(offered))
    if found is None:
        desk.turn.memory.missed_on = day
    elif found.distortion != NO_DISTORTION:
        heard = Occurrence(
            id=f"heard-{day}-{place}", day=day, utterance=clip(said, _LONGEST_QUOTE), **found.model_dump()
        )
        keep(desk.turn.memory.occurrences, heard)
        desk.note("distortions", heard.model_dump(include={"distortion", "severity"}))


@cache
def _detection(names: tuple[str, ...]) -> type[BaseModel]:
    choices: Any = Literal.__getitem__((NO_DISTORTION, *names))
    return create_model("Detection", distortion=(choices, ...), severity=(Literal[1, 2, 3, 4, 5], ...))


async def _insight(desk: Desk[Case], place: int) -> None:
    day, said, insights = desk.turn.day, desk.turn.messages[place].text, desk.turn.memory.insights
    found = await desk.attempt(
        "insight", Prompt(desk.render("insight"), [Chat("user", clip(said, 1000))], max_tokens=90), Distilled
    )
    if not (found and found.insight) or (desk.small and not mentions(said, found.insight, _OWN_WORDS)):
        return
    if not await asyncio.to_thread(is_known, insights, found.insight, desk.language):
        keep(insights, Insight(id=f"insight-{day}-{place}", day=day, kind=found.kind, text=found.insight))
        desk.note("insights", found.insight)


async def _efficacy(desk: Desk[Case], place: int) -> None:
    day, messages = desk.turn.day, desk.turn.messages
    tried = messages[place - 1].trace if place else {}
    if not (tried.get("technique") and tried.get("target")):
        return
    system, examples = desk.templates.few_shot("efficacy")
    exchange = f"Counselor: {clip(messages[place - 1].text, 600)}\nClient: {clip(messages[place].text, 600)}"
    if found := await desk.attempt(
        "efficacy", Prompt(system, [*examples, Chat("user", exchange)], max_tokens=60), Response
    ):
        share = round(list(found.model_dump().values()).count(Sign.SHOWN) / 3, 2)
        about = {"distortion": tried["target"], "technique": tried["technique"], "efficacy": share}
        response = clip(messages[place].text, _LONGEST_QUOTE)
        keep(desk.turn.memory.efficacies, Efficacy(id=f"tried-{day}-{place}", day=day, response=response, **about))
        desk.note("efficacies", about)
