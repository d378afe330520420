"""Work that a thousand tests would repeat, done once."""

import os
import shutil
import sqlite3
import ssl
from contextlib import closing, suppress
from copy import deepcopy
from functools import cache, lru_cache, partial
from types import SimpleNamespace
from weakref import WeakKeyDictionary

import chardet
import typer
from alembic import command
from apprise.plugins.email import smtp
from jinja2 import Environment
from sqlalchemy import event, inspect

from core.files.reading import YamlFile
from core.llm import embeddings
from core.safety.screen import Screen
from study_protocol import study
from study_protocol.store import database, engines
from study_protocol.store import key as keys
from study_protocol.store.columns import CIPHERS
from study_protocol.store.folder import DATABASE


def parse_each_text_once(monkeypatch):
    parse, parsed = YamlFile.parse, {}

    def remembered(text, name):
        if text not in parsed:
            parsed[text] = parse(text, name).data
        return YamlFile(name, text, deepcopy(parsed[text]))

    monkeypatch.setattr(YamlFile, "parse", staticmethod(remembered))


def detect_each_encoding_once(monkeypatch):
    monkeypatch.setattr(chardet, "detect", lru_cache(1024)(chardet.detect))


def embed_each_text_once(monkeypatch):
    monkeypatch.setattr(embeddings._MiniLm, "__call__", cache(embeddings._MiniLm.__call__))


def load_each_screen_once(monkeypatch):
    monkeypatch.setattr(study, "Screen", cache(Screen))


def list_the_migrations_once(monkeypatch):
    """Unless the test has migrations of its own."""
    ours, list_anew, listed = database.migrations, database.revisions, database.revisions(None)
    monkeypatch.setattr(database, "revisions", lambda it: listed if database.migrations is ours else list_anew(it))


def migrate_an_empty_database_once(monkeypatch):
    """Later ones on SQLite are given what the migrations made of the first."""
    ours, upgrade, made = database.migrations, command.upgrade, []

    def remembered(config, revision):
        connection = config.attributes["connection"]
        is_usual = revision == "head" and database.migrations is ours and connection.dialect.name == "sqlite"
        if not is_usual or inspect(connection).get_table_names():
            upgrade(config, revision)
        elif made:
            for statement in made:
                connection.connection.driver_connection.execute(statement)
        else:
            upgrade(config, revision)
            dump = connection.connection.driver_connection.iterdump()
            made.extend(it for it in dump if it.startswith(("CREATE", "INSERT")))

    monkeypatch.setattr(command, "upgrade", remembered)


def compile_each_statement_once(monkeypatch):
    """A compiled statement belongs to a dialect, and so does a study's key, so only a closed database hands them on."""
    make_engine, close, in_use, spare = engines.sqlite, database.Database.close, WeakKeyDictionary(), []

    def inheriting(path):
        engine, compiled = make_engine(path), {}
        with suppress(IndexError):
            engine.dialect, compiled = spare.pop()
            CIPHERS.pop(engine.dialect, None)
        engine.update_execution_options(compiled_cache=compiled)
        in_use[engine] = engine.dialect, compiled
        return engine

    def handing_on(db):
        close(db)
        if db.engine in in_use:
            spare.append(in_use.pop(db.engine))

    monkeypatch.setattr(engines, "sqlite", inheriting)
    monkeypatch.setattr(database.Database, "close", handing_on)


def compile_each_template_once(monkeypatch):
    compile_anew, compiled = Environment.compile, {}

    def remembered(environment, source, *place, **options):
        if not isinstance(source, str):
            return compile_anew(environment, source, *place, **options)
        key = type(environment), environment.lexer, environment.autoescape, source, place, *options.items()
        if key not in compiled:
            compiled[key] = compile_anew(environment, source, *place, **options)
        return compiled[key]

    monkeypatch.setattr(Environment, "compile", remembered)


def build_the_commands_once(monkeypatch):
    monkeypatch.setattr(typer.main, "get_command", cache(typer.main.get_command))


def skip_waiting_for_the_disk(monkeypatch):
    """Only a cut in power would show it. A process that a test starts still waits."""
    make_engine = engines.sqlite

    def hasty(path):
        engine = make_engine(path)
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF"))
        return engine

    monkeypatch.setattr(engines, "sqlite", hasty)
    monkeypatch.setattr(os, "fsync", lambda _: None)


def load_no_certificates_for_mail(monkeypatch):
    """Apprise loads all of the system's for each connection, and the tests' mail server has none."""
    trusting_nobody = partial(ssl.SSLContext, ssl.PROTOCOL_TLS_CLIENT)
    monkeypatch.setattr(smtp, "ssl", SimpleNamespace(create_default_context=trusting_nobody, CERT_NONE=ssl.CERT_NONE))


SHORTCUTS = (
    parse_each_text_once,
    detect_each_encoding_once,
    embed_each_text_once,
    load_each_screen_once,
    list_the_migrations_once,
    migrate_an_empty_database_once,
    compile_each_statement_once,
    compile_each_template_once,
    build_the_commands_once,
    skip_waiting_for_the_disk,
    load_no_certificates_for_mail,
)


def copy_tables(source, folder):
    """Gives `folder` the empty tables of `source`, under a key of its own."""
    keys.create_key(folder / keys.FILE_NAME, os.urandom(32))
    fingerprint = keys.fingerprint(keys.read_key(folder / keys.FILE_NAME))
    with closing(sqlite3.connect(shutil.copy(source / DATABASE, folder))) as connection, connection:
        connection.execute("PRAGMA synchronous=OFF")
        connection.execute("UPDATE study_key SET fingerprint = ?", [fingerprint])
