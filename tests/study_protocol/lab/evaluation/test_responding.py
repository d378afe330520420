import threading
from math import exp

import pytest
from scipy.stats import ttest_rel

from benchmarks.model_server import Answer
from core.errors import InputError
from core.judge.references import BertScore, bleu_1, rouge_l
from study_protocol.lab.evaluation.responding import ArmResult, PostToAnswer, Responding, attribute_control, read_posts
from study_protocol.lab.evaluation.summary import summarize_replies
from study_protocol.protocol import load_design
from tests.support.command import read_csv, run, run_json
from tests.support.script import REPLY, marking

pytestmark = pytest.mark.anyio
POSTS = [PostToAnswer("a", "I dread Mondays.", ("That sounds like dread.",)), PostToAnswer("b", "My cat has died.")]
ARMS = ["agora", "single_agent", "single_agent_attributes", "no_debate"]


def summary(**scores):
    answered = [
        ArmResult(PostToAnswer(str(number), ""), arm, None, each)
        for arm, rows in scores.items()
        for number, each in enumerate(rows)
    ]
    return summarize_replies(answered, list(scores)).set_index(["metric", "arm"])


def three(*values):
    return dict(zip(("bleu_1", "rouge_l", "bertscore"), values, strict=True))


def test_the_means_reproduce_the_papers_first_row_from_the_metrics_averages():
    table = summary(one=[three(14.52, 25.86, 93.79), three(34.52, 5.86, 95.79)])
    assert round(table.loc[("geometric_mean", "one"), "mean"], 2) == 33.28
    assert round(table.loc[("harmonic_mean", "one"), "mean"], 2) == 26.23
    assert summary(one=[three(0, 5, 80)]).loc[("harmonic_mean", "one"), "mean"] == 0


def test_intervals_are_paired_over_the_posts_that_both_arms_answered():
    first, second = [10, 20, 30, 40], [12, 21, 34]
    row = summary(one=[{"bleu_1": it} for it in first], two=[*({"bleu_1": it} for it in second), {}]).loc[
        "bleu_1", "two"
    ]
    assert (row["n"], row["pairs"], row["missing"], row["reference"]) == (3, 3, 1, "one")
    interval = ttest_rel(second, first[:3]).confidence_interval()
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(interval)


def test_word_overlap_matches_the_definitions():
    reply, reference = "you are not alone", "you really are never alone here"
    assert bleu_1(reply, [reference]) == pytest.approx(75 * exp(1 - 6 / 4))
    assert rouge_l(reply, [reference]) == pytest.approx(100 * 2 * 3 / (4 + 6))
    assert bleu_1(reply, [reference, reply]) == pytest.approx(100) and rouge_l(reply, [reference, reply]) == 100
    assert bleu_1("cats", ["dogs"]) == rouge_l("cats", ["dogs"]) == 0
    assert 50 < bleu_1("你并不孤单", ["你不孤单"]) < 100 and 0 < rouge_l("我很难过", ["我很高兴"]) < 100


@pytest.mark.extras
def test_bertscore_sees_meaning_that_words_do_not():
    score = BertScore("en", "distilbert-base-uncased")
    reference = ["You must feel very lonely since your mother died."]
    assert score(reference[0], reference) == pytest.approx(100, abs=0.01)
    assert score("Losing mum has left you isolated.", reference) > score("Bolt the shelf to the wall.", reference) + 5
    assert 0 < score("word " * 2000, reference) < 100


def test_attribute_control_is_the_mean_absolute_error_over_what_was_intended():
    scores = attribute_control({"reframing": 3, "regard": 1}, {"reframing": 1, "regard": 2, "solution": 3})
    assert scores == {"judged_reframing": 1, "judged_regard": 2, "judged_solution": 3, "attribute_mae": 1.5}


