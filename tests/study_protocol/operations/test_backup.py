import shutil
from datetime import timedelta

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import text

from core.errors import InputError
from study_protocol.operations.backup import back_up, daily_backup, latest_backup, restore
from study_protocol.store import backup_file, database, rows
from study_protocol.study import open_study
from tests.support.conversations import add_course
from tests.support.marked import dump, files_in, marked_person
from tests.support.people import NOON


@pytest.fixture
def file(study, tmp_path):
    add_course(study, "caplus", ["Hello."])
    back_up(study, tmp_path / "one.backup", "test", NOON)
    return tmp_path / "one.backup"


@pytest.fixture
def key(study):
    return study.design.folder / "secret.key"


@pytest.mark.anyio
async def test_a_running_study_comes_back_as_it_was_at_one_moment(
    make_folder, converse, model, models, tmp_path, monkeypatch
):
    folder, new = make_folder(status="live", arms={"caplus": {"counselor": "caplus"}}), tmp_path / "new"
    (folder / "text").mkdir()
    (folder / "text/fr.yaml").write_text("# é\n", encoding="utf-8")
    (folder / "stray.csv").write_text("an export")
    with open_study(folder) as study:
        await marked_person(converse(study), model, models)
        before = dump(study)

        def while_others_write(connection):
            for batch in rows.dump_rows(connection):
                add_course(study, "caplus", ["Later."])
                yield batch

        monkeypatch.setattr(backup_file, "dump_rows", while_others_write)
        back_up(study, tmp_path / "one.backup", "test", NOON)
    new.mkdir()
    shutil.copy(folder / "secret.key", new)
    assert restore(tmp_path / "one.backup", new, "test", NOON).made_at == NOON
    assert set(files_in(new)) == set(files_in(folder)) - {"stray.csv"}
    with open_study(new) as restored:
        after = dump(restored)
        assert after["audit_entry"].pop().deed == "restored"
        assert after == before and restored.design.digest == study.design.digest
        with pytest.raises(Exception, match="append-only"), restored.db.write() as session:
            session.exec(text("DELETE FROM audit_entry"))


def test_nothing_is_overwritten(study, file, key, tmp_path):
    before = files_in(tmp_path)
    with pytest.raises(InputError, match="already exists"):
        back_up(study, file, "test", NOON)
    with pytest.raises(InputError, match="never overwrites"):
        restore(file, study.design.folder, "test", NOON, key_file=key)
    assert files_in(tmp_path) == before


def test_a_backup_that_fails_leaves_no_file(study, tmp_path, monkeypatch):
    monkeypatch.setattr(backup_file, "dump_rows", lambda _: (1 / 0 for _ in "x"))
    with pytest.raises(ZeroDivisionError):
        back_up(study, tmp_path / "out/one.backup", "test", NOON)
    assert not files_in(tmp_path / "out") and latest_backup(study) is None


def test_a_bad_file_or_key_is_named_and_leaves_nothing_behind(file, key, tmp_path):
    whole, wrong = file.read_bytes(), tmp_path / "wrong.key"
    wrong.write_text("ab" * 32)
    for content, key_file, message in [
        (whole, None, "--key"),
        (whole, wrong, "not the key"),
        (b"", key, "not a Counsel Lab backup"),
        (b"PK\3\4" * 100, key, "not a Counsel Lab backup"),
        (whole.replace(b"backup\n\0\1", b"backup\n\0\2"), key, "newer"),
        (whole[:-90] + bytes([whole[-90] ^ 1]) + whole[-89:], key, "damaged"),
        *((whole[:end], key, "cut short") for end in (30, len(whole) // 2, -32, -1)),
    ]:
        file.write_bytes(content)
        with pytest.raises(InputError, match=message):
            restore(file, tmp_path / "new/study", "test", NOON, key_file=key_file)
        assert not (tmp_path / "new").exists()


def test_an_older_backup_is_migrated(file, key, tmp_path, monkeypatch):
    scripts, usual = tmp_path / "migrations", database.migrations
    shutil.copytree(ScriptDirectory.from_config(usual(None)).dir, scripts)
    (scripts / "versions/later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', {database.revisions(None)[0]!r}\n"
        "def upgrade(): op.execute('ALTER TABLE message RENAME COLUMN text TO words')"
    )

    def later(connection):
        (config := usual(connection)).set_main_option("script_location", str(scripts))
        return config

    for module in (database, rows):
        monkeypatch.setattr(module, "migrations", later)
    restore(file, tmp_path / "new", "test", NOON, key_file=key)
    with open_study(tmp_path / "new") as restored, restored.db.read() as session:
        assert session.exec(text("SELECT count(words) FROM message")).one() == (2,)


def test_one_backup_a_day_and_the_newest_are_kept(make_study, clock):
    study = make_study(keep_backups=2)
    (folder := study.design.folder / "backups").mkdir()
    (folder / "before-launch.backup").touch()
    (folder / clock().strftime(backup_file.BEFORE_UPGRADE)).touch()
    (recent := folder / (clock() + timedelta(1)).strftime(backup_file.BEFORE_UPGRADE)).touch()
    for _ in range(3):
        clock.skip(days=1)
        assert daily_backup(study, clock()) and not daily_backup(study, clock())
    assert sorted(files_in(folder)) == ["2027-03-03.backup", "2027-03-04.backup", "before-launch.backup", recent.name]
    assert latest_backup(study) == clock()
    assert daily_backup(make_study(keep_backups=0), clock()) is None
