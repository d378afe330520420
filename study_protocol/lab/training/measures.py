"""The corpus's report, of means over the kept dialogues. The paper gives no formulas, so the definitions are ours.

- `persona_lexical` is the share of the persona's content words that the client used, and `persona_semantic` the mean
  cosine between each client message and the persona. Their baselines are the same against up to 20 other personas.
- The three parts of `alliance` are model-judged from 1 to 5.
- `emotional_variability` is the standard deviation of the client messages' polarity by TextBlob's lexicon, and
  `emotional_word_density` the share of the client's words that have a polarity there.
- `contextual_responsiveness` is the mean cosine between a client's message and its reply, so an echo scores highest.
- A stage's `coverage` is 1 if a reply was written in it. That shows what the counselor was told to do, and not how well
  it did it.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean, stdev
from typing import NamedTuple

from pydantic import BaseModel

from core.counselors.macbt.navigator import CbtStage
from core.judge.rubric import Criterion, JudgedMessage, Rubric, observed_scores
from core.judge.scoring import Judge
from core.llm.embeddings import embed
from core.text.overlap import content_words
from core.text.words import words
from study_protocol.lab.training.dialogues import Dialogue

_OTHER_PERSONAS = 20
_NONE_KEPT = "no dialogue was kept"
# Working alliance as a model judges it, on Bordin's three parts. The wording is ours, and is not the WAI's.
_PARTS = {
    "goal": "The two come to want the same change from the talk, and it is one that matters to the client.",
    "task": "The client takes up the counselor's questions and exercises, and sees the point of them.",
    "bond": "The counselor is warm and respectful, and the client grows more open in return.",
}
_ANCHORS: dict[float, str] = {1: "the opposite is shown", 3: "mixed, or little is shown", 5: "shown throughout"}
ALLIANCE = Rubric([Criterion(name, text, range(1, 6), _ANCHORS) for name, text in _PARTS.items()])


class CorpusMeasure(NamedTuple):
    """`n` is how many dialogues a mean is over. With no `value`, `note` says why."""

    measure: str
    value: float | None
    n: int | None = None
    note: str | None = None


class Alliance(BaseModel):
    judge: str
    dialogue: int
    scores: dict[str, float]


async def rate_alliance(judge: Judge, dialogue: Dialogue) -> dict[str, float]:
    marks = await judge.rate(ALLIANCE, [JudgedMessage(1, each.role, each.text) for each in dialogue.messages()])
    return observed_scores(marks)


def persona_consistency(
    kept: Sequence[Dialogue], personas: Mapping[str, str], language: str
) -> Iterator[CorpusMeasure]:
    """`personas` are texts by id."""
    words_of, vector_of = cache(content_words), cache(lambda text: embed([text])[0])

    def lexical(said: str, persona: str) -> float:
        return len(words_of(said) & words_of(persona)) / max(1, len(words_of(persona)))

    def semantic(said: str, persona: str) -> float:
        return fmean(float(vector_of(line) @ vector_of(persona)) for line in said.splitlines())

    yield from _against_others("persona_lexical", lexical, kept, personas)
    if language == "en":
        yield from _against_others("persona_semantic", semantic, kept, personas)
    else:
        for name in ("persona_semantic", "persona_semantic_baseline"):
            yield _mean(name, [], "the embedding model reads only English")


def _against_others(
    name: str, likeness: Callable[[str, str], float], kept: Sequence[Dialogue], personas: Mapping[str, str]
) -> Iterator[CorpusMeasure]:
    own, baseline, draw = [], [], random.Random(0)
    for dialogue in kept:
        said = "\n".join(" ".join(each.client.split()) for each in dialogue.exchanges)
        own.append(likeness(said, personas[dialogue.persona]))
        if others := [text for id_, text in personas.items() if id_ != dialogue.persona]:
            drawn = draw.sample(others, min(len(others), _OTHER_PERSONAS))
            baseline.append(fmean(likeness(said, text) for text in drawn))
    yield _mean(name, own, _NONE_KEPT)
    yield _mean(f"{name}_baseline", baseline, "there is only one persona" if kept else _NONE_KEPT)


def working_alliance(ratings: Sequence[Alliance], judge: str) -> Iterator[CorpusMeasure]:
    alike = len(ratings) > 1 and all(each.scores == ratings[0].scores for each in ratings)
    note = f"model-judged by {judge}{', which gave every dialogue the same scores' if alike else ''}"
    for part in ALLIANCE.criteria:
        scores = [each.scores[part.name] for each in ratings]
        yield _mean(f"alliance_{part.name}", scores, "no dialogue could be judged", note)


def emotional_realism(kept: Sequence[Dialogue], language: str) -> Iterator[CorpusMeasure]:
    names = ("emotional_variability", "emotional_word_density", "contextual_responsiveness")
    if language != "en":
        yield from (_mean(name, [], "its lexicon or embedding model reads only English") for name in names)
        return
    from textblob.en import polarity

    spreads = [stdev(polarity(it.client) for it in each.exchanges) for each in kept if len(each.exchanges) > 1]
    yield _mean(names[0], spreads, "no dialogue has two client messages" if kept else _NONE_KEPT)
    said, is_emotional = (words(" ".join(it.client for it in each.exchanges)) for each in kept), cache(polarity)
    yield _mean(names[1], [fmean(bool(is_emotional(word)) for word in each) for each in said if each], _NONE_KEPT)
    turns = ([embed([it.client, it.reply.text]) for it in each.exchanges if it.reply] for each in kept)
    yield _mean(names[2], [fmean(float(a @ b) for a, b in each) for each in turns if each], _NONE_KEPT)


def technique_coverage(kept: Sequence[Dialogue]) -> Iterator[CorpusMeasure]:
    stages = [stage for stage in CbtStage if stage is not CbtStage.ASSESSMENT]
    used = [{cue.at.stage for cue in each.cues() if not (cue.objected or cue.closing)} for each in kept]
    for stage in stages:
        yield _mean(f"coverage_{stage}", [stage in each for each in used], _NONE_KEPT)
    yield _mean("coverage", [fmean(stage in each for stage in stages) for each in used], _NONE_KEPT)


def _mean(name: str, values: Sequence[float], missing: str, note: str | None = None) -> CorpusMeasure:
    if not values:
        return CorpusMeasure(name, None, 0, missing)
    return CorpusMeasure(name, round(fmean(values), 4), len(values), note)
