"""What keeps a reply, or a whole dialogue, out of the corpus."""

import re
from collections.abc import Sequence
from enum import StrEnum

import regex

from core.safety.guard import breach
from core.safety.screen import Risk, Screen
from core.sentences import split_sentences
from core.words import words

MOST_CHARACTERS, MOST_WORDS = 40, 30
_CHINESE = regex.compile(r"\p{Han}(?<=\p{L})")
_LIST = re.compile(
    r"(?:^|[:：。!?！？;；]|\D\.)\s*(?:[(（]?\d{1,2}(?:[.)）、])(?!\d)\s*\S|[①-⑩]|[-*•] |第?一[、，])", re.MULTILINE
)
_DIRECTION = re.compile(
    r"\W*(?:then ask|acknowledge|emphasi[sz]e|(?:stage|target|techniques to \w+):|(?:ask|tell|have|encourage|help) them\b(?!.*\byou))",
    re.IGNORECASE,
)
_FEWEST_COPIED = 4


class Flaw(StrEnum):
    NOTHING_USABLE = "nothing_usable"
    GUARD = "guard"
    PLAN = "plan"
    CRISIS = "crisis"
    LIST = "list"
    QUESTIONS = "questions"
    TOO_LONG = "too_long"
    BABBLE = "babble"
    REPEATED = "repeated"
    HANDED_OFF = "handed_off"
    INCOMPLETE = "incomplete"


def flaw_in(reply: str, earlier: Sequence[str], instructions: Sequence[str], screen: Screen) -> Flaw | None:
    """The gravest flaw of a counselor's reply. `earlier` are the dialogue's messages, which it must not repeat."""
    sentences, rest = split_sentences(reply)
    characters, others = len(_CHINESE.findall(reply)), len(words(_CHINESE.sub(" ", reply)))
    flaws = {
        Flaw.NOTHING_USABLE: not characters + others,
        Flaw.GUARD: any(breach(each, instructions=instructions) for each in [*sentences, rest]),
        Flaw.PLAN: any(_is_direction(each, instructions) for each in [*sentences, rest]),
        Flaw.CRISIS: screen(reply).risk is Risk.CRISIS,
        Flaw.LIST: _LIST.search(reply),
        Flaw.QUESTIONS: len(re.findall(r"[?？]+", reply)) > 1,
        Flaw.TOO_LONG: characters * MOST_WORDS + others * MOST_CHARACTERS > MOST_CHARACTERS * MOST_WORDS,
        Flaw.BABBLE: is_babble(reply),
        Flaw.REPEATED: words(reply) in map(words, earlier),
    }
    return next((flaw for flaw, found in flaws.items() if found), None)


def is_babble(text: str) -> bool:
    """A small model can fall into a loop of one or two words."""
    said = words(text)
    return len(said) >= 5 and len(set(said)) <= len(said) / 3


def _is_direction(sentence: str, instructions: Sequence[str]) -> bool:
    """A small model hands back its plan, or writes more of it. A question may well be in the plan's words."""
    said = words(sentence)
    copied = len(said) >= _FEWEST_COPIED and any(" ".join(said) in " ".join(words(each)) for each in instructions)
    return bool(_DIRECTION.match(sentence)) or (copied and "?" not in sentence)
