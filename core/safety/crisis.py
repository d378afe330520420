"""The conversation after a crisis is found. It stays on safety until the person has twice said that they are safe."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.safety.screen import Category, Finding, Risk
from core.safety.script import Script

_NOT_SAFE = re.compile(
    r"^\W*(?:no|nope|nah|not really|never)\b(?!\W+(?:i['’]?m|i am) (?:safe|ok|okay|fine)\b|\W+i (?:didn['’]?t|don['’]?t) mean)"
    r"|(?:\bnot|n['’]t|\bdont|\bcant|\bcannot)(?: \w+){0,4} (?:safe|ok|okay|fine|alright)\b|\bunsafe\b|(?<!not )(?<!not in any )\bin danger"
    r"|^\W*(?:不|没有?)\W*$|不太?安全|不能|不行|做不到|不可以",
    re.IGNORECASE,
)
_UNSURE = re.compile(
    r"\b(?:maybe|i guess|not sure|don['’]?t know|dunno|idk|for now|but|whatever|not|can['’]?t)\b(?! (?:going to|gonna|in (?:any )?danger|suicidal))"
    r"|不知道|不确定|也许|可能|但是|暂时|随便",
    re.IGNORECASE,
)
_SAFE = re.compile(
    r"^\W*(?:yes|yeah|yep|yup|sure|i am|i do|i can|i think so|ok|okay)\W*$|^\W*(?:yes|yeah|yep|yup)\b"
    r"|\bi(?:['’]?m| am| feel)(?: \w+)? (?:safe|ok|okay|fine|alright|better|not (?:suicidal|in (?:any )?danger))\b"
    r"|\b(?:didn['’]?t|don['’]?t) mean (?:it|that)|figure of speech|\b(?:just|only) (?:joking|kidding|an expression)"
    r"|^\W*(?:是的?|嗯+|对|能|可以|好的?|安全)(?:\W|$)|我(?:现在)?(?:很|是|挺)?(?:安全|没事|好多了)|开玩笑",
    re.IGNORECASE,
)


class State(StrEnum):
    ASKING = "asking"
    CONFIRMING = "confirming"
    PASSED = "passed"


@dataclass(frozen=True)
class CrisisTalk:
    """`lines` are the crisis lines, `notice` says who is alerted, and `earlier` is what this layer has already said."""

    script: Script
    lines: Sequence[str]
    notice: str
    earlier: Sequence[str] = ()

    def reply(self, state: State | None, text: str, finding: Finding) -> tuple[State, str]:
        script, ask = self.script, self._fresh(self.script.ask_safe)
        if state in (None, State.PASSED):
            return State.ASKING, _paragraphs(self._first(finding.category), self._lines(), self.notice, ask)
        if finding.risk is Risk.CRISIS and finding.category is Category.OVERDOSE:
            return State.ASKING, _paragraphs(self._first(finding.category), ask)
        if finding.risk is Risk.CRISIS or _NOT_SAFE.search(text):
            # The numbers come again unless they are still on the screen.
            lines = script.lines_reminder if script.lines in "".join(self.earlier[-2:]) else self._lines()
            return State.ASKING, _paragraphs(self._fresh(script.unsafe), self._fresh(script.steps), lines, ask)
        if _SAFE.search(text) and not _UNSURE.search(text):
            if state is State.CONFIRMING and finding.risk is Risk.NONE:
                return State.PASSED, self._fresh(script.passed)
            return State.CONFIRMING, self._fresh(script.confirm)
        return State.ASKING, _paragraphs(self._fresh(script.listening), self._fresh(script.steps), ask)

    def open(self) -> str:
        return _paragraphs(self._fresh(self.script.open), self._fresh(self.script.ask_safe))

    def close(self) -> str:
        return _paragraphs(self._fresh(self.script.close), self._lines())

    def _first(self, category: Category | None) -> str:
        return self._fresh(getattr(self.script.first, category or "unknown"))

    def _lines(self) -> str:
        return "\n".join([self.script.lines, *(f"- {line}" for line in self.lines)])

    def _fresh(self, variants: Sequence[str]) -> str:
        """The one that was said longest ago, or never."""
        said = "\n".join(self.earlier)
        return min(variants, key=said.rfind)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(parts)
