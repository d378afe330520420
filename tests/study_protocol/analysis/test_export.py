import pytest

from study_protocol.analysis.export import export_tables, write_export
from study_protocol.participation import actions
from study_protocol.store.tables import Kind
from tests.support.command import read_csv
from tests.support.people import finish, hear, in_chat, say

pytestmark = pytest.mark.anyio


def exported(study, folder, **options):
    return {name: read_csv(path) for name, path in write_export(export_tables(study, **options), folder).items()}


async def test_a_visit_has_its_metrics_and_only_the_scores_that_were_handed_in(study, converse, clock, tmp_path):
    await hear(conversations := converse(study), who := in_chat(study))
    for text in ("so so tired", "tired"):
        clock.skip(seconds=90)
        await say(conversations, who, text)
    await finish(conversations, who)
    sus = dict(enumerate([5, 4, 2, 1, 2, 3, 2, 4, 5, 2], 1))
    actions.answer_form(study, await conversations.step(who), sus, clock(), submit=True)
    actions.answer_form(study, await conversations.step(who), {3: 0}, clock(), submit=False)

    tables = exported(study, tmp_path)
    [visit] = tables["visits"]
    wanted = {"session_minutes": "3", "rounds": "2", "words_per_response": "2", "entropy_bits": "1"}
    wanted |= {"informativeness": "4", "response_seconds": "90", "sus_total": "55", "pets_total": "", "srs_total": ""}
    assert {name: visit[name] for name in wanted} == wanted
    daily = [(row["instrument"], row["item"], row["value"], row["submitted"]) for row in tables["answers"][-11:]]
    assert daily == [*(("sus", str(item), str(value), "1") for item, value in sus.items()), ("pets", "3", "0", "0")]
    assert tables["messages"][1]["sent_at"] == "2027-03-01T12:01:30.000+00:00"
    assert (tables["participants"][0]["age"], tables["participants"][0]["pre_brs_total"]) == ("18", "3")


async def test_text_stays_text_and_contact_details_are_masked_unless_asked(study, converse, tmp_path):
    await hear(conversations := converse(study), who := in_chat(study))
    for text in ("=1+1", '我很累 😀, "really"\nso tired', "Write to jo@example.org"):
        await say(conversations, who, text)
    texts = [row["text"] for row in exported(study, tmp_path)["messages"] if row["role"] == "client"]
    assert texts == ["'=1+1", '我很累 😀, "really"\nso tired', "Write to [Email 1]"]
    assert (tmp_path / "messages.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert exported(study, tmp_path, identified=True)["messages"][-2]["text"] == "Write to jo@example.org"


async def test_pilots_are_left_out_unless_asked_for_and_empty_tables_keep_their_columns(study, tmp_path):
    who = in_chat(study, kind=Kind.PILOT)
    assert not any(exported(study, tmp_path).values())
    assert "sus_total" in (tmp_path / "visits.csv").read_text()
    assert [row["participant"] for row in exported(study, tmp_path, include_test=True)["visits"]] == [who]


async def test_someone_who_never_comes_back_is_a_dropout_once_their_days_are_over(study, clock):
    in_chat(study)
    for days, person, visit in [(0, "active", "talking"), (2, "active", "lapsed"), (1, "dropped_out", "lapsed")]:
        clock.skip(days=days)
        tables = export_tables(study, clock)
        assert (tables["participants"]["status"][0], tables["visits"]["status"][0]) == (person, visit)
