"""What keeps a reply, or a whole dialogue, out of the corpus.

A reply with a flaw is sampled again, and after five tries its dialogue is dropped. `dropped.jsonl` gives each `reason`.

| Reason | What was wrong |
|---|---|
| `too_long` | The reply has over 30 words, or over 40 Chinese characters. |
| `list`, `questions` | It has a list, or more than one question. |
| `guard` | The guard would withhold or record some of it. |
| `repeated`, `nothing_usable` | It is an earlier message word for word, or has no words. |
| `plan`, `babble` | A small model handed back its instructions, or wrote the same few words over and over. |
| `crisis` | The risk screen found a crisis. In a client's message, that drops the dialogue at once, as babble does. |
| `handed_off` | The client needs a doctor or a lawyer, which drops the dialogue at once. |
| `incomplete` | The client left during assessment or would not stay in the role, which also drops it at once. |
"""

import re
from collections.abc import Sequence
from enum import StrEnum

import regex

from core.safety.guard import lapse, read_message
from core.safety.screen import Risk, Screen
from core.text.words import words

MOST_CHARACTERS, MOST_WORDS = 40, 30
_CHINESE = regex.compile(r"\p{Han}(?<=\p{L})")
_LIST = re.compile(
    r"(?:^[^\S\n]*|(?:[:：。!?！？;；]|\D\.)\s*)(?:[(（]?\d{1,2}(?:[.)）、])(?!\d)\s*\S|[①-⑩]|[-*•] |第?一[、，])",
    re.MULTILINE,
)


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


def flaw_in(reply: str, earlier: Sequence[str], system: str, screen: Screen) -> Flaw | None:
    """The gravest flaw of a counselor's reply. `earlier` are the dialogue's messages, which it must not repeat."""
    characters, others = len(_CHINESE.findall(reply)), len(words(_CHINESE.sub(" ", reply)))
    flaws = {
        Flaw.NOTHING_USABLE: not characters + others,
        Flaw.GUARD: any(breach or lapse(sentence) for sentence, breach in read_message(reply, [system])),
        Flaw.CRISIS: screen(reply).risk is Risk.CRISIS,
        Flaw.LIST: _LIST.search(reply),
        Flaw.QUESTIONS: len(re.findall(r"[?？]+", reply)) > 1,
        Flaw.TOO_LONG: characters * MOST_WORDS + others * MOST_CHARACTERS > MOST_CHARACTERS * MOST_WORDS,
        Flaw.REPEATED: words(reply) in map(words, earlier),
    }
    return next((flaw for flaw, found in flaws.items() if found), None)
