import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from core.errors import InputError
from study_protocol.enrollment import links, recruiting
from study_protocol.enrollment.recruiting import Door, Enrolled, SignUpRefusal
from study_protocol.privacy import rights
from study_protocol.privacy.identifiers import personal_terms
from study_protocol.privacy.redaction import anonymize
from study_protocol.privacy.rights import withdraw
from study_protocol.store.audit_tables import AuditEntry
from study_protocol.store.recruitment_tables import Recruit
from study_protocol.store.tables import Access, Answer, Assignment, Kind, ModelCall, Participant
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.answering import answer_form
from study_protocol.timeline.ending import read_timeline
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ClosedStep, ConsentStep, FormStep, ReadyStep, WithdrawnStep
from tests.support.people import NOON, do_day, fill_in, lowest_answers, newcomer, rows

DAY = timedelta(days=1)
BARE = {"questionnaires": {"intake": None}, "allocation": {"factors": []}}
PID = {"PROLIFIC_PID": "5f8a1c0b9e7d6a4b3c2d1e0f"}
PROLIFIC = {"open_link": True, "prolific": {"codes": ["DAY1", "DAY2", "END"]}}


def join(study, query=None, answers=None, nonce=None, now=NOON):
    token = recruiting.open_link(study, now)
    return recruiting.enroll(study, token, query or {}, answers or {}, nonce or secrets.token_hex(), now)


def consent(study, who, now=NOON, agreed=True):
    actions.decide_consent(study, next_step(study, who, now), now, agreed=agreed)


def on_disk(study):
    return b"".join(path.read_bytes() for path in study.design.folder.glob("study.db*"))


def test_opening_the_link_makes_nobody_and_a_form_sent_twice_makes_one(make_study):
    study, nonce = make_study(recruitment={"open_link": True}), secrets.token_hex()
    assert recruiting.door(study, recruiting.open_link(study, NOON), {}, NOON) == Door(questions=[])
    assert not rows(study, Participant)
    with ThreadPoolExecutor(4) as pool:
        (joined,) = set(pool.map(lambda _: join(study, nonce=nonce), range(4)))
    assert links.sign_in(study, joined.token).id == joined.id
    assert join(study, nonce=nonce, now=NOON + DAY) is SignUpRefusal.ALREADY_JOINED
    links.reissue(study, joined.id, "E-1", NOON)
    assert join(study, nonce=nonce) is SignUpRefusal.ALREADY_JOINED
    assert join(study, nonce="guessable") is SignUpRefusal.INCOMPLETE
    assert len(rows(study, Participant)) == 1


def test_the_ineligible_leave_only_a_count_and_cannot_go_back_to_change_an_answer(make_study):
    questions = [{"question": "Adult?"}, {"question": "In therapy?", "must_be": "no"}]
    study, nonce = make_study(recruitment={"open_link": True, "eligibility": questions}), secrets.token_hex()
    assert join(study, {}, {1: "yes"}, nonce) is SignUpRefusal.INCOMPLETE
    for second in ("yes", "yes", "no"):
        assert join(study, {}, {1: "yes", 2: second}, nonce) is SignUpRefusal.INELIGIBLE
    with study.db.read() as session:
        assert [recruiting.count_ineligible(session, [kind]) for kind in (Kind.PILOT, Kind.REAL)] == [1, 0]
    assert not rows(study, Participant) and not rows(study, Recruit)
    assert isinstance(join(study, {}, {1: "yes", 2: "no"}), Enrolled)


def test_the_cap_holds_when_many_arrive_at_once_by_either_kind_of_link(make_study):
    study = make_study(sample_size=4, recruitment={"open_link": True}, **BARE)
    invited = [each.id for each in links.invite(study, Access.PARTICIPANT, NOON, 8)]

    def arrive(who):
        who = who or getattr(join(study), "id", None)
        return type(fill_in(study, who)) if who else ClosedStep

    with ThreadPoolExecutor(16) as pool:
        reached = list(pool.map(arrive, [each for who in invited for each in (who, None)]))
    assert (reached.count(ReadyStep), reached.count(ClosedStep), len(rows(study, Assignment))) == (4, 12, 4)
    assert isinstance(fill_in(study, newcomer(study, Kind.SIMULATED)), ReadyStep)


