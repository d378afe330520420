import json

import pytest
from typer.testing import CliRunner

from apps.cli import app
from core.errors import InputError


def test_a_table_is_read_in_the_encoding_that_is_named(tmp_path):
    (file := tmp_path / "messages.csv").write_text("id,text\nДарья,hello\n", "koi8-r")
    printed = CliRunner().invoke(app, ["redact", str(file), "--encoding", "koi8-r", "--json"]).stdout
    assert json.loads(printed)["id"] == "Дарья"


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"{name} FILE"
            for name in ("agreement", "compare", "functioning", "metrics", "redact", "screen", "score sus")
        ),
        "import DIR FILE",
        "invite DIR --roster FILE",
        "simulate DIR --participants 1 --personas FILE",
        "lab corpus --out OUT --personas FILE",
        "lab evaluate DIR --personas FILE",
        "lab personas FILE --out OUT",
        "lab rank DIR FILE",
        "lab respond DIR FILE",
    ],
)
def test_every_command_that_reads_a_table_heeds_the_encoding(command, study, tmp_path):
    (file := tmp_path / "table.csv").write_text("text\nZoë\n", "utf-8")
    paths = {"FILE": file, "DIR": study.design.folder, "OUT": tmp_path / "out"}
    arguments = [str(paths.get(word, word)) for word in command.split()]
    with pytest.raises(InputError, match="line 2: this is not text in ascii"):
        CliRunner().invoke(app, [*arguments, "--encoding", "ascii"], catch_exceptions=False)
