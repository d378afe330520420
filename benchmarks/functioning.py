"""How often CaiTI's response analyzer agrees with therapists: python -m benchmarks.functioning FILE [--general FILE]

The data are the CaiTI authors' (Columbia-ICSL/CaiTI_dataset), labelled by licensed psychotherapists. FILE has `text`,
`true_dimension` and `true_score`. It counts the rows whose main finding has the right dimension, and the right score,
with 95% Wilson intervals. A hash of the text splits the rows in two. Only totals on the development half may guide the
classifier, and no row may be among its examples, so near copies are counted. The held-out half is also read with the
other as `--examples`. With `--model`, a chat model is compared with the classifier on a sample of held-out rows.

The general file has a `Response` and its kind, such as Yes or Stop, under `Dimension`. None of it is truly held out:
the shortest replies are among our examples too, and its totals guided the examples of Stop.
"""

import argparse
import asyncio
import tempfile
import time
from difflib import SequenceMatcher
from pathlib import Path

import pandas as pd

from apps.cli.options import optional_model
from apps.cli.texts import main_findings
from benchmarks.screen import half, share
from core.counselors.caiti.analyzer import Analyzer
from core.counselors.caiti.dimensions import load_dimensions
from core.counselors.caiti.examples import statements
from core.counselors.caiti.wording import words
from core.llm import ModelSpec

_ALIKE = 0.85


def analyzed(table: pd.DataFrame, examples: Path | None = None, spec: ModelSpec | None = None) -> pd.DataFrame:
    found = asyncio.run(main_findings(list(table["text"]), examples, spec))
    return table.join(pd.DataFrame(found, index=table.index)[["dimension", "score"]])


def report(name: str, rows: pd.DataFrame) -> None:
    dimension, score = (share(rows[column] == rows[f"true_{column}"]) for column in ("dimension", "score"))
    print(f"{name}, {len(rows)} rows: dimension {dimension}, score {score}")


def lookalikes(texts: list[str]) -> list[str]:
    """The examples whose words are those of a row, or nearly."""
    rows = [(listed, set(listed)) for listed in map(words, texts)]
    found = []
    for example in statements():
        own = words(example.text)
        unique = set(own)
        near = (row for row, used in rows if 2 * len(unique & used) > len(unique))
        if any(SequenceMatcher(None, own, row).ratio() >= _ALIKE for row in near):
            found.append(example.text)
    return found


async def general(path: Path) -> None:
    table, analyzer = pd.read_csv(path, keep_default_na=False), Analyzer(load_dimensions())
    found = [await analyzer.classify(text) for text in table["Response"]]
    table["found"] = [next((each.general.value for each in reply if each.general), "other") for reply in found]
    right = table["found"] == table["Dimension"].str.lower()
    print(f"General replies, {len(table)} rows: {share(right)}")
    print(f"Of them, held out: {share(right[table['Response'].map(half) == 'held-out'])}")
    print(pd.crosstab(table["Dimension"], table["found"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("statements", type=Path, metavar="FILE")
    parser.add_argument("--general", type=Path, metavar="FILE")
    parser.add_argument("--model", help="Compare this chat model with the local result, on a sample of held-out rows.")
    parser.add_argument("--base-url")
    parser.add_argument("--sample", type=int, default=30)
    options = parser.parse_args()
    table = pd.read_csv(options.statements, keep_default_na=False)
    held_out = table["text"].map(half) == "held-out"
    if spec := optional_model(options.model, options.base_url):
        sample = table[held_out].sample(options.sample, random_state=0)
        report("No chat model", analyzed(sample))
        report(options.model, analyzed(sample, spec=spec))
        return
    analyzed(table.head(1))
    start = time.process_time()
    results = analyzed(table)
    print(f"{1000 * (time.process_time() - start) / len(table):.1f} ms of CPU time a row")
    for name, rows in ("Whole", results), ("Development", results[~held_out]), ("Held out", results[held_out]):
        report(name, rows)
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder) / "examples.csv"
        table[~held_out].to_csv(own, index=False)
        report("Held out, with the other half as examples", analyzed(table[held_out], own))
    print(f"Examples that are nearly a row: {len(lookalikes(list(table['text'])))}")
    if options.general:
        asyncio.run(general(options.general))


if __name__ == "__main__":
    main()
