from datetime import timedelta

import pytest
from sqlmodel import update

from core.clients.extraction import read_cases
from core.errors import InputError
from core.llm import ModelSpec
from core.safety.check_in import Answer
from core.safety.screen import Finding, Risk
from study_protocol.analysis.export.writing import export
from study_protocol.instruments import load_instrument
from study_protocol.operations.backup import daily_backup, restore
from study_protocol.operations.consent_check import consent_cautions
from study_protocol.privacy import consenting, rights
from study_protocol.protocol import load_design
from study_protocol.protocol.scaffold import write_study
from study_protocol.review.judging import Judging
from study_protocol.safety.events import note_stray_text
from study_protocol.store.ethics_tables import ConsentChoice
from study_protocol.store.tables import Assignment, Consent, Kind, Message, Outcome, Participant, Visit
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import next_step
from study_protocol.timeline.steps import ChatStep, ConsentStep, FormStep, ReadyStep, WithdrawnStep
from tests.support.command import read_csv
from tests.support.consent import CLAUSES, CONSENT, QUESTION, amended, edit
from tests.support.forms import asking
from tests.support.marked import CRISIS
from tests.support.people import NOON, add_client_message, fill_in, finish, hear, in_chat, newcomer, press, rows, say
from tests.support.script import marking
from tests.support.tables import export_tables

pytestmark = pytest.mark.anyio
OPENAI = {"name": "gpt", "base_url": "https://api.openai.com/v1"}
REWORDED = "Talking about troubles can be upsetting.", "Talking about troubles can make you feel worse."


@pytest.fixture
def study(make_study):
    return make_study(**asking({"pre_test": ["gse"]}, consent=CONSENT))


def answers(study, *clauses, right=True):
    [question] = study.protocol.consent.questions
    given = question.answers.index(question.right if right else question.wrong[0]) + 1
    return {"question-1": str(given)} | {f"clause-{name}": "yes" if name in clauses else "" for name in CLAUSES}


def joined(study, *clauses):
    who = newcomer(study)
    assert not consenting.agree(study, next_step(study, who, NOON), answers(study, *clauses), NOON)
    return who


def cautions(study, is_under_way=True):
    return [(it.blocks, it.message) for it in consent_cautions(study, is_under_way=is_under_way)]


def test_a_restored_backup_does_not_bring_back_a_clause_that_was_taken_back(study, tmp_path):
    changes, stays = joined(study, "training"), joined(study, "training")
    file = daily_backup(study, NOON)
    assert consenting.change_choices(study, changes, {"version": study.design.consent_version}, NOON)
    restore(file, tmp_path / "new", "test", NOON, key_file=study.design.folder / "secret.key")
    with open_study(tmp_path / "new") as new:
        assert [consenting.agreed_by(new, who).chosen for who in (changes, stays)] == [set(), {"training"}]


def test_a_long_reason_for_leaving_is_kept_whole(study):
    words = "It took too much of my time. " * 400 + "That is all."
    rights.give_reason(study, joined(study), None, words, NOON)
    assert rows(study, Participant)[0].reason_text == words


def test_nobody_agrees_before_answering_rightly(study):
    step = next_step(study, who := newcomer(study), NOON)
    assert consenting.agree(study, step, {}, NOON) == {1: None}
    assert consenting.agree(study, step, answers(study, "training", right=False), NOON) == {1: QUESTION["explain"]}
    assert not rows(study, Consent) and not rows(study, ConsentChoice)
    for _ in range(2):
        assert consenting.agree(study, step, answers(study, "quotation"), NOON) == {}
    assert isinstance(next_step(study, who, NOON), FormStep) and len(rows(study, Consent)) == 1
    assert [(it.clause, it.agreed) for it in rows(study, ConsentChoice)] == [("quotation", True), ("training", False)]


def test_a_choice_can_be_changed_after_withdrawing_and_every_one_is_exported(study):
    who = joined(study, "quotation")
    rights.withdraw(study, who, NOON, erase=False, by=who)
    assert not consenting.change_choices(study, who, answers(study, "training") | {"version": "older"}, NOON)
    page = answers(study, "training") | {"version": study.design.consent_version}
    assert not consenting.change_choices(study, newcomer(study), page, NOON)
    assert consenting.change_choices(study, who, page, NOON)
    tables = export_tables(study)
    person = tables["participants"].set_index("participant").loc[who]
    assert (person["agreed_to_quotation"], person["agreed_to_training"]) == (0, 1)
    assert tables["consents"]["agreed"].tolist() == [1, 1, 0, 0, 1]
    assert len(rights.own_data(study, who, NOON)["optional_clauses"]) == 4


