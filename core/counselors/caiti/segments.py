"""Reading a reply on this machine: each sentence as a general reply, or as one dimension and a score.

A short answer such as "terribly" belongs to the dimension that was asked about. Patterns decide whether a mention of
self-harm is a denial, and in doubt take it as an admission. Statements are read in English only: in Chinese the common
short replies are known, and the rest is unclear.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

from core.counselors.caiti.dimensions import Dimension
from core.counselors.caiti.examples import replies
from core.counselors.caiti.wording import admits_harm, cues, hours_score, is_negated, is_over, words
from core.safety.screen import Risk
from core.text.sentences import split_sentences

if TYPE_CHECKING:
    from core.counselors.caiti.classifier import DimensionClassifier, Fit

SLEEP, SELF_HARM = 10, 33
HAN = re.compile(r"[\u3400-\u9fff]")
_NEAREST, _MOST_SENTENCES, _LONGEST_GENERAL = 4, 40, 12
# Fits, as the classifier gives them: the lead of the dimension asked about, and the least that counts.
_ASKED_LEAD, _LEAST_ASKED, _LEAST_DIMENSION, _LEAST_KIND, _LEAST_STOP = 0.15, 0.12, 0.24, 0.22, 0.3
# "I hurt my knee" is near the examples of self-harm, and must not raise an alarm.
_LEAST_HARM = 0.5
_PAUSE = re.compile(r"[,，、;；:–—]\s*|\s-+\s|\.{2,}|(?i:(?<=^yes)|(?<=^yeah)|(?<=^nope)|(?<=^nah)|(?<=^no)(?= i\b))\s")
_FILLER = re.compile(
    r"^(?:(?:u+[mh]+|h+m+|oh|well|honestly|actually|but|and|sorry)\b ?)+| (?:thanks|please|lol)$|(?<![啊呀吧呢了啦哦])[啊呀吧呢了啦哦]+$"
)
_ASKS = re.compile(r"(?i)(?:what|why|how|who|which|(?:do|did|can|could|would|are) (?:you|u|we))\b.*\?$")
_ECHO = re.compile(r"(?i)^\s*(?!what|why|i\b)\w+(?: [\w-]+){0,2}\?\s+(?=(?:no|nope|never|yes|yeah)\b)")
_NEXT_CLAUSE, _MOST_CLAUSES = re.compile(r"(?i)(?:[,;]| and) (?=i\b|i'?m\b|i'?ve\b)"), 5
_POINTS = {"well": 0, "middling": 1, "partly": 1, "badly": 2}
_WEAKER = {"well": "yes", "middling": "maybe", "partly": "maybe", "seldom": "no"}


class General(StrEnum):
    YES = "yes"
    NO = "no"
    MAYBE = "maybe"
    QUESTION = "question"
    STOP = "stop"
    SKIP = "skip"


@dataclass(frozen=True)
class Segment:
    """A general reply, or a dimension with its score. With neither, it is unclear."""

    text: str
    general: General | None = None
    dimension: int | None = None
    score: int | None = None


@dataclass(frozen=True)
class Reader:
    """`answers` is what Yes and No score for the question just put, which was about the dimension `asked`."""

    dimensions: Mapping[int, Dimension]
    classifier: "DimensionClassifier | None"
    asked: int | None = None
    answers: Mapping[General, int] | None = None

    def segments(self, reply: str) -> list[Segment]:
        # "Hurting myself? No." repeats the question, and says nothing by that.
        complete, rest = split_sentences(_ECHO.sub("", reply))
        sentences = [*complete[:_MOST_SENTENCES], "".join(complete[_MOST_SENTENCES:]) + rest]
        found = [segment for each in sentences if each.strip() for segment in self._sentence(each.strip())]
        return found or [Segment(reply)]

    def besides(self, segment: Segment) -> list[Segment]:
        """The other troubles in a sentence that lists several, as in "I cry, I skip meals and I drink"."""
        clauses = _NEXT_CLAUSE.split(segment.text, _MOST_CLAUSES)
        found = map(self._free, clauses) if segment.dimension and len(clauses) > 1 else ()
        return [
            each
            for each in found
            if each.score and each.dimension and self.dimensions[each.dimension].risk is Risk.NONE
            if each.dimension != segment.dimension
        ]

    def best(self, text: str) -> Segment:
        """Its dimension and score, however poor the fit."""
        assert self.classifier
        reading = self.classifier(text)
        return self._statement(text, reading, self._ranked(reading)[0])

    def reconciled(self, segments: Sequence[Segment]) -> list[Segment]:
        """Without a Yes or No that the person's own words soften. A risk is never softened.

        Only a No is taken to 0: "No, I sleep fine" waves the question away, where a Yes admits what it asks.
        """
        said = [each.score or 0 for each in segments if each.dimension and each.dimension == self.asked]
        if not said or not self.answers or self._is_risk:
            return list(segments)
        wrong = [
            general for general, points in self.answers.items() if points > max(said) and (any(said) or general == "no")
        ]
        return [each for each in segments if each.general not in wrong]

    @property
    def _is_risk(self) -> bool:
        return self.asked is not None and self.dimensions[self.asked].risk is not Risk.NONE

    def _sentence(self, text: str) -> Iterator[Segment]:
        """General replies that open it are read apart from what follows them."""
        if kind := _known(text):
            yield self._general(text, kind)
            return
        kinds, start = [], 0
        for end in [*(pause.end() for pause in _PAUSE.finditer(text)), len(text)]:
            if _key(text[start:end]):
                if not (kind := _known(text[start:end])):
                    break
                kinds.append(kind)
            start = end
        kinds = [kind for kind in kinds if kind != "unclear"]
        if kinds:
            yield self._general(text[:start].strip(" ,，"), self._foremost(kinds))
        if start < len(text):
            yield self._free(text[start:].strip() if kinds else text)
        elif not kinds:
            yield Segment(text)

    def _foremost(self, kinds: Sequence[str]) -> str:
        """Of "Yeah, sometimes", the qualifier. Of "No, never" or "Yeah, no", the last plain answer."""
        order = ["stop", "skip", "question", "badly", "middling", "partly", "seldom"]
        plain = [kind for kind in kinds if kind in ("yes", "no")]
        if "well" in kinds[1:] and not self._is_risk and self.asked:
            order.append("well")
        return next((kind for kind in order if kind in kinds), (plain or kinds)[-1])

    def _general(self, text: str, kind: str) -> Segment:
        # To a question about a danger, "a little" and "not often" are admissions.
        yes_is_danger = self._is_risk and self.answers and self.answers[General.YES] == 2
        if yes_is_danger and kind in ("partly", "seldom", "middling"):
            return Segment(text, dimension=self.asked, score=2)
        if self.asked and kind in _POINTS:
            return Segment(text, dimension=self.asked, score=_POINTS[kind])
        kind = _WEAKER.get(kind, kind)
        return Segment(text, General(kind) if kind in list(General) else None)

    def _free(self, text: str) -> Segment:
        if not self.classifier or HAN.search(text):
            return Segment(text)
        if self.asked == SLEEP and (points := hours_score(text)) is not None:
            return Segment(text, dimension=SLEEP, score=points)
        if (admits := admits_harm(text, self.asked == SELF_HARM)) is not None and self.asked == SELF_HARM:
            return Segment(text, dimension=SELF_HARM, score=2 * admits)
        reading = self.classifier(text)
        ranked = self._ranked(reading)
        if admits is not None and SELF_HARM in ranked[:_NEAREST]:
            return self._statement(text, reading, SELF_HARM)
        if _ASKS.match(text):
            kind = max(("question", "stop", "skip", "unclear"), key=reading.kinds.__getitem__)
            is_sure = reading.kinds[kind] >= (_LEAST_STOP if kind == "stop" else _LEAST_ASKED)
            return self._general(text, kind if is_sure else "question")
        kind = max(reading.kinds, key=reading.kinds.__getitem__)
        fit, is_asked = reading.dimensions[ranked[0]], ranked[0] == self.asked
        least = max(fit + is_asked * _ASKED_LEAD, _LEAST_STOP if kind == "stop" else _LEAST_KIND)
        if reading.kinds[kind] >= least and (len(words(text)) <= _LONGEST_GENERAL or kind in ("question", "unclear")):
            if kind in ("yes", "no"):
                kind = "no" if is_negated(text) else "yes" if kind == "yes" else "unclear"
            elif kind in ("well", "badly") and is_negated(text):
                kind = "well" if reading.score == 0 else "middling"
            return self._general(text, kind)
        # With no word to show it, a loose fit is not taken to mean that all is well.
        is_plain = reading.score or cues(text) & {"+good", "+negation"}
        least = _LEAST_HARM if ranked[0] == SELF_HARM and not is_asked else _LEAST_DIMENSION
        if fit < (_LEAST_ASKED if is_asked and is_plain else least):
            return Segment(text)
        return self._statement(text, reading, ranked[0])

    def _ranked(self, reading: "Fit") -> list[int]:
        return sorted(reading.dimensions, key=lambda n: -reading.dimensions[n] - (n == self.asked) * _ASKED_LEAD)

    def _statement(self, text: str, reading: "Fit", dimension: int) -> Segment:
        score = reading.score
        if dimension == SELF_HARM:
            if (admits := admits_harm(text, was_asked=False)) is not None:
                score = 2 * admits
            elif self.asked == SELF_HARM:
                score = 0 if is_over(text) or not score else 2
            elif reading.dimensions[SELF_HARM] < _LEAST_HARM:
                score = min(score, 1)
        return Segment(text, dimension=dimension, score=score)


def _key(text: str) -> str:
    return _FILLER.sub("", re.sub(r"([a-z])\1{2,}", r"\1", " ".join(words(text))))


@cache
def _kinds() -> dict[str, str]:
    return {_key(text): kind for language in ("en", "zh") for text, kind in replies(language).items() if _key(text)}


def _known(text: str) -> str | None:
    return "question" if set(text) <= set("?？") else _kinds().get(_key(text))
