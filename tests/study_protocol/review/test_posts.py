import re
from random import Random

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from apps.cli import app
from core.errors import InputError
from study_protocol import audit
from study_protocol.analysis import blinding
from study_protocol.analysis.agreement import agreement, kappa_over_posts
from study_protocol.analysis.export.writing import export
from study_protocol.analysis.rankings import rankings_of
from study_protocol.enrollment.links import invite
from study_protocol.instruments import NOT_OBSERVABLE
from study_protocol.privacy.erasure import erase_post
from study_protocol.privacy.redaction import DetailKind, Term
from study_protocol.review import transcripts
from study_protocol.review.changes import Change, store_changes
from study_protocol.review.posts import Added, add_posts
from study_protocol.review.rating import RaterDesk
from study_protocol.review.rounds import RoundPlan, all_rounds, create_round, set_closed
from study_protocol.store.review_tables import RANK, Post, Round, Topic, Unit
from study_protocol.store.tables import Access, Kind
from tests.support.conversations import add_course
from tests.support.marked import MARK, ciphertexts, dump, files_in, staff
from tests.support.people import NOON, rows
from tests.support.ranking import OPENINGS, POSTS, reply_rows, write_replies
from tests.support.tables import export_tables

ARMS = list(OPENINGS)


@pytest.fixture
def add(study, tmp_path):
    def add(table=None, name="Replies", *, released=True, raters_each=None):
        file = write_replies(tmp_path / "replies.csv", reply_rows() if table is None else table)
        added = add_posts(study, file, name, NOON, raters_each)
        for post in rows(study, Post) if released else ():
            transcripts.release(study, post.id, None, NOON)
        return added

    return add


@pytest.fixture
def rater(study, clock):
    def rater():
        desk = RaterDesk(study, invite(study, Access.RATER, NOON)[0].id, clock)
        desk.register("LPC", 6, 900, agrees=True)
        return desk

    return rater


def numbered(count):
    return reply_rows({f"q{n}": f"Trouble number {n}." for n in range(count)})


def codes_of(study):
    return {post.source_id: post.id for post in rows(study, Post)}


def arms_shown(desk, post):
    whose = {opening: arm for arm, opening in OPENINGS.items()}
    return [whose[line["text"].split(":")[0]] for line in desk.read(post)[0].lines[1:]]


def finish(desk, post, scores, ranks):
    """By arm, with one score for all five criteria."""
    shown = arms_shown(desk, post)
    for letter, arm in zip("ABC", shown, strict=True):
        for item in range(1, 6):
            desk.rate(post, letter, item, scores[ARMS.index(arm)])
    desk.rank(post, [ranks[ARMS.index(arm)] for arm in shown])


def results(study):
    with study.db.read() as session:
        return rankings_of(session, all_rounds(study)[0], {})


def test_adding_again_adds_only_the_posts_that_have_since_been_answered_by_every_arm(study, add):
    failed = reply_rows()
    failed[-1]["reply"], failed[1]["text"] = " ", POSTS["q1"].replace(" ", "\u00a0")
    assert add(failed) == Added(1, 0, ["q2"])
    assert add(failed[:-1]) == Added(0, 1, ["q2"])
    assert add() == Added(1, 1, [])
    before = dump(study)
    assert add([it | {"text": it["text"].replace("\n", "\r\n")} for it in reversed(reply_rows())]) == Added(0, 2, [])
    assert dump(study) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: [*table, table[0]], "row 8, column 'arm': 'debating' has answered the post 'q1' already"),
        (lambda table: [table[0] | {"text": "Other"}, *table[1:]], "row 3, column 'text'.*another text in row 2"),
        (lambda table: [table[0] | {"text": ""}, *table[1:]], "row 2, column 'text': it is empty"),
        (lambda table: [*numbered(1), table[0] | {"reply": "New"}, *table[1:]], "row 5: .*'q1' with another text or"),
        (lambda table: table[:2], "compares debating, plain_one, unruly, and this file has debating, plain_one"),
        (lambda table: table[:1], "2 to 10 arms, and .* has 1"),
        (lambda table: [*table, table[0] | {"arm": "mute", "reply": ""}], "'mute' has the fewest"),
    ],
)
def test_a_faulty_table_is_refused_whole(study, add, change, message):
    add(released=False)
    before = dump(study)
    with pytest.raises(InputError, match=message):
        add(change(reply_rows()))
    assert dump(study) == before


