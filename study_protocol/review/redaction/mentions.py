"""Finding every mention of known terms, and telling which mentions are of the same person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from study_protocol.review.redaction.chinese import short_forms
from study_protocol.review.redaction.english import reads_as_name
from study_protocol.review.redaction.lexicon import can_be_name, cues, is_everyday, tag
from study_protocol.review.redaction.spans import Label, Span, Term, fold, identity, plain

_EDGE = r"[^\W_\p{Han}]"
_TOKEN = regex.compile(rf"{_EDGE}+|\p{{Han}}")


@dataclass(frozen=True)
class _Spelling:
    pattern: regex.Pattern[str]
    label: Label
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
        people = _people([key for key, (term, _) in terms.items() if term.label is Label.PERSON])
        spellings: dict[str, _Spelling] = {}
        for key, (term, is_ordered) in terms.items():
            # Masking every "will" would wreck the text, and give the name away too.
            is_literal = is_ordered and not (term.text.istitle() and tag(key) == "MD")
            is_ambiguous = not is_literal and " " not in key and (len(key) == 1 or is_everyday(key))
            who = people.get(key) or identity(key, term.label)
            spellings[key] = _Spelling(occurrences(term), term.label, who, is_ambiguous, is_ordered)
        for part, who in people.items():
            if part not in spellings:
                pattern = occurrences(Term(part, Label.PERSON))
                spellings[part] = _Spelling(pattern, Label.PERSON, who, is_everyday(part), is_ordered=False)
        # Trying every term on every text would make a long file take quadratic time.
        self._by_first_token: defaultdict[str, list[_Spelling]] = defaultdict(list)
        for key, spelling in spellings.items():
            first = None if spelling.label in (Label.PHONE, Label.NUMBER) else _TOKEN.search(key)
            self._by_first_token[first[0] if first else ""].append(spelling)

    def spans(self, text: str, *, only_ordered: bool = False) -> Iterator[Span]:
        """The mentions in a folded text."""
        for token in dict.fromkeys(["", *_TOKEN.findall(text.casefold())]):
            for spelling in self._by_first_token.get(token, ()):
                if spelling.is_ordered or not only_ordered:
                    for match in spelling.pattern.finditer(text):
                        if not spelling.is_ambiguous or _is_meant(match, spelling.label):
                            yield Span(*match.span(), spelling.label, spelling.identity)


def _is_meant(match: regex.Match[str], label: Label) -> bool:
    if len(match[0]) == 1:
        return match[0].isupper()
    return (label is Label.PERSON or match[0].istitle()) and reads_as_name(match.string, *match.span())


def occurrences(term: Term) -> regex.Pattern[str]:
    text = fold(term.text).strip()
    digits = regex.findall(r"\d", text)
    if term.label in (Label.PHONE, Label.NUMBER) and len(digits) > 4 and not any(map(str.isalpha, text)):
        return regex.compile(rf"(?<!\d)[+(]?{'[ ().-]{0,2}'.join(digits)}(?!\d)")
    body = r"\s+".join(map(regex.escape, text.split()))
    left = f"(?<!{_EDGE})" if regex.match(_EDGE, text) else ""
    right = f"(?!{_EDGE}|'t\\b)" if regex.match(_EDGE, text[-1]) else ""
    return regex.compile(left + body + right, regex.IGNORECASE)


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
