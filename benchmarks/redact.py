"""How much personal detail is masked, and how much of counseling talk is changed: python -m benchmarks.redact --help

`--identifiers` is JSON Lines of synthetic sentences from Microsoft's presidio-research, each with its `text` and its
`identifiers` as pairs of a kind and a detail. Each sentence is anonymized on its own, and a detail counts as removed
only if none of its letters or digits is left, whichever placeholder it got. `--annomi` is AnnoMI (Wu et al.,
uccollab/AnnoMI). Each transcript is anonymized as a whole, and every word with anything masked counts as changed, real
names included.

A hash splits the sentences and the transcripts in two, and only the development half's misses may be read. The phone
patterns were widened once after a held-out total had been seen. Shares have 95% Wilson intervals.
"""

import argparse
import asyncio
import hashlib
import json
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from benchmarks.screen import half, share
from core.llm import Gateway, Models, ModelSpec
from study_protocol.privacy.redaction import Piece, Term, anonymize, terms_by_model, terms_by_ner

_CONTACTS = ("EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD")


def hidden(pieces: Sequence[Piece]) -> list[bool]:
    return [piece.placeholder is not None for piece in pieces for _ in piece.text]


def is_removed(detail: str, pieces: Sequence[Piece]) -> bool:
    """Only if no letter or digit is left of any of its occurrences."""
    text, mask = "".join(piece.text for piece in pieces), hidden(pieces)
    whole_words = list(re.finditer(rf"(?<!\w){re.escape(detail)}(?!\w)", text))
    matches = whole_words or list(re.finditer(re.escape(detail), text))
    return bool(matches) and all(
        mask[index] for match in matches for index in range(*match.span()) if text[index].isalnum()
    )


def changed_words(pieces: Sequence[Piece]) -> Iterator[bool]:
    """For each word between spaces, whether any of it is masked."""
    text, mask = "".join(piece.text for piece in pieces), hidden(pieces)
    return (any(mask[slice(*word.span())]) for word in re.finditer(r"\S+", text))


def order(text: str) -> bytes:
    """A shuffle for samples that owes nothing to the split into halves."""
    return hashlib.sha256(text.encode()).digest()[1:]


async def anonymized(courses: Sequence[Sequence[str]], ner: bool, spec: ModelSpec | None) -> list[list[list[Piece]]]:
    results = []
    async with Models() as models:
        for texts in courses:
            hide: list[Term] = terms_by_ner(texts) if ner else []
            if spec:
                hide += await terms_by_model(Gateway(models, spec), texts)
            results.append(anonymize(texts, hide=hide))
    return results


def removals(path: Path, sample: int | None, ner: bool, spec: ModelSpec | None) -> pd.DataFrame:
    rows = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]
    rows = sorted(rows, key=lambda row: order(row["text"]))[:sample]
    results = asyncio.run(anonymized([[row["text"]] for row in rows], ner, spec))
    details = pd.DataFrame(
        {"kind": kind, "half": half(row["text"]), "hit": is_removed(detail, pieces)}
        for row, (pieces,) in zip(rows, results, strict=True)
        for kind, detail in row["identifiers"]
    )
    return pd.concat([details, details[details["kind"].isin(_CONTACTS)].assign(kind="E-mail, phone and card")])


def changes(path: Path, sample: int | None, ner: bool, spec: ModelSpec | None) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    table = table.sort_values("transcript_id", key=lambda ids: ids.map(order), kind="stable")[:sample]
    courses = {str(name): list(rows["utterance_text"]) for name, rows in table.groupby("transcript_id")}
    results = asyncio.run(anonymized(list(courses.values()), ner, spec))
    words = pd.DataFrame(
        {"kind": "Words changed", "transcript": name, "half": half(name), "hit": hit}
        for name, course in zip(courses, results, strict=True)
        for pieces in course
        for hit in changed_words(pieces)
    )
    rates = words.groupby("transcript")["hit"].mean()
    print(f"{len(rates)} transcripts, of which {(rates > 0.02).sum()} have over 2% changed; at most {rates.max():.1%}")
    return words


def summary(results: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {"kind": kind}
        | {
            name: f"{rows['hit'].sum()}/{len(rows)} {share(rows['hit'])}"
            for name, rows in [*whole.groupby("half"), ("whole", whole)]
        }
        for kind, whole in results.groupby("kind")
    ).fillna("no rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("--identifiers", "--annomi"):
        parser.add_argument(name, type=Path, metavar="FILE")
    parser.add_argument("--sample", type=int, metavar="ROWS", help="Use only so many rows of each file.")
    parser.add_argument("--ner", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    options = parser.parse_args()
    if not (options.identifiers or options.annomi):
        parser.error("Give at least one file.")
    spec = ModelSpec(name=options.model, base_url=options.base_url) if options.model else None
    for path, measure in ((options.identifiers, removals), (options.annomi, changes)):
        if path:
            start = time.perf_counter()
            results = measure(path, options.sample, options.ner, spec)
            print(f"{path.name}: {time.perf_counter() - start:.1f} s\n{summary(results).to_string(index=False)}\n")


if __name__ == "__main__":
    main()