def test_a_place_comes_free_when_its_holder_declines_is_screened_out_or_goes_quiet(make_study):
    study = make_study(recruitment={"open_link": True, "cap": 1})
    declines = join(study)
    assert join(study) is SignUpRefusal.FULL
    consent(study, declines.id, agreed=False)
    consent(study, child := join(study).id)
    intake = next_step(study, child, NOON)
    answer_form(study, intake, lowest_answers(intake.instrument) | {1: 15}, NOON, submit=True)
    consent(study, slow := join(study).id)
    answer_form(study, next_step(study, slow, NOON), {1: 30}, NOON + timedelta(minutes=50), submit=False)
    assert join(study, now=NOON + timedelta(minutes=100)) is SignUpRefusal.FULL
    assert isinstance(next_step(study, slow, later := NOON + DAY), FormStep)
    assert isinstance(fill_in(study, join(study, now=later).id, later), ReadyStep)
    assert [next_step(study, who, later).reason for who in (slow, declines.id)] == ["full", "full"]


def test_someone_who_found_the_study_full_is_counted_as_turned_away_until_there_is_room(make_study):
    study = make_study(recruitment={"cap": 1})
    holder, late, silent = (each.id for each in links.invite(study, Access.PARTICIPANT, NOON, 3))

    def statuses():
        return [read_timeline(study, who, NOON).status for who in (holder, late, silent)]

    consent(study, holder)
    assert isinstance(next_step(study, late, NOON), ClosedStep)
    assert statuses() == ["consented", "turned_away", "invited"]
    assert isinstance(fill_in(study, late, NOON + DAY), ReadyStep)
    assert isinstance(next_step(study, holder, NOON + DAY), ClosedStep)
    assert statuses() == ["turned_away", "active", "invited"]


def test_the_spending_limit_pauses_newcomers_and_nobody_who_has_consented(make_study):
    study = make_study(spending_limit=1, prices={"m": {"input": 1, "output": 1}}, recruitment={"open_link": True})
    begun, invited = join(study).id, join(study).id
    consent(study, begun)
    assert isinstance(next_step(study, invited, NOON), ConsentStep)
    call = {"task": "reply", "prompt_hash": "", "background": False, "outcome": "ok", "seconds": 1}
    with study.db.write() as session:
        session.add(ModelCall(at=NOON, model="m", prompt_tokens=10**6, completion_tokens=1, **call))
    assert (join(study), next_step(study, invited, NOON).reason) == (SignUpRefusal.PAUSED, "paused")
    assert isinstance(fill_in(study, begun), ReadyStep)


def test_a_platforms_id_makes_one_person_opens_nothing_and_is_not_on_disk(make_study):
    study = make_study(recruitment=PROLIFIC)
    for unfilled in ("{{%PROLIFIC_PID%}}", "PROLIFIC_PID", "null", "undefined", ""):
        assert join(study, {"PROLIFIC_PID": unfilled}) is SignUpRefusal.MISSING_ID
    who, again = join(study, PID).id, {"prolific_pid": PID["PROLIFIC_PID"].upper() + " "}
    assert join(study, again) is SignUpRefusal.ALREADY_JOINED
    assert recruiting.door(study, recruiting.open_link(study, NOON), again, NOON).joined_as == who
    assert recruiting.roster(study) == {who: PID}
    assert PID["PROLIFIC_PID"].encode() not in on_disk(study)


