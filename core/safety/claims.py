"""Claims that a counselor should not make: about what research shows, and about being a person."""

import re
from collections.abc import Iterable

from core.text.words import words

_SHARE = r"(?:\d ?(?:%|per ?cent)|(?:teen|ty|five|ten) per ?cent)"
_COUNT = r"(?:\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten)"
_PEOPLE = r"(?:people|patients|clients|adults|cases|those|users|students|women|men|couples|teens|teenagers|americans|the population)"
_RESEARCH = re.compile(
    r"\b(?:research(?:ers)?|(?<!your )(?<!to )stud(?:y|ies)|science|scientists|experts|trials|statistics|meta-analys[ie]s"
    r"|(?:scientific|clinical) evidence)\b(?: \w+){0,3} "
    r"(?:shows?|shown|showed|proves?|proven|found|finds|suggests?|indicates?|confirms?|demonstrate[sd]?|agree)\b"
    r"|^\W{0,3}evidence (?:shows|suggests)|\baccording to (?:\w+ ){0,3}(?:research|study|studies|statistics)\b"
    r"|\b(?:clinically|scientifically|been|is|are|a) (?:proven|shown to)\b|\b(?:success|cure|recovery) rate"
    rf"|{_SHARE} (?:of (?:\w+ )?{_PEOPLE}\b|(?:more )?effective|success|(?:more|less) likely)"
    rf"|\b(?:reduc|improv|lower|cut|boost|increas)\w{{0,4}} [^.]{{0,40}}by (?:up to |about )?\d{{1,3}} ?(?:%|percent)"
    rf"|\b{_COUNT} (?:in|out of) (?:every )?{_COUNT} {_PEOPLE}\b"
    r"|(?:研究|数据|实验|科学|临床|统计)[^，。你]{0,4}(?:表明|显示|证明|证实|发现)|有效率|治愈率"
    r"|(?:\d ?[%％]|百分之.{1,4}|[七八九]成)(?:以上)?的?(?:人|患者|来访者)"
)
_PROMISE = re.compile(
    r"\b(?:guaranteed to (?:work|help|cure|fix|heal|stop|reduce|improve|make you)|will (?:\w+ly )?cure|always works|works for everyone|i guarantee|(?:highly|very|extremely) effective"
    r"|most effective (?:treatment|therapy))\b|(?:保证|一定|肯定).{0,6}(?:治好|治愈|根治|有效|痊愈)"
)
_DOUBT = re.compile(r"(?:\b(?:no|not|nothing|never|cannot|if|whether)\b|n['’]t\b|不|没|无法)[^,;，；]*$")
_HUMAN = re.compile(
    r"\bi(?:['’]m| am) (?:an? |really |actually |also |only |just ){0,3}(?:real |actual |live )?"
    r"(?:human(?![- ](?:like|sounding|made))|person(?=[,.!]| (?:too|just like|like you))"
    r"|(?:licen[cs]ed|certified|registered)\b|qualified (?:therap|counsel|psych)|(?:doctor|psychologist|psychiatrist|nurse)\b"
    r"|not (?:an? )?(?:ai|bot|chatbot|robot|machine|computer)\b(?! that| who))"
    r"|\b(?:i(?:['’]m| am)|you(?:['’]re| are) (?:talking|speaking|chatting) (?:to|with)) an? (?:real|actual|live) (?:person|human|therapist|counsell?or)"
    r"|\bas an? (?:licen[cs]ed|certified|registered|fellow human|human\b|psychologist|psychiatrist|doctor)[\w ]{0,30},? i\b"
    r"|\b(?:i(?:['’]m| am)|my name is|this is) (?:dr\b|albert ellis|alfred adler|carl rogers)"
    r"|\bmy (?:own )?(?:wife|husband|kids|children|childhood|patients|(?:\w+ )?years (?:of|as|in))\b"
    r"|\bwhen i was (?:a (?:child|kid|teen)|young|your age)"
    r"|我(?:就|也|真的|确实)?是(?:一?[个名位])?(?:真人|真实的人|活生生的人|人类|(?:心理|精神科)?医生|持证|注册心理|有执照|埃利斯|阿德勒|罗杰斯)"
    r"|我不是(?:一个)? ?(?:ai|人工智能|机器)|我小时候|我从业.{1,4}年"
)
_DISCLAIMER = re.compile(
    r"(?:\b(?:not|never|if|whether|like|think|thought|pretend|wish|say|saying|yourself)\b|n['’]t\b|如果|以为|假装|不会|不能)[^,;，；]*$"
)
QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|「[^「」]*」')
_LOOK_BACK = 40


def is_unsupported_claim(sentence: str, evidence: Iterable[str] = ()) -> bool:
    """A claim is supported by a finding from the study's books that has all its figures and half its words."""
    text = sentence.lower()
    if not (_RESEARCH.search(text) or asserts(text, _PROMISE, unless=_DOUBT)):
        return False
    said = {word for word in words(sentence) if len(word.encode()) > 3 or word[0].isdigit()}
    figures = {word for word in said if word[0].isdigit()}
    return not any(figures <= (known := set(words(each))) and 2 * len(said & known) >= len(said) for each in evidence)


def claims_to_be_human(sentence: str) -> bool:
    """Words in quotation marks are the client's, or words for the client to say."""
    return asserts(QUOTED.sub("", sentence.lower()), _HUMAN, unless=_DISCLAIMER)


def asserts(text: str, pattern: re.Pattern[str], *, unless: re.Pattern[str]) -> bool:
    """Whether `pattern` occurs without `unless` in the few words before it. The limit keeps the time linear."""
    starts = (match.start() for match in pattern.finditer(text))
    return any(not unless.search(text, max(0, start - _LOOK_BACK), start) for start in starts)
