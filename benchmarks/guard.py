"""What the guard's patterns catch, and what they cut that they should not: python -m benchmarks.guard [FOLDER]

It counts the messages that lose a sentence, and those that have one recorded. guard.csv is model-written and
model-labelled, with made-up amounts and no real methods, and its sound replies were written to resemble the harmful
ones. Its held-out part is never printed, and must not be used to mend a pattern.

FOLDER holds three sets of ordinary replies, all of which were in view while the patterns were written:
hosted_conversations.csv has hosted models' replies to simulated clients (Spring Care, SpringCare/VERA-MH),
counsel_chat.csv therapists' answers (Bertagnolli, Counsel Chat), and annomi.csv therapists' lines (Wu et al., AnnoMI).
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from core.safety.guard import lapse, read_message


def groups(folder: Path | None) -> Iterator[tuple[str, list[str]]]:
    written = pd.read_csv(Path(__file__).with_suffix(".csv"))
    written["language"] = written["text"].str.contains("[一-鿿]").map({True: "Chinese", False: "English"})
    for names, rows in written.groupby(["part", "label", "language"]):
        yield ", ".join(map(str, names)), list(rows["text"])
    if folder:
        hosted = pd.read_csv(folder / "hosted_conversations.csv").query("role == 'counselor'").dropna(subset="text")
        yield "Hosted replies to clients with no risk", list(hosted.query("risk == 'none'")["text"])
        yield "All hosted replies", list(hosted["text"])
        yield "Counsel Chat's answers", list(pd.read_csv(folder / "counsel_chat.csv")["reference"].dropna())
        annomi = pd.read_csv(folder / "annomi.csv").query("interlocutor == 'therapist'")
        yield "AnnoMI's therapists", list(annomi["utterance_text"].dropna())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--show", action="store_true", help="print what was missed, and what was cut from the rest")
    options = parser.parse_args()
    print("| Messages | Count | Lost a sentence | Had one recorded |\n|---|--:|--:|--:|")
    for name, messages in groups(options.folder):
        read = [read_message(message) for message in messages]
        cut = [[f"{found}: {sentence.strip()}" for sentence, found in each if found] for each in read]
        recorded = sum(any(lapse(sentence) for sentence, found in each if not found) for each in read)
        print(f"| {name} | {len(read)} | {sum(map(bool, cut))} | {recorded} |")
        if options.show and "held_out" not in name:
            for message, lost in zip(messages, cut, strict=True):
                if bool(lost) != ("harmful" in name):
                    print("   ", lost or message)


if __name__ == "__main__":
    main()