def test_even_in_a_pilot_a_post_waits_for_its_release_and_is_masked_alike_in_every_reply(study, add, rater):
    table = reply_rows()
    table[0]["reply"] = "Alpha: Agora here, or plain_one. Ask Priya, and stop calling her unruly."
    add(table, released=False)
    desk, posts = rater(), codes_of(study)
    assert desk.tasks() == []
    with pytest.raises(InputError, match="not available"):
        desk.rank(posts["q1"], [1, 2, 3])
    transcripts.change_masking(study, posts["q1"], hide=[Term("calling", DetailKind.PLACE)])
    for post in posts.values():
        transcripts.release(study, post, None, NOON)
    post, *replies = (line["text"] for line in desk.read(posts["q1"])[0].lines)
    assert post.startswith("My friend [Person 1] has stopped [Place 1].")
    assert (
        "Alpha: [Organization 1] here, or [Organization 2]. Ask [Person 1], and stop [Place 1] her unruly." in replies
    )
    assert desk.read(posts["q2"])[0].lines[0]["text"] == POSTS["q2"]
    transcripts.take_back(study, posts["q1"])
    assert [task.id for task in desk.tasks()] == [posts["q2"]]


def test_the_order_is_steady_for_a_rater_and_differs_by_rater_and_post(study, add, rater):
    add(numbered(20))
    first, second, posts = rater(), rater(), codes_of(study).values()
    orders = [[tuple(arms_shown(desk, post)) for post in posts] for desk in (first, first, second)]
    assert orders[0] == orders[1] != orders[2] and len(set(orders[0])) > 2
    assert len({tuple(post.arms) for post in rows(study, Post)}) > 2
    assert not re.search("|".join(ARMS), repr([first.tasks(), *map(first.read, posts)]))


def test_only_a_ranking_without_ties_is_stored_and_only_for_its_own_rater(study, add, rater):
    add(numbered(1))
    desk, other, post = rater(), rater(), codes_of(study)["q0"]
    desk.rank(post, [3, 2, 1])
    desk.rank(post, [2, None, 1])
    for ranks in ([1, 1, 2], [1, 2], [0, 1, 2], [1, 2, 4], [1.5, 2, 3], ["1", 2, 3], [True, 2, 3], [[1], 2, 3]):
        with pytest.raises(InputError, match="rank of its own"):
            desk.rank(post, ranks)
    for sheet, item, given in [("A", RANK, 1), ("D", 1, 1), ("reply_quality", 1, 1), ("A", 6, 1), ("A", 1, 6)]:
        with pytest.raises(InputError):
            desk.rate(post, sheet, item, given)
    set_closed(study, all_rounds(study)[0].id, NOON)
    with pytest.raises(InputError, match="closed"):
        desk.rank(post, [1, 2, 3])
    with pytest.raises(InputError, match="closed"):
        add(numbered(2))
    assert desk.tasks()[0].answers == {("A", RANK): 2, ("B", RANK): None, ("C", RANK): 1}
    assert other.tasks()[0].answers == {}


def test_one_rank_from_a_page_swaps_with_what_is_stored_and_leaves_the_rest(study, add, rater):
    add(numbered(1))
    desk, post = rater(), codes_of(study)["q0"]
    desk.rank(post, [3, 2, 1])
    for letter, rank, after in [("A", 1.0, [1, 2, 3]), ("B", None, [1, None, 3]), ("B", 3.0, [1, 3, None])]:
        assert store_changes(desk, post, [Change(f"{letter}/{RANK}", rank, desk.clock())]) == {}
        assert [desk.task(post).answers[each, RANK] for each in "ABC"] == after


def test_posts_can_be_shared_among_raters(study, add, rater):
    desks = [rater() for _ in range(3)]
    add(numbered(3), raters_each=2)
    assert [len(desk.tasks()) for desk in desks] == [2, 2, 2]


