import re

import pandas as pd
import pytest

from benchmarks.population import populate
from core.errors import InputError
from study_protocol import audit
from study_protocol.analysis import blinding, participant_record
from study_protocol.analysis.export.tables import open_tables
from study_protocol.analysis.export.writing import export
from study_protocol.analysis.monitoring import standing_of
from study_protocol.analysis.report import make_report
from study_protocol.chat.pilot import begin_pilot_chat
from study_protocol.enrollment.links import invite
from study_protocol.store.review_tables import Remark, Round, Topic, Transcript, Unit
from study_protocol.store.tables import Access, Account, Kind
from study_protocol.study import open_study
from tests.support.people import NOON, finish, hear, in_arm, in_chat, say
from tests.support.tables import export_tables

EXPERIMENTER = Account(id="E-1", role=Access.EXPERIMENTER, created_at=NOON)


def test_nothing_in_the_blind_export_or_results_tells_which_arm_is_which(make_study, tmp_path):
    study = make_study(questionnaires={"daily": ["srs"]}, analysis={"secondary_outcomes": []})
    populate(study, 4, rounds=1)
    export(study, tmp_path / "out", "E-1", NOON, blind=True)
    report, standing = make_report(study, "E-1", NOON, blind=True), standing_of(study, NOON, include_test=False)
    shown = [path.read_text() for path in (tmp_path / "out").iterdir()] + [
        standing.people.to_csv(),
        standing.balance.to_csv(),
    ]
    shown += [
        re.sub(r"(The arm \w+ used the counselor \w+ on|and by) the model \S+|data:[^\"]*", "", report.page).replace(
            "baseline.csv", ""
        )
    ]
    assert not re.findall("caplus|baseline|scripted-7b", "".join(shown))
    assert pd.read_csv(tmp_path / "out/visits.csv")[["wait_minutes", "first_text_seconds"]].isna().all(axis=None)
    assert list(standing.balance) == sorted(blinding.arm_codes(study).values())
    assert f"compared with {standing.balance.columns[0]}" in report.page


def test_unblinding_needs_an_experimenter_and_a_reason_is_logged_and_does_not_outlast_the_pilot(make_folder):
    with open_study(folder := make_folder()) as study:
        for by, reason in [(EXPERIMENTER, " "), (Account(id="R-1", role=Access.RATER, created_at=NOON), "Curious")]:
            with pytest.raises(InputError):
                blinding.unblind(study, by, reason, NOON)
        assert len(set(blinding.arm_codes(study).values())) == 2
        blinding.unblind(study, EXPERIMENTER, "To read traces", NOON)
        assert not blinding.arm_codes(study)
        assert [(it.actor, it.deed, it.detail) for it in audit.entries(study)] == [
            ("E-1", "unblinded", "To read traces")
        ]
    (folder / "protocol.yaml").write_text(
        (folder / "protocol.yaml").read_text().replace("status: pilot", "status: live")
    )
    with open_study(folder) as study:
        assert len(blinding.arm_codes(study)) == 2


@pytest.mark.anyio
async def test_a_record_is_anonymized_until_opened_and_its_traces_stay_shut_until_unblinding(make_study, converse):
    study = make_study(arms={"a": "caplus", "b": "caplus"})
    await hear(conversations := converse(study), who := in_chat(study))
    await say(conversations, who, "Write to jo@example.org")
    await conversations.reflect(who)
    await finish(conversations, who)

    def read(opened):
        _, client, reply, _ = participant_record.conversations(study, who, opened=opened)[1]
        return client.text, "course" in reply.plan, bool(reply.notes)

    assert [read(False), read(True)] == [
        ("Write to [Email 1]", False, False),
        ("Write to jo@example.org", False, False),
    ]
    assert not participant_record.counselors_memory(study, who)
    blinding.unblind(study, EXPERIMENTER, "Data are locked", NOON)
    assert [read(False)[1:], read(True)[1:]] == [(False, False), (True, True)]
    assert participant_record.counselors_memory(study, who)["plan"]


