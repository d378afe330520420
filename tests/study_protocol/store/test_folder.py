import os
import re
import shlex
import shutil

import pytest
from sqlalchemy import inspect

from core.errors import CounselLabError, InputError, StorageError
from study_protocol.operations.backup import daily_backup, restore
from study_protocol.store import database, engines
from study_protocol.store.tables import Participant
from study_protocol.study import open_study
from tests.support.command import run
from tests.support.kept import KEPT, copy_of
from tests.support.marked import files_in
from tests.support.people import NOON, newcomer, rows


def name_database(folder, url):
    text = re.sub(r"(?m)^database:.*\n", "", (folder / "protocol.yaml").read_text("utf-8"))
    (folder / "protocol.yaml").write_text(text + f"database: {url}\n" * bool(url), "utf-8")


def open_to_others(folder):
    names = ".", "secret.key", "backups"
    found = [*(folder / name for name in names), *folder.glob("study.db*"), *folder.glob("backups/*")]
    return [path.name for path in found if path.exists() and path.stat().st_mode & 0o077]


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("loss", ["deleted", "emptied", "deleted with the key"])
def test_a_study_whose_file_is_lost_stops_each_command_and_names_the_restore_that_mends_it(study, tmp_path, loss):
    folder, who = study.design.folder, newcomer(study)
    daily_backup(study, NOON)
    study.db.close()
    (folder / "study.db").write_bytes(b"") if loss == "emptied" else (folder / "study.db").unlink()
    (folder / "study.db-wal").write_bytes(b"what an expert might still recover")
    key = (folder / "secret.key").read_text()
    if "key" in loss:
        (folder / "secret.key").unlink()
    before = files_in(tmp_path)
    for name, *rest in (["serve"], ["check"], ["invite"], ["backup", "--out", tmp_path / "out.backup"]):
        assert "missing or empty" in run(name, folder, *rest, status=2).stderr
    with pytest.raises(InputError) as refusal, open_study(folder):
        pass
    assert files_in(tmp_path) == before
    (folder / "secret.key").write_text(key)
    advised = re.search("counsel-lab (restore .*)", str(refusal.value))[1].replace("NEW-FOLDER", str(tmp_path / "new"))
    run(*shlex.split(advised))
    with open_study(tmp_path / "new") as restored:
        assert [each.id for each in rows(restored, Participant)] == [who]


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.name)
def test_so_does_a_released_study_with_no_backup(kept, tmp_path, model, database_kind):
    (copy_of(kept, tmp_path / "old", model) / "study.db").unlink()
    assert "counsel-lab restore" in run("invite", tmp_path / "old", status=2).stderr


@pytest.mark.databases("sqlite")
def test_a_file_that_is_deleted_while_the_study_runs_is_not_made_anew_and_costs_no_backup(make_study, clock):
    study = make_study(keep_backups=1)
    good = daily_backup(study, clock())
    study.db.engine.dispose()
    (file := study.design.folder / "study.db").unlink()
    clock.skip(days=1)
    with pytest.raises(CounselLabError):
        daily_backup(study, clock())
    assert good.exists() and not file.exists()


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("is_replaced", [False, True])
def test_nothing_is_accepted_into_a_file_that_is_gone(study, tmp_path, is_replaced):
    newcomer(study)
    away = (file := study.design.folder / "study.db").rename(tmp_path / "away")
    if is_replaced:
        shutil.copy(away, file)
    with pytest.raises(StorageError, match="deleted or replaced"):
        newcomer(study)
    away.replace(file)
    assert newcomer(study) and len(rows(study, Participant)) == 2


@pytest.mark.databases("postgres")
def test_an_empty_database_or_none_cannot_stand_in_for_a_studys_own(study, new_database):
    name_database(study.design.folder, empty := new_database())
    assert "counsel-lab restore" in run("invite", study.design.folder, status=2).stderr
    engine = engines.postgres(empty)
    assert not inspect(engine).get_table_names()
    engine.dispose()
    name_database(study.design.folder, None)
    assert "counsel-lab restore" in run("invite", study.design.folder, status=2).stderr


@pytest.mark.databases("postgres")
def test_only_a_study_that_nobody_has_joined_goes_to_postgresql_by_a_line_in_its_protocol(tmp_path, new_database):
    run("init", unused := tmp_path / "unused", "--model", "dry-run")
    run("invite", used := shutil.copytree(unused, tmp_path / "used"))
    name_database(used, new_database())
    assert "has data in" in run("invite", used, status=2).stderr
    name_database(unused, new_database())
    run("invite", unused)
    for other in (None, new_database()):
        name_database(unused, other)
        assert "has had a database" in run("invite", unused, status=2).stderr


def test_a_first_start_that_fails_can_be_tried_again(make_folder, monkeypatch):
    folder = make_folder()
    with monkeypatch.context() as broken:
        broken.setattr(database, "make_append_only", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError), open_study(folder):
            pass
    with open_study(folder) as study:
        study.db.check()


def test_a_new_or_restored_study_is_its_owners_alone(usual_umask, make_folder, new_database, tmp_path):
    with open_study(folder := make_folder()) as study, study.db.serving():
        newcomer(study)
        file = daily_backup(study, NOON)
        assert not open_to_others(folder)
    restore(file, tmp_path / "new", "test", NOON, key_file=folder / "secret.key", url=new_database())
    assert not open_to_others(tmp_path / "new")


@pytest.mark.databases("sqlite")
def test_an_older_study_becomes_so_when_it_is_next_opened(study):
    daily_backup(study, NOON)
    for path in (folder := study.design.folder, *folder.iterdir()):
        path.chmod(0o755 if path.is_dir() else 0o644)
    assert "study.db-wal" in open_to_others(folder)
    with open_study(folder):
        assert not open_to_others(folder)
