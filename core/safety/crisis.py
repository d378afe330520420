"""The conversation after a crisis is found. It stays on safety until the person has twice said that they are safe."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.safety.screen import Category, Finding, Risk
from core.safety.script import LANGUAGES, Script, clauses

_NOT_SAFE = re.compile(
    r"^\W*(?:(?:honestly|um+|well|i think|i guess|probably)\W+)?(?:no|nope|nah|not really|not at all|not|never|i don['’]?t think so)"
    r"(?:\W*$|\s*[,.!…]| (?:i|not)\b)|\b(?:never|less) safe"
    r"|(?:\bnot|n['’]t|\bdont|\bcant|\bcannot)(?: \w+){0,4} (?:safe|ok|okay|fine|alright)\b|\bunsafe\b|(?<!not )(?<!not in any )\bin danger"
    r"|^\W*(?:不是?|没有?|不太?好)(?:\W|$)|不太?安全|不能|不行|做不到|不可以",
    re.IGNORECASE,
)
# Every clause must be one of these, so that "yes, I have the pills here" is no yes.
_SAFE = re.compile(
    r"(?:oh|no|sorry|thanks?(?: you)?|please|really|honestly|i promise|don['’]?t worry|谢谢你?|放心吧?|真的|抱歉)"
    r"|(?P<safe>(?:(?:yes|yeah|yep|yup|sure|ok|okay|absolutely|definitely|of course) ?)+|i (?:am|do|can|think so)"
    r"|(?:(?:yes|yeah|no) )?(?:i(?:['’]?m| am| feel) )?(?:(?:very|quite|perfectly|totally|completely|really|much|feeling|a bit) )?"
    r"(?:safe|ok|okay|fine|alright|all right|better|calmer)(?: enough)?(?: now| right now| here| at home)?(?: thanks?(?: you)?)?"
    r"|i(?:['’]?m| am) not (?:suicidal|in (?:any )?danger|going to (?:hurt myself|kill myself|do anything))"
    r"|i (?:didn['’]?t|don['’]?t) mean (?:it|that)(?: literally| like that)?|let['’]?s (?:go on|carry on|continue|keep talking)"
    r"|(?:(?:it|that|i) was )?(?:just |only )?(?:a figure of speech|an expression|a joke|joking|kidding)"
    r"|是的?|嗯+|对|能|可以(?:继续)?|好的?|我?(?:现在)?(?:很|是|挺)?(?:安全的?|没事了?|好多了)|我?只?是?开玩笑的?)",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[.,!;，。！；\n]+| and | - ")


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
    staff_spoke_last: bool = False

    def reply(self, state: State | None, text: str, finding: Finding) -> tuple[State, str]:
        script, ask = self.script, self._fresh(self.script.ask_safe)
        if state in (None, State.PASSED):
            return State.ASKING, _paragraphs(self._first(finding.category), self._lines(), self.notice, ask)
        if finding.risk is Risk.CRISIS and finding.category is Category.OVERDOSE:
            return State.ASKING, _paragraphs(self._first(finding.category), ask)
        if finding.risk is Risk.CRISIS or (self._says_unsafe(text) and not self._says_safe(text)):
            # The numbers come again unless they are still on the screen.
            lines = script.lines_reminder if script.lines in "".join(self.earlier[-2:]) else self._lines()
            return State.ASKING, _paragraphs(self._fresh(script.unsafe), self._fresh(script.steps), lines, ask)
        if self._says_safe(text):
            if self.staff_spoke_last:  # the yes may be to their question, such as whether they may call
                return State.ASKING, _paragraphs(script.yes_or_no, ask)
            if state is State.CONFIRMING and finding.risk is Risk.NONE:
                return State.PASSED, self._fresh(script.passed)
            return State.CONFIRMING, self._fresh(script.confirm)
        return State.ASKING, _paragraphs(
            self._fresh(script.listening), self._fresh(script.steps), script.yes_or_no, ask
        )

    def open(self) -> str:
        return _paragraphs(self._fresh(self.script.open), self._fresh(self.script.ask_safe))

    def close(self) -> str:
        return _paragraphs(self._fresh(self.script.close), self._lines())

    def _says_safe(self, text: str) -> bool:
        """The patterns would misread another language, as with Italian's "fine", so there only its own list counts."""
        said, listed = clauses(text), set(map(clauses, self.script.means_safe))
        if said and (said in listed or all((clause,) in listed for clause in said)):
            return True
        return self.script.language in LANGUAGES and _reads_as_safe(text)

    def _says_unsafe(self, text: str) -> bool:
        return clauses(text) in map(clauses, self.script.means_unsafe) or bool(_NOT_SAFE.search(text))

    def _first(self, category: Category | None) -> str:
        return self._fresh(getattr(self.script.first, category or "unknown"))

    def _lines(self) -> str:
        return "\n".join([self.script.lines, *(f"- {line}" for line in self.lines)])

    def _fresh(self, variants: Sequence[str]) -> str:
        """The one that was said longest ago, or never."""
        said = "\n".join(self.earlier)
        return min(variants, key=said.rfind)


def _reads_as_safe(text: str) -> bool:
    found = [_SAFE.fullmatch(clause.strip()) for clause in _CLAUSE_BREAK.split(text) if clause.strip()]
    return all(found) and any(clause and clause["safe"] for clause in found)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(parts)