def test_the_last_interview_note_stands_and_is_exported_anonymized(study):
    who, by = in_chat(study), invite(study, Access.EXPERIMENTER, NOON)[0].id
    for text in ("A draft", "Liked it. Call on +44 7700 900123"):
        participant_record.write_interview_note(study, who, "Final interview", text, by, NOON)
    [note] = export_tables(study)["notes"].itertuples()
    assert (note.participant, note.topic, note.text) == (
        who,
        "interview",
        "Final interview: Liked it. Call on [Phone 1]",
    )


def test_an_arm_with_no_counselor_keeps_its_name(make_study):
    assert blinding.arm_codes(make_study("waitlist")) == {}
    study = make_study("waitlist", arms={"waitlist": "none", "one": "caplus", "other": "baseline"})
    for arm in study.protocol.arms:
        in_arm(study, arm)
    codes = blinding.arm_codes(study)
    assert list(codes) == ["one", "other"]
    assert set(standing_of(study, NOON, include_test=False).people["arm"]) == {"waitlist", *codes.values()}


@pytest.mark.parametrize(
    ("ratio", "asked_in", "told"), [(2, ["one", "other"], []), (1, ["one", "other"], ["size"]), (2, ["one"], ["srs"])]
)
def test_only_what_differs_among_the_counselors_arms_gives_their_codes_away(make_study, ratio, asked_in, told):
    arms = {
        "none": "none",
        "one": {"counselor": "caplus", "ratio": 2},
        "other": {"counselor": "caplus", "ratio": ratio},
    }
    forms = {"post_test": ["phq9", "srs"], "only_in_arms": {"srs": asked_in}}
    study = make_study(arms=arms, questionnaires=forms, analysis={"primary_outcome": "post_phq9_total"})
    assert [word for it in blinding.giveaways(study.protocol) for word in ("size", "srs") if word in it] == told


def shown_with_an_arm(study):
    """Everyone whom the blind console or its downloads show beside a code."""
    standing = standing_of(study, NOON, include_test=True)
    shown = set(standing.people.dropna(subset="arm")["participant"])
    assert standing.balance.loc["Everyone"].sum() == len(shown)
    with open_tables(study, NOON, include_test=True, identified=True, blind=True) as tables:
        for table in (tables[name] for name in tables.codebook):
            shown |= set(table["participant"].dropna()) if "participant" in table else set()
    return shown, set(standing.people["participant"])


def test_a_pilots_people_do_not_show_under_the_live_studys_codes_until_that_is_unblinded(make_folder):
    with open_study(folder := make_folder()) as study:
        pilot = in_chat(study, kind=Kind.PILOT)
        blinding.unblind(study, EXPERIMENTER, "To read traces", NOON)
    (file := folder / "protocol.yaml").write_text(file.read_text().replace("status: pilot", "status: live"))
    with open_study(folder) as study:
        real = in_chat(study)
        assert shown_with_an_arm(study) == ({real}, {real, pilot})
        blinding.unblind(study, EXPERIMENTER, "Data are locked", NOON)
        assert shown_with_an_arm(study) == ({real, pilot}, {real, pilot})


def test_a_pilot_whose_arm_was_chosen_shows_under_no_code_even_once_rated(study):
    drawn, chosen = in_chat(study), begin_pilot_chat(study, "caplus", NOON)
    [rater], codes = invite(study, Access.RATER, NOON), blinding.arm_codes(study)
    rounds = {who: Round(name=who, rubrics=[], control="baseline", plan={}, created_at=NOON) for who in (drawn, chosen)}
    with study.db.write() as session:
        for who, each in rounds.items():
            unit = Unit(id=f"T{who}", round_id=0, arm="caplus")
            for row in (each, unit, Transcript(id=unit.id, unit_id=unit.id, participant_id=who, last_day=1)):
                unit.round_id = each.id
                session.add(row)
                session.flush()
            session.add(Remark(unit_id=unit.id, rater_id=rater.id, topic=Topic.OVERALL, text="Warm.", at=NOON))
    assert shown_with_an_arm(study) == ({drawn}, {drawn, chosen})
    assert blinding.round_codes(study, rounds[drawn], codes) == codes
    own = blinding.round_codes(study, rounds[chosen], codes)
    assert own.keys() == codes.keys() and not {*own.values()} & {*codes.values()}
