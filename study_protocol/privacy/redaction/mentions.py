"""Finding every mention of known terms, and telling which mentions are of the same person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import regex

from study_protocol.privacy.redaction.chinese import short_forms
from study_protocol.privacy.redaction.english import reads_as_name
from study_protocol.privacy.redaction.lexicon import can_be_name, cues, is_everyday, tag
from study_protocol.privacy.redaction.spans import DetailKind, Span, Term, identity, plain

_EDGE = r"[^\W_\p{Han}]"
_TOKEN = regex.compile(rf"{_EDGE}+|\p{{Han}}")
_ENDS_INSIDE = regex.compile(rf"(?<={_EDGE})(?:{_EDGE}|'[tT]\b)")
_ASCII_GAPS = {code: " " for code in range(128) if not _TOKEN.match(chr(code))}
_Shape = tuple[int, int, int]
"""Of a term: the characters before its first token, how many tokens it has, and the characters after its last."""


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
        # Searching a text for each term in turn would take quadratic time, so its words are looked up instead.
        self._spellings, self._patterns = spellings, list[tuple[_Spelling, regex.Pattern[str]]]()
        self._shapes: defaultdict[str, set[_Shape]] = defaultdict(set)
        for key, spelling in spellings.items():
            is_number = spelling.term.label in (DetailKind.PHONE, DetailKind.NUMBER) and not any(map(str.isalpha, key))
            if is_number and len(digits := regex.findall(r"\d", key)) > 4:
                self._patterns.append((spelling, regex.compile(rf"(?<!\d)[+(]?{'[ ().-]{0,2}'.join(digits)}(?!\d)")))
            elif tokens := list(_TOKEN.finditer(key)):
                self._shapes[tokens[0][0]].add((tokens[0].start(), len(tokens), len(key) - tokens[-1].end()))
            else:
                self._patterns.append((spelling, regex.compile(regex.escape(key))))

    def spans(self, text: str, *, only_ordered: bool = False) -> Iterator[Span]:
        """The mentions in a folded text."""
        matched = ((each, *match.span()) for each, pattern in self._patterns for match in pattern.finditer(text))
        for spelling, start, end in chain(matched, self._words(text)):
            label, is_wanted = spelling.term.label, spelling.is_ordered or not only_ordered
            if is_wanted and (not spelling.is_ambiguous or _is_meant(text, start, end, label)):
                yield Span(start, end, label, spelling.identity)

    def _words(self, text: str) -> Iterator[tuple[_Spelling, int, int]]:
        if text.isascii() and self._shapes.keys().isdisjoint(text.lower().translate(_ASCII_GAPS).split()):
            return
        tokens = list(_TOKEN.finditer(text))
        for index, token in enumerate(tokens):
            for before, count, after in self._shapes.get(token[0].casefold(), ()):
                if index + count <= len(tokens):
                    start, end = token.start() - before, tokens[index + count - 1].end() + after
                    found = self._spellings.get(plain(written := text[start:end]))
                    if found and len(written.strip()) == end - start and not _ENDS_INSIDE.match(text, end):
                        yield found, start, end


def _is_meant(text: str, start: int, end: int, label: DetailKind) -> bool:
    if len(word := text[start:end]) == 1:
        return word.isupper()
    return (label is DetailKind.PERSON or word.istitle()) and reads_as_name(text, start, end)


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
    # Mansouri may stand for al-Mansouri. The last part stays last, since it tells people apart.
    pairs = (word.partition("-") for word in words[1:])
    words[1:1] = [rest for first, _, rest in pairs if first in cues().particles]
    return [word for word in words if len(word) > 1 and word not in skipped and can_be_name(word)]
