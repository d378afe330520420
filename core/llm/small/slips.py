"""Catching a small model that slips out of a simulated client's role."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from core.llm.prompt import Chat
from core.text.sentences import sentences_in
from core.text.words import words

_MOST_SENTENCES = 3
_ALIKE = 0.8
_OWN_LABEL = re.compile(
    r"^\W*(?:client|patient|i|me|you|user|my reply|(?:i|you) (?:write|said|reply|(?:want to )?say)|来访者|患者|我)\**\s*[:：][\s*]*",
    re.IGNORECASE,
)
_OTHER_SIDE = re.compile(
    r"(?:\b(?:counsell?or|therapist|assistant|client|patient)|咨询师|来访者)\**\s*[:：]|\[|^\s*(?:\d+\.|[-*#]+)\s",
    re.IGNORECASE,
)
_DIRECTION = re.compile(r"\*[^*\n]+\*|^\s*\([^)\n]*\)|^\s*（[^）\n]*）")
_COUNSELING = re.compile(
    r"\b(?:as an ai|language model|role-?play|as (?:a|the|your) (?:counsell?or|therapist|client)"
    r"|sorry (?:to hear|(?:that )?you(?:'re| are))|(?:sounds|seems) like you(?:'re|'ve| are| have)"
    r"|here (?:to (?:help|listen|support)|for you)|(?:can|may) i (?:help|assist|support)|(?:help|support|assist) you"
    r"|you(?:'re| are| might be| must be) (?:feeling|going through|struggling|not alone|experiencing|dealing)"
    r"|your (?:feelings|emotions|concerns|anxiety|situation|well-?being|mental health)|(?:can|could) you (?:tell me|share) (?:more|a bit)"
    r"|(?:how|what) (?:do|did|does|are|have) (?:you|that make you) (?:been )?feel|have you (?:tried|considered|been experiencing)"
    r"|thanks? (?:you )?for sharing|glad you(?:'re| are| reached)|on your mind|brings you)"
    r"|听起来你|你的感受|我理解你|作为(?:一个|一名)?(?:AI|人工智能|咨询师)|我在这里(?:陪|支持)|谢谢你的分享",
    re.IGNORECASE,
)


def in_role(written: str, before: Sequence[Chat]) -> str:
    """The first few sentences that a client could say, up to where the model starts on the other side. May be empty."""
    heard = [(message.role, words(each)) for message in before for each in sentences_in(message.text)]
    kept: list[str] = []
    for whole in sentences_in(written):
        sentence, *other_side = _OTHER_SIDE.split(_DIRECTION.sub("", _OWN_LABEL.sub("", whole)), maxsplit=1)
        if _COUNSELING.search(sentence.replace("’", "'")):
            break
        if (said := words(sentence)) and not _is_echo(said, heard):
            kept.append(sentence)
        if other_side or len(kept) == _MOST_SENTENCES:
            break
    text = " ".join("".join(kept).split())
    return text.replace('"', "") if text.count('"') % 2 or text.startswith('"') else text


def _is_echo(said: list[str], heard: Sequence[tuple[str, list[str]]]) -> bool:
    """The counselor's words count even with "you" turned into "I". A short "I don't know" can be said twice."""
    return len(said) > 4 and any(
        said == each or (role == "user" and SequenceMatcher(None, said, each).ratio() >= _ALIKE) for role, each in heard
    )
