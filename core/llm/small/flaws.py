"""Faults that only a small model's writing has, which keep it out of a training corpus."""

import re
from collections.abc import Iterable
from typing import Literal

from core.llm.spec import ModelSpec
from core.text.sentences import sentences_in
from core.text.words import words

_DIRECTION = re.compile(
    r"\W*(?:then ask|reply kindly|acknowledge|emphasi[sz]e|(?:ask|tell|have|encourage|help) them\b(?!.*\byou))",
    re.IGNORECASE,
)
_FEWEST_COPIED = 4


def small_flaw(model: ModelSpec, text: str, instructions: Iterable[str] = ()) -> Literal["plan", "babble"] | None:
    """It hands back its `instructions` or writes more of them, or falls into a loop of one or two words."""
    if not model.is_small:
        return None
    told = " ".join(word for each in instructions for word in words(each))
    if told and any(_is_direction(sentence, told) for sentence in sentences_in(text)):
        return "plan"
    said = words(text)
    return "babble" if len(said) >= 5 and len(set(said)) <= len(said) / 3 else None


def _is_direction(sentence: str, told: str) -> bool:
    """A question may well be in the plan's words."""
    said = words(sentence)
    copied = len(said) >= _FEWEST_COPIED and " ".join(said) in told
    return bool(_DIRECTION.match(sentence)) or (copied and "?" not in sentence)
