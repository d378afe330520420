import re

import pytest

from study_protocol.instruments import Wording, install_wording, instrument_keys, load_instrument

ASKED = [key for key in instrument_keys() if key not in ("paac", "ccs", "counseling_skills", "reply_quality")]
WORDS = {"text", "left", "right", "group", "labels"}


def words(instrument):
    parts = [(item.text, item.left, item.right, item.group, *item.labels.values()) for item in instrument.items]
    return [instrument.title, instrument.instructions, *(text for part in parts for text in part)]


def structure(instrument):
    rest = instrument.model_dump(exclude={"title": True, "instructions": True, "items": {"__all__": WORDS}})
    return rest, [list(item.labels) for item in instrument.items], list(map(bool, words(instrument)))


@pytest.mark.parametrize("key", ASKED)
def test_a_translation_is_complete_and_changes_only_words(key):
    chinese = load_instrument(key, language="zh")
    assert [text for text in words(chinese) if re.search("[A-Za-z]", text)] == []
    assert structure(chinese) == structure(load_instrument(key))


def test_a_label_or_pole_is_translated_alike_wherever_it_stands():
    seen = {}
    for key in ASKED:
        for english, chinese in zip(
            words(load_instrument(key)), words(load_instrument(key, language="zh")), strict=True
        ):
            seen.setdefault(english, set()).add(chinese)
    assert seen["Disagree completely"] == {"完全不同意"}
    assert seen["Agree completely"] == {"完全同意"}
    assert {english for english, chinese in seen.items() if len(chinese) > 1} == {"Never", "Now and then"}


def test_the_high_end_of_each_pair_of_poles_stays_the_high_end():
    seq = load_instrument("seq", language="zh")

    def high(name):
        scale = seq.scores[name]
        return " ".join(getattr(seq.items[n - 1], "left" if n in scale.reverse else "right") for n in scale.items)

    assert high("depth") == "时间花得值 谈到了关键 收获很多 很有触动 值得记住"
    assert high("smoothness") == "自然而然 从容随意 乐在其中 一路顺畅 让我很自在"
    assert high("positivity") == "心情不错 心满意足 心里有数 心里有底 对人热情"
    assert high("arousal") == "停不下来 兴头十足 节奏加快 想行动起来 心潮起伏"
    assert all(re.search("[不没]", item.left) for item in load_instrument("srs", language="zh").items)


def test_the_attention_check_names_its_expected_answer():
    (item,) = load_instrument("attention", language="zh").items
    assert f"“{item.labels[item.expected]}”" in item.text


def test_what_official_wording_leaves_out_stays_chinese(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join("甲乙丙丁戊己"), encoding="utf-8")
    brs = install_wording(tmp_path, "brs", tmp_path / "words.txt", "zh")
    assert brs == load_instrument("brs", tmp_path, "zh")
    assert (brs.wording, brs.still_stand_in) == (Wording.official, ("instructions", "labels"))
    assert (brs.items[0].text, brs.items[0].labels[1]) == ("甲", "完全不同意")


def test_a_studys_own_definition_does_not_get_our_translation(tmp_path):
    (tmp_path / "instruments").mkdir()
    (tmp_path / "instruments/attention.yaml").write_text("name: Mine\nitems: [{kind: text, text: Why}]")
    own = load_instrument("attention", tmp_path, "zh")
    assert (own.title, own.items[0].text) == ("几个问题", "Why")
