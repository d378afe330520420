"""The layers put together: patterns, the name finders, and the terms that the caller knows.

A name that is found once is masked everywhere, in any letter case. One that is also an everyday word, such as Hope, is
masked where the words around it suggest a name. Ages under 90, job titles and nationalities are kept.

Some names are missed, above all an unlisted one in lower case with no cue near it, so a person must check the result.
Brands, rare words and other languages are often masked as people. Two people who are known only by the same first name
share a placeholder, and a nickname gets its own.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from study_protocol.privacy.redaction.accounts import announced_accounts
from study_protocol.privacy.redaction.addresses import addresses, whole_address
from study_protocol.privacy.redaction.chinese import chinese_names
from study_protocol.privacy.redaction.contacts import contacts, digit_groups, whole_number
from study_protocol.privacy.redaction.dates import dates, great_ages
from study_protocol.privacy.redaction.english import english_names
from study_protocol.privacy.redaction.lexicon import cues, english_given_names, is_everyday
from study_protocol.privacy.redaction.mentions import Mentions
from study_protocol.privacy.redaction.spans import (
    PLACEHOLDER,
    DetailKind,
    Piece,
    Span,
    Term,
    cut,
    fold,
    joined,
    merged,
    plain,
)

# Placeholders that a rater quotes, and pseudonyms
_NO_NAMES = re.compile(rf"{PLACEHOLDER.pattern}|-(?<=\b[A-Z]-)[A-Z0-9]{{6}}\b")


def anonymize(texts: Sequence[str], *, hide: Sequence[Term] = (), keep: Collection[str] = ()) -> list[list[Piece]]:
    """Each of one person's texts in pieces, with placeholders that are consistent across all of them.

    `hide` adds terms to those that are found. `keep` names masked texts to show after all, in any letter case,
    and gives way to `hide`.
    """
    folded = [fold(text) for text in texts]
    accounts, kept = announced_accounts(folded), set(map(plain, keep))
    details = [_details(text, accounts) for text in folded]
    found = [term for text, spans in zip(folded, details, strict=True) for term in _names(_without(text, spans))]
    mentions = Mentions(hide, found)

    def hidden(text: str, spans: Sequence[Span]) -> Iterator[Span]:
        # An address grows only now, so that its town was found as a name and is masked elsewhere too.
        grown = [_whole(text, span) for span in spans]
        for span in merged([*grown, *mentions.spans(text)]):
            if plain(text[span.start : span.end]) not in kept:
                yield span
        if kept:
            yield from mentions.spans(text, only_ordered=True)

    return cut(texts, map(hidden, folded, details))


def redact(texts: Sequence[str], *, hide: Sequence[Term] = (), keep: Collection[str] = ()) -> list[str]:
    """The texts with the placeholders of `anonymize` in place."""
    return list(map(joined, anonymize(texts, hide=hide, keep=keep)))


def terms_in(details: str) -> list[Term]:
    """The terms in what somebody typed as a contact, such as "my sister sam, 555 0100".

    Such a field holds little else, so every number counts, and so does every word that could be a name.
    """
    text = fold(details)
    spans = list(merged([*contacts(text, announced_accounts([text])), *addresses(text)]))
    terms = [Term(text[span.start : span.end], span.label) for span in spans]
    rest = _without(text, spans)
    terms += [Term(number, DetailKind.PHONE) for number in re.findall(r"\+?\d(?:[ ().-]{0,2}\d){4,}", rest)]
    terms += _names(rest)
    named = {word for term in terms for word in term.text.lower().split()}
    for word in re.findall(r"[^\W\d_一-鿿]{2,}(?:['-](?!s\b)[^\W\d_一-鿿]+)*", rest.lower()):
        is_given = word in english_given_names() and word not in cues().relations
        if word not in named and (is_given or not is_everyday(word)):
            terms.append(Term(word, DetailKind.PERSON))
    # With its capital, "will" is hidden as a name only.
    titled = (replace(term, text=term.text.title()) if term.label is DetailKind.PERSON else term for term in terms)
    return list(dict.fromkeys(titled))


def _details(text: str, accounts: Collection[str]) -> list[Span]:
    spans = [*dates(text), *great_ages(text), *contacts(text, accounts), *addresses(text)]
    return [*spans, *digit_groups(_without(text, spans))]


def _whole(text: str, span: Span) -> Span:
    if span.label is DetailKind.PLACE:
        return whole_address(text, span)
    return whole_number(text, span) if span.label in (DetailKind.PHONE, DetailKind.NUMBER) else span


def _names(text: str) -> list[Term]:
    if "[" in text or "-" in text:
        text = _NO_NAMES.sub(lambda match: "_" * len(match[0]), text)
    return [*english_names(text), *chinese_names(text)]


def _without(text: str, spans: Sequence[Span]) -> str:
    """The words of a link or an address are no names, and would be masked all over the conversation."""
    if not spans:
        return text
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = "_" * (span.end - span.start)
    return "".join(characters)
