import shutil
from dataclasses import replace
from datetime import time

import pytest

from apps.staff.clinician.case_pane import _regions
from core.errors import InputError
from study_protocol.analysis import blinding
from study_protocol.clinical import adverse_events, duty
from study_protocol.clinical.adverse_events import Details
from study_protocol.enrollment import links, passphrases
from study_protocol.enrollment.lock import locked_at
from study_protocol.operations.backup import back_up, daily_backup, restore
from study_protocol.operations.payments import batch_again, batches, make_batch
from study_protocol.privacy.erasure import enforce_retention, erase, erase_post
from study_protocol.privacy.rights import resume_chats, stop_chats, withdraw
from study_protocol.reminders import choices
from study_protocol.review.posts import add_posts
from study_protocol.safety.events import note_stray_text
from study_protocol.store.ethics_tables import AdverseEvent, Relatedness, Seriousness
from study_protocol.store.review_tables import Post
from study_protocol.store.safety_tables import Act
from study_protocol.store.tables import Access, Account, Kind, Message, Participant
from study_protocol.study import open_study
from study_protocol.timeline.ending import lock_data
from tests.support.command import run
from tests.support.conversations import add_course
from tests.support.kept import POSTS
from tests.support.marked import CRISIS, dump, staff
from tests.support.people import NOON, in_chat, rows
from tests.support.prolific import BARE, DAY, RECRUITMENT, do_part, join, pid


def restored(file, key, folder, url=None):
    restore(file, folder, "test", NOON, key_file=key, url=url)
    return open_study(folder)


def texts(study):
    return " ".join(each.text for each in rows(study, Message))


@pytest.fixture
def key(study, tmp_path):
    """A copy, kept away from the study."""
    return shutil.copyfile(study.design.folder / "secret.key", tmp_path / "copy.key")


@pytest.mark.databases("sqlite", "postgres")
def test_a_restored_study_has_all_that_was_done_for_good_since(make_study, clock, new_database, tmp_path):
    study = make_study(status="live")
    erased, withdrawn, _ = (in_chat(study) for _ in range(3))
    revoked, replaced, kept = links.invite(study, Access.EXPERIMENTER, NOON, 3)
    (posts := tmp_path / "posts.csv").write_text(POSTS)
    add_posts(study, posts, "Posts", NOON)
    file, key = daily_backup(study, NOON), study.design.folder / "secret.key"
    withdraw(study, erased, NOON, erase=True, by=erased)
    withdraw(study, withdrawn, NOON, erase=False, by=withdrawn)
    erase_post(study, rows(study, Post)[0].id, kept.id, NOON)
    links.revoke(study, revoked.id, kept.id, NOON)
    clock.skip(minutes=1)
    lock_data(study, kept.id, clock())
    blinding.unblind(study, Account(id=kept.id, role=Access.EXPERIMENTER), "A secret reason", clock())
    expected = dump(study)
    links.reissue(study, replaced.id, kept.id, clock())
    erase(study, in_chat(study, kind="pilot"), kept.id, clock())  # who is in no backup
    with restored(file, key, tmp_path / "new", new_database()) as new:
        found = dump(new)
        assert [name for name in expected if sorted(map(str, found[name])) != sorted(map(str, expected[name]))] == [
            *(name for name in expected if name in ("audit_entry", "link"))
        ]
        assert [bool(links.sign_in(new, each.token)) for each in (revoked, replaced, kept)] == [False, False, True]
        assert locked_at(new) == clock() and not blinding.arm_codes(new)
        again = links.reissue(new, replaced.id, kept.id, clock())
        back_up(new, tmp_path / "later.backup", "test", clock())
    with restored(tmp_path / "later.backup", key, tmp_path / "newer", new_database()) as newer:
        assert links.sign_in(newer, again.token)


@pytest.mark.databases("sqlite", "postgres")
def test_a_pause_or_a_stop_since_the_backup_holds_unless_it_was_undone(make_study, clock, new_database, tmp_path):
    study = make_study(questionnaires={"post_test": ["gad7"]})
    paused, resumed, stopped, back = (in_chat(study) for _ in range(4))
    file, clinician = daily_backup(study, NOON), staff(study, Access.CLINICIAN)
    for episode, who in enumerate((paused, resumed), 1):
        note_stray_text(study, who, "zebra", CRISIS, NOON)
        duty.act(study, clinician, episode, Act.PAUSED, NOON)
    for who in (stopped, back):
        stop_chats(study, who, NOON)
    resume_chats(study, back, NOON)
    duty.act(study, clinician, 2, Act.RESUMED, NOON + DAY)
    with restored(file, study.design.folder / "secret.key", tmp_path / "new", new_database()) as new:
        people = {it.id: it for it in rows(new, Participant)}
        assert people == {it.id: it for it in rows(study, Participant)}
        assert people[paused].paused_at and people[stopped].stopped_chats_at and people[resumed].days_skipped == -1
        [waiting] = duty.queue(new)
        case, clinician = duty.read_case(new, waiting.episode.id), staff(new, Access.CLINICIAN)
        assert case.person.id == paused and "Resume" in "".join(_regions(new, clinician, case, NOON + DAY).values())
        duty.act(new, clinician, waiting.episode.id, Act.RESUMED, NOON + DAY)
        assert not any(it.paused_at for it in rows(new, Participant))


