"""Finding account names that have no @. One is known by the words before it, and then hidden wherever it recurs."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from study_protocol.privacy.redaction.lexicon import is_everyday, is_slip
from study_protocol.privacy.redaction.spans import DetailKind, Span

# ASCII, so that \b holds between a Chinese character and the name that touches it.
_pattern = partial(re.compile, flags=re.ASCII | re.IGNORECASE | re.VERBOSE)
_CHINESE_APPS = ("微信", "扣扣", "微博", "抖音", "快手", "小红书")
_APPS = (
    *("wechat", "weixin", "wx", "vx", "qq", "weibo", "instagram", "insta", "ig", "snapchat", "snap", "tiktok"),
    *("twitter", "facebook", "fb", "reddit", "tumblr", "discord", "telegram", "skype", "twitch", "youtube", "steam"),
    *("xbox", "psn", "roblox", "venmo", "username", "gamertag", "handle"),
)
_APP_WORDS = frozenset(_APPS)
_GAPS = {code: " " for code in range(128) if not chr(code).isalpha()}
_ACCOUNT = _pattern(rf"""
    (?: (?P<chinese> {"|".join(_CHINESE_APPS)} ) | \b (?: {"|".join(_APPS)} ) (?![a-z_]) )
    (?P<named> [ ]? (?: 号码? | 账号 | (?: id | number | account | (?:user)?name | handle | tag ) \b ) )?
    (?P<pointed> ,? [ ]? (?: (?: is | as | at | under | it'?s | i'?m ) \b | 是 | 为 | 叫 ) )? (?P<colon> [ ]? [:-] | , )? [ ]{{0,3}}
    (?P<id> [a-z_] (?> (?: \w | [.\#-] (?=\w) ){{3,31}} ) | [1-9] \d{{4,11}} ) \b
""")
_TOKEN = _pattern(r"\w++ (?> (?: [.\#-] \w++ ){0,99} )")
_PLAIN_TOKEN = _pattern(r"\w++ (?> (?: - \w++ ){0,99} )")
_BY_ITS_FORM = _pattern(r"\b (?: wxid_ [\w-]++ | u/ [\w-]{3,}+ | (?= \w{0,30} \d ) [a-z] [a-z\d]{0,30}+ _ \w++ )")


def announced_accounts(texts: Sequence[str]) -> set[str]:
    naming = filter(_names_an_app, texts)
    return {match["id"].lower() for text in naming for match in _ACCOUNT.finditer(text) if _is_account(match)}


def account_spans(text: str, accounts: Collection[str]) -> Iterator[Span]:
    for match in _BY_ITS_FORM.finditer(text) if "_" in text or "u/" in text else ():
        yield Span(*match.span(), DetailKind.ACCOUNT, match[0].lower())
    for match in (*_TOKEN.finditer(text), *_PLAIN_TOKEN.finditer(text)) if accounts else ():
        token = match[0].lower()
        if (account := token if token in accounts else token.removeprefix("qq")) in accounts:
            yield Span(match.end() - len(account), match.end(), DetailKind.ACCOUNT, account)


def _names_an_app(text: str) -> bool:
    """Far quicker than the pattern."""
    return not text.isascii() or not _APP_WORDS.isdisjoint(text.lower().translate(_GAPS).split())


def _is_account(match: re.Match[str]) -> bool:
    """Letters alone may be the next word of a sentence, as in "WeChat is exhausting"."""
    name, introduced = match["id"].lower(), match["pointed"] or match["colon"]
    if re.search(r"[\d_#]", name):
        return not re.fullmatch(r"[a-z]+[.-]\d+", name)
    if match["chinese"]:
        return bool(introduced or match["named"])
    if "." in name:
        return bool(introduced) or not all(map(is_everyday, name.split(".")))
    is_unknown = not (is_everyday(name) or is_slip(name) or match["colon"] == ",")  # "YouTube, podcasts" is a list
    return bool(introduced and is_unknown) or bool(match["named"] and match["colon"] and ":" in match["colon"])
