"""Finding the names of people, places and organizations in English, by capitals, word lists and the words around."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress, count, islice
from typing import NamedTuple

import regex

from study_protocol.privacy.redaction.lexicon import (
    cues,
    english_given_names,
    given_names,
    is_everyday,
    is_function_word,
    is_no_name,
    is_slip,
    places,
    surnames,
    tag,
)
from study_protocol.privacy.redaction.spans import DetailKind, Term

_LETTERS = r"[[\p{L}\p{M}]--\p{Han}]++"
_WORD = regex.compile(rf"(?<![\d_]){_LETTERS}(?:(?:-|'(?![sS]\b|(?:d|ll)\b)){_LETTERS})*+(?![\d_])", regex.VERSION1)
_JOINED_PARTICLE = regex.compile(
    r"(?:[ae][ldnrstz]|ash|ul|ben|bin|abu|de[l]?|van)-\p{Lu}|(?:d|l|o|dell|dall)'\p{Lu}|(?:de|di|du|la|le|van|mc)\p{Lu}\p{Ll}"
)
_SPACE = r"\s\x1c-\x1f"  # As `str.isspace` has it.
_SENTENCE_START = regex.compile(
    rf"""(?:^|[.!?:\n。…"“(\[*•>—-])[{_SPACE}'"]*|[^\x00-\u024f][{_SPACE}]*""", regex.REVERSE
)
_LAST_WORD = re.compile(r"(?<![\w-])([\w-]+)[,.]? $")
_NEXT_CAPITALIZED = re.compile(r" [A-Z](?:[a-z]+|\.)")
_PREDICATE = re.compile(r"'s\b| (?:\w+ed|is|was|has|had|came|went|left|got|did)(?:n'?t)?\b")
_MONTHS = ("april", "may", "june", "august")
_FEELINGS = ("hope", "love", "faith", "joy", "grace", "patience")
_CONTEXT = 40
_LONGEST = 8


def _ending(pattern: str) -> regex.Pattern[str]:
    """Its `match` reads back from the end of a text. A word boundary would be missed after some emoji."""
    return regex.compile(rf"(?<![\p{{L}}\p{{N}}_])(?:{pattern})[{_SPACE}]+", regex.IGNORECASE | regex.REVERSE)


_NAMED = _ending(r"(?:sur|nick)?name(?:'?s| is| was|:)|named|calls? me|goe?s? by|known as")
_INTRODUCED = _ending(r"i'?m|i am|this is|called|(?:hi|hello|hey|dear|thanks|thank you|bye),?")
_COMPANY = _ending(
    r"with|(?:t[eo]l[ld]|ask|text|messag|met|miss|dat|marri|call|phon)(?:e?d|ing)?|(?:talk\w*|spoke|speak\w*|said) to|me and"
)
_ACTS = re.compile(
    r"(?: (?:just|never|always|still))? (?:said|says|told|tells|texted|texts|asked|asks|called|calls|thinks|wants|keeps|yelled|cheated|and (?:i|me))\b",
    re.IGNORECASE,
)
_EMPLOYER = _ending(
    r"(?:work(?:s|ed|ing)?|job|intern\w*|stud(?:y|ies|ied|ying|ent)|teach\w*|shifts?|manager|boss) (?:at|for)|(?:employed|hired) by|(?:graduated|fired) from|accepted (?:to|at)"
)
_HOME = _ending(
    r"(?:liv(?:e[sd]?|ing)|born|grew up|based|raised) (?:in|near)|mov(?:e[sd]?|ing) (?:back )?(?:to|from)|(?:i'?m|i am|originally) from"
)
_WHERE = _ending(r"in|near|outside|around")
_WHITHER = _ending(r"to|from|at|of|visit\w*")


class _Word(NamedTuple):
    text: str
    lower: str
    has_capital: bool
    start: int
    end: int


def english_names(text: str) -> Iterator[Term]:
    firsts, chunks = [], text.split(" ")
    possible, lengths = list(map(_possible_firsts, chunks)), [0, *accumulate(map(len, chunks))]
    for index in compress(count(), possible):
        at = lengths[index] + index
        for word, lower, has_capital, start, end in possible[index]:
            firsts.append(_Word(word, lower, has_capital, at + start, at + end))
    for run in _capitalized_runs(text, firsts):
        if term := _name_in(text, run):
            yield term
    yield from _uncapitalized(text, firsts)


def reads_as_name(text: str, start: int, end: int) -> bool:
    """Whether an everyday word that is known to be somebody's name, such as Will or Hope, is that name here."""
    word, before, after = text[start:end], _before(text, start), text[end : end + _CONTEXT]
    following = match[1].lower() if (match := re.match(r" (\w+)", after)) else ""
    takes_object = tag(following) in ("PRP", "PRP$", "DT", "EX") or following in ("i", "that", "so", "to", "do", "be")
    if word.lower() in _MONTHS and _previous(before) in ("in", "since", "until", "last", "next", "early", "late"):
        return False
    if word.istitle():
        return not (_SENTENCE_START.match(before) and takes_object)
    previous = _previous(before)
    if tag(previous) in ("DT", "PRP$") or previous in ("i", "you", "we", "they"):
        return False
    if _NAMED.match(before) or _ACTS.match(after) or after.startswith("'s"):
        return True
    if tag(word.lower()) == "MD" and tag(following)[:2] in ("VB", "RB", "NN") and tag(following) not in ("VBD", "VBZ"):
        return False
    acts = tag(following) in ("VBD", "VBZ") and following not in ("is", "was") and tag(previous) not in ("JJ", "IN")
    return acts or bool(_COMPANY.match(before)) or (_is_role(previous) and not takes_object)


def _words(text: str, start: int) -> Iterator[_Word]:
    for match in _WORD.finditer(text, start):
        word = match[0]
        yield _Word(word, word.lower(), word[0].isupper() or bool(_JOINED_PARTICLE.match(word)), *match.span())


@lru_cache(maxsize=50_000)
def _possible_firsts(chunk: str) -> tuple[_Word, ...]:
    """The words that could begin a name, in what stands between two spaces. Few can, and the same chunks recur."""
    words = (word for word in _words(chunk, 0) if word.lower.partition("'")[0] != "i")
    return tuple(word for word in words if word.has_capital or _may_be_lower_case_name(word.lower))


def _before(text: str, start: int) -> str:
    return text[max(0, start - _CONTEXT) : start]


def _previous(before: str) -> str:
    match = _LAST_WORD.search(before, before.rfind(" ", 0, -2) + 1)
    if not match or (before.endswith(". ") and match[1].lower() not in ("mr", "mrs", "ms", "mx", "dr", "prof", "rev")):
        return ""
    return match[1].lower()


def _is_role(word: str) -> bool:
    return word in cues().titles or word in cues().relations


def _capitalized_runs(text: str, firsts: Sequence[_Word]) -> Iterator[list[_Word]]:
    """Neighboring words with capitals, and the "van" or "of" between them."""
    taken = 0
    for first in firsts:
        if not first.has_capital or first.start < taken or not _opens(text, first):
            continue
        run = [first]
        for word in _words(text, first.end) if text.startswith((" ", ". "), first.end) else ():
            if len(run) == _LONGEST or not _continues(text, run[-1], word):
                break
            run.append(word)
        taken = run[-1].end
        yield run


def _opens(text: str, word: _Word) -> bool:
    if is_no_name(word.lower):  # Google, Czech and Christian are names too, given a reason.
        if _EMPLOYER.match(_before(text, word.start)) and not text.endswith("for ", 0, word.start):
            return True
        following = _NEXT_CAPITALIZED.match(text, word.end)
        if following and f"{word.lower}{following[0].lower()}" in places():
            return True
        return word.lower in english_given_names() and bool(following or _is_cued(text, word))
    if word.text.isupper() and len(word.text) > 1 and is_everyday(word.lower):  # Shouting
        return word.lower in english_given_names()
    return not (_is_role(word.lower) or word.lower.partition("'")[0] == "i")


def _continues(text: str, last: _Word, word: _Word) -> bool:
    gap = text[last.end : word.start]
    if gap not in (" ", " & ") and not (gap == ". " and len(last.text) == 1):
        return False
    if not word.has_capital:
        is_link = word.text in cues().particles or (word.text == "of" and last.lower in cues().organizations)
        return is_link or (last.lower in given_names() and gap == " " and _is_unknown(word))
    is_initial = len(word.text) == 1 and text.startswith(".", word.end)
    return is_initial or _opens(text, word) or (word.lower in surnames() and not is_everyday(last.lower))


def _is_unknown(word: _Word) -> bool:
    """Beside a given name it is a surname, since a phone gives a capital only to the names that it knows."""
    return len(word.text) > 3 and not (word.lower in cues().particles or is_everyday(word.lower) or is_slip(word.lower))


def _name_in(text: str, run: list[_Word]) -> Term | None:
    while run and not (run[-1].has_capital or _is_unknown(run[-1])):
        run = run[:-1]
    while run and _is_only_an_opening(text, run):
        run = run[1:]
    label = _label(text, run) if run else None
    return Term(text[run[0].start : run[-1].end], label) if label else None


def _label(text: str, run: Sequence[_Word]) -> DetailKind | None:
    name, before = text[run[0].start : run[-1].end], _before(text, run[0].start)
    lower, previous = name.lower(), _previous(before)
    words = [word for word in run if len(word.text) > 1 and word.has_capital]
    if not words:
        return DetailKind.PERSON if previous in cues().titles and name != "A" else None
    if name.isupper() and all(is_everyday(word.lower) for word in words) and not _NAMED.match(before):
        return None
    is_given = run[0].lower in given_names() and not name.isupper()
    if len(words) > 1:
        kind = run[0].lower if run[1].text == "of" else run[-1].lower
        if kind in cues().organizations and not all(word.lower in cues().organizations for word in words):
            return DetailKind.ORGANIZATION
        if kind in cues().places and not is_given:
            return DetailKind.PLACE
    if _NAMED.match(before) or previous in cues().titles:
        return DetailKind.PERSON
    if lower in _MONTHS and not _is_cued(text, run[0]):
        return None
    if _EMPLOYER.match(before) and not (is_given and previous == "for"):
        return DetailKind.ORGANIZATION
    is_rare, is_surname = any(map(_is_rare, words)), all(word.lower in surnames() for word in words)
    if lower in places():
        if _WHERE.match(before) or (not is_given and (not is_surname or _WHITHER.match(before))):
            return DetailKind.PLACE
    elif is_rare and not is_given and _WHERE.match(before):
        return DetailKind.PLACE
    if _HOME.match(before):
        return DetailKind.PLACE
    if name.isupper() and len(name) == 4 and previous in ("to", "at", "into") and not is_rare:
        return DetailKind.ORGANIZATION
    is_relation = previous in cues().relations and not name.isupper()
    return DetailKind.PERSON if is_rare or is_given or is_surname or is_relation else None


def _is_cued(text: str, word: _Word) -> bool:
    before = _before(text, word.start)
    is_led = any(cue.match(before) for cue in (_NAMED, _INTRODUCED, _COMPANY)) or _is_role(_previous(before))
    return is_led or bool(_ACTS.match(text, word.end))


def _is_rare(word: _Word) -> bool:
    """A short word in capitals throughout is an abbreviation far more often than a name."""
    if is_everyday(word.lower):
        return False
    if len(word.text) < 3:
        return word.text.istitle() and tag(word.text) == "NNP"
    letters = word.text.removesuffix("s")
    return not letters.isupper() or len(letters) > 4 or word.lower in english_given_names()


def _is_only_an_opening(text: str, run: Sequence[_Word]) -> bool:
    """Whether the first word has its capital from the start of the sentence, and is no part of a name."""
    first, before = run[0], _before(text, run[0].start)
    if not first.has_capital:
        return True
    if len(first.text) == 1:
        return first.text == "A" and not text.startswith(".", first.end)
    if not is_everyday(first.lower) or not _SENTENCE_START.match(before):
        return False
    if _NAMED.match(before) or _previous(before) in cues().titles:
        return False
    is_given = first.lower in english_given_names()
    if len(run) > 1:
        is_whole = text[first.start : run[-1].end].lower() in places() or run[1].text == "of"
        has_kind = run[1].lower in cues().organizations or run[1].lower in cues().places
        is_kind = has_kind and not is_function_word(first.lower)
        return not (is_given or is_whole or is_kind or (first.lower in given_names() and tag(first.text) == "NNP"))
    is_subject = tag(first.text) == "NNP" and first.lower not in _FEELINGS and _PREDICATE.match(text, first.end)
    return not (is_given and (is_subject or _ACTS.match(text, first.end)))


def _uncapitalized(text: str, firsts: Sequence[_Word]) -> Iterator[Term]:
    """Names in chat that is typed without capitals."""
    taken = 0
    for word in firsts:
        if word.has_capital or word.start < taken:
            continue
        name = [word]
        for following in islice(_words(text, word.end), 3):
            gap = text[name[-1].end : following.start]
            is_adjacent = gap == " " or (gap == ". " and len(name[-1].text) == 1)
            is_initial = len(following.text) == 1 and text.startswith(".", following.end)
            is_word = is_everyday(following.lower) or is_slip(following.lower)
            if not is_adjacent or (is_word and not is_initial and following.lower not in cues().particles):
                break
            name.append(following)
        while len(name) > 1 and name[-1].lower in cues().particles:
            name.pop()
        if label := _lower_case_label(text, name):
            taken = name[-1].end
            yield Term(text[word.start : taken], label)


def _may_be_lower_case_name(word: str) -> bool:
    if is_everyday(word):
        return word in english_given_names() and not is_no_name(word) and not _is_role(word)
    return len(word) > 1


def _lower_case_label(text: str, name: Sequence[_Word]) -> DetailKind | None:
    first, end = name[0], name[-1].end
    lower, before = first.lower, _before(text, first.start)
    previous, acts = _previous(before), _ACTS.match(text, end)
    is_proper = tag(lower.title()) == "NNP"
    if is_everyday(lower):
        is_company = _COMPANY.match(before) and lower not in _FEELINGS and previous not in ("miss", "missed", "missing")
        is_led = _is_role(previous) or acts or is_company
        is_cued = _NAMED.match(before) or (is_led and (is_proper or lower == "will"))
        return DetailKind.PERSON if is_cued and reads_as_name(text, first.start, first.end) else None
    if _NAMED.match(before):
        return DetailKind.PERSON
    if is_slip(lower) and not is_proper and not (acts and _is_role(previous)):
        return None
    if _is_role(previous):
        return DetailKind.PERSON
    if _EMPLOYER.match(before):
        return DetailKind.ORGANIZATION
    is_given = lower in english_given_names()
    if _HOME.match(before) or (lower in places() and (_WHERE.match(before) or not is_given)):
        return DetailKind.PLACE
    if len(lower) < 3 or "-" in lower or tag(previous) in ("DT", "PRP$"):
        return None
    is_subject = _SENTENCE_START.match(before) and _PREDICATE.match(text, end)
    is_full_name = len(name) > 1 and len(name[-1].text) > 2
    is_cued_person = acts or is_subject or _is_cued(text, first) or text.startswith("'s", end)
    return DetailKind.PERSON if is_given or is_full_name or is_cued_person else None
