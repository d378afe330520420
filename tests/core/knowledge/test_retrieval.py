from itertools import product

import pytest

from core.errors import InputError
from core.knowledge import Approach, Function, KnowledgeBase, Phase, retrieval

OWN = """\
passages:
- source: Clinic notes, p. 4
  pairs:
  - instruction: Ask about the pet by name.
    example: What was she like?
    situation: My dog died and the house is so quiet.
    approach: Person-centered
    stages: initial, Middle
    function: reflect feeling
    evidence:
  - instruction: Suggest listing the debts.
    example: Would it help to see them in one place?
    situation: I owe money everywhere.
    approach: CBT
    stages: [ending]
    function: offer_idea
"""


@pytest.fixture
def own(tmp_path):
    def make(text=OWN, language="en", starter=False):
        (tmp_path / "knowledge").mkdir(exist_ok=True)
        (tmp_path / "knowledge/notes.yaml").write_text(text, encoding="utf-8")
        return KnowledgeBase(tmp_path, language, starter=starter)

    return make


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_starter_base_covers_every_tag_and_is_labelled(tmp_path, language):
    pairs = KnowledgeBase(tmp_path, language).pairs
    assert len(pairs) >= 64
    assert {pair.approach for pair in pairs} == set(Approach) - {Approach.OTHER}
    main = Approach.REBT, Approach.CBT, Approach.MOTIVATIONAL_INTERVIEWING, Approach.HELPING_SKILLS
    assert {(pair.approach, pair.function) for pair in pairs} >= {*product(main[:3], Function)}
    assert {(pair.approach, stage) for pair in pairs for stage in pair.stages} >= {*product(main, Phase)}
    for pair in pairs:
        assert "model-written, not clinically reviewed" in pair.source
        assert (pair.evidence, pair.language) == ("", language)
        assert len(pair.instruction.split()) <= 25
        assert pair.example.count("?") + pair.example.count("？") <= 1


def test_the_chinese_starter_base_follows_the_english_pair_for_pair(tmp_path):
    english, chinese = (
        [(pair.approach, pair.stages, pair.function) for pair in KnowledgeBase(tmp_path, language).pairs]
        for language in ("en", "zh")
    )
    assert english == chinese


@pytest.mark.parametrize(
    ("language", "query", "word"),
    [
        ("en", "I bombed my presentation, I'm such a loser", "worth"),
        ("en", "my grandma passed away last month", "grief"),
        ("zh", "最近晚上总是睡不着", "睡眠"),
        ("zh", "奶奶上个月去世了", "哀伤"),
    ],
)
def test_a_clients_words_find_a_fitting_pair(tmp_path, language, query, word):
    hits = KnowledgeBase(tmp_path, language).search(query)
    assert word in hits[0].pair.instruction
    assert 1 >= hits[0].similarity >= hits[1].similarity >= hits[2].similarity


def test_the_newest_line_that_says_something_counts_most(own):
    base, pet, debt = own(), "We had to put our old puppy to sleep last week.", "The bank keeps calling about my loans."
    older = ["The quarterly report is printed on both sides."] * 40
    assert "pet" in base.search("\n".join(["ok", pet, debt, *older]))[0].pair.instruction
    assert "debts" in base.search("\n".join(["ok", debt, pet, *older]))[0].pair.instruction


@pytest.mark.parametrize(
    ("tags", "found"),
    [
        ({"stage": Phase.ENDING}, ["cbt"]),
        ({"function": Function.OFFER_IDEA, "stage": Phase.INITIAL}, ["cbt"]),
        ({"approaches": [Approach.CBT], "function": Function.REFLECT_FEELING}, ["cbt"]),
        ({"approaches": [Approach.CBT, Approach.PERSON_CENTRED]}, ["person_centred", "cbt"]),
        ({"approaches": [Approach.REBT]}, ["person_centred", "cbt"]),
        ({"approaches": [Approach.REBT], "function": Function.OFFER_IDEA}, ["cbt"]),
        ({"function": Function.REPAIR, "stage": Phase.ENDING}, ["cbt"]),
        ({"limit": 1}, ["person_centred"]),
    ],
)
def test_tags_filter_and_give_way_in_order(own, tags, found):
    assert [hit.pair.approach for hit in own().search("My cat died.", **tags)] == found


def test_a_studys_own_pairs_rank_among_the_starters(own):
    assert own(starter=True).search("My dog died")[0].pair.source == "Clinic notes, p. 4"


def test_an_empty_base_finds_nothing_and_an_empty_query_still_filters(own, tmp_path):
    assert KnowledgeBase(tmp_path, starter=False).search("Hello") == []
    assert [hit.pair.approach for hit in own().search("", stage=Phase.ENDING)] == ["cbt"]


def test_the_pairs_are_embedded_once_and_not_before_they_are_needed(own, monkeypatch):
    embedded, embed = [], retrieval.embed
    monkeypatch.setattr(retrieval, "embed", lambda texts, language: embedded.extend(texts) or embed(texts, language))
    base = own(OWN.replace("dog", "parrot"))
    assert not embedded
    base.prepare()
    assert len(embedded) == 2
    base.search("first")
    base.search("second")
    assert embedded[2:] == ["first", "second"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CBT", "gestalt", r"notes.yaml, line 14: .*approach: should be 'rebt'"),
        ("example: What", "exampel: What", "Did you mean 'example'"),
        ("What was she like?", "", "line 5: .*it is empty"),
        ("[ending]", "[]", "line 15"),
    ],
)
def test_a_mistake_in_a_file_is_named_with_its_line(own, old, new, message):
    with pytest.raises(InputError, match=message):
        own(OWN.replace(old, new))


def test_pairs_in_the_other_language_are_refused(own):
    with pytest.raises(InputError, match=r"line 4: .*in English, so a study in Chinese cannot search it"):
        own(language="zh")
