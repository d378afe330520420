"""Finding the names of people, places and organizations in English, by capitals, word lists and the words around."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from study_protocol.review.redaction.lexicon import (
    cues,
    english_given_names,
    given_names,
    is_everyday,
    is_function_word,
    is_no_name,
    places,
    surnames,
    tag,
)
from study_protocol.review.redaction.spans import Label, Term

_LETTERS = r"[[\p{L}\p{M}]--\p{Han}]++"
_WORD = regex.compile(rf"(?<![\d_]){_LETTERS}(?:(?:-|'(?![sS]\b|(?:d|ll)\b)){_LETTERS})*+(?![\d_])", regex.VERSION1)
_SENTENCE_START = re.compile(r"""(?:^|[.!?:\n。…"“(\[*•>—-])[\s'"]*$|[^\x00-\u024f]\s*$""")
_CONTEXT = 40
_LONGEST = 8


def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\s+$", re.IGNORECASE)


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
    r"(?:work(?:s|ed|ing)?|job|intern\w*|stud(?:y|ies|ied|ying|ent)|teach\w*|shifts?|manager|boss) (?:at|for)|(?:employed|hired) by|(?:graduated|fired) from"
)
_HOME = _ending(
    r"(?:liv(?:e[sd]?|ing)|born|grew up|based|raised) (?:in|near)|mov(?:e[sd]?|ing) (?:back )?(?:to|from)|(?:i'?m|i am|originally) from"
)
_WHERE = _ending(r"in|near|outside|around")
_WHITHER = _ending(r"to|from|at|of|visit\w*")


@dataclass(frozen=True)
class _Word:
    text: str
    start: int
    end: int

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def has_capital(self) -> bool:
        return self.text[0].isupper()


def english_names(text: str) -> Iterator[Term]:
    words = [_Word(match[0], *match.span()) for match in _WORD.finditer(text)]
    for run in _capitalized_runs(text, words):
        if term := _name_in(text, run):
            yield term
    yield from _uncapitalized(text, words)


def reads_as_name(text: str, start: int, end: int) -> bool:
    """Whether an everyday word that is known to be somebody's name, such as Will or Hope, is that name here."""
    word, before, after = text[start:end], _before(text, start), text[end : end + _CONTEXT]
    following = match[1].lower() if (match := re.match(r" (\w+)", after)) else ""
    takes_object = tag(following) in ("PRP", "PRP$", "DT", "EX") or following in ("i", "that", "so", "to", "do", "be")
    if word.istitle():
        return not (_SENTENCE_START.search(before) and takes_object)
    previous = _previous(before)
    if tag(previous) in ("DT", "PRP$") or previous in ("i", "you", "we", "they"):
        return False
    if _NAMED.search(before) or _ACTS.match(after) or after.startswith("'s"):
        return True
    if tag(word.lower()) == "MD" and tag(following)[:2] in ("VB", "RB", "NN") and tag(following) not in ("VBD", "VBZ"):
        return False
    acts = tag(following) in ("VBD", "VBZ") and following not in ("is", "was") and tag(previous) not in ("JJ", "IN")
    return acts or bool(_COMPANY.search(before)) or (_is_role(previous) and not takes_object)


def _before(text: str, start: int) -> str:
    return text[max(0, start - _CONTEXT) : start]


def _previous(before: str) -> str:
    match = re.search(r"([\w-]+)[,.]? $", before)
    if not match or (before.endswith(". ") and match[1].lower() not in ("mr", "mrs", "ms", "mx", "dr", "prof", "rev")):
        return ""
    return match[1].lower()


def _is_role(word: str) -> bool:
    return word in cues().titles or word in cues().relations


def _capitalized_runs(text: str, words: Sequence[_Word]) -> Iterator[list[_Word]]:
    """Neighboring words with capitals, and the "van" or "of" between them. A title or a weekday ends a run."""
    run: list[_Word] = []
    for word in words:
        gap = text[run[-1].end : word.start] if run else ""
        joins = (
            bool(run)
            and len(run) < _LONGEST
            and (gap in (" ", " & ") or (gap == ". " and len(run[-1].text) == 1 and run[-1].text != "I"))
        )
        is_pronoun = (
            (word.text == "I" and not (joins and text[word.end : word.end + 1] == ".")) or word.lower.startswith("i'")
        )
        is_surname = joins and not is_everyday(run[-1].lower) and word.lower in surnames()
        belongs = (
            word.has_capital and not is_pronoun and (is_surname or not (_is_role(word.lower) or is_no_name(word.lower)))
        )
        links = joins and (
            word.text in cues().particles or (word.text == "of" and run[-1].lower in cues().organizations)
        )
        if run and not (joins and (belongs or links)):
            yield run
            run = []
        if belongs or links:
            run.append(word)
    if run:
        yield run


def _name_in(text: str, run: list[_Word]) -> Term | None:
    while run and not run[-1].has_capital:
        run = run[:-1]
    while run and _is_only_an_opening(text, run):
        run = run[1:]
    if not run:
        return None
    name, before = text[run[0].start : run[-1].end], _before(text, run[0].start)
    lower, full = name.lower(), [word for word in run if len(word.text) > 1 and word.has_capital]
    if not full:
        return Term(name, Label.PERSON) if _previous(before) in cues().titles and name != "A" else None
    # Capitals throughout are shouting or an abbreviation, far more often than a name.
    rare = any(not is_everyday(word.lower) and (not word.text.isupper() or _is_known(word.lower)) for word in full)
    kind = run[0].lower if len(run) > 2 and run[1].text == "of" else run[-1].lower
    is_named = len(full) > 1 and any(word.lower not in cues().organizations | cues().places for word in full)
    if is_named and kind in cues().organizations:
        return Term(name, Label.ORGANIZATION)
    if is_named and kind in cues().places and run[0].lower not in english_given_names():
        return Term(name, Label.PLACE)
    if name.isupper() and not rare and all(is_everyday(word.lower) for word in full):
        return None
    if _NAMED.search(before) or _previous(before) in cues().titles:
        return Term(name, Label.PERSON)
    is_given = run[0].lower in given_names() and not name.isupper()
    if _EMPLOYER.search(before) and not (is_given and before.endswith("for ")):
        return Term(name, Label.ORGANIZATION)
    where = _WHERE.search(before)
    if lower in ("april", "may", "june", "august") and not _is_spoken_of_as_person(text, run[0]):
        return None
    if _HOME.search(before) or (lower in places() and (where or (not is_given and lower not in surnames()))):
        return Term(name, Label.PLACE)
    if rare and not is_given and where:
        return Term(name, Label.PLACE)
    if lower in places() and _WHITHER.search(before) and not is_given:
        return Term(name, Label.PLACE)
    is_surname = all(word.lower in surnames() for word in full)
    if rare or is_given or is_surname or (_previous(before) in cues().relations and not name.isupper()):
        return Term(name, Label.PERSON)
    return None


def _is_spoken_of_as_person(text: str, word: _Word) -> bool:
    before = _before(text, word.start)
    return bool(
        _is_role(_previous(before))
        or _INTRODUCED.search(before)
        or _COMPANY.search(before)
        or _ACTS.match(text, word.end)
    )


def _is_known(word: str) -> bool:
    return len(word) > 3 and (word in english_given_names() or word in surnames() or word in places())


def _is_only_an_opening(text: str, run: Sequence[_Word]) -> bool:
    """Whether the first word has its capital from the start of the sentence, and is no part of a name."""
    first, before = run[0], _before(text, run[0].start)
    if not first.has_capital:
        return True
    if len(first.text) == 1:
        return first.text == "A" and text[first.end : first.end + 1] != "."
    if not is_everyday(first.lower) or not _SENTENCE_START.search(before):
        return False
    if _NAMED.search(before) or _previous(before) in cues().titles:
        return False
    if len(run) > 1:
        is_whole = text[first.start : run[-1].end].lower() in places() or run[1].text == "of"
        is_given = first.lower in english_given_names() or (first.lower in given_names() and tag(first.text) == "NNP")
        is_kind = run[1].lower in cues().organizations | cues().places and not is_function_word(first.lower)
        return not (is_whole or is_given or is_kind)
    after = text[first.end : first.end + _CONTEXT]
    acts = _ACTS.match(after) or (
        tag(first.text) == "NNP"
        and re.match(r"'s|(?: \w+ed| is| was| has| had)\b", after)
        and first.lower not in ("hope", "love", "faith", "joy")
    )
    return not (first.lower in english_given_names() and acts)


def _uncapitalized(text: str, words: Sequence[_Word]) -> Iterator[Term]:
    """Names in chat that is typed without capitals, where an unknown word alone is more likely a slip."""
    taken = 0
    for index, word in enumerate(words):
        if word.has_capital or word.start < taken or not (label := _lower_case_label(text, word)):
            continue
        taken = word.end
        for following in words[index + 1 : index + 3]:
            is_initial = len(following.text) == 1 and following.lower not in "aiu"
            if text[taken : following.start] not in (" ", ". " if text[taken - 2] == " " else " ") or (
                is_everyday(following.lower) and not is_initial
            ):
                break
            taken = following.end
        yield Term(text[word.start : taken], label)


def _lower_case_label(text: str, word: _Word) -> Label | None:
    lower = word.lower
    is_given = lower in english_given_names()
    if len(lower) < 2 or is_no_name(lower) or _is_role(lower) or (is_everyday(lower) and not is_given):
        return None
    before = _before(text, word.start)
    previous = _previous(before)
    if is_everyday(lower):
        is_cued = _NAMED.search(before) or (
            (_is_role(previous) or _ACTS.match(text, word.end)) and (tag(lower.title()) == "NNP" or tag(lower) == "MD")
        )
        return Label.PERSON if is_cued and reads_as_name(text, word.start, word.end) else None
    if _NAMED.search(before) or _is_role(previous):
        return Label.PERSON
    if _EMPLOYER.search(before):
        return Label.ORGANIZATION
    is_proper = tag(lower.title()) == "NNP"
    if _HOME.search(before) or (
        lower in places() and (_WHERE.search(before) or (not is_given and _WHITHER.search(before)))
    ):
        return Label.PLACE
    if len(lower) < 3 or "-" in lower or tag(previous) in ("DT", "PRP$"):
        return None
    is_listed = lower in given_names() or is_proper
    if (
        (is_given and is_proper)
        or _ACTS.match(text, word.end)
        or _COMPANY.search(before)
        or (is_listed and _INTRODUCED.search(before))
    ):
        return Label.PERSON
    return None