def test_prolific_has_a_code_for_each_finished_day_and_the_last_follows_the_post_test(make_study):
    forms = {"intake": None, "post_test": ["gad7"]}
    study = make_study(recruitment=PROLIFIC, **BARE | {"questionnaires": forms})
    fill_in(study, who := join(study, PID).id)
    fill_in(study, other := newcomer(study))
    do_day(study, other, NOON)
    assert next_step(study, other, NOON).reward is None
    for day in (0, 1):
        do_day(study, who, now := NOON + day * DAY)
        assert next_step(study, who, now).reward.url == f"https://app.prolific.com/submissions/complete?cc=DAY{day + 1}"
    do_day(study, who, now := NOON + 2 * DAY)
    assert next_step(study, who, now).participant.completion_code is None
    assert fill_in(study, who, now).reward.code == "END"


def test_no_code_is_given_for_a_lapsed_day_or_to_a_dropout(make_study):
    study = make_study(recruitment=PROLIFIC, **BARE)
    actions.start_visit(study, fill_in(study, who := join(study, PID).id), NOON)
    assert isinstance(next_step(study, who, NOON + DAY), ReadyStep)
    assert next_step(study, who, NOON).reward.code is None
    end = next_step(study, who, NOON + 9 * DAY)
    assert (end.timeline.status, end.participant.completion_code, end.reward.code) == ("dropped_out", None, None)


def test_sona_grants_credit_at_the_end_with_the_token_from_the_environment(make_study, monkeypatch):
    sona = {"url": "https://school.example.org/", "experiment_id": 77}
    study = make_study(days=1, recruitment={"open_link": True, "sona": sona}, **BARE)
    assert join(study, {"survey_code": "%SURVEY_CODE%"}) is SignUpRefusal.MISSING_ID
    fill_in(study, who := join(study, {"survey_code": "04211"}).id)
    do_day(study, who, NOON)
    monkeypatch.delenv("SONA_CREDIT_TOKEN", raising=False)
    assert next_step(study, who, NOON).reward.url is None
    monkeypatch.setenv("SONA_CREDIT_TOKEN", "t0k")
    assert next_step(study, who, NOON).reward.url == (
        "https://school.example.org/webstudy_credit.aspx?experiment_id=77&credit_token=t0k&survey_code=04211"
    )


def test_links_are_revoked_and_reissued_and_both_are_logged(make_study):
    study = make_study(recruitment={"open_link": True})
    old_open, old = recruiting.open_link(study, NOON), join(study)
    for who in (old.id, links.OPEN):
        links.revoke(study, who, "E-1", NOON)
    assert (links.invitations(study, Access.PARTICIPANT), recruiting.open_link(study, NOON)) == ([], None)
    new, new_open = (links.reissue(study, who, "E-1", NOON) for who in (old.id, links.OPEN))
    assert (links.sign_in(study, old.token), links.sign_in(study, new.token).id) == (None, old.id)
    assert recruiting.door(study, old_open, {}, NOON).refusal is SignUpRefusal.UNKNOWN_LINK
    assert recruiting.open_link(study, NOON) == new_open.token
    assert links.sign_in(study, new_open.token) is None
    assert [each.deed for each in rows(study, AuditEntry)] == ["revoked", "revoked", "reissued", "reissued"]


def test_nothing_is_stored_from_a_page_left_open_by_someone_who_withdrew(study):
    consent(study, who := newcomer(study))
    intake = next_step(study, who, NOON)
    withdraw(study, who, NOON, erase=False, by=who)
    answer_form(study, intake, {1: 30}, NOON, submit=False)
    assert isinstance(next_step(study, who, NOON), WithdrawnStep) and not rows(study, Answer)


def load(study, text):
    (file := study.design.folder.parent / "roster.csv").write_text(text)
    return recruiting.invite_roster(study, file, Access.PARTICIPANT, "E-1", NOON)


