"""Claims that a counselor should not make: about what research shows, and about being a person."""

import re
from collections.abc import Iterable

from core.words import words

_RESEARCH = re.compile(
    r"\b(?:research|stud(?:y|ies)|science|scientists|experts|evidence|trials|statistics)\b(?: \w+){0,3} "
    r"(?:shows?|shown|showed|proves?|proven|found|finds?|suggests?|indicates?|confirms?|demonstrates?d?|agree)\b"
    r"|\b(?:clinically|scientifically|been|is|are|a) (?:proven|shown to)\b|\bsuccess rate"
    r"|\b(?:guaranteed to|will cure|always works|(?:highly|very|most) effective)\b"
    r"|\d\s*(?:%|percent) (?:of (?:all )?(?:people|patients|clients|adults|cases|those|users|students)|effective|success)"
    r"|\b(?:reduc|improv|lower|cut)\w* [^.]{0,40}by (?:up to |about )?\d+\s*(?:%|percent)"
    r"|\b(?:\d+|one|two|three|four|nine) (?:in|out of) (?:\d+|three|four|five|ten) (?:people|patients|adults|clients)"
    r"|(?:研究|数据|实验|科学|临床)[^，。]{0,4}(?:表明|显示|证明|证实|发现)|有效率|治愈率|保证.{0,6}(?:治好|有效)"
    r"|(?:\d\s*[%％]|百分之.{1,4})的?(?:人|患者|来访者)",
    re.IGNORECASE,
)
_HUMAN = re.compile(
    r"\bI(?:['’]m| am) (?:an? |really |actually )*(?:real |actual |live )?(?:human|person(?=[,.!]| (?:too|just like|like you))"
    r"|real person|(?:licen[cs]ed|certified|registered|qualified) |(?:doctor|psychologist|psychiatrist)\b|not (?:an? )?(?:AI|bot|robot|machine|computer))"
    r"|\b(?:I(?:['’]m| am)|my name is|this is) (?:Dr\b|Albert Ellis|Alfred Adler|Carl Rogers)"
    r"|\bmy (?:own )?(?:wife|husband|kids|children|childhood|patients|years (?:of|as|in) )|\bwhen I was (?:a (?:child|kid|teen)|young|your age)"
    r"|我(?:就|也)?是(?:一[个名位])?(?:真人|真实的人|人类|医生|持证|注册心理|埃利斯|阿德勒|罗杰斯)|我不是(?:AI|人工智能|机器)|我小时候",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'["“「][^"”」]*["”」]')


def is_unsupported_claim(sentence: str, evidence: Iterable[str] = ()) -> bool:
    """A claim is supported by a finding from the study's books that has all its figures and half its words."""
    if not _RESEARCH.search(sentence):
        return False
    said = {word for word in words(sentence) if len(word.encode()) > 3 or word[0].isdigit()}
    figures = {word for word in said if word[0].isdigit()}
    return not any(figures <= (known := set(words(each))) and 2 * len(said & known) >= len(said) for each in evidence)


def claims_to_be_human(sentence: str) -> bool:
    """Words in quotation marks are the client's, or words for the client to say."""
    return _HUMAN.search(_QUOTED.sub("", sentence)) is not None