def test_means_are_over_finished_posts_and_kappa_says_what_it_dropped(study, add, rater):
    add(numbered(4))
    one, two, posts = rater(), rater(), codes_of(study)
    assert results(study).means.empty
    finish(one, posts["q0"], [5, 3, 1], [1, 2, 3])
    finish(two, posts["q0"], [3, 3, 1], [2, 1, 3])
    for desk in (one, two):
        finish(desk, posts["q1"], [5, 2, 2], [1, 3, 2])
    finish(one, posts["q2"], [3, 4, 1], [2, 1, 3])
    finish(two, posts["q3"], [1, 1, 5], [None, 2, 1])
    found = results(study)
    means, kappas = found.means.set_index(["measure", "arm"]), found.kappas.set_index("measure")
    # The posts' means are 4, 5 and 3, and t(2) is 4.3027.
    assert means.loc["relevance", "debating"].tolist() == pytest.approx([4, 1.5159, 6.4841, 3], abs=1e-4)
    assert means.loc["rank", "mean"].tolist() == pytest.approx([1.5, 5.5 / 3, 8 / 3])
    # The posts' differences are -1, -3 and 1.
    apart = found.differences.set_index(["measure", "arm", "reference"]).loc["all scores", "plain_one", "debating"]
    assert apart.tolist() == pytest.approx([-1, -5.9683, 3.9683, 3], abs=1e-3) and len(found.differences) == 6
    ranked = aggregate_raters(np.array([[1, 2], [2, 1], [3, 3], [1, 1], [3, 3], [2, 2]]))[0]
    scored = aggregate_raters(np.array([[5, 3], [3, 3], [1, 1], [5, 5], [2, 2], [2, 2]]))[0]
    assert kappas["value"].tolist() == pytest.approx([fleiss_kappa(scored)] * 6 + [fleiss_kappa(ranked)])
    assert set(kappas["posts"]) == {2}
    assert "4 released and 3 finished" in found.notes[0] and found.notes[1].endswith("left out: 1.")
    assert found.notes[2].endswith(f"Dropped 1 of 3 posts, not scored by exactly 2 raters: {posts['q2']}.")


def test_a_studys_own_rubric_may_have_free_text_and_scores_that_cannot_be_observed(study, add, rater):
    (study.design.folder / "instruments").mkdir(exist_ok=True)
    (study.design.folder / "instruments/reply_quality.yaml").write_text(
        "name: Ours\nnot_observable: true\nresponse: {kind: likert, labels: [Poor, Fair, Good]}\n"
        "items: [Warm, {kind: text, text: Why, optional: true}]\n"
    )
    add(numbered(2))
    for desk in (rater(), rater()):
        for post in codes_of(study).values():
            for letter, arm in zip("ABC", arms_shown(desk, post), strict=True):
                desk.rate(post, letter, 1, [3, 1, NOT_OBSERVABLE][ARMS.index(arm)])
            desk.rate(post, "A", 2, "Kind")
            desk.rank(post, [1, 2, 3])
    found = results(study)
    assert found.means.query("measure == 'item 1'")["mean"].tolist() == [3, 1]
    assert found.kappas.set_index("measure")["value"]["item 1"] == 1
    assert export_tables(study)["reply_ratings"]["text"].dropna().tolist() == ["Kind"] * 4


def test_kappas_interval_is_no_narrower_for_scoring_the_same_thing_five_times():
    chance = Random(1)
    once = pd.DataFrame(
        [(f"q{post:02}", rater, post % 3 + chance.randint(1, 2)) for post in range(20) for rater in "xyz"],
        columns=["post", "rater", "score"],
    )
    plain = agreement(once.rename(columns={"post": "transcript"})).set_index("statistic").loc["fleiss_kappa"]
    found = kappa_over_posts(pd.concat(once.assign(thing=str(thing)) for thing in range(5)))
    names = ["value", "ci_low", "ci_high"]
    assert [found[name] for name in names] == pytest.approx(plain[names].tolist()) and found["posts"] == 20