def test_a_repeated_post_is_one_post_with_several_references(tmp_path):
    (file := tmp_path / "posts.csv").write_text("Post,Reference\nI am sad,One\nI am cross,NA\nI  am sad,Two\n")
    assert read_posts(file) == [PostToAnswer("2", "I am sad", ("One", "Two")), PostToAnswer("3", "I am cross")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("post,reference\n,An answer\n", "row 2, column 'post'"),
        ("post,text\n7,I am sad\n", "write the words of the post"),
        ("id,post\nx,I am sad\nx,I am cross\n", "row 3, column 'id'.*row 2"),
        ("question\nI am sad\n", "no column named 'post'"),
    ],
)
def test_bad_posts_are_named(tmp_path, text, message):
    (file := tmp_path / "posts.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_posts(file)


async def test_every_counselor_answers_a_post_and_all_do_so_at_once(make_folder, models, model, tmp_path):
    arms = {name: name for name in ("baseline", "caplus", "caiti", "macbt", "agora")}
    together = threading.Event()

    def held_until_several_ask(asked):
        if sum(not each.schema for each in model.asked) >= 4:
            together.set()
        return Answer(REPLY, hold=together)

    model.script.answers[None] = held_until_several_ask
    run = Responding(load_design(make_folder(arms=arms)), models, list(arms), POSTS, tmp_path)
    answered = await run.answer()
    assert not run.failures and len(answered) == 10 and all(each.reply.text for each in answered)


async def test_a_reply_that_an_outage_spoiled_is_missing_and_a_rerun_does_only_that(
    make_folder, models, model, tmp_path
):
    design = load_design(make_folder("agora"))
    assert list(design.protocol.arms) == ARMS
    down = Answer(status=503, headers={"retry-after": "0"})
    model.script.answers[None] = lambda asked: down if "on a panel" in asked.prompt and "cat" in asked.prompt else REPLY
    answered = await (run := Responding(design, models, ARMS, POSTS, tmp_path)).answer()
    assert [(it.post.id, it.arm) for it in answered if not it.reply] == [("b", "agora"), ("b", "no_debate")]
    assert run.failures.total() == 2

    model.script.answers[None], model.asked = REPLY, []
    assert all(it.reply for it in await Responding(design, models, ARMS, POSTS, tmp_path).answer())
    assert len(model.asked) == (6 + 2) + (3 + 2)


def test_the_command_scores_judges_blind_and_resumes(make_folder, model, tmp_path):
    folder, file = make_folder("agora"), tmp_path / "posts.csv"
    file.write_text("post,reference\nI dread Mondays.,That sounds like dread.\n=My cat has died.,\nUnused.,\n")
    model.script.answers["Judgment"] = marking(lambda asked: 3 if "How far does" in asked.prompt else 5)
    command = ("lab", "respond", folder, file, "--posts", 2, "--no-bertscore")
    table = {(row["metric"], row["arm"]): row for row in run_json(*command)}

    assert {table["satisfaction", arm]["mean"] for arm in ARMS} == {5}
    assert [table["attribute_mae", arm]["mean"] for arm in ARMS] == [1, None, None, 1]
    assert (table["bleu_1", "agora"]["n"], table["bleu_1", "agora"]["missing"]) == (1, 1)
    assert table["understanding", "agora"]["source"] == "model-judged"
    judged = [asked.prompt for asked in model.asked if asked.schema == "Judgment"]
    assert len(judged) == 8 + 4 and not any(word in it for it in judged for word in [*ARMS, "Influence", "like dread"])
    replies = read_csv(folder / "responses/replies.csv")
    assert [row["arm"] for row in replies] == ARMS * 2 and replies[-1]["text"] == "'=My cat has died."

    asked = len(model.asked)
    assert run_json(*command) == list(table.values()) and len(model.asked) == asked
    assert "no arm 'agor'" in run(*command, "--arm", "agor", status=2).stderr


@pytest.mark.parametrize(
    ("of_model", "settings", "calls"),
    [
        ({"reasoning_effort": "high"}, {}, 1),
        ({"extra_body": {"top_p": 0.5}}, {}, 1),
        ({}, {"reply_tokens": 200}, 1),
        ({}, {"days": 9}, 1),
        ({"timeout_seconds": 99}, {}, 0),
    ],
)
async def test_a_reply_is_made_again_if_what_the_model_is_sent_has_changed(
    make_folder, models, model, tmp_path, of_model, settings, calls
):
    spec = {"name": "scripted", "base_url": model.url}
    for changes in ({"model": spec}, {"model": spec | of_model, **settings}):
        model.asked = []
        await Responding(
            load_design(make_folder("agora", **changes)), models, ["single_agent"], POSTS[:1], tmp_path
        ).answer()
    assert len(model.asked) == calls
