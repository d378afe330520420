import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text
from sqlalchemy.exc import IntegrityError

from core.errors import CounselLabError, InputError
from study_protocol.operations.backup import restore
from study_protocol.store import database
from study_protocol.study import open_study
from tests.support.conversations import add_course
from tests.support.marked import dump, files_in
from tests.support.people import NOON

REBUILD_VISIT = (
    "with op.batch_alter_table('visit', recreate=HOW) as table: table.add_column(sa.Column('mood', sa.Integer))"
)


@pytest.fixture
def old(study):
    add_course(study, "caplus", ["Hello."])
    return study


@pytest.fixture
def later_version(tmp_path, monkeypatch, database_kind):
    """Adds a migration with these lines, until `monkeypatch` is undone."""
    scripts, usual = tmp_path / "migrations", database.migrations

    def later(connection):
        (config := usual(connection)).set_main_option("script_location", str(scripts))
        return config

    def install(*lines):
        shutil.copytree(ScriptDirectory.from_config(usual(None)).dir, scripts)
        (scripts / "versions/later.py").write_text(
            f"import sqlalchemy as sa\nfrom alembic import op\nHOW = {'always' if database_kind == 'sqlite' else 'auto'!r}\n"
            f"revision, down_revision = 'later', {database.revisions(None)[0]!r}\n"
            "def upgrade():\n    " + "\n    ".join(lines)
        )
        monkeypatch.setattr(database, "migrations", later)

    return install


def has_mood(study):
    return "mood" in {column["name"] for column in inspect(study.db.engine).get_columns("visit")}


def test_an_upgrade_first_takes_a_backup_that_the_older_version_restores(
    old, later_version, monkeypatch, new_database, tmp_path
):
    folder, before = old.design.folder, dump(old)
    later_version(REBUILD_VISIT)
    for _ in ("upgrades", "is up to date"):
        with open_study(folder) as upgraded:
            assert has_mood(upgraded) and dump(upgraded) == before
            with pytest.raises(IntegrityError), upgraded.db.write() as session:
                session.exec(text("DELETE FROM visit"))
    [backup] = (folder / "backups").glob("before-upgrade-*.backup")
    monkeypatch.undo()
    restore(backup, tmp_path / "back", "test", NOON, key_file=folder / "secret.key", url=new_database())
    with open_study(tmp_path / "back") as restored:
        after = dump(restored)
        assert after["audit_entry"].pop().deed == "restored"
        assert after == before and not has_mood(restored)


def test_with_no_backup_there_is_no_upgrade(old, later_version):
    later_version(REBUILD_VISIT)
    (old.design.folder / "backups").write_text("a file in the way")
    with pytest.raises(CounselLabError, match="no backup could be written"), open_study(old.design.folder):
        pass
    assert not has_mood(old)


@pytest.mark.parametrize("mistake", ["DROP TABLE no_such_table", "DELETE FROM visit"])
def test_an_upgrade_that_fails_changes_nothing(old, later_version, mistake):
    before = dump(old)
    later_version(REBUILD_VISIT, f"op.execute({mistake!r})")
    with pytest.raises(CounselLabError), open_study(old.design.folder):
        pass
    assert dump(old) == before and not has_mood(old)


def test_a_newer_database_is_refused_untouched(old):
    with old.db.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    rows = dump(old)
    old.db.close()
    files = files_in(old.design.folder)
    with pytest.raises(InputError, match="newer"), open_study(old.design.folder):
        pass
    assert files_in(old.design.folder) == files and dump(old) == rows


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_not_a_byte_changes_even_if_the_newer_version_crashed_or_keeps_another_journal(old, tmp_path, journal):
    old.db.close()
    with closing(sqlite3.connect(old.design.folder / "study.db", isolation_level=None)) as newer:
        newer.execute(f"PRAGMA journal_mode={journal}")
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
        left = shutil.copytree(old.design.folder, tmp_path / "left")
    before, shared_memory = files_in(left), {"study.db-shm": b""}
    assert ("study.db-wal" in before) == (journal == "WAL")
    with pytest.raises(InputError, match="newer"), open_study(left):
        pass
    assert files_in(left) | shared_memory == before | shared_memory
