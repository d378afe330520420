import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import JSON, Enum, LargeBinary, String, text
from sqlalchemy.exc import DBAPIError
from sqlmodel import SQLModel, select

from apps.cli import app
from core.errors import CounselLabError, InputError
from study_protocol import audit
from study_protocol.store import Database
from study_protocol.store.audit_tables import AuditAction
from study_protocol.store.columns import Encrypted
from study_protocol.store.tables import Access, Account, Link, StudyKey
from study_protocol.study import open_study
from tests.support.command import run, run_json
from tests.support.marked import files_in
from tests.support.people import NOON, newcomer, rows


@pytest.fixture
def url(new_database):
    return new_database()


@pytest.fixture
def folder(tmp_path, url):
    database = Database(tmp_path, url)
    with database.write() as session:
        session.add(Account(id="R-1", role=Access.RATER, created_at=NOON))
        session.flush()
        session.add(Link(digest="d", token="我的秘密 secret", account_id="R-1"))
    database.close()
    return tmp_path


def test_the_migrations_make_exactly_the_tables(folder, url):
    with closing(Database(folder, url)) as database, database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_two_studies_open_at_once_each_use_their_own_key(folder, url, new_database, tmp_path_factory):
    other = tmp_path_factory.mktemp("other"), new_database()
    with closing(Database(folder, url)) as first, closing(Database(*other)), first.read() as session:
        assert session.get(Link, "d").token == "我的秘密 secret"
        assert session.get(Account, "R-1").created_at == NOON
        assert b"secret" not in session.exec(text("SELECT token FROM link")).scalar()
    assert (folder / "secret.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("key", "message"), [(None, "is missing"), ("ab" * 32, "is not the key"), ("oops", "damaged")])
def test_a_missing_or_wrong_key_stops_each_command_and_changes_nothing(study, tmp_path, key, message):
    study.db.close()
    folder, out = study.design.folder, tmp_path / "out.html"
    (said := tmp_path / "said.csv").write_text("participant,arm,day,role,text\na,baseline,1,client,Hi\n")
    (folder / "secret.key").write_text(key) if key else (folder / "secret.key").unlink()
    before = files_in(tmp_path)
    for name, *rest in [
        *(["check"], ["serve"], ["invite"], ["judge"], ["talk", "--arm", "baseline"], ["import", said]),
        *(["simulate", "--participants", 1], ["erase", "P-1", "--yes"]),
        *([name, "--out", out] for name in ("export", "report", "backup")),
    ]:
        with pytest.raises(InputError, match=message):
            app([name, *map(str, (folder, *rest))], standalone_mode=False)
        assert files_in(tmp_path) == before, name


def test_a_wrong_key_does_not_even_recover_from_a_crash(tmp_path_factory):
    running, crashed = tmp_path_factory.mktemp("running"), tmp_path_factory.mktemp("crashed")
    with closing(Database(running)):
        shutil.copytree(running, crashed, dirs_exist_ok=True)
    (crashed / "secret.key").write_text("ab" * 32)
    before = files_in(crashed)
    with pytest.raises(InputError, match="not the key"):
        Database(crashed)
    assert files_in(crashed) | {"study.db-shm": b""} == before | {"study.db-shm": b""}


def test_every_text_column_is_encrypted_or_known_to_hold_nobodys_words():
    harmless = {
        "account": "id",
        "alert": "title body",
        "assignment": "arm method levels left_in_block",
        "audit_entry": "actor subject detail",
        "consent": "version text hosts",
        "consent_choice": "clause version text",
        "entry_correction": "entry",
        "form": "instrument assessment",
        "do_not_invite": "identity",
        "ineligible": "nonce",
        "instrument_version": "version definition",
        "interview_note": "occasion",
        "judgment": "instrument model items answers cited",
        "link": "digest",
        "message": "sent_as",
        "model_call": "task model served_model prompt_hash outcome",
        "open_link": "id",
        "participant": "time_zone role completion_code played_by",
        "post": "arms",
        "protocol_version": "digest files",
        "rater": "agreement",
        "rating": "instrument",
        "recruit": "identity nonce",
        "reminder": "assessment stop_digest",
        "reminder_plan": "at",
        "device": "digest",
        "review_round": "name rubrics control plan",
        "review_unit": "id arm label raters",
        "safety_event": "scale",
        "study_key": "fingerprint",
        "transcript": "id",
        "visit": "counselor_versions",
    }
    assert {
        (table.name, column.name)
        for table in SQLModel.metadata.sorted_tables
        for column in table.c
        if isinstance(getattr(column.type, "impl", column.type), String | JSON | LargeBinary)
        and not (isinstance(column.type, Encrypted | Enum) or column.foreign_keys)
    } == {(table, name) for table, names in harmless.items() for name in names.split()}


@pytest.mark.databases("sqlite")
def test_no_table_gives_an_erased_rows_number_to_another(folder):
    with closing(sqlite3.connect(folder / "study.db")) as connection:
        made = dict(connection.execute("SELECT name, sql FROM sqlite_master"))
    numbered = [table.name for table in SQLModel.metadata.sorted_tables if table.autoincrement_column is not None]
    assert "visit" in numbered and not [name for name in numbered if "AUTOINCREMENT" not in made[name]]


def test_the_audit_log_cannot_be_changed(study):
    audit.record(study, "test", AuditAction.EXPORTED, NOON)
    for change in ("DELETE FROM audit_entry", "UPDATE audit_entry SET actor = 'other'"):
        with pytest.raises(DBAPIError, match="append-only"), study.db.write() as session:
            session.exec(text(change))


def test_a_read_is_one_snapshot(study):
    with study.db.read() as session:
        assert session.exec(select(Account)).all() == []
        newcomer(study)
        assert session.exec(select(Account)).all() == []


@pytest.mark.databases("postgres")
def test_processes_that_start_together_make_the_tables_once(make_folder):
    folder = make_folder()
    with ThreadPoolExecutor(3) as pool:
        invited = list(pool.map(lambda _: run_json("invite", folder, afresh=True), range(3)))
    with open_study(folder) as study:
        assert (len(rows(study, StudyKey)), len(rows(study, Account))) == (1, len(invited))


@pytest.mark.process
@pytest.mark.databases("sqlite")
def test_sqlite_is_served_by_one_process_at_a_time(study):
    with study.db.serving():
        assert "only one server" in run("serve", study.design.folder, "--port", 0, status=2, afresh=True).stderr
    with open_study(study.design.folder) as again, again.db.serving():
        pass


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "study.db").write_text("not a database, " * 100)
    with pytest.raises(CounselLabError, match=r"study\.db: file is not a database"):
        Database(tmp_path)
