import pytest

from core.errors import CounselLabError, InputError
from study_protocol.chat.pilot import begin_pilot_chat
from study_protocol.enrollment.links import reissue
from study_protocol.operations import backup
from study_protocol.operations.separate_process import run_apart
from study_protocol.store.tables import Assignment
from tests.support.people import NOON, rows

pytestmark = pytest.mark.process


def test_it_works_on_the_running_design_though_the_folder_has_changed(study):
    (study.design.folder / "protocol.yaml").write_text("half: [an edit")
    who = run_apart(begin_pilot_chat, study, "caplus", NOON)
    assert [(it.participant_id, it.arm) for it in rows(study, Assignment)] == [(who, "caplus")]


def test_our_errors_come_back_whole_and_others_without_their_words(study):
    with pytest.raises(InputError, match="no arm 'nope'"):
        run_apart(begin_pilot_chat, study, "nope", NOON)
    with pytest.raises(CounselLabError, match=r"^TypeError at") as raised:
        run_apart(reissue, study, what_someone_wrote=1)
    assert "what_someone_wrote" not in str(raised.value)


def test_a_large_studys_daily_backup_is_made_apart_and_restores(study, monkeypatch, tmp_path):
    monkeypatch.setattr(backup, "_LARGE", -1)
    made = backup.daily_backup(study, NOON)
    key = study.design.folder / "secret.key"
    assert backup.restore(made, tmp_path / "restored", "test", NOON, key_file=key).made_at == NOON