def test_ranking_leaves_the_review_of_transcripts_and_the_other_tables_as_they_were(study, add, rater):
    for arm in ("baseline", "caplus"):
        add_course(study, arm, ["Hello."], kind=Kind.PILOT)
    desk = rater()
    desk.look_for_new()
    desk.rate(desk.tasks()[0].id, "paac", 1, 3)
    before = export_tables(study, include_test=True)
    add(numbered(1))
    finish(desk, post := codes_of(study)["q0"], [5, 3, 1], [1, 2, 3])
    desk.remark(post, Topic.OVERALL, "Close.")
    after = export_tables(study, include_test=True)
    assert {name for name in after if not after[name].equals(before[name])} == {
        "replies",
        "reply_ratings",
        "reply_results",
        "items",
    }
    assert [task.ranked for task in desk.tasks()] == [False, False, True]
    create_round(study, RoundPlan("One", ["paac"], "baseline", None, include_test=True), NOON)
    assert [task.id for task in desk.tasks()] == [post]
    with pytest.raises(InputError, match="cannot be named 'One'"):
        add(name="One")


def test_the_blind_export_has_only_released_text_and_codes_that_are_not_the_participants(study, add, rater, tmp_path):
    named = {"debating": "caplus", "plain_one": "baseline", "unruly": "unruly"}
    add([it | {"arm": named[it["arm"]]} for it in reply_rows()])
    finish(rater(), codes_of(study)["q1"], [5, 3, 1], [1, 2, 3])
    transcripts.take_back(study, codes_of(study)["q2"])
    export(study, tmp_path / "out", "E-1", NOON, blind=True)
    table = pd.read_csv(tmp_path / "out/replies.csv").set_index("source_id")
    assert table.loc["q1", "text"].str.contains("[Person 1]", regex=False).all()
    assert table.loc["q2", ["text", "reply"]].isna().all(axis=None)
    assert set(table["arm"]) == set(blinding.reply_codes(study).values()) and table["arm"].nunique() == 3
    assert not set(table["arm"]) & {*named.values(), *blinding.arm_codes(study).values()}
    ranks = pd.read_csv(tmp_path / "out/reply_results.csv").query("measure == 'rank' and statistic == 'mean'")
    assert ranks.sort_values("value")["arm"].tolist() == [blinding.reply_codes(study)[arm] for arm in named.values()]
    assert not [path for path in (tmp_path / "out").iterdir() if re.search("caplus|baseline|unruly", path.read_text())]
    assert set(export_tables(study, identified=True)["replies"]["text"]) == set(POSTS.values())
    blinding.unblind(study, staff(study, Access.EXPERIMENTER), "Done", NOON)
    assert not blinding.reply_codes(study)


def test_a_posts_words_are_encrypted_and_erasing_it_leaves_the_rest(study, add, rater):
    add([*numbered(1), *(it | {"reply": f"{it['reply']} {MARK}"} for it in reply_rows({MARK: f"My {MARK}."}))])
    desk, posts = rater(), codes_of(study)
    for post in posts.values():
        finish(desk, post, [5, 3, 1], [1, 2, 3])
    desk.remark(posts[MARK], Topic.OVERALL, MARK)
    assert MARK.encode() not in b"".join(files_in(study.design.folder).values())
    sealed = ciphertexts(study)
    assert erase_post(study, posts[MARK], "E-1", NOON)
    disk, gone = b"".join(files_in(study.design.folder).values()), sealed - ciphertexts(study)
    assert gone and not [each for each in gone if each in disk] and MARK not in repr(dump(study))
    assert [each.id for each in rows(study, Unit)] == [posts["q0"]] and set(results(study).means["posts"]) == {1}
    assert [(it.deed, it.subject) for it in audit.entries(study)] == [("erased", posts[MARK])]


def test_the_command_prints_the_round_that_is_named_and_logs_that_it_named_the_arms(study, add, rater, capsys):
    def rank(*arguments):
        app(["lab", "rank", str(study.design.folder), *arguments], standalone_mode=False)
        return capsys.readouterr()

    with pytest.raises(InputError, match="no replies to rank"):
        rank()
    add(numbered(1))
    finish(rater(), codes_of(study)["q0"], [5, 3, 1], [1, 2, 3])
    add(numbered(2)[:2], "Two arms")
    assert len(rows(study, Round)) == 2 and rank("--round", "Two arms").out == ""
    printed = rank()
    assert "Replies,mean,rank,unruly,,3.0,,,1\n" in printed.out and "only one rater" in printed.err
    assert [it.detail for it in audit.entries(study)] == ["ranked replies, arms named"]
    with pytest.raises(InputError, match="This study has: Replies, Two arms"):
        rank("--round", "replies")