def test_a_roster_loaded_again_makes_no_second_person_and_revives_no_link(study):
    header = "Name,E-mail,Time zone,Group\n"
    ann, bo = load(study, header + "Ann Quillfeather,ann@example.org,asia/tokyo,red\nBo,bo@example.org,,blue\n")
    links.revoke(study, bo.id, "E-1", NOON)
    again = load(study, header + "Cy,cy@example.org,,\nBo,bo@example.org,,\nAnn Q,Ann <ANN@example.org>,Asia/Seoul,red")
    assert [(each.id, each.token, each.new) for each in again[1:]] == [(bo.id, None, False), (ann.id, ann.token, False)]
    assert len(rows(study, Participant)) == 3
    assert fill_in(study, ann.id, zone="UTC").participant.time_zone == "Asia/Seoul"
    with study.db.read() as session:
        assert recruiting.email_of(session, ann.id) == "ANN@example.org"
    assert not any(word in on_disk(study) for word in (b"Quillfeather", b"ann@example"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,email\nA,a@example.org\nB,A@example.org\n", "row 3, column 'email': row 2 is the same person"),
        ("name,email\nA,a@example\nB,b@example.org\nC,\n", r"(?s)row 2, column 'email'.*row 4, .*missing"),
        ("email,tz\na@example.org,EST\n", "row 2, column 'tz'"),
        ("name\nAnn\n ann\n", "row 2 is the same person"),
        ("a@example.org\nb@example.org\n", "Add a first row of column names"),
    ],
)
def test_a_bad_roster_is_reported_by_row_and_column_and_invites_nobody(study, text, message):
    with pytest.raises(InputError, match=message):
        load(study, text)
    assert not rows(study, Participant)


@pytest.mark.parametrize(
    ("recruitment", "message"),
    [
        ({"prolific": {"codes": ["A"]}}, "open_link: true"),
        ({"open_link": True, "prolific": {"codes": [1234]}}, "put quotes"),
        ({"open_link": True, "prolific": {"codes": ["A", "A"]}}, "claimed early"),
        ({"open_link": True, "sona": {"url": "https://x.org/a?credit_token=1", "experiment_id": 1}}, "school's site"),
    ],
)
def test_a_mistaken_recruitment_section_is_explained(make_folder, recruitment, message):
    with pytest.raises(InputError, match=message), open_study(make_folder(recruitment=recruitment)):
        pass


@pytest.mark.parametrize("text", ["Spring cohort\nE-mail address\na@example.org\n", "Nom;Courriel\nA;a@example.org\n"])
def test_the_addresses_are_found_below_a_title_or_under_any_name(study, text):
    (person,) = load(study, text)
    with study.db.read() as session:
        assert recruiting.email_of(session, person.id) == "a@example.org"


def test_an_old_roster_neither_invites_nor_stores_again_someone_who_withdrew(study):
    (ann,) = load(study, text := "name,email\nAnn,ann@example.org\n")
    rights.withdraw(study, ann.id, NOON, erase=False, by=ann.id)
    assert [(each.id, each.token) for each in load(study, text)] == [(ann.id, None)]
    assert recruiting.roster(study) == {}


def test_an_old_roster_does_not_bring_back_someone_who_was_erased(study):
    ann, bo = load(study, text := "name,email\nAnn,ann@example.org\nBo,bo@example.org\n")
    rights.withdraw(study, ann.id, NOON, erase=True, by=ann.id)
    assert [(each.id, each.token) for each in load(study, text)] == [(None, None), (bo.id, bo.token)]
    assert list(recruiting.roster(study)) == [bo.id] and len(rows(study, Participant)) == 2


def test_a_rosters_names_and_a_platforms_id_are_hidden_even_where_they_look_like_nothing(make_study):
    (hope,) = load(study := make_study(recruitment=PROLIFIC), "name,group\nhope young,Blue\n")
    people, text = (hope.id, join(study, PID).id), f"They say Hope. I hope Blue wins, it is {PID['PROLIFIC_PID']}"
    with study.db.read() as session:
        (pieces,) = anonymize([text], hide=[term for who in people for term in personal_terms(session, who)])
    assert [piece.text for piece in pieces if piece.placeholder] == ["Hope", PID["PROLIFIC_PID"]]
