import json

import pytest

from apps.cli.invite import invite
from core.errors import InputError


@pytest.fixture
def invited(make_folder, capsys):
    folder = make_folder(recruitment={"open_link": True})

    def run(**options):
        invite(folder, as_json=True, **options)
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def test_a_rosters_columns_are_printed_beside_the_links_and_never_in_their_place(invited, tmp_path):
    (file := tmp_path / "roster.csv").write_text("ID,姓名,email\n007,李雷,lei@example.org\n")
    (row,) = invited(roster=file)
    assert list(row.items())[3:] == [("roster_ID", "007"), ("姓名", "李雷"), ("email", "lei@example.org")]
    (new,) = invited(reissue=row["id"].lower())
    assert new["id"] == row["id"] and new["link"] != row["link"]
    assert invited(roster=file) == [row | new]


def test_the_open_link_stays_the_same_until_it_is_revoked(invited):
    (first,) = invited(open_link=True)
    assert invited(open_link=True) == [first] and "/enroll/" in first["link"]
    invited(revoke="open")
    with pytest.raises(InputError, match="--reissue open"):
        invited(open_link=True)
    assert invited(reissue="open") == invited(open_link=True) != [first]
