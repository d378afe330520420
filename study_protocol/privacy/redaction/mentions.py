"""Finding every mention of known terms, and telling which mentions are of the same person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from study_protocol.privacy.redaction.chinese import short_forms
from study_protocol.privacy.redaction.english import reads_as_name
from study_protocol.privacy.redaction.lexicon import can_be_name, cues, is_everyday, tag
from study_protocol.privacy.redaction.spans import DetailKind, Span, Term, fold, identity, plain

_EDGE = r"[^\W_\p{Han}]"
_TOKEN = regex.compile(rf"{_EDGE}+|\p{{Han}}")
_STARTS_INSIDE = regex.compile(f"(?<={_EDGE}){_EDGE}")
_ENDS_INSIDE = regex.compile(rf"(?<={_EDGE})(?:{_EDGE}|'[tT]\b)")
_ASCII_GAPS = {code: " " for code in range(128) if not _TOKEN.match(chr(code))}


@dataclass(frozen=True)
class _Spelling:
    term: Term
    identity: str
    is_ambiguous: bool
    is_ordered: bool


class Mentions:
    """`ordered` terms are hidden in every use. A `found` one that is also an everyday word depends on its context."""

    def __init__(self, ordered: Iterable[Term], found: Iterable[Term]) -> None:
        terms: dict[str, tuple[Term, bool]] = {}
        for group, is_ordered in ((ordered, True), (found, False)):
            for term in group:
                if key := plain(term.text):
                    terms.setdefault(key, (term, is_ordered))
        people = _people([key for key, (term, _) in terms.items() if term.label is DetailKind.PERSON])
        spellings: dict[str, _Spelling] = {}
        for key, (term, is_ordered) in terms.items():
            # Masking every "will" would wreck the text, and give the name away too.
            is_literal = is_ordered and not (term.text.istitle() and tag(key) == "MD")
            is_ambiguous = not is_literal and " " not in key and (len(key) == 1 or is_everyday(key))
            who = people.get(key) or identity(key, term.label)
            spellings[key] = _Spelling(term, who, is_ambiguous, is_ordered)
        for part, who in people.items():
            if part not in spellings:
                spellings[part] = _Spelling(Term(part, DetailKind.PERSON), who, is_everyday(part), is_ordered=False)
        # Trying every term on every text would make a long file take quadratic time.
        self._by_first_token: defaultdict[str, list[_Spelling]] = defaultdict(list)
        for key, spelling in spellings.items():
            first = None if spelling.term.label in (DetailKind.PHONE, DetailKind.NUMBER) else _TOKEN.search(key)
            self._by_first_token[first[0] if first else ""].append(spelling)

    def spans(self, text: str, *, only_ordered: bool = False) -> Iterator[Span]:
        """The mentions in a folded text."""
        lower = text.casefold()
        tokens = lower.translate(_ASCII_GAPS).split() if lower.isascii() else _TOKEN.findall(lower)
        for token in dict.fromkeys(filter(self._by_first_token.__contains__, ["", *tokens])):
            for spelling in self._by_first_token[token]:
                if spelling.is_ordered or not only_ordered:
                    for match in occurrences(spelling.term, text):
                        if not spelling.is_ambiguous or _is_meant(match, spelling.term.label):
                            yield Span(*match.span(), spelling.term.label, spelling.identity)


def _is_meant(match: regex.Match[str], label: DetailKind) -> bool:
    if len(match[0]) == 1:
        return match[0].isupper()
    return (label is DetailKind.PERSON or match[0].istitle()) and reads_as_name(match.string, *match.span())


def occurrences(term: Term, text: str) -> Iterator[regex.Match[str]]:
    """Where the term stands in a folded text, other than inside a word."""
    pattern, is_number = _pattern(term)
    position = 0
    while (match := pattern.search(text, position)) and match[0]:
        start, end = match.span()
        # As part of each term's pattern, these tests would make it several times slower to compile.
        is_whole = is_number or not (_STARTS_INSIDE.match(text, start) or _ENDS_INSIDE.match(text, end))
        if is_whole:
            yield match
        position = end if is_whole else start + 1


@lru_cache(maxsize=2_000)
def _pattern(term: Term) -> tuple[regex.Pattern[str], bool]:
    """With whether it is that of a number, which may touch letters."""
    text = fold(term.text).strip()
    if term.label in (DetailKind.PHONE, DetailKind.NUMBER) and not any(map(str.isalpha, text)):
        digits = regex.findall(r"\d", text)
        if len(digits) > 4:
            return regex.compile(rf"(?<!\d)[+(]?{'[ ().-]{0,2}'.join(digits)}(?!\d)"), True
    return regex.compile(r"\s+".join(map(regex.escape, text.split())), regex.IGNORECASE), False


def _people(names: list[str]) -> dict[str, str]:
    """Whom each name, and each part of a name, stands for. A part that two people share goes to the first."""
    people: dict[str, str] = {}
    parts = {name: _parts(name) for name in names}
    for name in sorted(names, key=lambda each: len(parts[each]) < 2):
        first, *others = parts[name] or [name]
        who = f"{first} {others[-1]}" if others else people.get(first, first)
        for spelling in (name, *parts[name]):
            people.setdefault(spelling, who)
    return people


def _parts(name: str) -> list[str]:
    if short := short_forms(name):
        return [name, *short]
    skipped = cues().particles | cues().titles | cues().relations
    words = [word.strip(".,()") for word in name.split()]
    return [word for word in words if len(word) > 1 and word not in skipped and can_be_name(word)]
