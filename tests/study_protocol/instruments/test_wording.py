import pytest

from core.errors import InputError
from study_protocol.instruments import Instrument, Wording, install_wording, load_instrument

SIX = ["Apples, please.", "1.5 cups of tea", "A café: no", 'Say "yes" #1', "我很好。", "3 meals a day"]
SIX_YAML = "items: [A, B, C, D, E, F]\n"
WORDS = {"text", "labels", "left", "right", "group"}


def lines(form="{text}", items=SIX):
    return "".join(
        form.format(text=text, n=n, letter=chr(96 + n), doubled=text.replace('"', '""')) + "\n"
        for n, text in enumerate(items, start=1)
    )


@pytest.fixture
def install(tmp_path):
    def run(key, text, name="words.txt", encoding="utf-8", language="en"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return install_wording(tmp_path, key, tmp_path / name, language)

    return run


@pytest.mark.parametrize(
    "form",
    [
        "{text}",
        "{n}. {text}",
        "{n}) {text}",
        "({n}) {text}",
        "{n}\t{text}",
        "{n} {text}",
        "{n}、{text}",
        "Q{n}: {text}",
        "{letter}. {text}",
        "- {text}",
        "\x1b[32m{text}\x1b[0m",
        "•\t{text}",
        '"{doubled}"',
        '{n},"{doubled}"',
        "\n \u00a0{text}\u200b \t\r",
    ],
)
def test_an_item_a_line_is_read_however_the_list_was_typed(install, tmp_path, form):
    brs = install("brs", lines(form))
    assert [item.text for item in brs.items] == SIX
    assert load_instrument("brs", tmp_path) == brs


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(install, encoding):
    brs = install("brs", lines().replace("\n", "\r\n"), encoding=encoding)
    assert [item.text for item in brs.items] == SIX


def test_wording_changes_words_and_version_but_not_structure_or_scoring(install):
    before, after = load_instrument("brs"), install("brs", "labels: {1: No, 5: Yes}\n" + SIX_YAML)
    assert after.wording is Wording.official
    assert after.version != before.version
    assert after.items[0].labels == {1: "No", 5: "Yes"}
    assert after.scores == before.scores
    assert [i.model_dump(exclude=WORDS) for i in after.items] == [i.model_dump(exclude=WORDS) for i in before.items]
    assert Instrument.model_validate_json(after.model_dump_json()) == after


def test_what_lines_cannot_replace_is_recorded_as_still_stand_in(install):
    assert install("brs", lines()).still_stand_in == ("instructions", "labels")
    assert install("srs", "A\nB\nC\nD").still_stand_in == ("instructions", "poles")
    assert install("srs", lines("{text} | Low | High", "ABCD")).still_stand_in == ("instructions",)


@pytest.mark.parametrize(
    "form", ["{n}. low {n} | high {n}", "low {n}\thigh {n}\t", '"low {n}"\t"high {n}"', "| {n} | low {n} | high {n} |"]
)
def test_a_bipolar_line_gives_both_poles(install, form):
    last = install("seq", lines(form, "x" * 21)).items[20]
    assert (last.text, last.left, last.right) == ("", "low 21", "high 21")


def test_an_items_own_poles_win_over_the_files(install):
    srs = install("srs", "left: Low\nright: High\nitems: [A, B, C, {text: D, left: Cold, right: Hot}]", "srs.yaml")
    assert [(item.left, item.right) for item in srs.items] == [("Low", "High")] * 3 + [("Cold", "Hot")]


def test_each_language_has_its_own_wording(install, tmp_path):
    install("brs", lines(), language="zh")
    assert load_instrument("brs", tmp_path, "zh").items[4].text == "我很好。"
    assert load_instrument("brs", tmp_path) == load_instrument("brs")


def test_a_translation_of_our_own_questions_is_not_called_official(install):
    attention = install("attention", "Bitte wählen Sie die zweite Antwort.", language="de")
    assert (attention.wording, attention.items[0].expected) == (Wording.own, 2)


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("brs", lines(items="ABCDE"), "line 5: brs has 6 items, but this file has 5"),
        ("brs", lines("{text}\n", "ABCDEFGH"), "line 13: brs has 6 items, but this file has 8"),
        ("brs", "My scale\n" + lines("{n}. {text}", "ABCDE"), "line 1: this line has no number"),
        ("brs", "1. A\n2. B\n4. D\n3. C\n5. E\n6. F", "line 3: item 3 belongs here"),
        ("brs", lines(items="ABCDEA"), "line 6: this repeats item 1"),
        ("brs", lines("{text}\t1\t2"), "line 1: .*no tab"),
        ("brs", "1. A\n2.\n3. C\n4. D\n5. E\n6. F", "line 2: this item needs its text"),
        ("brs", " \n", "is empty"),
        ("seq", "".join(f"low {n} - high {n}\n" for n in range(21)), r"line 1: .*'left \| right'"),
        ("seq", lines("low {n} | high {n} | a remark", "x" * 21), r"line 1: .*as 'left \| right'\.$"),
        ("srs", lines("{text} | High", "ABCD"), r"line 1: .*'text \| left \| right'"),
        ("brs", SIX_YAML + "labels: [No, Yes]", "line 2: labels: give a label for each of 1, 2, 3, 4, 5"),
        ("brs", SIX_YAML + "labels: {0: No, 4: Yes}", "line 2: labels: give a label"),
        ("brs", SIX_YAML + "labels: [A, B, '', D, E]", r"line 2: labels\.3: this is empty"),
        ("brs", SIX_YAML + "left: No\nright: Yes", "line 2: left: no item of brs has poles"),
        ("brs", SIX_YAML + "scores: {}", "line 2: scores: there is no such setting"),
        ("srs", "items: [A, B, C, D]\nleft: Low", "line 2: left: give both poles"),
        ("srs", "items: [A, B, C, D]\nlabels: [Low, High]", "line 2: labels: no item of srs has labels"),
    ],
)
def test_wording_that_does_not_fit_names_the_line_and_changes_nothing(install, tmp_path, key, text, message):
    earlier = install("brs", lines())
    with pytest.raises(InputError, match=f"words.txt,? {message}"):
        install(key, text)
    assert load_instrument("brs", tmp_path) == earlier
    assert [path.name for path in (tmp_path / "wording").iterdir()] == ["brs.en.yaml"]


def test_damaged_stored_wording_is_reported_and_can_be_loaded_again(install, tmp_path):
    install("brs", lines())
    (tmp_path / "wording" / "brs.en.yaml").write_text("items: [Only one]")
    with pytest.raises(InputError, match=r"brs\.en\.yaml, line 1"):
        load_instrument("brs", tmp_path)
    assert install("brs", lines()) == load_instrument("brs", tmp_path)


def test_a_language_is_a_code_and_never_a_path(install):
    with pytest.raises(InputError, match="not a language code"):
        install("brs", lines(), language="../en")


def test_a_failed_write_is_explained_and_leaves_no_draft(install, tmp_path):
    (tmp_path / "wording" / "brs.en.yaml").mkdir(parents=True)
    with pytest.raises(InputError, match="Cannot write"):
        install("brs", lines())
    assert [path.name for path in (tmp_path / "wording").iterdir()] == ["brs.en.yaml"]
