import pickle
import re

import pytest

from core.errors import InputError
from core.files.reading import Settings, YamlFile
from study_protocol.analysis.export.writing import export
from study_protocol.operations import amendments
from study_protocol.operations.backup import back_up, restore
from study_protocol.protocol import load_design
from study_protocol.protocol.design import stored_protocol
from study_protocol.study import open_study
from tests.support.people import NOON

LINES = "safety: {crisis_lines: [{place: New Zealand, line: 0800543354}, {place: Abroad, line: +64800543354}]}\n"
PROTOCOL = f"title: T\nmodel: dry-run\narms: {{a: baseline}}\nallocation: {{factors: []}}\n{LINES}"
INSTRUMENT = "name: Own\nresponse: {kind: likert, labels: %s}\nitems: [One, Two]\n"


class Values(Settings):
    text: str = ""
    whole: int = 0
    part: float = 0


@pytest.fixture
def write(make_folder):
    def write(more="", instrument=None):
        text = PROTOCOL + more + "\nquestionnaires: {daily: [own]}" * bool(instrument)
        if more.startswith(("arms", "allocation")):
            text = re.sub(rf"(?m)^{more[:4]}.*\n", "", text, count=1)
        ((folder := make_folder()) / "protocol.yaml").write_text(text)
        if instrument:
            (folder / "instruments").mkdir()
            (folder / "instruments/own.yaml").write_text(instrument)
        return folder

    return write


@pytest.mark.parametrize("written", ["0800543354", "+4412", "13_11_14", "1.10", "1e3", "0x1F", "0o17", "00", "988"])
def test_digits_that_stand_for_a_text_are_kept_as_written(written):
    file = pickle.loads(pickle.dumps(YamlFile.parse(f"text: {written}", "file")))
    assert file.validate(Values).text == written


def test_they_are_still_numbers_where_a_number_belongs():
    values = YamlFile.parse("whole: 010\npart: 1.50", "file").validate(Values)
    assert (str(values.whole), str(values.part)) == ("10", "1.5")


@pytest.mark.parametrize(
    ("more", "where"),
    [
        ("retention_days: true", "line 6: retention_days"),
        ("keep_backups: false", "keep_backups"),
        ("minutes_a_day: false", "minutes_a_day"),
        ("recruitment: {cap: false}", "recruitment.cap"),
        ("allocation: {method: blocks, factors: [], per_arm_in_a_block: [2, true]}", "per_arm_in_a_block.2"),
        ("arms: {a: {counselor: baseline, ratio: true}}", "arms.a.ratio"),
        ("arms: {a: {counselor: agora, options: {rounds: true}}}", "rounds"),
    ],
)
def test_true_or_false_in_place_of_a_number_is_refused_with_its_line(write, more, where):
    with pytest.raises(InputError, match=f"{where}: should be a number, but (true|false) was given"):
        load_design(write(more))


def test_the_same_holds_in_a_questionnaire(write):
    assert load_design(write("", INSTRUMENT % "[01, 1.50]")).instruments["own"].items[0].labels == {1: "01", 2: "1.50"}
    with pytest.raises(InputError, match=r"own\.yaml, line 2.*should be a number"):
        load_design(write("", INSTRUMENT % "{false: Never, true: Always}"))


def test_a_version_that_was_in_force_opens_with_the_meaning_that_it_had():
    assert stored_protocol({"protocol.yaml": f"{PROTOCOL}retention_days: true"}).retention_days == 1


@pytest.mark.databases("sqlite", "postgres")
def test_a_crisis_line_is_whole_in_the_study_its_export_and_after_a_move(write, new_database, tmp_path):
    with open_study(folder := write()) as study:
        amendments.adopt(study, "test", NOON)
        export(study, tmp_path / "out", "test", NOON)
        back_up(study, tmp_path / "one.backup", "test", NOON)
    restore(tmp_path / "one.backup", tmp_path / "new", "test", NOON, key_file=folder / "secret.key", url=new_database())
    for file in (folder / "protocol.yaml", tmp_path / "new/protocol.yaml", next(tmp_path.glob("out/**/protocol.yaml"))):
        lines = stored_protocol({"protocol.yaml": file.read_text("utf-8")}).safety.crisis_lines
        assert [each.line for each in lines] == ["0800543354", "+64800543354"]
