"""Finding dates that name a day, and ages over 89. Weekdays, bare months and years stay, since a rater needs them to follow the story."""

import re
from collections.abc import Iterator

from study_protocol.privacy.redaction.spans import DetailKind, Span, plain

_MONTH = r"""(?: jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)?
    | sep(?:t|tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? )"""
_DAY = r"(?: 3[01] | [12]\d | 0?[1-9] )"
_MONTH_NUMBER = r"(?: 1[0-2] | 0?[1-9] )"
_ORDINAL = r"(?: st | nd | rd | th )"
_SPELT = r"""(?: (?: (?: twenty | thirty ) [ -] )? (?: first | second | third | (?: four | fif | six | seven | eigh | nin ) th )
    | (?: ten | eleven | twelf | [a-z]{3,5}teen | twentie | thirtie ) th )"""
_YEAR = r"(?: 19 | 20 ) \d\d"
_NO_AMOUNT = r"(?! [:.]\d | [ ]? (?: % | (?: [ap]m | times | miles | km | (?: minute | hour | day | week | month | year ) s? ) \b ) )"
_DATE = re.compile(
    rf"""
    (?<![\d/.-]) (?:
        {_YEAR} (?P<a>[-/.]) {_MONTH_NUMBER} (?P=a) {_DAY} (?: [ T] \d\d:\d\d (?: :\d\d )? )?
      | {_YEAR} (?: 1[0-2] | 0[1-9] ) [0-3] \d
      | {_DAY} (?P<b>[-/.]) {_DAY} (?P=b) {_YEAR}
      | (?: {_DAY} / {_MONTH_NUMBER} | {_MONTH_NUMBER} / {_DAY} ) / \d\d
      | (?<=\bon[ ]) (?! 24/7 | 1/[2-4] \b ) {_DAY} / {_DAY}
    ) (?! [-/.]?\d )
    | \b (?: {_DAY} {_ORDINAL}? (?! [ ] (?-i:may) [ ] [a-z] ) (?: [ ] of )? [ -]? | {_DAY} {_ORDINAL} [ ] | {_SPELT} [ ] of [ ] )
      {_MONTH} (?: ,? [ -]? {_YEAR} )? \b
    | \b {_MONTH} \.? [ ] (?: (?: the [ ] )? {_DAY} {_ORDINAL} | {_DAY} \b {_NO_AMOUNT}
                          | the [ ] {_SPELT} (?! [ ] (?: time | thing ) ) )
      (?: ,? [ ] {_YEAR} )? \b
    | (?: [\d〇零一二三四五六七八九]{{2,4}} [ ]? 年 [ ]? )?
      (?: \d\d? | 十?[一二三四五六七八九十] ) [ ]? 月 [ ]?
      (?: (?: \d\d? | [一二三四五六七八九十]{{1,3}} ) [ ]? [日号] | 初[一二三四五六七八九十] )
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
# A date holds one of these, which are far quicker to look for.
_NUMERAL = re.compile("[0-9月]")
_IN_WORDS = re.compile(rf"[ ] (?: of [ ] {_MONTH} | the [ ] {_SPELT} )", re.VERBOSE)
_GREAT = r"(?: (?<![\d.,$£€]) (?: 9\d | 1[01]\d ) (?!\d) | \b ninety (?: [ -] (?: one | two | three | four | five | six | seven | eight | nine ) )? \b | 九十[一二三四五六七八九]? )"
_GREAT_AGE = re.compile(
    rf"""
    (?P<before> \b (?: i'?m | am | s?he'?s | (?: s?he | who ) [ ] (?: is | was ) | aged? | turn(?:s|ed|ing)? ) [ ] )?
    (?P<age> {_GREAT} )
    (?: (?= [ -]? (?: (?: years? | yrs? ) [ -] (?: old | of [ ] age ) | y/?o \b | 多?岁 | th [ ] birthday ) )
      | (?(before) (?= [ ]? (?: $ | [.,;!?)] (?!\d) | (?: and | but | now | so | this | next | last | in | when ) \b ) ) | (?!) ) )
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


def great_ages(text: str) -> Iterator[Span]:
    """So few people are that old that the age can single one out."""
    may_hold_one = "9" in text or "1" in text or "inety" in text or "九十" in text
    for match in _GREAT_AGE.finditer(text) if may_hold_one else ():
        yield Span(*match.span("age"), DetailKind.NUMBER, plain(match["age"]))


def dates(text: str) -> Iterator[Span]:
    if not (_NUMERAL.search(text) or _IN_WORDS.search(text.lower())):
        return
    for match in _DATE.finditer(text):
        # "3 March" and "March 3rd" are one day, but "3/4" and "4/3" are two.
        day = plain(match[0])
        if month := re.search(_MONTH, day, re.VERBOSE):
            day = " ".join([month[0][:3], *(re.findall(r"\d+", day) or [day])])
        yield Span(*match.span(), DetailKind.DATE, day)
