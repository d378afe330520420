import pytest

from core.knowledge.books import Block, Book
from core.knowledge.passages import PASSAGE_TOKENS, cut
from core.llm.prompt import estimate_tokens


@pytest.mark.parametrize("unit", ["Sentence {} is here. ", "no stop {} ", "这是第{}句话。", "无标点{}"])
def test_a_long_text_is_cut_to_fit_and_nothing_is_lost(unit):
    text = "".join(unit.format(number) for number in range(1000))
    passages = cut(Book("Notes", [Block(text)]))
    assert all(estimate_tokens(passage.text) <= PASSAGE_TOKENS for passage in passages)
    assert "".join("".join(passage.text for passage in passages).split()) == "".join(text.split())
    assert passages[1].source == f"Notes, passage 2 of {len(passages)}"


def test_short_sections_share_a_passage_and_chapters_do_not():
    blocks = [Block("One", 1), Block("A", 2), Block("First."), Block("B", 2), Block("Second.")]
    blocks += [Block("Two", 1), Block("Third.")]
    assert [(passage.source, passage.text) for passage in cut(Book("Notes", blocks))] == [
        ("Notes, One > A to B", "First.\nSecond."),
        ("Notes, Two", "Third."),
    ]
