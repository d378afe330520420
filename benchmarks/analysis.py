"""How long `export` and `report` take, and in how much memory: python -m benchmarks.analysis FILE

FILE is a table of counseling dialogue, such as AnnoMI (Wu et al.). Its sentences are shuffled into messages, so that
hardly any two are alike, and fill a CA+ study of 3 days of 17 rounds a person. Each command is run once, for a
de-identified export and for the report. The time includes start-up. The memory is the peak of the largest process, and
so leaves out the others that a large export anonymizes in.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.command import COMMAND
from benchmarks.population import populate
from core.files.tables import read_table
from core.llm import ModelSpec
from core.text.sentences import sentences_in
from study_protocol.protocol.scaffold import write_study
from study_protocol.study import open_study

WORDS = {"client": 30, "counselor": 50}


def message(sentences: list[str], role: str, chance: Random) -> str:
    said: list[str] = []
    while len(said) < WORDS[role] - 8:  # the last sentence runs over
        said += chance.choice(sentences).split()
    return " ".join(said)


def timed(*arguments: object) -> str:
    began = time.perf_counter()
    process = subprocess.Popen([COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--column", default="utterance_text")
    parser.add_argument("--people", type=int, nargs="+", default=[24, 240, 2400])
    parser.add_argument("--format", default="csv")
    given = parser.parse_args()
    rows = read_table(given.file, [given.column]).rows
    sentences = [each for row in rows for each in sentences_in(row[given.column])]
    print("| People | `export` | `report` |\n|--:|--:|--:|")
    for people in given.people:
        with tempfile.TemporaryDirectory() as scratch:
            write_study(folder := Path(scratch), "ca-plus", ModelSpec(name="dry-run"))
            with open_study(folder) as study:
                populate(study, people, say=partial(message, sentences))
            export = timed("export", folder, "--out", folder / "export", "--format", given.format)
            print(f"| {people:,} | {export} | {timed('report', folder, '--out', folder / 'report.html')} |", flush=True)


if __name__ == "__main__":
    main()
