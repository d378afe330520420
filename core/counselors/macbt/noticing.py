"""The intra-session loop: what each client message adds to Basic Memory and CD Memory."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import BaseModel

from core.counselors import Message, Role
from core.counselors.macbt.catalogue import NO_TECHNIQUE, Catalogue, Sentence, answers_for, efficacy_of
from core.counselors.macbt.memory import Efficacy, Insight, InsightKind, MACBTMemory, Occurrence, keep, quoted
from core.counselors.macbt.navigator import CbtStage
from core.counselors.macbt.options import MACBTOptions
from core.counselors.prompting import Prompter
from core.llm.answers import AtMost
from core.text.sentences import sentences_in

_MESSAGES_READ = 8


class NewInsight(BaseModel):
    text: Sentence
    kind: InsightKind


class Distilled(BaseModel):
    insights: Annotated[list[NewInsight], AtMost(4)]


async def notice(prompter: Prompter[MACBTMemory], options: MACBTOptions, catalogue: Catalogue) -> None:
    """Reads the messages that are new, but for those that the safety layer answered."""
    case, messages = prompter.turn.memory, prompter.turn.messages
    for place in range(case.read, len(messages)):
        answered_by_safety = any("safety" in it.trace for it in messages[place + 1 : place + 2])
        if messages[place].role is Role.COUNSELOR or answered_by_safety:
            continue
        key, recent = f"{prompter.turn.day}-{place}", messages[max(0, place + 1 - _MESSAGES_READ) : place + 1]
        steps = [_distortions(prompter, catalogue, recent, key)]
        if options.has_cd_memory:
            steps.append(_insights(prompter, recent, key))
            if options.efficacy and any(it.trace.get("stage") == CbtStage.RESTRUCTURING for it in recent[-2:-1]):
                steps.append(_efficacy(prompter, catalogue, recent, key))
        await asyncio.gather(*steps)
    case.read = len(messages)


async def _distortions(
    prompter: Prompter[MACBTMemory], catalogue: Catalogue, recent: Sequence[Message], key: str
) -> None:
    case, day, said = prompter.turn.memory, prompter.turn.day, recent[-1]
    if answer := await prompter.ask("detect", answers_for(catalogue).detection, messages=recent):
        mildest_first = sorted(answer.distortions, key=lambda it: it.severity)
        found = {it.distortion: (it.quote, it.severity) for it in mildest_first}
    else:
        case.missed_on, found = day, {} if said.risk.rank else dict(_cued(said.text, catalogue))
    for name, (quote, severity) in found.items():
        about = {"distortion": name, "severity": severity}
        words = quoted(quote, [said.text]) or quoted(said.text, [said.text])
        keep(case.occurrences, Occurrence(id=f"heard-{key}-{name}", day=day, utterance=words, cued=not answer, **about))
        prompter.note("distortions", about)


def _cued(said: str, catalogue: Catalogue) -> Iterator[tuple[str, tuple[str, int]]]:
    """A cue is weak evidence, so it gets the lowest severity."""
    for sentence in sentences_in(said):
        yield from ((name, (sentence, 1)) for name, it in catalogue.distortions.items() if it.is_cued_in(sentence))


async def _insights(prompter: Prompter[MACBTMemory], recent: Sequence[Message], key: str) -> None:
    turn = prompter.turn
    answer = await prompter.ask("insight", Distilled, messages=recent, case=turn.memory.corrected(turn.corrections))
    for number, found in enumerate(answer.insights if answer else (), 1):
        if found.text and all(found.text != each.text for each in turn.memory.insights):
            keep(turn.memory.insights, Insight(id=f"insight-{key}-{number}", day=turn.day, **found.model_dump()))
            prompter.note("insights", found.text)


async def _efficacy(prompter: Prompter[MACBTMemory], catalogue: Catalogue, recent: Sequence[Message], key: str) -> None:
    """A technique takes several turns. Scored before it is over, it would be taken for a failure and dropped."""
    turn = prompter.turn
    case = turn.memory.corrected(turn.corrections)
    found = await prompter.ask("efficacy", answers_for(catalogue).response, messages=recent, case=case)
    if found and found.technique != NO_TECHNIQUE and found.state == "over":
        about = {"distortion": found.distortion, "technique": found.technique, "efficacy": efficacy_of(found)}
        response = quoted(recent[-1].text, [recent[-1].text])
        keep(turn.memory.efficacies, Efficacy(id=f"tried-{key}", day=turn.day, response=response, **about))
        prompter.note("efficacies", about)
