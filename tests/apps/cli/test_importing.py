import pytest

from tests.support.command import read_csv, run, run_json


def test_a_file_with_its_own_names_is_imported_once_and_exported(make_folder, tmp_path):
    folder, file = make_folder(), tmp_path / "old.csv"
    file.write_text("Case,Who,Text,Sent At\n17,coach,Hello.,01/02/2025 9:00\n17,Patient,Hi.,01/02/2025 9:02\n")
    options = "--column participant=case --column role=who --role Coach=counselor --arm old --prefix a-"
    command = ["import", folder, file, *options.split(), "--time-zone", "Asia/Tokyo", "--date-order", "dmy"]
    [row] = run_json(*command)
    assert (row["source_id"], row["arm"], row["messages"], row["status"]) == ("a-17", "old", 2, "added")
    assert "added: 0 (people: 0, messages: 0). Skipped as already imported: 1." in run(*command).stderr
    run("export", "--exact-times", folder, "--out", tmp_path / "out")
    [visit] = read_csv(tmp_path / "out/visits.csv")
    assert (visit["participant"], visit["kind"], float(visit["session_minutes"])) == (row["participant"], "imported", 2)
    assert visit["started_at"].startswith("2025-02-01T00:00:00")


@pytest.mark.parametrize(
    "option", ["--column text", "--column words=text", "--role coach=helper", "--time-zone Mars", "--date-order ymd"]
)
def test_a_bad_option_is_named(tmp_path, option):
    assert run("import", tmp_path, "old.csv", *option.split(), status=2).stderr.startswith(option.split()[0])