@pytest.mark.databases("sqlite", "postgres")
def test_a_restore_mails_nobody_who_has_since_died_or_given_up_the_address(study, key, new_database, tmp_path):
    died, mistaken, unsubscribed, moved, later = people = [in_chat(study) for _ in range(5)]
    death = Details(NOON.date(), Seriousness.DEATH, Relatedness.UNRELATED, "A secret cause")
    for who in people:
        choices.choose(study, who, "me@example.org", time(9), NOON)
    adverse_events.record(study, staff(study, Access.EXPERIMENTER), mistaken, death, NOON)
    file, invited_since = daily_backup(study, NOON), staff(study, Access.CLINICIAN)
    adverse_events.record(study, invited_since, died, death, NOON)
    [mistake, _] = rows(study, AdverseEvent)
    adverse_events.correct(study, invited_since, mistake, replace(death, struck_out=True), "Not them", NOON + DAY)
    for who, address in ((unsubscribed, ""), (moved, "new@example.org"), (later, "me@example.org")):
        choices.choose(study, who, address, time(10), NOON)
    listed = study.db.erasure_list.read_text()
    assert not any(told in listed for told in (died, "death", str(NOON.date())))
    assert len({*map(len, listed.split())}) == 1
    with restored(file, key, tmp_path / "new", new_database()) as new:
        assert links.have_left(new) == {died}
        assert [who for who in people if not choices.preference(new, who).address] == [unsubscribed, moved]
        back_up(new, again := tmp_path / "again.backup", "test", NOON + DAY)
    assert not restore(again, tmp_path / "newer", "test", NOON + DAY, key_file=key, url=new_database()).repeated


def test_a_restore_lets_no_link_choose_a_second_passphrase_and_signs_nobody_back_in(make_study, tmp_path):
    study, words = make_study(status="live"), "a café under the bridge"
    early, late = links.invite(study, Access.CLINICIAN, NOON, 2)
    device = passphrases.choose(study, passphrases.claimant(study, early.token, NOON), words, NOON)
    file = daily_backup(study, NOON)
    passphrases.choose(study, passphrases.claimant(study, late.token, NOON), words, NOON)
    passphrases.sign_out(study, device, NOON)
    told = run("restore", file, tmp_path / "new", "--key", study.design.folder / "secret.key").stderr
    assert f"need `invite --reissue`: {late.id}." in told
    with open_study(tmp_path / "new") as new:
        assert not passphrases.claimant(new, late.token, NOON) and not passphrases.claimant(new, device, NOON)
        assert passphrases.claimant(new, early.token, NOON).has_passphrase


@pytest.mark.parametrize("left", ["the study's folder", "a copy of backups/", "a later backup beside it"])
def test_the_list_is_found_with_whatever_is_left(study, key, tmp_path, left):
    who, _ = (add_course(study, "caplus", [text]) for text in ("Forget me.", "Keep me."))
    back_up(study, file := tmp_path / "far/one.backup", "test", NOON)
    erase(study, who, "test", NOON)
    if left == "a copy of backups/":
        shutil.copytree(study.design.folder / "backups", file.parent, dirs_exist_ok=True)
    elif left == "a later backup beside it":
        back_up(study, file.with_name("two.backup"), "test", NOON)
    if left != "the study's folder":
        shutil.rmtree(study.design.folder)
    assert f"Erased again: {who}." in run("restore", file, tmp_path / "new", "--key", key).stderr
    with open_study(tmp_path / "new") as new:
        assert "Keep me." in texts(new) and "Forget me." not in texts(new)


def test_what_was_paid_since_is_not_listed_again_and_what_was_not_still_is(make_study, tmp_path):
    study, later = make_study(recruitment=RECRUITMENT, **BARE), NOON + 2 * DAY
    paid = join(study, 1)
    for part in (1, 2, 3):
        do_part(study, paid, part)
    file = daily_backup(study, later)
    first = make_batch(study, [Kind.PILOT], "E-1", later)
    assert first.files["bonuses.txt"] == f"{pid(1)},1.10\n"
    join(study, 3, "no")  # who is in no backup
    make_batch(study, [Kind.PILOT], "E-1", later + DAY)
    with restored(file, study.design.folder / "secret.key", tmp_path / "new") as new:
        assert batches(new) == batches(study) and batch_again(new, 1, "E-1", later) == first
        join(new, 4, "no")
        third = make_batch(new, [Kind.PILOT], "E-1", later + 2 * DAY)
        assert (third.number, third.files) == (3, {"screened-out.txt": f"{pid(4)}\n"})


def test_with_no_list_restore_names_the_file_that_it_looked_for(study, key, tmp_path):
    told = run("restore", daily_backup(study, NOON), tmp_path / "new", "--key", key).stderr
    assert "No list of erasures" in told and study.db.erasure_list.name in told


def test_someone_whose_retention_period_ended_stays_erased_with_the_same_outcome(make_study, clock, tmp_path):
    in_chat(study := make_study(retention_days=1, days=30))
    file = daily_backup(study, NOON)
    clock.skip(days=2)
    assert enforce_retention(study, clock()) == 1
    with restored(file, study.design.folder / "secret.key", tmp_path / "new") as new:
        assert dump(new)["participant"] == dump(study)["participant"] and rows(new, Participant)[0].erased_at


def test_a_list_that_is_lost_or_cut_short_is_made_whole_and_a_damaged_line_stops_a_restore(study, key, tmp_path):
    who, file = add_course(study, "caplus", ["Forget me."]), daily_backup(study, NOON)
    erase(study, who, "test", NOON)
    whole = study.db.erasure_list.read_text()
    study.db.erasure_list.write_text(whole[:20])
    with open_study(study.design.folder):
        assert study.db.erasure_list.read_text() == f"{whole[:20]}\n{whole}"
    with pytest.raises(InputError, match="line 1: this is damaged"):
        restore(file, tmp_path / "new", "test", NOON, key_file=key)
    assert not (tmp_path / "new").exists()
    study.db.erasure_list.write_bytes(whole.replace("\n", "\r\n").encode("utf-8-sig"))
    with restored(file, key, tmp_path / "new") as new:
        assert "Forget me." not in texts(new)
