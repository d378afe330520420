import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlmodel import SQLModel

from core.errors import CounselLabError, InputError
from study_protocol.store import Database
from study_protocol.store.tables import Access, Account, Link
from tests.support.people import NOON


@pytest.fixture
def folder(tmp_path):
    database = Database(tmp_path)
    with database.write() as session:
        session.add(Account(id="R-1", role=Access.RATER, created_at=NOON))
        session.flush()
        session.add(Link(digest="d", token="我的秘密 secret", account_id="R-1"))
    database.close()
    return tmp_path


def contents(folder):
    with closing(sqlite3.connect(folder / "study.db")) as connection:
        return list(connection.iterdump())


def test_the_migrations_make_exactly_the_tables(folder):
    with Database(folder).engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_two_studies_open_at_once_each_use_their_own_key(folder, tmp_path_factory):
    first, _ = Database(folder), Database(tmp_path_factory.mktemp("other"))
    with first.read() as session:
        assert session.get(Link, "d").token == "我的秘密 secret"
        assert session.get(Account, "R-1").created_at == NOON
    assert b"secret" not in (folder / "study.db").read_bytes()
    assert (folder / "secret.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("key", "message"), [(None, "is missing"), ("ab" * 32, "is not the key"), ("oops", "damaged")])
def test_a_missing_or_wrong_key_changes_nothing(folder, key, message):
    before, file = contents(folder), folder / "secret.key"
    file.write_text(key) if key else file.unlink()
    with pytest.raises(InputError, match=message):
        Database(folder)
    assert contents(folder) == before
    assert file.exists() == bool(key)


def test_a_database_from_a_newer_version_is_refused(folder):
    with closing(sqlite3.connect(folder / "study.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer"):
        Database(folder)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "study.db").write_text("not a database, " * 100)
    with pytest.raises(CounselLabError, match=r"study\.db: file is not a database"):
        Database(tmp_path)
