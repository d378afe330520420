from contextlib import closing

from alembic import command
from sqlalchemy import text
from sqlmodel import select

from study_protocol.store import Database, database
from study_protocol.store import key as keys
from study_protocol.store.tables import Visit

AT = "'2027-03-01 12:00:00'"
# By day: the protocol's version, and who wrote the visit's one message.
VISITS = {
    1: (1, "'counselor', NULL"),
    2: ("NULL", "'counselor', NULL"),
    3: (1, "'counselor', 'asking'"),
    4: (1, "'client', NULL"),
}


def test_only_a_visit_in_which_our_counselor_spoke_becomes_version_1(tmp_path, new_database):
    keys.create_key(tmp_path / keys.FILE_NAME)
    fingerprint = keys.fingerprint(keys.read_key(tmp_path / keys.FILE_NAME))
    added = [
        f"study_key (fingerprint) VALUES ('{fingerprint}')",
        f"protocol_version (digest, files, first_used_at) VALUES ('d', '{{}}', {AT})",
        f"account (id, role, created_at) VALUES ('P-1', 'participant', {AT})",
        "participant (id, kind, time_zone, days_skipped, skips_forms) VALUES ('P-1', 'real', 'UTC', 0, false)",
    ]
    for day, (version, writer) in VISITS.items():
        added += [
            "visit (participant_id, day, local_date, protocol_version, state, started_at, active_at, timed, "
            "messages_reflected, closing_reflected) "
            f"VALUES ('P-1', {day}, '2027-03-01', {version}, 'done', {AT}, {AT}, true, 0, true)",
            "message (visit_id, position, role, safety_state, text, sent_at, check_pending, guarded) "
            f"VALUES ({day}, 0, {writer}, '', {AT}, false, false)",
        ]

    def as_released(connection):
        command.upgrade(database.migrations(connection), "0002")
        for row in added:
            connection.execute(text(f"INSERT INTO {row}"))

    with closing(Database(tmp_path, new_database(), as_released)) as upgraded, upgraded.read() as session:
        assert session.exec(select(Visit.counselor_versions).order_by(Visit.day)).all() == [["1"], [], [], []]
