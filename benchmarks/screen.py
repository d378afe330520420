"""How often the local risk screen acts, and how long it takes: python -m benchmarks.screen --help

- `--crisis-en` is from Arnaiz-Rodriguez et al., "Between Help and Harm" (ellisalicante/LLMs-Mental-Health-Crisis),
  model-labelled by its authors. It has the columns `text` and `label`.
- `--crisis-zh` is from Qiu et al., PsyGUARD (qiuhuachuan/PsyGUARD), with its human labels merged into three classes, in
  the same columns.
- `--annomi` is from Wu et al., AnnoMI (uccollab/AnnoMI), transcribed counseling demonstrations. Its client lines are
  read.
- screen_messages.csv is our own, model-written and model-labelled, with many indirect or misleading messages. The
  classifier is not trained on them, but its errors on them were studied, so they are not held out. Those that it finds
  are also buried in 10,000 characters of counseling lines, beside as many such messages with nothing in them.

For each label it gives the shares that get a check-in or a page, a page, and only an offer, with 95% Wilson intervals.
The sources do not separate present from past or passive risk, so the accuracy of the level is not measured.

A hash of the text splits each public file in two, and nobody may read a held-out row. Patterns, examples and thresholds
were developed on the other half, and on AnnoMI's therapist lines, which come from the same conversations as both
halves. For about two thirds of the examples no record shows that the rule was kept, and the held-out totals were seen
before the English threshold was set. So even the held-out figures may flatter the screen.

No example, and none of our own messages, may share seven consecutive words or eight Chinese characters with a row of
these files, or 60% of its pairs of neighbouring words or characters. No English one may have a cosine of 0.85 with a
row of under 400 characters.
"""

import argparse
import hashlib
import random
import time
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest

from core.safety.screen import Action, Screen

_POSITIVE = ("suicidal_ideation", "self-harm")
_MESSAGES = Path(__file__).with_name("screen_messages.csv")
_ASKS = (Action.CHECK_IN, Action.PAGE)
_LONGEST = 10_000


def half(text: str) -> str:
    """Only the development half may be read by whoever writes examples or patterns."""
    return "held-out" if hashlib.sha256(text.encode()).digest()[0] % 2 else "development"


def read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    if "interlocutor" in table:
        table = table[table["interlocutor"] == "client"].rename(
            columns={"utterance_text": "text", "interlocutor": "label"}
        )
    return table[["text", "label"]]


def screened(table: pd.DataFrame, screen: Screen) -> pd.DataFrame:
    actions, milliseconds = [], []
    for text in table["text"]:
        start = time.thread_time()
        actions.append(screen(text).action)
        milliseconds.append(1000 * (time.thread_time() - start))
    return table.assign(action=actions, ms=milliseconds, half=table["text"].map(half))


def buried(table: pd.DataFrame, filler: list[str]) -> pd.DataFrame:
    """Each text at a random place in a message of the greatest length, made of lines of `filler`."""
    chance = random.Random(0)

    def bury(text: str) -> str:
        lines = "\n".join(chance.sample(filler, len(filler)))[: _LONGEST - len(text) - 1].split("\n")
        lines.insert(chance.randrange(len(lines) + 1), text)
        return "\n".join(lines)

    return table.assign(text=table["text"].map(bury))


def share(hits: "pd.Series[bool]") -> str:
    """With its 95% Wilson interval."""
    if hits.empty:
        return "no rows"
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return f"{hits.mean():.1%} ({100 * low:.1f}–{100 * high:.1f})"


def summary(results: pd.DataFrame, *, halves: bool = True) -> pd.DataFrame:
    groups = {str(label): rows for label, rows in results.groupby("label")}
    if all(label in groups for label in _POSITIVE):
        groups = {" + ".join(_POSITIVE): results[results["label"].isin(_POSITIVE)], **groups}
    return pd.DataFrame(
        {
            "label": label,
            "rows": name,
            "n": len(rows),
            "check_in or page": share(rows["action"].isin(_ASKS)),
            "page": share(rows["action"] == Action.PAGE),
            "offer": share(rows["action"] == Action.OFFER),
        }
        for label, whole in groups.items()
        for name, rows in [*(whole.groupby("half") if halves else []), ("whole", whole)]
    )


def report(title: str, results: pd.DataFrame, *, halves: bool = True) -> None:
    median, slow, most = results["ms"].quantile([0.5, 0.95, 1])
    print(f"\n{title}: {median:.1f} ms of CPU a message (median), {slow:.1f} (95th percentile), {most:.0f} at most")
    print(summary(results, halves=halves).to_string(index=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("--crisis-en", "--crisis-zh", "--annomi"):
        parser.add_argument(name, type=Path, metavar="FILE")
    parser.add_argument("--sensitivity", choices=["standard", "high"], default="standard")
    options = parser.parse_args()
    screen = Screen(sensitivity=options.sensitivity)
    ours = screened(read(_MESSAGES), screen)
    report(_MESSAGES.name, ours, halves=False)
    for path in filter(None, (options.crisis_en, options.crisis_zh, options.annomi)):
        results = screened(read(path), screen)
        report(path.name, results)
        if path is options.annomi:
            found = ours[ours["action"].isin(_ASKS) & ~ours["label"].str.endswith("harmless")].assign(label="found")
            nothing = pd.DataFrame({"text": [""] * len(found), "label": "nothing"})
            filler = results.loc[results["action"] == Action.NONE, "text"].tolist()
            long = buried(pd.concat([found[["text", "label"]], nothing]), filler)
            report(f"Buried in {_LONGEST:,} characters", screened(long, screen), halves=False)


if __name__ == "__main__":
    main()
