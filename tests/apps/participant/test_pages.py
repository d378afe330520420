import re

from apps.participant.pages import HERE, Pages
from core.files.reading import YamlFile
from core.safety.script import SCRIPTS
from study_protocol.protocol import load_design


def test_every_line_is_in_chinese_with_the_same_blanks():
    english, chinese = (YamlFile.read(HERE / f"text/{language}.yaml").data for language in ("en", "zh"))

    def blanks(text):
        return {name: set(re.findall(r"{\w+}", line)) for name, line in text.items()}

    assert blanks(chinese) == blanks(english)
    assert [name for name, line in chinese.items() if not re.search(r"[一-鿿]", line)] == []


def test_another_language_is_a_file_in_the_study(make_folder):
    folder = make_folder(
        language="de",
        arms={"only": "baseline"},
        analysis={},
        questionnaires={"intake": None},
        allocation={"factors": []},
    )
    for name, text in (("text", "help_button: Hilfe"), ("safety", (SCRIPTS / "en.yaml").read_text(encoding="utf-8"))):
        (folder / name).mkdir(exist_ok=True)
        (folder / name / "de.yaml").write_text(text, encoding="utf-8")
    page = Pages(load_design(folder)).render("signed_out")
    assert '<html lang="de">' in page and ">Hilfe<" in page
