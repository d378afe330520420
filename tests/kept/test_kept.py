"""Each folder here was made by scripts/keep_study.py with the version that names it, and is never edited."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from study_protocol.enrollment import links
from study_protocol.operations import amendments
from study_protocol.operations.backup import restore
from study_protocol.store.tables import CounselorMemory, Visit
from study_protocol.study import open_study
from study_protocol.timeline import actions
from tests.support.command import read_csv
from tests.support.kept import KEPT, copy_of, export_all
from tests.support.marked import dump
from tests.support.people import finish, hear, rows, say

pytestmark = pytest.mark.parametrize("kept", KEPT or [Path("no kept study")], ids=lambda path: path.name)


@pytest.fixture
def facts(kept, clock):
    facts = json.loads((kept / "facts.json").read_text())
    clock.now = datetime.fromisoformat(facts["now"])
    return facts


@pytest.fixture
def folder(kept, tmp_path, model):
    return copy_of(kept, tmp_path / "study", model)


def test_it_opens_and_exports_whole(kept, folder, facts, clock, tmp_path):
    """A later version may add tables and columns."""
    with open_study(folder) as study:
        found = dump(study)
        assert {name: len(found[name]) for name in facts["rows"]} == facts["rows"]
        export_all(study, tmp_path / "export", clock())
    for path in sorted((kept / "export").iterdir()):
        then, now = read_csv(path), read_csv(tmp_path / "export" / path.name)
        assert [{name: new[name] for name in old} for old, new in zip(then, now, strict=True)] == then, path.name


def test_the_backup_from_before_the_upgrade_restores_and_knows_its_counselors_versions(folder, clock, tmp_path):
    with open_study(folder) as study:
        upgraded = dump(study)["visit"]
    for backup in (folder / "backups").glob("before-upgrade-*"):
        restore(backup, tmp_path / "back", "test", clock(), key_file=folder / "secret.key")
        with open_study(tmp_path / "back") as study:
            assert dump(study)["visit"] == upgraded
    with open_study(folder) as study:
        assert {len(it.counselor_versions) for it in rows(study, Visit) if it.protocol_version} == {1}


@pytest.mark.anyio
async def test_a_participant_in_each_arm_carries_on(folder, facts, clock, converse, model, caplog):
    with open_study(folder) as study:
        amendments.adopt(study, "test", clock())
        remembered = len(rows(study, CounselorMemory))
        async with converse(study) as conversations:
            for arm, token in facts["tokens"].items():
                who = links.sign_in(study, token).id
                step = await conversations.step(who)
                assert step.day == 2
                actions.start_visit(study, step, clock())
                model.asked.clear()
                turns = await hear(conversations, who), await say(conversations, who, "I slept a little better.")
                assert all(turn.text and not turn.error for turn in (*turns, await finish(conversations, who))), arm
                await conversations.reflect(who)
                assert arm != "caplus" or "tenancy dispute" in model.asked[0].prompt
        assert len(rows(study, CounselorMemory)) == remembered and not caplog.text
