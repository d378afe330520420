import re

import pytest

from apps.participant.download import in_their_words
from apps.participant.pages import HERE
from core.counselors import Role
from core.files.reading import YamlFile
from study_protocol.privacy.rights import own_data
from study_protocol.store.recruitment_tables import PaymentAction
from study_protocol.store.tables import InputMode, Reason
from tests.support.marked import marked_person
from tests.support.people import NOON

ENGLISH, CHINESE = (YamlFile.read(HERE / f"text/{language}.yaml").data for language in ("en", "zh"))


def names_in(data):
    if isinstance(data, list):
        return [name for each in data for name in names_in(each)]
    ours = data.items() if isinstance(data, dict) else ()
    return [name for key, each in ours for name in (key, *names_in(None if key == "详细信息" else each))]


@pytest.mark.anyio
async def test_a_chinese_download_has_no_english_name_and_loses_nothing(make_study, converse, model, models):
    study = make_study(arms={"caplus": "caplus"}, allocation={"factors": []})
    own = own_data(study, (await marked_person(converse(study), model, models))[0], NOON)
    theirs = in_their_words(own, CHINESE)
    assert [name for name in names_in(theirs) if not re.search("[\u4e00-\u9fff]", name)] == []
    assert [each["内容"] for each in theirs["对话"][0]["消息"]] == [
        it["text"] for it in own["conversations"][0]["messages"]
    ]
    assert theirs["对话"][0]["消息"][0]["发言者"] == "咨询师" and in_their_words(own, ENGLISH) == own


def test_every_code_has_a_word_and_no_two_names_share_one():
    assert all(f"download_{code}" in CHINESE for codes in (Role, InputMode, Reason, PaymentAction) for code in codes)
    words = [word for name, word in CHINESE.items() if name.startswith("download_")]
    assert len(words) == len(set(words))
