"""Work that a thousand tests would repeat, done once."""

import shutil
import sqlite3
from contextlib import closing
from copy import deepcopy

from core.files.reading import YamlFile
from study_protocol.store import database
from study_protocol.store import key as keys


def parse_each_text_once(monkeypatch):
    parse, parsed = YamlFile.parse, {}

    def remembered(text, name):
        if text not in parsed:
            parsed[text] = parse(text, name).data
        return YamlFile(name, text, deepcopy(parsed[text]))

    monkeypatch.setattr(YamlFile, "parse", staticmethod(remembered))


def copy_tables(source, folder):
    """Gives `folder` the empty tables of `source`, under a key of its own."""
    keys.create_key(folder / keys.FILE_NAME)
    fingerprint = keys.fingerprint(keys.read_key(folder / keys.FILE_NAME))
    with closing(sqlite3.connect(shutil.copy(source / database.FILE_NAME, folder))) as connection, connection:
        connection.execute("UPDATE study_key SET fingerprint = ?", [fingerprint])
