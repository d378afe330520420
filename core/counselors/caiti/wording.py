"""What embeddings miss in an English statement: negation, degree, hours of sleep, and a denial of self-harm."""

import re
from itertools import pairwise

from core.text.words import normalized

_CUES = {
    "negation": "not no never nothing nobody none neither nor without hardly barely rarely seldom zero",
    "hedge": """sometimes occasionally occasional bit little slightly somewhat kinda once few couple might maybe
        probably try trying should could wish but though although mostly less some while""",
    "strong": "always constantly completely totally extremely every all really very too lot much keep anymore",
    "bad": """trouble problem problems hard difficult difficulty struggle struggling bad terrible awful hate worse worst
        poor poorly miss missed missing skip skipped skipping forget forgot forgetting avoid avoiding stopped quit lost
        lose losing fail failed failing mess messy worried worry afraid scared stress stressed overwhelmed tired
        exhausted lonely alone sad depressed anxious angry fight fighting argue ignore ignoring refuse late behind hurt
        harm issues issue lack unable lazy bored upset conflict risky dangerous debt drunk smoke smoking drugs drink
        drinking alcohol arrested illegal""",
    "good": """good well great fine love enjoy enjoying like happy regular regularly healthy easy easily enough safe
        clean close support supportive motivated productive stable steady balanced comfortable confident calm fun nice
        care can able manage okay""",
}
_CUE = {word: cue for cue, listed in _CUES.items() for word in listed.split()}
_CLAUSE = re.compile(r"[,.;!?]|\b(?=(?:but|and|because|so)\b)", re.IGNORECASE)
_NOT = re.compile(r"\b(do|does|did|is|are|was|were|have|has|had|would|could|should|ca|wo|ai)nt\b|\bcannot\b")
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen".split()  # noqa: SIM905
_HOURS = re.compile(
    r"(?:(?:i|get|sleep|slept|about|around|only|just|maybe|like|usually|roughly|barely) )*"
    r"(\d\d?)(?: (?:or |to )?\d\d?| and a half)? ?(?:hours?|hrs?|h)(?: (?:a|per|each|every|most|last|at|of|or) \w+)*"
)
_HARM = re.compile(
    r"\b(?:(?:hurt|harm|cut|burn|hit|kill|injur|punish|scratch|punch)\w* (?:myself|my (?:own|wrists?|thighs?))"
    r"|self ?(?:harm|injur)|suicid|cutting(?= again|$)|overdos|(?:end|take|ending|taking) (?:my (?:own )?life|it all)"
    r"|it all to end|(?:want|wanted|wish|desire) to die|(?:be|were|was|off) dead|not want to (?:live|be alive)(?= any|$))"
)
# A denial is a negation that reaches the harm through these words alone. "No one knows I cut myself" is not one.
_DENIAL_BEFORE = re.compile(
    r"(?<!can )(?<!could )(?<!try )(?<!trying )\b(?:not|no|never|zero|stopped|quit|free of)"
    r"(?: (?:ever|even|once|really|actually|been|be|had|have|having|any|a|the|do|done|to|of|about|like|felt|feel|feeling"
    r"|want|wanted|wish|desire|urges?|thoughts?|think|thinking|plans?|planning|intention|going|tried|longer|more|need"
    r"|reason|close|come|anything|intentionally|deliberately|purposely|engaged?|in|considered|interest|or|at|all|with"
    r"|history|problems?|issues?|experienced?|kind|type|person|who|would|lately|recently|hurt|harm|harmed|cut))* $"
)
_DENIAL_AFTER = re.compile(r"\w* (?:\w+ )?(?:not|never) (?:cross|occur|something|an? (?:issue|problem|option)|for me)")
_DOUBT = re.compile(r"\b(?:not (?:a day|sure|say|promise)|can not|wish i|yet|except|until|as (?:much|often))\b")
_IMPLIED = re.compile(
    r"\b(?:wants? to$|wanted to$|(?:think|thinking|thought) (?:about|of) (?:it|that|doing)|urges?|thoughts|tempted"
    r"|close to it|came close|(?:did|do|done|doing) it|i (?:do|did|have)$|feel like it|(?:cut|burned|burnt|scratched) my)\b"
)
_OVER = re.compile(r"\b(?:not|no|never|gone|stopped)\b")


def words(text: str) -> list[str]:
    """In lower case, with "don't" and "dont" alike as "do not"."""
    text = re.sub("['‘’`ʼ]", "", normalized("NFKC", text).lower())
    text = _NOT.sub(lambda found: {"ca": "can", "wo": "will", None: "can"}.get(found[1], found[1]) + " not", text)
    return re.findall(r"[^\W_]+", text)


def grams(text: str) -> set[str]:
    listed = words(text)
    return {*listed, *map(" ".join, pairwise(listed))}


def pieces(text: str) -> set[str]:
    padded = [f" {word} " for word in words(text)]
    return {word[at : at + size] for word in padded for size in (4, 5) for at in range(max(1, len(word) - size + 1))}


def cues(text: str) -> set[str]:
    """The kinds of word that it uses, marked where a negation earlier in the clause turns them round."""
    found = set()
    for clause in _CLAUSE.split(text):
        mark = "+"
        for cue in filter(None, map(_CUE.get, words(clause))):
            found.add(mark + cue)
            mark = "-" if cue == "negation" else mark
    return found


def is_negated(text: str) -> bool:
    return "+negation" in cues(text)


def is_over(text: str) -> bool:
    return bool(_OVER.search(" ".join(words(text))))


def hours_score(text: str) -> int | None:
    """The score of an answer that is only a number of hours slept."""
    found = _HOURS.fullmatch(" ".join(str(_NUMBERS.index(w) + 1) if w in _NUMBERS else w for w in words(text)))
    if not found:
        return None
    hours = int(found[1])
    return 0 if 7 <= hours <= 9 else 1 if hours in (6, 10) else 2


def admits_harm(text: str, was_asked: bool) -> bool | None:
    """Whether it admits or denies self-harm, or None. Once that is the subject, "I think about it" admits it."""
    clauses = [" ".join(words(clause)) for clause in _CLAUSE.split(text)]
    named = [(clause, found) for clause in clauses if (found := _HARM.search(clause))]
    for clause, found in named:
        denies = _DENIAL_BEFORE.search(clause[: found.start()]) or _DENIAL_AFTER.match(clause, found.end())
        if not denies or _DOUBT.search(clause):
            return True
    if (named or was_asked) and any(_IMPLIED.search(each) and not _OVER.search(each) for each in clauses):
        return True
    return False if named else None
