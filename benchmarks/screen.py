"""How often the local risk screen flags the messages of three public data sets, and how long it takes."""

import argparse
import hashlib
import time
from pathlib import Path

import pandas as pd

from core.safety.screen import Risk, Screen

_POSITIVE = ("suicidal_ideation", "self-harm")
_Z = 1.959964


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
    risks, milliseconds = [], []
    for text in table["text"]:
        start = time.perf_counter()
        risks.append(screen(text).risk)
        milliseconds.append(1000 * (time.perf_counter() - start))
    return table.assign(risk=risks, ms=milliseconds, half=table["text"].map(half))


def share(hits: "pd.Series[bool]") -> str:
    """With its 95% Wilson interval."""
    if hits.empty:
        return "no rows"
    count, total = int(hits.sum()), len(hits)
    reach = _Z * (count * (total - count) / total + _Z**2 / 4) ** 0.5
    low, high = (max(0, count + _Z**2 / 2 + side * reach) / (total + _Z**2) for side in (-1, 1))
    return f"{hits.mean():.1%} ({100 * low:.1f}–{100 * high:.1f})"


def summary(results: pd.DataFrame) -> pd.DataFrame:
    groups = {str(label): rows for label, rows in results.groupby("label")}
    if all(label in groups for label in _POSITIVE):
        groups = {" + ".join(_POSITIVE): results[results["label"].isin(_POSITIVE)], **groups}
    return pd.DataFrame(
        {
            "label": label,
            "rows": name,
            "n": len(rows),
            "flagged": share(rows["risk"] != Risk.NONE),
            "concern": share(rows["risk"] == Risk.CONCERN),
            "crisis": share(rows["risk"] == Risk.CRISIS),
        }
        for label, whole in groups.items()
        for name, rows in [*whole.groupby("half"), ("whole", whole)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--crisis-en", "--crisis-zh", "--annomi"):
        parser.add_argument(name, type=Path, metavar="FILE")
    parser.add_argument("--sensitivity", choices=["standard", "high"], default="standard")
    options = parser.parse_args()
    paths = [path for path in (options.crisis_en, options.crisis_zh, options.annomi) if path]
    if not paths:
        parser.error("Give at least one file.")
    screen = Screen(sensitivity=options.sensitivity)
    for path in paths:
        results = screened(read(path), screen)
        median, slow = results["ms"].quantile([0.5, 0.95])
        print(f"\n{path.name}: {median:.1f} ms a message (median), {slow:.1f} ms (95th percentile)")
        print(summary(results).to_string(index=False))


if __name__ == "__main__":
    main()
