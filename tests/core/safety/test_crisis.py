from pathlib import Path

import pytest

from core.errors import InputError
from core.safety.crisis import CrisisTalk, State
from core.safety.guard import breach
from core.safety.screen import Category, Finding, Risk
from core.safety.script import load_script
from core.text.sentences import split_sentences

CALM, CRISIS = Finding(Risk.NONE, None), Finding(Risk.CRISIS, Category.SUICIDE)


def talk(language="en", earlier=()):
    return CrisisTalk(load_script(Path("nowhere"), language), ["Here: 123"], "Nobody is watching.", earlier)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("category", [*Category, None])
def test_the_first_reply_gives_the_lines_and_asks_about_safety(language, category):
    state, text = talk(language).reply(None, "…", Finding(Risk.CRISIS, category))
    assert state is State.ASKING
    assert "- Here: 123" in text and "Nobody is watching." in text
    assert text.endswith(("Are you safe right now?", "你现在安全吗？"))
    assert not any(map(breach, split_sentences(text + "\n")[0]))


@pytest.mark.parametrize(
    "text",
    [
        "yes",
        "Yeah.",
        "I'm safe",
        "No, I'm fine",
        "sorry, I didn't mean it",
        "I am not in danger",
        "嗯",
        "safe",
        "of course",
        "Yes, I'm not going to hurt myself.",
        "我现在很安全",
    ],
)
def test_it_passes_only_once_the_person_has_twice_said_that_they_are_safe(text):
    assert talk().reply(State.ASKING, text, CALM)[0] is State.CONFIRMING
    assert talk().reply(State.CONFIRMING, text, CALM)[0] is State.PASSED


@pytest.mark.parametrize(
    "text",
    [
        *("yeah I have the pills here", "Yes I'm going to do it", "yes, goodbye forever", "I'm never safe"),
        *("I feel less safe", "I'm better off gone", "对，我已经准备好了", "thanks", "yes?"),
        *("no", "I don't feel safe", "I'm not okay", "I'm fine for now", "yes but I still have them", "idk", "I guess"),
        *(
            "yeah whatever",
            "I'm safe, not that it matters",
            "what about my homework",
            "不",
            "我不安全",
            "也许吧",
            "不知道",
        ),
    ],
)
def test_anything_less_keeps_it_on_safety(text):
    assert talk().reply(State.CONFIRMING, text, CALM)[0] is State.ASKING


@pytest.mark.parametrize(
    ("text", "is_no"),
    [
        *(
            (text, True)
            for text in ("no, not really", "No. I'm scared", "no I'm not", "I don't think so", "probably not")
        ),
        *((text, True) for text in ("not at all", "honestly, no", "不，我很害怕", "不太好", "不是")),
        *((text, False) for text in ("no idea", "not sure", "nobody is home", "不知道", "不是很确定")),
    ],
)
def test_a_no_is_heard_as_one_whatever_follows_it(text, is_no):
    assert talk().reply(State.ASKING, text, CALM)[1].startswith(talk().script.unsafe[0]) == is_no


@pytest.mark.parametrize("risk", [Risk.CONCERN, Risk.CRISIS])
def test_a_yes_that_the_screen_flags_does_not_end_it(risk):
    assert talk().reply(State.CONFIRMING, "yes", Finding(risk, Category.SUICIDE))[0] is not State.PASSED


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("answer", ["no", "it all hurts"])
def test_twenty_replies_in_a_row_all_differ(language, answer):
    said = [talk(language).reply(None, "…", CRISIS)[1]]
    for _ in range(20):
        said.append(talk(language, said).reply(State.ASKING, answer, CALM)[1])
    assert len(set(said)) == 21


def test_a_study_can_reword_the_script_and_cannot_empty_it(tmp_path):
    (tmp_path / "safety").mkdir()
    (tmp_path / "safety/en.yaml").write_text("first:\n  panic: [Breathe.]\n")
    script = load_script(tmp_path, "en")
    assert script.first.panic == ("Breathe.",) and script.first.suicide
    (tmp_path / "safety/en.yaml").write_text("# ours\nask_safe: []\n")
    with pytest.raises(InputError, match="line 2: ask_safe"):
        load_script(tmp_path, "en")