def test_a_yes_does_not_carry_over_to_other_words_unless_the_edit_was_minor(study):
    who, wider = joined(study, "quotation"), CONSENT | {"optional": CLAUSES | {"quotation": "My words may be sold."}}
    changed = amended(study, consent=wider)
    assert consenting.agreed_by(changed, who).chosen == next_step(changed, who, NOON).chosen == set()
    minor = f"{study.design.consent_version} to {changed.design.consent_version}"
    assert consenting.agreed_by(amended(changed, consent=wider | {"minor_edits": minor}), who).chosen == {"quotation"}


def test_those_who_refuse_are_marked_in_transcripts_and_kept_out_of_training(study, tmp_path):
    willing, unwilling = joined(study, "training"), joined(study, "quotation")
    for who, text in ((willing, "A willing word."), (unwilling, "A private word.")):
        actions.start_visit(study, fill_in(study, who), NOON)
        add_client_message(study, next_step(study, who, NOON), text, Finding(Risk.NONE, None), NOON)
    export(study, out := tmp_path / "out", "test", NOON, identified=True, transcripts=True)
    assert "Has NOT agreed to quotation" in (out / f"transcripts/{willing}.txt").read_text()
    assert [case.text for case in read_cases(out / "messages.csv", None)] == ["A willing word."]
    export(study, out, "test", NOON, identified=True, transcripts=True, clause="training")
    assert [row["text"] for row in read_csv(out / "messages.csv")] == ["A willing word."]
    assert not [path for path in out.rglob("*.*") if unwilling in path.read_text("utf-8")]
    with pytest.raises(InputError, match=r"no optional clause 'trainig'.*training"):
        export(study, out, "test", NOON, clause="trainig")


def test_a_changed_text_is_asked_again_before_an_arm_is_drawn_and_the_first_consent_stays(study):
    who = joined(study, "quotation")
    changed = amended(study, *REWORDED)
    step = next_step(changed, who, NOON)
    assert [len(step.added), len(step.removed), step.chosen] == [1, 1, {"quotation"}] and "feel worse" in step.added[0]
    assert not rows(study, Assignment)
    for _ in range(2):
        consenting.agree(changed, step, answers(study, "quotation"), NOON, "Asia/Tokyo")
    consenting.decline(changed, step, NOON)  # from a second tab
    assert isinstance(fill_in(changed, who), ReadyStep) and rows(study, Participant)[0].time_zone == "UTC"
    assert [it.text for it in rows(study, Consent)] == [study.design.consent, changed.design.consent]


def test_check_gives_the_line_that_declares_a_typo_and_it_covers_no_later_edit(study):
    who = joined(study)
    changed = amended(study, "upsetting", "upseting")
    [(blocks, message)] = cautions(changed)
    assert not blocks and "earlier text: 1." in message
    changed = amended(changed, consent=CONSENT | {"minor_edits": [message.split("'")[1]]})
    assert isinstance(next_step(changed, who, NOON), FormStep) and not cautions(changed)
    assert isinstance(next_step(amended(changed, "upseting", "dangerous"), who, NOON), ConsentStep)


@pytest.mark.parametrize("was_stored_with_hosts", [True, False])
def test_a_new_provider_is_never_minor(study, was_stored_with_hosts):
    who = joined(study)
    if not was_stored_with_hosts:
        with study.db.write() as session:
            session.exec(update(Consent).values(hosts=None))
    changed = amended(study, judge={"model": OPENAI})
    minor = f"{study.design.consent_version} to {changed.design.consent_version}"
    changed = amended(changed, consent=CONSENT | {"minor_edits": minor})
    assert next_step(changed, who, NOON).new_providers == "OpenAI"
    assert "went to OpenAI (api.openai.com): 1." in cautions(changed)[0][1]


def test_whoever_declines_a_change_is_withdrawn_with_their_data_kept(study):
    who = in_chat(study)
    changed = amended(study, *REWORDED)
    consenting.decline(changed, next_step(changed, who, NOON), NOON)
    assert isinstance(next_step(changed, who, NOON), WithdrawnStep) and rows(study, Visit)
    assert [it.agreed for it in rows(study, Consent)] == [True, False]
    [person] = export_tables(changed)["participants"].itertuples()
    assert (person.status, person.consent_version) == (Outcome.WITHDRAWN, study.design.consent_version)


async def test_a_check_in_is_never_held_up_by_a_change(study, converse):
    who = in_chat(study)
    await hear(converse(study), who)
    changed = amended(study, *REWORDED)
    assert isinstance(next_step(changed, who, NOON), ConsentStep)
    note_stray_text(changed, who, "I am going to end it tonight.", CRISIS, NOON)
    assert isinstance(next_step(changed, who, NOON), ChatStep)
    await hear(conversations := converse(changed), who)
    await press(conversations, who, "unsafe")
    assert rows(study, Message)[-1].safety_state
    step, _ = await conversations.press(who, Answer.SAFE)
    assert isinstance(step, ConsentStep)


