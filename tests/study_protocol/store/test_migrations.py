import os
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import text
from sqlmodel import select

from study_protocol.store import Database, database
from study_protocol.store import key as keys
from study_protocol.store.safety_tables import CheckIn, Episode
from study_protocol.store.tables import Visit

AT = "'2027-03-01 12:00:00'"


def person(who):
    return [
        f"account (id, role, created_at) VALUES ('{who}', 'participant', {AT})",
        f"participant (id, kind, time_zone, days_skipped, skips_forms) VALUES ('{who}', 'real', 'UTC', 0, false)",
    ]


def visit(number, who, day, version, writer):
    """With one message, whose role and safety state are `writer`."""
    return [
        "visit (id, participant_id, day, local_date, protocol_version, state, started_at, active_at, timed, "
        "messages_reflected, closing_reflected) "
        f"VALUES ({number}, '{who}', {day}, '2027-03-01', {version}, 'done', {AT}, {AT}, true, 0, true)",
        "message (visit_id, position, role, safety_state, text, sent_at, check_pending, guarded) "
        f"VALUES ({number}, 0, {writer}, '', {AT}, false, false)",
    ]


@pytest.fixture
def upgraded(tmp_path, new_database):
    keys.create_key(tmp_path / keys.FILE_NAME, os.urandom(32))
    fingerprint = keys.fingerprint(keys.read_key(tmp_path / keys.FILE_NAME))
    first = [
        f"study_key (fingerprint) VALUES ('{fingerprint}')",
        f"protocol_version (digest, files, first_used_at) VALUES ('d', '{{}}', {AT})",
    ]

    def read(rows, query):
        def as_released(connection):
            command.upgrade(database.migrations(connection), "0002")
            for row in [*first, *rows]:
                connection.execute(text(f"INSERT INTO {row}"))

        with closing(Database(tmp_path, new_database(), as_released)) as db, db.read() as session:
            return session.exec(query).all()

    return read


def test_only_a_visit_in_which_our_counselor_spoke_becomes_version_1(upgraded):
    visits = (
        (1, "'counselor', NULL"),
        ("NULL", "'counselor', NULL"),
        (1, "'counselor', 'asking'"),
        (1, "'client', NULL"),
    )
    rows = person("P-1")
    for day, (version, writer) in enumerate(visits, 1):
        rows += visit(day, "P-1", day, version, writer)
    assert upgraded(rows, select(Visit.counselor_versions).order_by(Visit.day)) == [["1"], [], [], []]


def test_whoever_was_still_to_say_that_they_are_safe_gets_the_buttons(upgraded):
    people = {  # the event, whether it was answered, the safety layer's last state, and when the episode was closed
        "asked": ("'crisis', 'suicide'", True, "'asking'", "NULL"),
        "overdosed": ("'crisis', 'overdose'", True, "'confirming'", "NULL"),
        "not yet asked": ("'crisis', 'suicide'", False, "NULL", "NULL"),
        "passed": ("'crisis', 'suicide'", True, "'passed'", "NULL"),
        "closed": ("'crisis', 'suicide'", True, "'asking'", AT),
        "concern": ("'concern', 'suicide'", False, "NULL", "NULL"),
    }
    rows = []
    for number, (who, (event, answered, state, closed)) in enumerate(people.items(), 1):
        rows += [
            *person(who),
            *visit(number, who, 1, 1, f"'counselor', {state}"),
            f"episode (id, participant_id, opened_at, closed_at) VALUES ({number}, '{who}', {AT}, {closed})",
            "safety_event (episode_id, at, risk, category, source, reported, answered) "
            f"VALUES ({number}, {AT}, {event}, 'screen', true, {answered})",
        ]
    asked = upgraded(rows, select(Episode.participant_id, CheckIn.owes_medical_question).join(CheckIn))
    assert dict(asked) == {"asked": False, "overdosed": True, "not yet asked": False}
