"""Finding street addresses and postal codes."""

import re
from collections.abc import Iterator
from dataclasses import replace

import regex

from study_protocol.privacy.redaction.lexicon import is_everyday, is_function_word, is_slip
from study_protocol.privacy.redaction.spans import DetailKind, Span, plain

_DIGIT = re.compile(r"\d")
_NAME = r"\p{Lu} [\p{L}'-]{0,30}+"
_HOUSE = r"\d{1,5} [a-zA-Z]? \b"
_STREET = r"(?i: street | road | avenue | lane | boulevard | crescent | terrace | highway | st | rd | ave | blvd )"
# These are everyday words too, so they need a house number, and a capital, an unknown word or a cue.
_WAY = r"""(?: Drive | Dr | Close | Court | Ct | Way | Place | Pl | Square | Gardens | Grove | Row | Park | Hill | Ln | Mews
    | Walk | Green | Rise | View | Parade | Wharf | Quay | Circle | Trail | Parkway | Gate | Heights | Croft )"""
_UNIT = rf"(?i: apt\.? | apartment | flat | suite | unit | p\.?o\.? [ ] box ) [ ] \#? {_HOUSE} (?! [ ] (?: years | months | weeks | days ) )"
_ADDRESS = regex.compile(
    rf"""
    \b (?:
        (?: {_UNIT} ,? \s )? {_HOUSE} ,? [ ] (?: (?: {_NAME} \.? | \d{{1,3}} (?: st | nd | rd | th ) ) [ ] ){{1,4}} (?: {_STREET} | {_WAY} ) \b
        (?: \.? ,? \s {_UNIT} )?
      | (?: {_HOUSE} [ ] )?
        (?: (?: Rue | Via | Calle | Avenida | Rua | Piazza | ul\. ) (?: [ ] (?: \p{{Ll}}{{2,5}} [ ] ){{0,2}} {_NAME} ){{1,4}} (?: ,? [ ] {_HOUSE} )?
          | \p{{Lu}} \p{{L}}{{2,30}} (?: stra(?:ss|ß)e | straat | weg | gata n? | vägen | vej | veien | katu ) [ ] {_HOUSE} )
      | {_NAME} [ ] (?: Stra (?: ss | ß ) e | Str \.? ) [ ] {_HOUSE}
      | (?i: liv (?: e[sd]? | ing ) [ ] at | address (?: [ ] is | : ) ) \s{{1,3}} \K {_HOUSE} (?: [ ] {_NAME} ){{1,4}}
      | {_UNIT}
      | [A-Z]{{1,2}} \d [A-Z\d]? [ ]? \d [A-Z]{{2}} \b | [a-z]{{1,2}} \d [a-z\d]? [ ] \d (?! [ap]m | st | nd | rd | th | hr ) [a-z]{{2}} \b  # UK
      | [A-Z] \d [A-Z] [ ]? \d [A-Z] \d \b  # Canada
      | [A-Z]{{2}} [ ] \d{{5}} (?: -\d{{4}} )? \b  # US
      | (?i: zip | post (?:al [ ])? ) (?i: [ ]? code )? (?: [ ] is | : )? [ ] \K \d{{4,6}} \b
    )
    """,
    regex.VERBOSE,
)
_PART = rf"(?: (?! I \b ) {_NAME} | \d{{1,6}} (?: -\d{{1,5}} )? \b (?! [:.]\d ) )"
_GAP = r"(?: [ ]? \n? , [ ]? | [ ]? \n [ ]? | [ ] )"
_TAIL = regex.compile(rf"(?: {_GAP} {_PART} ){{0,8}}", regex.VERBOSE)
_HEAD = regex.compile(rf"\b {_HOUSE} (?: {_GAP} {_PART} ){{0,5}} \.? {_GAP} \Z", regex.VERBOSE)
_LOWER_CASE = regex.compile(
    rf"\b {_HOUSE} ,? [ ] (?P<name> (?: [\p{{L}}']{{3,20}} [ ] ){{1,2}} ) (?: {_STREET} | (?P<way> (?i: {_WAY} ) ) ) \b",
    regex.VERBOSE,
)
_HOME = re.compile(
    r"(?:liv(?:e[sd]?|ing)|stay(?:s|ed|ing)?|house|flat) (?:at|on|in) $|mov(?:e[sd]?|ing) (?:in)?to $|address(?: is|:) $"
)
_MEASURE = re.compile(r"(?:minute|min|hour|day|week|mile|km|lane|year|block)s?")
_CHINESE = re.compile(
    r"(?:(?![在住是到于的了去从家])[一-鿿]){2,10}(?:路|街|大道|巷|弄|胡同|小区|花园|公寓)"
    r"(?>(?:[\d一二三四五六七八九十]{1,5}(?:号楼|号(?!线)|弄|栋|幢|单元|楼|室)){1,99})(?:\d{3,4})?"
)


def whole_address(text: str, address: Span) -> Span:
    """The address with the house, town and postal code that stand around it, in whatever country's order."""
    head = _HEAD.search(text, max(0, address.start - 80), address.start)
    tail = _TAIL.match(text, address.end)
    return replace(address, start=head.start() if head else address.start, end=tail.end() if tail else address.end)


def addresses(text: str) -> Iterator[Span]:
    """The addresses that hold a number. A street named without one is found as a place."""
    if _DIGIT.search(text):
        yield from _western(text)
    if not text.isascii():
        for match in _CHINESE.finditer(text):
            yield Span(*match.span(), DetailKind.PLACE, match[0])


def _western(text: str) -> Iterator[Span]:
    for match in (*_ADDRESS.finditer(text), *filter(_is_address, _LOWER_CASE.finditer(text))):
        yield Span(match.start(), match.end(), DetailKind.PLACE, plain(match[0]))


def _is_address(match: regex.Match[str]) -> bool:
    words, before = match["name"].lower().split(), match.string[max(0, match.start() - 20) : match.start()]
    if any(is_function_word(word) or _MEASURE.fullmatch(word) for word in words):
        return False
    return (
        not match["way"]
        or bool(_HOME.search(before.lower()))
        or not all(is_everyday(it) or is_slip(it) for it in words)
    )
