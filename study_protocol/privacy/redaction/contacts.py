"""Finding contact details and identifying numbers, in English and Chinese.

Every pattern either has a bounded length or can start only at the start of a run, which keeps the time linear.
Most texts hold no detail, so a pattern runs only after a quick test for something that all its matches contain.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from study_protocol.privacy.redaction.accounts import account_spans
from study_protocol.privacy.redaction.spans import DetailKind, Span, identity

# ASCII, so that \b holds between a Chinese character and the number or address that touches it.
_pattern = partial(re.compile, flags=re.ASCII | re.IGNORECASE | re.VERBOSE)
_LETTER = r"\wÀ-ÖØ-öø-ɏ"

_AT = r"(?: [ ]? [(\[] at [)\]] [ ]? | [ ] (?: at | @ ) [ ] )"
_DOT = r"(?: [ ]? [(\[] dot [)\]] [ ]? | [ ] dot [ ] )"
_EMAIL = _pattern(rf"""
    (?<![{_LETTER}]) [{_LETTER}] (?> (?: [{_LETTER}%+-] | [.'](?=[{_LETTER}]) ){{0,63}} )
    (?: @ (?: [{_LETTER}-]{{1,63}}+ (?: \. | 。(?=com|cn) | {_DOT} ) ){{1,8}} [a-z]{{2,24}}
      | {_AT} (?: [\w-]{{1,63}}+ {_DOT} ){{1,4}} (?: com | org | net | edu | uk | cn ) \b
      | (?: @ | {_AT} (?=\w{{1,10}}\.com) )
        (?: gmail | hotmail | outlook | yahoo | icloud | qq | 163 ) (?: \.com )? \b )
""")
# Chinese runs on without a space, so it belongs to a link only where it begins a segment of the path.
_PATH = rf"(?> (?: [{_LETTER}.~:/?\#@!$&*+,;=%-]++ | (?<=[/=]) [一-鿿]++ ){{0,999}} )"
_DOMAIN_END = r"(?: (?: com | org | net | edu | gov | io | cn | uk ) \b | [a-z]{2,4} (?=/\w) )"
_DOTTED_DOMAIN = _pattern(rf"\. {_DOMAIN_END}")
_LINK = _pattern(rf"""
    (?: https?:// | \b www\. ) [{_LETTER}] {_PATH}
    | (?<![\w@-]) (?: [a-z0-9-]{{1,63}}+ \. ){{1,5}} {_DOMAIN_END} (?: (?=/) {_PATH} )?
""")
_HANDLE = _pattern(
    rf"(?<![\w@]) @ (?! \d{{1,4}} (?: [ap]m | ish )? \b ) [{_LETTER}]++ (?> (?: [.-] [{_LETTER}]++ ){{0,99}} )"
)
_FOUR_DIGITS = re.compile(r"[0-9](?:[^0-9]*+[0-9]){3}")  # The fewest in any of the numbers below, bar IPv6.
_START = r"(?<![\d$£€¥￥]) (?<!\d\.)"
_END = r"""
    (?! \d | \.\d | [ ]? (?: [%元块万亿] | (?: dollars | pounds | euros | yuan | rmb | usd | gbp | eur ) \b ) )
"""
_DATE = r"\d\d [-.] \d\d [-.] (?: 19 | 20 )? \d\d (?![-.]?\d)"
_OPEN = r"(?: \( (?= \+? \d{1,5} \) ) )?"
_PHONE = _pattern(rf"""
    {_START} (?P<number>
        (?: {_OPEN} (?: \+ | 00 ) 86 \)? [ -]? | 86 [ -]? )? 1 [3-9] \d (?: [ -]? \d{{4}} ){{2}}  # Chinese mobile
      | (?: (?: \+ | 00 )? 1 [ .-]? )? (?: \(\d{{3}}\) | \d{{3}} ) [ .-]? \d{{3}} [ .-]? \d{{4}} (?<!00000)  # US
      | (?: (?: \+ | 00 ) 44 [ ]? (?: \(0\) [ ]? )? | {_OPEN} 0 (?! \d [-.] ) ) [1-9] (?: \)? [ -]? \d ){{9}}  # UK
      | {_OPEN} (?: \+ | 00 ) [1-9] (?: [ .-]? \(? \d \)? ){{6,13}} [ .-]? \d  # Any country code
      | (?<!\d[:/-]) (?! {_DATE} ) {_OPEN} 0 [1-9] (?: \)? [ .-]? \d ){{7,10}}  # Any leading zero
      | \(\d{{2,4}}\) [ ]? \d{{3,4}} [ -]? \d{{3,4}}
      | (?<!\d-) (?! \d\d[05] - [1-9]\d\d[05] ) [2-9] \d\d - \d{{4}} (?!-\d)  # Round ends make a range: 750-1000.
    ) (?: [ ]? (?: x | ext\.? ) [ ]? \d{{1,5}} )? {_END}
""")
_ANNOUNCED_PHONE = _pattern(rf"""
    (?: \b (?: (?:tele)?phone | tel | mobile | cell | fax | whatsapp | my [ ] number ) (?: [ ] number )? (?: [ ] is )?
      | \b (?: call | text | ring | reach ) [ ] (?: me | us | her | him | them ) [ ] (?: at | on )
      | (?: 电话 | 手机 ) (?: 号码? )? 是? )
    [\s:.]{{0,3}} (?! {_DATE} | \d{{4}}-\d\d-\d\d ) (?P<number> \d (?: [ .-]? \d ){{6,11}} ) {_END}
""")
_ID_NUMBER = _pattern(rf"""
    {_START} (?:
        \d{{17}} x \b  # Chinese resident
      | \d{{9,}}+ (?<!00000) | \d{{7,8}}+ (?<!000)  # A round number is an amount.
      | \d{{1,3}} (?: \. \d{{1,3}} ){{3}} (?<!\.000)  # IPv4
      | (?! (?: (?: 19 | 20 ) \d\d [ -] ){{2}} | (?: \d\d[05]0 [ -] ){{2}} )  # Lists of years and of round amounts.
        \d{{4}} (?: [ -] \d{{4,6}} ){{2,3}} (?: [ -] \d{{3}} )?
      | \d{{3,4}} - \d\d - \d{{4}} | \d{{3}} [ ] \d\d [ ] \d{{4}}
    ) {_END}
    | \b [a-z]{{2}} \d\d (?: [a-z0-9]{{4}} \d{{6}} [a-z0-9]{{1,20}}
                          | [ ] [a-z0-9]{{4}} (?: [ ] \d{{4}} ){{2,6}} (?: [ ] \d{{1,3}} )? ) \b  # IBAN
    | \b (?: [0-9a-f]{{1,4}} : ){{7}} [0-9a-f]{{1,4}} \b  # IPv6
    | \b (?! qq | rmb | usd | gbp | eur ) [a-z]{{1,3}} \d{{7,}}+ [a-z]? \b
""")
_ANNOUNCED_ID = _pattern(r"""
    (?: \b (?: id | passport | ssn | mrn | (?: licen[cs]e | account | student | staff | employee | patient | policy | case
                                         | nhs | insurance | card ) [ ] (?: number | no \.? | \# ) ) (?: [ ] number )?
        (?: [ ] is )? | (?: [学工证卡账] | 护照 | 病历 ) 号码? 是? )
    [\s:\#]{0,3} (?P<number> [a-z]{0,4} -? \d (?: [ -]? \d ){3,20} [a-z]? ) \b
""")
_DIGIT_GROUPS = _pattern(
    rf"{_START} (?<!\d[ :/-]) (?: \(\d{{1,5}}\) [ -]? \d{{1,9}} | \d{{1,6}} (?: -\d (?=-) )? [ .-] \d{{2,8}} ) (?: [ .-] \d{{2,8}} ){{0,4}} (?! [:/]\d ) {_END}"
)
_DIGITS_BEFORE = _pattern(r"(?: \(\d{1,5}\) [ -]? )? (?: \d{1,8} - ){0,4} \Z")
_DIGITS_AFTER = _pattern(r"(?: - \d+ )*")


def contacts(text: str, accounts: Collection[str]) -> Iterator[Span]:
    """The details in a folded text, with the `accounts` that this or another text has announced."""
    lower, has_number = text.lower(), _FOUR_DIGITS.search(text)
    if "@" in text or "dot" in lower or ".com" in lower:
        for match in _EMAIL.finditer(text):
            yield _span(match.start(), match[0], DetailKind.EMAIL)
    if "://" in text or "www." in lower or _DOTTED_DOMAIN.search(text):
        for match in _LINK.finditer(text):
            yield _span(match.start(), match[0].rstrip(".,;:!?*"), DetailKind.LINK)
    if has_number:
        for match in (*_PHONE.finditer(text), *_ANNOUNCED_PHONE.finditer(text)):
            yield Span(
                match.start("number"), match.end(), DetailKind.PHONE, identity(match["number"], DetailKind.PHONE)
            )
    if "@" in text:
        for match in _HANDLE.finditer(text):
            yield _span(match.start(), match[0], DetailKind.ACCOUNT)
    yield from account_spans(text, accounts)
    if has_number or text.count(":") >= 7:
        for match in _ID_NUMBER.finditer(text):
            yield _span(match.start(), match[0], DetailKind.NUMBER)
        for match in _ANNOUNCED_ID.finditer(text):
            yield _span(match.start("number"), match["number"], DetailKind.NUMBER)


def whole_number(text: str, number: Span) -> Span:
    """The number with any area code or further groups that its pattern did not expect."""
    before = _DIGITS_BEFORE.search(text, max(0, number.start - 40), number.start)
    after = _DIGITS_AFTER.match(text, number.end)
    return replace(number, start=before.start() if before else number.start, end=after.end() if after else number.end)


def digit_groups(text: str) -> Iterator[Span]:
    """Phone numbers in any other country's grouping. Dates must be taken out of the text first."""
    if not _FOUR_DIGITS.search(text):
        return
    for match in _DIGIT_GROUPS.finditer(text):
        groups = re.findall(r"\d+", match[0])
        are_amounts = all(group.endswith(("00", "50")) for group in groups) or groups[-1] == "000"
        are_years = all(re.fullmatch(r"(?:19|20)\d\d", group) for group in groups)
        are_decimals = re.fullmatch(r"\d{1,3}\.\d+(?:[ -]\d+\.\d+)*", match[0])
        is_range = re.fullmatch(r"\d+[05]-\d+[05]", match[0]) and int(groups[0]) < int(groups[1]) <= 2 * int(groups[0])
        are_scores = " " in match[0] and len(groups) > 5
        if sum(map(len, groups)) >= 7 and not (are_amounts or are_years or are_decimals or is_range or are_scores):
            yield _span(match.start(), match[0], DetailKind.PHONE)


def _span(start: int, text: str, label: DetailKind) -> Span:
    return Span(start, start + len(text), label, identity(text, label))
