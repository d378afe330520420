"""Work that a thousand tests would repeat, done once."""

import os
import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy

from jinja2 import Environment
from sqlalchemy import event

from core.files.reading import YamlFile
from study_protocol.store import engines
from study_protocol.store import key as keys
from study_protocol.store.folder import DATABASE


def parse_each_text_once(monkeypatch):
    parse, parsed = YamlFile.parse, {}

    def remembered(text, name):
        if text not in parsed:
            parsed[text] = parse(text, name).data
        return YamlFile(name, text, deepcopy(parsed[text]))

    monkeypatch.setattr(YamlFile, "parse", staticmethod(remembered))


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


def skip_waiting_for_the_disk(monkeypatch):
    """Only a cut in power would show it. A process that a test starts still waits."""
    make_engine = engines.sqlite

    def hasty(path):
        engine = make_engine(path)
        event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous=OFF"))
        return engine

    monkeypatch.setattr(engines, "sqlite", hasty)


def copy_tables(source, folder):
    """Gives `folder` the empty tables of `source`, under a key of its own."""
    keys.create_key(folder / keys.FILE_NAME, os.urandom(32))
    fingerprint = keys.fingerprint(keys.read_key(folder / keys.FILE_NAME))
    with closing(sqlite3.connect(shutil.copy(source / DATABASE, folder))) as connection, connection:
        connection.execute("UPDATE study_key SET fingerprint = ?", [fingerprint])
