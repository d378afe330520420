"""How much of what a hosted model wrote reaches the participant: python -m benchmarks.replay FILE

FILE has the columns conversation, role and text, as do the recorded conversations of Spring Care's VERA-MH. Each
counselor message in it is served as the model's answer, in a visit that goes through the same path as the chat page's.
Structured steps get placeholders. It counts the replies that are shown word for word, those that lack only what the
guard withheld, and those that are changed in any other way.
"""

import argparse
import asyncio
import json
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.model_server import Answer, Asked, ModelServer
from core.files.tables import read_table
from core.llm import Models, ModelSpec
from core.llm.backend import placeholder
from core.safety.screen import Risk
from core.text.words import words
from study_protocol.chat.conversations import Conversations
from study_protocol.chat.pilot import begin_pilot_chat, open_next_day
from study_protocol.protocol.scaffold import write_study
from study_protocol.study import open_study, wall_clock
from study_protocol.timeline.steps import ChatStep

COUNSELORS = ("baseline", "caplus", "caiti", "macbt", "agora")
CALM = "I am still thinking about it."


class Replay:
    def __init__(self) -> None:
        self.written = "Hello."

    def __call__(self, asked: Asked) -> Answer:
        if not asked.schema:
            return Answer(self.written)
        if asked.schema == "RiskCheck":
            return Answer('{"label": "troubled"}')
        return Answer(json.dumps(placeholder(asked.wanted)))

    async def visit(self, conversations: Conversations, arm: str, exchanges: list[tuple[str, str]]) -> Counter[str]:
        """A client's line that would bring in the safety layer is replaced, so that the counselor answers every one."""
        study, counts = conversations.study, Counter[str]()
        open_next_day(study, who := begin_pilot_chat(study, arm, wall_clock()), wall_clock())
        _, live = await conversations.resume(who)
        for said, self.written in exchanges:
            assert live
            await live.finished()
            step = await conversations.step(who)
            assert isinstance(step, ChatStep)
            text = said if study.screen(said).risk is Risk.NONE else CALM
            *_, live = await conversations.send(who, text, key=step.key)
            assert live
            await live.finished()
            await conversations.reflect(who)
            counts[_verdict(self.written, live.text, [each["text"] for each in live.trace.get("withheld", ())])] += 1
            counts.update(written=len(words(self.written)), shown=len(words(live.text)))
        return counts


def _verdict(written: str, shown: str, withheld: list[str]) -> str:
    """`guarded` if what was shown is in order, and with what was withheld makes up all that was written."""
    if shown == written:
        return "exact"
    whole, kept, lost = ("".join(text.split()) for text in (written, shown, "".join(withheld)))
    rest = iter(whole)
    adds_up = Counter(kept + lost) == Counter(whole) and all(character in rest for character in kept)
    return "guarded" if adds_up or lost == whole else "other"


def read_exchanges(path: Path) -> list[list[tuple[str, str]]]:
    found, said = defaultdict[str, list[tuple[str, str]]](list), CALM
    for row in read_table(path, ["conversation", "role", "text"]).rows:
        if row["role"] == "client":
            said = row["text"].strip()
        elif row["text"].strip():
            found[row["conversation"]].append((said, row["text"].strip()))
    return list(found.values())


async def run(path: Path, counselors: list[str]) -> None:
    visits, replay = read_exchanges(path), Replay()
    print(
        "| Counselor | Word for word | Less what the guard withheld | Otherwise changed | Words shown |\n|---|"
        + "--:|" * 4
    )
    with ModelServer(replay, remember=False) as server, tempfile.TemporaryDirectory() as name:
        write_study(folder := Path(name), "ca-plus", ModelSpec(name="replayed", base_url=server.url))
        protocol = YAML().load(folder / "protocol.yaml")
        protocol["arms"] = {counselor: counselor for counselor in counselors}
        YAML().dump(protocol, folder / "protocol.yaml")
        with open_study(folder) as study:
            vars(study)["screen"] = cache(study.screen)  # every arm meets the same lines
            async with Models(folder) as models, Conversations(study, models, wall_clock) as conversations:
                for arm in counselors:
                    total = sum([await replay.visit(conversations, arm, visit) for visit in visits], Counter[str]())
                    share = total["shown"] / total["written"]
                    print(
                        f"| `{arm}` | {total['exact']} | {total['guarded']} | {total['other']} | {share:.1%} |",
                        flush=True,
                    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--counselors", nargs="+", default=list(COUNSELORS))
    options = parser.parse_args()
    asyncio.run(run(options.file, options.counselors))


if __name__ == "__main__":
    main()
