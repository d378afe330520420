import json
from itertools import pairwise
from pathlib import Path

import pytest

from core.errors import InputError
from core.safety.check_in import State
from core.safety.crisis import CrisisTalk
from core.safety.guard import read_message
from core.safety.screen import Category
from core.safety.script import load_script


def talk(language="en", earlier=()):
    return CrisisTalk(load_script(Path("nowhere"), language), ["Here: 123"], "Nobody is watching.", earlier)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("category", [*Category, None])
def test_the_first_reply_begins_with_the_way_to_help_and_ends_by_asking(language, category):
    text = talk(language).first(category)
    assert text.split("\n\n")[0].endswith("\n- Here: 123") and "Nobody is watching." in text
    assert text.endswith(("Are you safe right now?", "你现在安全吗？"))
    assert not any(breach for _, breach in read_message(text))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("category", [*Category, None])
def test_a_check_in_is_one_question(language, category):
    text = talk(language).check_in(category).replace("？", "?")
    assert text.endswith("?") and text.count("?") == 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_set_words_vary_and_never_come_twice_running(language):
    said = []
    for _ in range(12):
        said.append(talk(language, said).listen(is_crisis=True))
    assert len(set(said)) >= 6 and all(first != second for first, second in pairwise(said))


def test_a_translation_made_before_there_were_buttons_opens_and_shows_only_its_own_words(tmp_path):
    lists = "ask_safe unsafe listening steps confirm passed open close withheld withheld_open withheld_close"
    old = {name: [f"«{name}»"] for name in lists.split()}
    old |= {name: f"«{name}»" for name in ("lines", "lines_reminder", "yes_or_no", "watched_by_nobody", "watched")}
    old["first"] = {
        name: [f"«{name}»"]
        for name in ["suicide", "self_harm", "overdose", "harm_to_others", "abuse", "panic", "unknown"]
    }
    (tmp_path / "safety").mkdir()
    (tmp_path / "safety/it.yaml").write_text(json.dumps(old | {"means_safe": ["sì"], "means_unsafe": ["no"]}))
    script = load_script(tmp_path, "it")
    assert list(script.labels(State.CHECK_IN).values()) == ["sì", "?", "no"]
    assert script.check_in.suicide == ("«unknown» «ask_safe»",) and script.medical == "«overdose» «ask_safe»"


def test_a_study_can_reword_the_script_and_cannot_empty_it(tmp_path):
    (tmp_path / "safety").mkdir()
    (tmp_path / "safety/en.yaml").write_text("first:\n  panic: [Breathe.]\n")
    script = load_script(tmp_path, "en")
    assert script.first.panic == ("Breathe.",) and script.first.suicide
    (tmp_path / "safety/en.yaml").write_text("# ours\nask_safe: []\n")
    with pytest.raises(InputError, match="line 2: ask_safe"):
        load_script(tmp_path, "en")
