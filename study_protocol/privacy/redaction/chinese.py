"""Finding the names of people, places and organizations in Chinese, by jieba's tags and by surnames and titles.

It is apt to miss nicknames, and given names that stand alone.
"""

import re
from collections.abc import Iterator

from study_protocol.privacy.redaction.lexicon import cues
from study_protocol.privacy.redaction.spans import DetailKind, Term

_HAN = re.compile("[一-鿿]+")
_SURNAME = (
    "(?:欧阳|司马|诸葛|上官|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓冯韩曹曾彭肖蔡潘田董袁于余叶蒋杜苏魏程吕丁沈任姚"
    "卢傅钟姜崔谭廖范汪陆金石戴贾韦夏邱方侯邹熊孟秦白江阎薛尹段雷黎史龙陶贺顾毛郝龚邵万钱严赖覃洪武莫孔汤常温康施牛樊葛邢])"
)
_FULL_NAME = re.compile(f"{_SURNAME}[一-鿿]{{1,2}}")
_TITLED = re.compile(
    f"({_SURNAME})(?:老师|医生|大夫|教授|经理|主任|先生|女士|小姐|同学|阿姨|叔叔|老板|师傅|总(?![是会要在觉想共算能有])|[哥姐](?![哥姐]))"
)
_FAMILIAR = re.compile(f"[小老阿]{_SURNAME}")
_NAMED = re.compile("(?:[我他她]叫|名叫|名字[是叫]|叫做|姓名[是:])$")
_RELATION = re.compile(
    "(?:朋友|同事|同学|室友|舍友|闺蜜|男友|女友|老公|老婆|丈夫|妻子|儿子|女儿|哥哥|姐姐|弟弟|妹妹|老板|领导|导师|前任)叫?$"
)
_INSTITUTION = re.compile("(?:大学|学院|中学|小学|[一二三四五六七八九十附]中|医院|公司|集团|银行)$")
_AREA = re.compile("[省市县区镇村州]$")
_EMPLOYER = re.compile("(?:上班|工作|实习|任职)")


def chinese_names(text: str) -> Iterator[Term]:
    if text.isascii():
        return
    for run in _HAN.findall(text):
        import rjieba  # Loading its dictionary is slow, and most studies never need it.

        tagged: list[tuple[str, str]] = rjieba.tag(run)
        position = 0
        for index, (word, _) in enumerate(tagged):
            term = _name_at(
                tagged[index : index + 4], run[max(0, position - 4) : position], run[position : position + 8]
            )
            if term and term.text not in cues().not_chinese_names:
                yield term
            position += len(word)


def short_forms(name: str) -> list[str]:
    """A three-character name is often shortened to its last two."""
    return [name[-2:]] if len(name) > 2 and _FULL_NAME.fullmatch(name) and not _TITLED.match(name) else []


def _name_at(tagged: list[tuple[str, str]], before: str, rest: str) -> Term | None:
    """The name that starts with the first of the `tagged` words."""
    (word, tag), *later = tagged
    if word in cues().not_chinese_names:
        return None
    if titled := _TITLED.match(rest):
        is_one_word = word == titled[1] or word.startswith(titled[0])
        if is_one_word and (titled[1] not in "于任常万曾方高白钱" or word != titled[1] or not before):
            return Term(titled[0], DetailKind.PERSON)
    if tag in ("ns", "nt", "nz", "nr", "x") and len(word) > 1:
        name = word
        for following, following_tag in [("", "n"), *later]:
            name += following
            if not following_tag.startswith(("n", "j", "m", "b")) and not _INSTITUTION.search(following):
                break
            if _INSTITUTION.search(name) and len(name) > 3:
                return Term(name, DetailKind.ORGANIZATION)
        if tag != "ns" and before.endswith("在") and _EMPLOYER.match(rest, len(word)):
            return Term(word, DetailKind.ORGANIZATION)
    if tag == "ns" and len(word) > 1 and (_AREA.search(word) or re.search("[在去到回从来自是住离了]$|^$", before)):
        return Term(word, DetailKind.PLACE)
    is_name_like = tag.startswith("nr") or tag == "x"
    is_cued = is_name_like and (_NAMED.search(before) or _RELATION.search(before))
    if _FAMILIAR.fullmatch(word) or (is_name_like and len(word) == 2 and word[0] in "小阿"):
        return Term(word, DetailKind.PERSON)
    if is_name_like and (_FULL_NAME.fullmatch(word) or (is_cued and 1 < len(word) < 5)):
        # The segmenter often leaves the last character of a given name on its own.
        has_tail = len(word) == 2 and later and len(later[0][0]) == 1 and later[0][1] in ("nr", "x", "ng", "ag")
        return Term(word + later[0][0] if has_tail else word, DetailKind.PERSON)
    if _FULL_NAME.fullmatch(rest) and _NAMED.search(before):
        return Term(rest, DetailKind.PERSON)
    return None
