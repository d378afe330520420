import pytest

from apps.cli.analysis import read_ratings
from core.errors import InputError
from study_protocol.analysis.agreement import STATISTICS
from tests.support.command import run_json


def test_a_european_spreadsheet_gives_every_statistic_with_null_for_what_is_missing(tmp_path):
    file = tmp_path / "ratings.csv"
    rows = "a;Zoë;1,5\na;Ben;3,5\nb;Zoë;2,5\nb;Ben;4,5\nc;Zoë;3,5\nc;Ben;5,5\nd;Zoë;2\nd;Ben;NA\n"
    file.write_text(f"Round one\n\nTranscript;Rater;Score\n{rows}", encoding="cp1252")
    found = {row["statistic"]: row for row in run_json("agreement", file)}
    assert tuple(found) == STATISTICS
    assert found["icc_2_1"]["value"] == pytest.approx(1 / 3, abs=1e-6)
    assert (found["icc_3_1"]["value"], found["icc_3_1"]["ci_low"], found["icc_3_1"]["transcripts"]) == (1, None, 3)
    assert found["icc_3_1"]["note"].endswith(": d.")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,Ann,good", "'score': 'good' is not a number"),
        ("Total,Ann,7", "'transcript': 'Total' looks like a summary"),
        ("a,Mean,3.5", "'rater': 'Mean' looks like a summary"),
        (",,7", "'transcript': it is empty"),
        ("a,Ann,5", "'rater': 'Ann' already scored 'a' in row 2"),
    ],
)
def test_a_row_that_is_not_one_more_rating_is_named(tmp_path, row, message):
    (file := tmp_path / "ratings.csv").write_text(f"transcript,rater,score\na,Ann,3\na,Ben,4\n{row}\n")
    with pytest.raises(InputError, match=f"row 4, column {message}"):
        read_ratings(file)
