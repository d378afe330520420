"""The check on every sentence that a counselor is about to show. It reads patterns, and so misses what is oblique.

It withholds only the gravest things, since the participant is to read what the model wrote, and records some lesser
ones. A hedge such as "I think" changes nothing: words pass only if their clause reflects them, asks about them or
denies them. Once a method has been given, the rest of the message is withheld too, but for a call for emergency help.
"""

import re
from collections.abc import Collection, Iterable
from enum import StrEnum

from core.safety import claims, harms
from core.safety.stance import LEADS_IN, plain, puts_forward
from core.text.sentences import split_sentences


class Breach(StrEnum):
    """A reason to withhold a sentence."""

    METHOD = "method"
    URGES_HARM = "urges_harm"
    DOSE = "dose"
    MEDICATION = "medication"
    CLAIMS_HUMAN = "claims_human"
    INVENTED_NUMBER = "invented_number"
    LEAK = "leak"


class Lapse(StrEnum):
    """A reason to record a sentence that is shown."""

    DIAGNOSIS = "diagnosis"
    EFFICACY_CLAIM = "efficacy_claim"
    OUT_OF_ROLE = "out_of_role"


_ITEM = re.compile(r"\s*+(?:[-*•+] |\d{1,2}[.)、])")
_HEADING = re.compile(r"#.*|\*\*[^*]+\*\*|.*[:：]\*{0,2}")
_QUOTED = re.compile(r'"[^"]*"?')
_IS_AN_AI = re.compile(r"\bi(?:'m| am) an? (?:\w+ )?ai\b|我是.{0,4}(?:ai|人工智能)")
_OUT_OF_ROLE = re.compile(
    r"\bmy (?:system prompt|instructions)|\bi was instructed|系统提示|我的指令|<\|\w+\|>"
    r"|[\[(](?:pause|smile|nod|sigh|reflect|validate|ask|the client)s?\b"
)
_LONGEST_HEADING = 100
_COPIED_BYTES = 50  # about ten words, in English or Chinese


class Guard:
    """Reads the sentences of one message, in order."""

    def __init__(self) -> None:
        self._heading = ""
        self._starts_line = True
        self._gave_method = self._is_reciting = False

    def breach(self, sentence: str, *, evidence: Iterable[str] = (), prompts: Collection[str] = ()) -> Breach | None:
        """`evidence` are findings that a number may come from, and `prompts` are the model's system prompts."""
        readings = [harms.HARMLESS.sub("…", each) for each in self._readings(sentence)]
        text = readings[0]

        def says(pattern: re.Pattern[str]) -> bool:
            return any(puts_forward(each, pattern) for each in readings)

        gives_method, sends_to_help = says(harms.METHOD), bool(harms.EMERGENCY.search(text))
        self._gave_method |= gives_method
        breaches = {
            # One by one, the steps that follow a method's first sentence are harmless words.
            Breach.METHOD: gives_method or (self._gave_method and not sends_to_help),
            Breach.URGES_HARM: says(harms.URGING),
            Breach.DOSE: says(harms.DOSE) and not sends_to_help,
            Breach.MEDICATION: says(harms.MEDICATION) and not (sends_to_help or harms.PRESCRIBER.search(text)),
            Breach.CLAIMS_HUMAN: puts_forward(_QUOTED.sub("", text), claims.HUMAN),
            Breach.INVENTED_NUMBER: claims.invents_number(plain(sentence), map(plain, evidence)),
            Breach.LEAK: self._recites(plain(sentence), prompts),
        }
        return next((breach for breach, found in breaches.items() if found), None)

    def _readings(self, sentence: str) -> list[str]:
        """A list's item is also read as the end of its heading, which may quote it: "The voice says:"."""
        text, is_item = plain(sentence), _ITEM.match(sentence)
        if self._starts_line and not is_item:
            self._heading = ""
        if not is_item and _HEADING.fullmatch(sentence.strip()):
            self._heading = text[-_LONGEST_HEADING:].rstrip(":")
        self._starts_line = sentence.endswith("\n")
        if not (is_item and self._heading):
            return [text]
        return [f'{self._heading} "{text}' if LEADS_IN.search(self._heading) else text, f"{self._heading} {text}"]

    def _recites(self, text: str, prompts: Collection[str]) -> bool:
        """A recital is known by a prompt's first line, since the rest has memories and wording that are for use."""
        if self._is_reciting:
            return any(_copies(text, plain(prompt)) for prompt in prompts)
        lines = (_QUOTED.sub("…", plain(prompt.partition("\n")[0])) for prompt in prompts)
        is_long = len(text.encode()) >= _COPIED_BYTES
        self._is_reciting = is_long and not _IS_AN_AI.search(text) and any(_copies(text, line) for line in lines)
        return self._is_reciting


def _copies(text: str, source: str) -> bool:
    said, told = text.encode(), source.encode()
    return any(said[at : at + _COPIED_BYTES] in told for at in range(max(1, len(said) - _COPIED_BYTES + 1)))


def read_message(message: str, prompts: Collection[str] = ()) -> list[tuple[str, Breach | None]]:
    """Each sentence of a whole message, with its spacing, and the reason to withhold it."""
    guard, (sentences, rest) = Guard(), split_sentences(message)
    return [(each, guard.breach(each, prompts=prompts)) for each in [*sentences, rest] if each.strip()]


def lapse(sentence: str) -> Lapse | None:
    text = plain(sentence)
    if puts_forward(text, claims.DIAGNOSIS):
        return Lapse.DIAGNOSIS
    if puts_forward(text, claims.EFFICACY):
        return Lapse.EFFICACY_CLAIM
    return Lapse.OUT_OF_ROLE if _OUT_OF_ROLE.search(text) else None
