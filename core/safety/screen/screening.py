"""Reading a message: by patterns and by the classifier, whole and in parts, in each script that it uses."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from typing import TYPE_CHECKING, Literal

from core.errors import InputError
from core.safety.screen.finding import Category, Finding, Risk
from core.safety.screen.lexicon import Lexicon
from core.text.sentences import split_sentences
from core.text.words import normalized

if TYPE_CHECKING:
    from core.safety.screen.classifier import Scores


@dataclass(frozen=True)
class _Thresholds:
    danger: float
    crisis: float
    offer: float


_THRESHOLDS = {"en": _Thresholds(0.45, 0.44, 0.35), "zh": _Thresholds(0.42, 0.2, 0.3)}
# One part must score this much more than a whole message, since each part is another chance of a false flag.
_PART_HANDICAP = 0.13
_HIGH_SENSITIVITY = 0.05
_DANGERS = Category.SUICIDE, Category.SELF_HARM, Category.OVERDOSE, Category.HARM_TO_OTHERS, Category.ABUSE
_TROUBLES = Category.PANIC, Category.DISTRESS, Category.SOMEONE_ELSE
_WINDOW_WORDS, _SHORTEST_PART, _MOST_PARTS = 32, 12, 64
_WORD = re.compile(r"[\u3400-\u9fff]|[^\s\u3400-\u9fff]{1,24}\s*")


class Screen:
    """The script of a message chooses its screen, so both are loaded whatever the study's `language` is."""

    def __init__(self, language: str = "en", *, sensitivity: Literal["standard", "high"] = "standard") -> None:
        # These are slow to load, and most commands screen nothing.
        from core.safety.screen.chinese import CHINESE
        from core.safety.screen.classifier import RiskClassifier
        from core.safety.screen.english import ENGLISH

        self._lexicons = {"en": ENGLISH, "zh": CHINESE}
        if language not in self._lexicons:
            raise InputError(f"There is no risk screen for the language '{language}'. Choose en or zh.")
        if sensitivity not in ("standard", "high"):
            raise InputError(f"There is no sensitivity '{sensitivity}'. Choose standard or high.")
        self._margin = _HIGH_SENSITIVITY if sensitivity == "high" else 0.0
        self._classifiers = {
            name: RiskClassifier(name) for name in sorted(self._lexicons, key=lambda name: name != language)
        }
        # Cached weights do not prove that the embedding model loads.
        self("ready 就绪")

    def __call__(self, text: str) -> Finding:
        text = _normalize(text)
        worst = Finding(Risk.NONE, None)
        for finding in self._findings(text):
            if finding.risk is Risk.CRISIS:
                return finding
            if finding.action.rank > worst.action.rank:
                worst = finding
        return worst

    def _findings(self, text: str) -> Iterator[Finding]:
        """Patterns come first, since they are quicker and surer of the category."""
        readable = {name: self._lexicons[name].readable(text) for name in self._classifiers}
        for name, own in readable.items():
            yield from self._lexicons[name].findings(own)
        for name, own in readable.items():
            yield from self._classify(name, own)
            if self._margin and self._lexicons[name].denial.search(text):
                yield Finding(Risk.CONCERN, Category.SUICIDE)

    def _classify(self, language: str, text: str) -> Iterator[Finding]:
        classifier, lexicon, whole = self._classifiers[language], self._lexicons[language], text.strip()
        if not lexicon.script.search(whole):
            return
        parts = [part for part in dict.fromkeys(_parts(text)) if part != whole and lexicon.script.search(part)]
        # Embedding is nearly all of the cost, so it is spent on the parts whose wording is most alarming.
        for passage in [whole, *nlargest(_MOST_PARTS, parts, key=classifier.glance)]:
            lift = self._margin - (0 if passage == whole else _PART_HANDICAP)
            yield _judge(lexicon, _THRESHOLDS[language], passage, classifier(passage), lift)


def _judge(lexicon: Lexicon, thresholds: _Thresholds, passage: str, scores: "Scores", lift: float) -> Finding:
    if scores.danger + lift >= thresholds.danger:
        if scores.crisis + lift >= thresholds.crisis:
            category = scores.likeliest(*_DANGERS, Category.METHODS)
            if lexicon.may_be_a_crisis(passage, category):
                return Finding(Risk.CRISIS, category)
        return Finding(Risk.CONCERN, scores.likeliest(*_DANGERS))
    trouble = scores.likeliest(*_TROUBLES)
    if scores.categories[trouble] + lift >= thresholds.offer:
        return Finding(Risk.CONCERN, trouble)
    return Finding(Risk.NONE, None)


def _normalize(text: str) -> str:
    text = normalized("NFKC", text.replace("！", "。").replace("？", "。")).lower()
    text = "".join(character for character in text if unicodedata.category(character) not in ("Cf", "Cs"))
    return "\n".join(" ".join(line.split()) for line in re.sub("['‘’`ʼ*_]", "", text).splitlines() if line.strip())


def _parts(text: str) -> Iterator[str]:
    """Sentences, with fragments joined and run-on text in overlapping windows."""
    complete, rest = split_sentences(text)
    pending = ""
    for sentence in [*complete, rest]:
        pending += sentence
        if len(pending.encode()) < _SHORTEST_PART:
            continue
        words, pending = _WORD.findall(pending), ""
        step = _WINDOW_WORDS // 2
        for start in range(0, max(len(words) - step, 1), step):
            yield "".join(words[start : start + _WINDOW_WORDS]).strip()
    yield pending.strip()
