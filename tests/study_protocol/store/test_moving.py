import json
from datetime import datetime

import pytest
from sqlalchemy import text

from study_protocol.enrollment import links
from study_protocol.study import open_study
from study_protocol.timeline import actions
from tests.support.command import run
from tests.support.kept import KEPT, copy_of, export_all
from tests.support.marked import dump, files_in
from tests.support.people import hear, in_chat, say


@pytest.mark.anyio
@pytest.mark.servers
async def test_a_study_moves_from_sqlite_to_postgres_and_carries_on(converse, model, postgres, clock, tmp_path):
    """The kept study has rows in every table."""
    old, new, backup = copy_of(KEPT[-1], tmp_path / "old", model), tmp_path / "new", tmp_path / "move.backup"
    facts = json.loads((KEPT[-1] / "facts.json").read_text())
    clock.now = datetime.fromisoformat(facts["now"])
    run("backup", old, "--out", backup)
    run("restore", backup, new, "--key", old / "secret.key", "--database", postgres.new_database())
    assert not (new / "study.db").exists()

    with open_study(old) as study, open_study(new) as moved:
        before, after = dump(study), dump(moved)
        assert [each["audit_entry"].pop().deed for each in (before, after)] == ["backed_up", "restored"]
        assert {name: set(map(repr, rows)) for name, rows in after.items()} == {
            name: set(map(repr, rows)) for name, rows in before.items()
        }
        exports = []
        for each in (study, moved):
            export_all(each, out := each.design.folder / "export", clock())
            exports.append(files_in(out))
        assert [name for name in exports[0] if exports[0][name] != exports[1][name]] == ["manifest.json"]

        with moved.db.read() as session:
            numbers = session.exec(text("SELECT sequencename, last_value FROM pg_sequences")).all()
        assert numbers and all(last >= row.id for name, last in numbers for row in after[name.removesuffix("_id_seq")])
        async with converse(moved) as conversations:
            who = links.sign_in(moved, facts["tokens"]["caplus"]).id
            actions.start_visit(moved, await conversations.step(who), clock())
            for person in (who, in_chat(moved, clock())):
                await hear(conversations, person)
                await say(conversations, person, "I am still here.")
        assert len(dump(moved)["message"]) == len(before["message"]) + 6