async def test_no_model_takes_notes_on_someone_who_has_not_agreed_to_its_host(make_study, converse, model):
    study = make_study(**asking({}, arms={"caplus": "caplus"}))
    await hear(conversations := converse(study), who := in_chat(study))
    await say(conversations, who, "Work is hard.")
    await finish(conversations, who)
    await conversations.reflect(who)
    with study.db.write() as session:
        session.exec(update(Visit).values(closing_reflected=False, messages_reflected=0))
    changed, model.asked = amended(study, consent={"provider_names": {"127.0.0.1": "A company"}}), []
    await converse(changed).reflect(who)
    assert not model.asked
    fill_in(changed, who, NOON + timedelta(1))
    await converse(changed).reflect(who)
    assert model.asked


async def test_a_risk_check_that_a_restart_cut_short_goes_to_no_new_host(make_study, converse, model):
    study = make_study(**asking({}))
    await hear(conversations := converse(study), who := in_chat(study))
    await say(conversations, who, "Work is hard.")
    with study.db.write() as session:
        session.exec(update(Message).where(Message.role == "client").values(check_pending=True))
    changed, model.asked = amended(study, consent={"provider_names": {"127.0.0.1": "A company"}}), []
    conversations.clock.skip(minutes=5)
    await converse(changed).check_overdue()
    assert not model.asked and not any(message.check_pending for message in rows(study, Message))


@pytest.mark.parametrize(
    ("name", "host", "provider", "named"),
    [
        ("m", "localhost", "openai", "OpenAI"),
        ("m", "10.0.0.5", "gemini", "Google Gemini"),
        ("m", "gate.example", "openai", "OpenAI (gate.example)"),
        ("m:120b-cloud", "localhost", "ollama", "Ollama"),
        ("m:120b", "localhost", "ollama", None),
        ("m", "10.0.0.5", "vllm", None),
    ],
)
def test_the_consent_names_the_provider_behind_a_gateway(tmp_path, name, host, provider, named):
    write_study(tmp_path, "ca-plus", ModelSpec(name=name, base_url=f"http://{host}:4000/v1", provider=provider))
    design = load_design(tmp_path)
    assert design.providers == ({host: named} if named else {})
    assert named is None or named in design.consent


async def test_the_judge_passes_over_those_who_never_agreed_to_its_host(make_study, converse, model, models, clock):
    study = make_study(**asking({}))
    finished, declined = (in_chat(study) for _ in range(2))
    for who in (finished, declined):
        await hear(conversations := converse(study), who)
        await say(conversations, who, "Work is hard.")
        await finish(conversations, who)
        next_step(study, who, NOON)
    changed = amended(study, consent={"provider_names": {"127.0.0.1": "A company"}})
    clock.skip(days=1)
    consenting.decline(changed, next_step(changed, declined, clock()), clock())
    model.script.answers["Judgment"] = marking(lambda asked: 5)
    judging = Judging(changed, models, load_instrument("counseling_skills"), clock)
    outcome = await judging.run([Kind.REAL])
    assert outcome.passed_over == {finished, declined} and not outcome.answers
    outcome = await judging.run([Kind.REAL], board_approved=True)
    assert outcome.passed_over == {declined} and list(outcome.answers) == [(finished, 1)]


@pytest.mark.parametrize(("language", "named"), [("en", "Anthropic and OpenAI"), ("zh", "Anthropic、OpenAI")])
def test_the_draft_names_every_outside_provider_and_no_arm_or_model(tmp_path, language, named):
    write_study(tmp_path, "ca-plus", ModelSpec(name="big", base_url="http://192.168.1.5/v1"), language=language)
    assert not load_design(tmp_path).providers and "192.168" not in load_design(tmp_path).consent
    other = {"name": "sonnet", "base_url": "https://api.anthropic.com/v1"}
    voice = {"model": {"name": "whisper", "base_url": "https://speech.example.org/v1"}}
    edit(tmp_path, model=OPENAI, arms={"one": "baseline", "two": {"counselor": "caplus", "model": other}}, voice=voice)
    consent = load_design(tmp_path).consent
    assert named in consent and "speech.example.org" in consent and "sonnet" not in consent


def test_check_notices_a_consent_that_names_the_wrong_provider(study):
    changed = amended(study, "{{ providers }}", "Anthropic", model=OPENAI)
    [(blocks, missing), (_, stale)] = cautions(changed, is_under_way=False)
    assert blocks and "go to OpenAI, which consent.md does not name" in missing and "names Anthropic" in stale
    assert not any(blocks for blocks, _ in cautions(changed))


@pytest.mark.parametrize(
    ("consent", "message"),
    [
        ({"questions": [QUESTION | {"wrong": [QUESTION["right"]]}]}, "listed twice"),
        ({"optional": {"My-Clause": "Yes."}}, "small letters"),
        ({"minor_edits": ["typo"]}, "copy it from `check`"),
        ({"provider_names": {"https://a.org/v1": "A"}}, "host alone"),
    ],
)
def test_a_wrong_setting_is_explained(make_folder, consent, message):
    with pytest.raises(InputError, match=message):
        load_design(make_folder(consent=consent))
