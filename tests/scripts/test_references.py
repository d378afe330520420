"""What the references say in words still fits the code."""

import re
from pathlib import Path

import pytest

from scripts.reference_pages.settings import VARIABLES
from tests.support.command import run, run_json

ROOT = Path(__file__).parents[2]
TEXTS = "text\nI sleep badly.\n"
MESSAGES = "participant,arm,role,text\na,x,client,Hello\n"


def test_every_environment_variable_that_is_read_is_listed():
    sources = [path for package in ("apps", "core", "study_protocol") for path in (ROOT / package).rglob("*.py")]
    read = {
        name for path in sources for name in re.findall(r'(?:environ\.get|getenv)\("(\w+)"', path.read_text("utf-8"))
    }
    assert read and read <= VARIABLES.keys()


@pytest.mark.parametrize(
    ("command", "rows"),
    [
        ("metrics", MESSAGES),
        ("compare", "participant,arm,y\na,x,1\nb,x,2\nc,z,4\nd,z,6\n"),
        ("agreement", "transcript,rater,score\na,r,1\na,s,2\nb,r,4\nb,s,4\n"),
        ("screen", TEXTS),
        ("redact", TEXTS),
    ],
    ids=lambda value: value.split()[0][:9],
)
def test_a_commands_help_names_every_column_that_it_prints(tmp_path, command, rows):
    (tmp_path / "rows.csv").write_text(rows)
    printed = run_json(command, tmp_path / "rows.csv")[0]
    assert printed.keys() - set(re.findall(r"`(\w+)`", run(command, "--help").stdout)) == set()
