"""The closing CBT: a summary, the client's choice of dimension, and then recognize, challenge and reframe."""

import re

from core.counselors.caiti.analyzer import General
from core.counselors.caiti.plain import command_in, plainly
from core.counselors.caiti.reasoners import STAGES, stage_is_valid
from core.counselors.caiti.speaker import Speaker, Speech
from core.counselors.caiti.state import Phase, Place, Scored, worst
from core.overlap import mentions
from core.safety.script import clauses

MOST_TO_CHOOSE_FROM = 5
_ORDINALS = ("1|first|第?一", "2|two|second|第?二", "3|three|third|第?三", "4|four|fourth|第?四", "5|five|fifth|第?五")
_REFUSING = re.compile(r"\bnot\b|n't|不")
_LONGEST_CHOICE = 30


def troubles(caiti: Speaker) -> list[Scored]:
    """The gravest first. What goes to the safety layer is no matter for a self-help exercise."""
    found, dimensions = (
        [each for each in caiti.today() if each.score and not caiti.is_risk(each)],
        caiti.screening.dimensions,
    )
    return sorted(found, key=lambda it: (-it.score, -dimensions[it.dimension].importance))[:MOST_TO_CHOOSE_FROM]


async def summarize(caiti: Speaker) -> Speech:
    caiti.place = Place(phase=Phase.CHOOSING, concerns=(offered := troubles(caiti)))
    listed = [f"({number}) {caiti.topic(each)}" for number, each in enumerate(offered, 1)]
    yield caiti.say("summary", topics=listed) if offered else caiti.say("nothing_stood_out")


async def choose(caiti: Speaker, reply: str) -> Speech:
    offered, reading = caiti.place.concerns, await caiti.screening.read(reply, None)
    if caiti.desk.turn.alarm:
        yield caiti.end("get_help")
        return
    wanted = " ".join(clause for clause in clauses(reply) if not _REFUSING.search(clause))
    named = [each for each in offered if mentions(reply, caiti.topic(each), share=1)]
    chosen = [each for each in named if mentions(wanted, caiti.topic(each), share=1)]
    for each, words in zip(offered, _ORDINALS, strict=False) if len(reply) <= _LONGEST_CHOICE else ():
        chosen += [each] * bool(re.search(rf"(?<![a-z\d])(?:{words})(?![a-z\d])", wanted))
    declined = bool(command_in(reply)) or (General.NO in reading.generals and plainly(General.NO, reply))
    if not (declined or named):
        told = [
            each
            for each in reading.scored
            if not caiti.is_risk(each) and (each.score or each.dimension in worst(offered))
        ]
        chosen += [worst(offered).get(each.dimension, each) for each in told]
        chosen += offered if General.YES in reading.generals and len(offered) == 1 else []
    if chosen:
        caiti.place = Place(phase=Phase.CBT, concerns=chosen[:1])
        own_words = _follow_up_on(caiti, chosen[0]) or ("" if chosen[0].question else chosen[0].said)
        yield caiti.say("situation", topic=caiti.topic(chosen[0]), said=own_words) + caiti.say(STAGES[0])
    elif not declined and caiti.first_try("choose"):
        yield caiti.say("choose_again")
    else:
        yield caiti.end("no_exercise")


async def take_step(caiti: Speaker, reply: str) -> Speech:
    place, concern = caiti.place, caiti.place.concerns[0]
    stage = STAGES[len(place.cbt_answers)]
    if command_in(reply):
        yield caiti.end("no_exercise")
        return
    valid = await _judged(caiti, concern, stage, reply)
    caiti.desk.turn.trace["cbt"] = {"dimension": concern.dimension, "stage": stage, "said": reply, "valid": valid}
    if valid is False and caiti.first_try("guide"):
        async for sentence in caiti.speak(f"{stage}_guide", concern, 2, reply, earlier=place.cbt_answers):
            yield sentence
        yield caiti.say(f"{stage}_again")
    elif valid is False:
        yield caiti.end("seek_help")
    elif stage == STAGES[-1]:
        yield caiti.end("exercise_done" if valid else "exercise_over")
    else:
        place.cbt_answers, place.retried = [*place.cbt_answers, reply], set()
        yield caiti.say(STAGES[len(place.cbt_answers)])


async def _judged(caiti: Speaker, concern: Scored, stage: str, reply: str) -> bool | None:
    """A small model's verdicts are near chance, and nobody should be told on its word that they have failed."""
    if not caiti.desk.is_small(f"{stage}_reasoner"):
        situation = f"{caiti.name(concern)}. {concern.told} {_follow_up_on(caiti, concern)}"
        return await stage_is_valid(caiti.desk, situation, [*caiti.place.cbt_answers, reply])
    says_nothing = all(each.general for each in await caiti.screening.analyzer.analyze(reply))
    return False if says_nothing and len(reply) <= _LONGEST_CHOICE // 2 else None


def _follow_up_on(caiti: Speaker, concern: Scored) -> str:
    told = (message.trace.get("follow_up", {}) for message in reversed(caiti.desk.turn.messages))
    return next(
        (it["said"] for it in told if it.get("dimension") == concern.dimension and it["valid"] is not False), ""
    )
