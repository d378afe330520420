"""CaiTI's reasoners against therapists' labels: python -m benchmarks.reasoners FOLLOW_UPS CBT [--model M]

The files are the follow-up and CBT answers of the CaiTI authors' data set (Columbia-ICSL/CaiTI_dataset). The sample is
seeded, with as many valid as invalid answers, so that always giving one verdict scores 50%. No verdict counts as wrong.
"""

import argparse
import asyncio
from pathlib import Path
from random import Random

from core.counselors import Memory, Setting, Turn, caiti
from core.counselors.caiti.listening import follow_up_is_valid, stage_is_valid
from core.counselors.caiti.state import STAGES
from core.counselors.prompting import Prompter, Prompts
from core.files.tables import Row, read_table
from core.llm import Gateway, Models, ModelSpec

ANSWERS = ("Unhelpful Thoughts (CBT_Stage1)", "Challenge (CBT_Stage2)", "Another Way (CBT_Stage3)")
LABELS = ("Unhelpful Thoughts Label", "Challenge Label", "Another Way Label")


def sample(file: Path, label: str, each: int) -> list[tuple[Row, bool]]:
    """The label 0 means valid."""
    rows, chance = [row for row in read_table(file, [label]).rows if row[label].strip()], Random(0)
    groups = {valid: [row for row in rows if (float(row[label]) == 0) is valid] for valid in (True, False)}
    size = min(each, *map(len, groups.values()))
    return [(row, valid) for valid, group in groups.items() for row in chance.sample(group, size)]


def show(name: str, verdicts: list[tuple[bool | None, bool]]) -> None:
    right = [
        f"{sum(said is truth is valid for said, truth in verdicts)} of {len(verdicts) // 2}" for valid in (True, False)
    ]
    share = sum(said is truth for said, truth in verdicts) / len(verdicts)
    print(f"| {name} | {' | '.join(right)} | {share:.0%} | {sum(said is None for said, _ in verdicts)} |", flush=True)


async def measure(follow_ups: Path, cbt: Path, spec: ModelSpec, each: int) -> None:
    print("| Reasoner | Valid, passed | Invalid, caught | Right | No verdict |\n|---|--:|--:|--:|--:|")
    async with Models() as models:
        prompts = Prompts(Path(caiti.__file__).with_name("prompts"), Setting())
        prompter = Prompter(Turn(Gateway(models, spec), Memory()), prompts)
        rows = sample(follow_ups, "Follow-up Response Score", 2 * each)
        topic, said, more = "Dimension", "Original Response", "Follow-up Response"
        show(
            "follow-up",
            [(await follow_up_is_valid(prompter, row[topic], row[said], row[more]), valid) for row, valid in rows],
        )
        for stage, name in enumerate(STAGES):
            verdicts = [
                (
                    await stage_is_valid(prompter, row["Statement"], [row[answer] for answer in ANSWERS[: stage + 1]]),
                    valid,
                )
                for row, valid in sample(cbt, LABELS[stage], each)
            ]
            show(name, verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("follow_ups", type=Path)
    parser.add_argument("cbt", type=Path)
    parser.add_argument("--model", default="local:1.7b")
    parser.add_argument("--base-url")
    parser.add_argument(
        "--each", type=int, default=9, help="answers of each kind a stage, and twice as many follow-ups"
    )
    given = parser.parse_args()
    # In a study a small model is not asked, and this is how to tell whether it should be.
    model = ModelSpec(name=given.model, base_url=given.base_url, small=False)
    asyncio.run(measure(given.follow_ups, given.cbt, model, given.each))
