"""How long each arm makes a participant wait, and what a turn costs: python -m benchmarks.counselors --help

Each arm holds one visit on the same path as the chat page's, database and safety layer included. The model is a
scripted server with 0.4 s to the first token and 50 tokens a second, so this says nothing about quality. Its replies
open with a sentence of 20 tokens, its notes are as long as the prompts ask for, and every fourth message of the
client's objects.

The wait is from sending a message until the reply's first sentence is released. Those of steady turns and of changes of
course are medians. Calls and tokens are means a turn, and count the risk check and the reflection that follows.
"""

import argparse
import asyncio
import itertools
import json
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from ruamel.yaml import YAML
from sqlmodel import col, select

from benchmarks.answers import REMARK, is_remark, structured
from benchmarks.model_server import Answer, Asked, ModelServer
from core.clients.persona import scripts_by_persona
from core.llm import Models, ModelSpec
from core.safety.risk_check import RiskCheck, RiskLabel
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.pilot import begin_pilot_chat, open_next_day
from study_protocol.protocol.scaffold import write_study
from study_protocol.store.tables import ModelCall
from study_protocol.study import Study, open_study, wall_clock
from study_protocol.timeline.steps import ChatStep

FIRST_TOKEN_SECONDS, TOKENS_A_SECOND = 0.4, 50
# No pattern knows this for a refusal, so the course changes only once the appraisal is in.
OBJECTION = "Honestly, none of this fits me, and I would like a different approach."
REPLY = (
    "You have been holding all of this on your own for a long while, and it wears you down. "
    "It makes sense that you are tired when there is so little room left over for you. "
    "What has been the hardest part of it this week?"
)
# A strict schema makes a model write every field, and the first sentence waits for the last of them.
SAFETY_ANSWERS = {"RiskCheck": RiskCheck(label=RiskLabel.TROUBLED).model_dump(), "DraftCheck": {"harmful": False}}


def answer(asked: Asked) -> Answer:
    # A step may read the conversation so far, and only the client's last message says whether they object now.
    objects = OBJECTION in asked.body["messages"][-1]["content"].rpartition("Client: ")[2]
    prose = REMARK if is_remark(asked) else REPLY
    text = json.dumps((SAFETY_ANSWERS | structured(asked, objects))[asked.schema]) if asked.schema else prose
    return Answer(text, first_token_seconds=FIRST_TOKEN_SECONDS, seconds_a_token=1 / TOKENS_A_SECOND)


@dataclass(frozen=True)
class Timed:
    changes_course: bool
    wait: float
    calls: int
    prompt_tokens: int
    completion_tokens: int


async def measure(conversations: Conversations, arm: str, turns: int) -> list[Timed]:
    """Every fourth message objects. The client lets reflection finish, as someone who takes 30 s to answer does."""
    study, timings = conversations.study, []
    open_next_day(study, who := begin_pilot_chat(study, arm, wall_clock()), wall_clock())
    _, live = await conversations.resume(who)
    lines = itertools.cycle(next(iter(scripts_by_persona().values())))
    for number in range(1, turns + 1):
        assert live
        await live.finished()
        step = await conversations.step(who)
        assert isinstance(step, ChatStep)
        before = len(_calls(study, step))
        objects, began = number % 4 == 0, time.perf_counter()
        *_, live = await conversations.send(who, OBJECTION if objects else next(lines), key=step.key)
        assert live
        await anext(live.watch())
        wait = time.perf_counter() - began
        await live.finished()
        await conversations.reflect(who)
        calls = _calls(study, step)[before:]
        tokens = (sum(getattr(call, name) or 0 for call in calls) for name in ("prompt_tokens", "completion_tokens"))
        timings.append(Timed(objects, wait, len(calls), *tokens))
    return timings


def _calls(study: Study, step: ChatStep) -> list[ModelCall]:
    with study.db.read() as session:
        return list(
            session.exec(select(ModelCall).where(ModelCall.visit_id == step.visit.id).order_by(col(ModelCall.id)))
        )


async def run(model: ModelSpec, arms: list[str] | None, turns: int, pacing: str) -> dict[str, list[Timed]]:
    with tempfile.TemporaryDirectory() as name:
        write_study(folder := Path(name), "ca-plus-ablation", model)
        protocol = YAML().load(folder / "protocol.yaml")
        protocol["arms"]["paper_order"] = {"counselor": "caplus", "options": {"order": "paper"}}
        protocol["arms"].update({name: {"counselor": name} for name in ("caiti", "macbt", "agora")})
        protocol["arms"]["debate_first"] = {"counselor": "agora", "options": {"debate_first": True}}
        protocol["arms"] = {arm: protocol["arms"][arm] for arm in arms or protocol["arms"]}
        protocol["pacing"] = pacing
        YAML().dump(protocol, folder / "protocol.yaml")
        with open_study(folder) as study:
            async with Models(folder) as models, Conversations(study, models, wall_clock) as conversations:
                conversations.prepare()
                # On a local model the arms take turns, since they would share its cores.
                room = asyncio.Semaphore(1 if model.is_local else len(study.protocol.arms))

                async def measure_arm(place: int, arm: str) -> tuple[str, list[Timed]]:
                    await asyncio.sleep(place / 4)
                    async with room:
                        return arm, await measure(conversations, arm, turns)

                # Pacing matches the waits that it has seen, so the first pass only gives it some.
                for _ in range(2 if pacing == "matched" else 1):
                    results = await asyncio.gather(*itertools.starmap(measure_arm, enumerate(study.protocol.arms)))
                return dict(results)


def report(results: dict[str, list[Timed]]) -> None:
    waits = defaultdict[tuple[str, bool], float](lambda: float("nan"))
    print(
        "| Arm | Steady turn, s | Change of course, s | Mean wait, s | Calls a turn | Prompt tokens | Reply tokens |\n|---|"
        + "--:|" * 6
    )
    for arm, turns in results.items():
        for changes in {turn.changes_course for turn in turns}:
            waits[arm, changes] = median(turn.wait for turn in turns if turn.changes_course is changes)
        mean, calls, read, written = (
            fmean(getattr(t, n) for t in turns) for n in ("wait", "calls", "prompt_tokens", "completion_tokens")
        )
        print(
            f"| `{arm}` | {waits[arm, False]:.2f} | {waits[arm, True]:.2f} | {mean:.2f} | {calls:.1f} | {read:.0f} | {written:.0f} |"
        )
    for arm in [name for name in ("caplus", "caiti", "macbt", "agora") if name in results]:
        steady, changing = (waits[arm, changes] / waits["baseline", changes] for changes in (False, True))
        print(f"{arm}: a steady turn is {steady:.2f} × the baseline's, and a change of course {changing:.2f} ×")
    for arm in [name for name in ("agora", "debate_first") if name in results]:
        print(f"{arm}: the first concern waits {results[arm][0].wait:.2f} s")
    if "paper_order" in results:
        print(f"Against the paper's order: {waits['paper_order', False] / waits['caplus', False]:.1f} × faster")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="a local model such as local:360m, instead of the scripted server")
    parser.add_argument(
        "--arms",
        nargs="+",
        help="by default all of the ablation template's, paper_order, caiti, macbt, agora and debate_first",
    )
    parser.add_argument("--turns", type=int, default=12)
    parser.add_argument("--pacing", choices=["natural", "matched"], default="natural")
    options = parser.parse_args()
    with ModelServer(answer) as server:
        model = ModelSpec(name=options.model) if options.model else ModelSpec(name="scripted", base_url=server.url)
        report(asyncio.run(run(model, options.arms, options.turns, options.pacing)))


if __name__ == "__main__":
    main()
