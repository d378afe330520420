import re

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, Rater, Visitor
from tests.support.command import Server, read_csv, run, run_json
from tests.support.ranking import OPENINGS, POSTS, reply_rows, write_replies

CRITERIA = ["understanding", "relevance", "professionalism", "customization", "satisfaction"]


def card(rater, arm):
    return rater.page.locator("section.reply", has_text=OPENINGS[arm])


def radios(rater, arm, question):
    return card(rater, arm).get_by_role("radiogroup", name=question).get_by_role("radio")


def order(rater):
    expect(rater.page.locator("section.reply")).to_have_count(3)
    return rater.page.locator("section.reply .message-text").all_inner_texts()


def test_a_rater_ranks_a_set_and_the_results_hold_exactly_what_they_clicked(browser, make_folder, tmp_path):
    folder, out = make_folder(), tmp_path / "out"
    run("lab", "rank", folder, write_replies(tmp_path / "replies.csv", reply_rows({"q1": POSTS["q1"]})))
    scores = {(arm, name): (a + 2 * n) % 5 + 1 for a, arm in enumerate(OPENINGS) for n, name in enumerate(CRITERIA)}
    ranks = {"debating": 2, "plain_one": 3, "unruly": 1}
    with Server("serve", folder) as server:
        rater = Rater(browser, run_json("invite", folder, "--role", "rater")[0]["link"]).register()
        rater.sees("nothing for you to rate yet")
        experimenter = Visitor(browser, run_json("invite", folder, "--role", "experimenter")[0]["link"], **DESKTOP)
        experimenter.page.get_by_role("link", name="Expert review").click()
        expect(experimenter.page.locator("mark", has_text="Priya [Person 1]")).to_be_visible()
        experimenter.click("Release to raters")
        experimenter.sees("1 of 1 released")

        rater.page.reload()
        rater.sees("18 left to answer")
        rater.sees("[Person 1] has stopped calling. <b>Why</b> :red[me]? ![x](/y.png)")
        expect(rater.page.get_by_role("radio", checked=True)).to_have_count(0)
        shown = order(rater)
        for (arm, name), score in scores.items():
            radios(rater, arm, name).nth(score - 1).check()
        radios(rater, "unruly", "Rank").nth(1).check()
        radios(rater, "plain_one", "Rank").nth(0).check()
        radios(rater, "debating", "Rank").nth(0).check()  # takes the first place, and leaves its holder unranked
        rater.sees("Unanswered: Reply " + "ABC"[[text[:4] for text in shown].index("Beta")] + " (rank)")
        rater.page.reload()
        assert order(rater) == shown
        expect(rater.page.get_by_role("radio", checked=True)).to_have_count(17)
        rater.page.get_by_role("textbox", name="Your comments").fill("=Close, all three")
        radios(rater, "plain_one", "Rank").nth(2).check()
        rater.sees("You have finished")
        radios(rater, "unruly", "Rank").nth(0).check()  # swaps
        expect(radios(rater, "debating", "Rank").nth(1)).to_be_checked()
        rater.sees("Everything is saved.")

        experimenter.page.get_by_role("radiogroup").get_by_text("Results").click()
        experimenter.sees("Means over posts")
        experimenter.click("Close the round")
        experimenter.sees("Reopen the round")
        rater.sees("This round has closed")
        expect(radios(rater, "unruly", "Rank").nth(0)).to_be_disabled()

    clicked = scores | {(arm, "rank"): rank for arm, rank in ranks.items()}
    printed = run_json("lab", "rank", folder)
    means = {(it["arm"], it["measure"]): it["value"] for it in printed if it["statistic"] == "mean"}
    assert means == clicked | {(arm, "all scores"): 3 for arm in OPENINGS}
    run("export", folder, "--out", out)
    *rated, comment = read_csv(out / "reply_ratings.csv")
    assert {(it["arm"], it["measure"]): int(it["value"]) for it in rated} == clicked
    assert [OPENINGS[it["arm"]] for it in rated if it["measure"] == "rank"] == [text.split(":")[0] for text in shown]
    assert comment["text"] == "'=Close, all three"

    assert "System " in "".join(experimenter.received) and "[Person 1]" in "".join(rater.received)
    assert re.findall("|".join(OPENINGS), "".join(experimenter.received)) == []
    assert re.findall("|".join([*OPENINGS, "Priya", "[\"']q1"]), "".join(rater.received)) == []
    assert [url for url in rater.requests if url.endswith("y.png")] == [] and "Traceback" not in server.log
