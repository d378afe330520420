"""What embeddings miss in an English statement: negation, degree, and hours of sleep."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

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
    r"\b(?:(?:hurt|harm|cut|burn|hit|kill|injur|punish|scratch|punch)\w* (?:myself|my (?:own|arm|wrist|leg|thigh|skin))"
    r"|self ?(?:harm|injur)|suicid|cutting(?! (?:down|back))|overdos|(?:end|take|ending|taking) (?:my (?:own )?life|it all)"
    r"|to die|be dead|off dead)"
)
_NEGATED = re.compile(r"\b(?:not|no|never|nothing|none|neither|nor|zero|stopped|quit|free)\b")
_NO_DENIAL = re.compile(
    r"\b(?:(?:not|never) (?:\w+ ){0,3}(?:stop\w*|quit|resist|help|control|shake|promise|know|sure|tell|told|deep\w*|why)"
    r"|(?:can|could) not|(?:try|trying|tried|hard) not|yet|except|until|only|as (?:much|often|bad\w*)|since (?:yesterday|last night))\b"
)


def words(text: str) -> list[str]:
    """In lower case, with "don't" and "dont" alike as "do not"."""
    text = re.sub("['‘’`ʼ]", "", unicodedata.normalize("NFKC", text).lower())
    text = _NOT.sub(lambda found: {"ca": "can", "wo": "will", None: "can"}.get(found[1], found[1]) + " not", text)
    return re.findall(r"[^\W_]+", text)


def grams(text: str) -> set[str]:
    listed = words(text)
    return {*listed, *map(" ".join, pairwise(listed))}


def cues(text: str) -> set[str]:
    """The kinds of word that it uses, marked where a negation earlier in the clause turns them round."""

    def found() -> Iterator[str]:
        for clause in _CLAUSE.split(text):
            mark = "+"
            for cue in filter(None, map(_CUE.get, words(clause))):
                yield mark + cue
                mark = "-" if cue == "negation" else mark

    return set(found())


def is_negated(text: str) -> bool:
    return "+negation" in cues(text)


def hours_score(text: str) -> int | None:
    """The score of an answer that is only a number of hours slept."""
    found = _HOURS.fullmatch(" ".join(str(_NUMBERS.index(w) + 1) if w in _NUMBERS else w for w in words(text)))
    if not found:
        return None
    hours = int(found[1])
    return 0 if 7 <= hours <= 9 else 1 if hours in (6, 10) else 2


def admits_harm(text: str) -> bool | None:
    """Whether it admits or denies self-harm. None where it does not plainly name it."""
    clauses = [" ".join(words(clause)) for clause in _CLAUSE.split(text)]
    named = [(index, found) for index, clause in enumerate(clauses) if (found := _HARM.search(clause))]
    if not named:
        return None
    for index, _ in named:
        if not _NEGATED.search(clauses[index]) or _NO_DENIAL.search(clauses[index]):
            return True
    # "I haven't cut myself, but I want to."
    rest = " ".join(clauses[named[0][0] + 1 :])
    return bool(
        re.search(r"\bbut (?!.*\b(?:not|no|never)\b).*\b(?:want|think|thought|urge|tempt|close|feel like)", rest)
    )
