import re

from playwright.sync_api import expect

from study_protocol.study import open_study
from tests.support.browser import DESKTOP, Rater, Visitor
from tests.support.command import Server, read_csv, run, run_json
from tests.support.conversations import add_course

RUBRIC = """name: Short rubric
not_observable: true
response: {kind: likert, labels: [Poor, Fair, Good]}
items: [Listens, Asks well, Sums up, {kind: number, text: Questions asked, min: 0, max: 99, optional: true}]
scores: {total: {method: mean, items: [1, 2, 3]}}
"""
TYPED = "I grow leeks at <b>home</b> :red[x] ![x](/y.png) with my friend Priya."


def run_the_round_up_to_release(experimenter):
    experimenter.page.get_by_role("link", name="Expert review").click()
    experimenter.click("Draw the sample")
    for released in range(2):
        experimenter.sees(f"{released} of 2 released")
        expect(experimenter.page.locator("mark", has_text="Priya [Person 1]").first).to_be_visible()
        expect(experimenter.page.locator("mark", has_text="leeks")).to_have_count(0)
        experimenter.page.get_by_label("Also mask").fill("leeks")
        experimenter.click("Mask")
        expect(experimenter.page.locator("mark", has_text="leeks")).to_be_visible()
        experimenter.click("Release to raters")
    experimenter.sees("2 of 2 released")


def test_two_raters_complete_a_round_and_the_export_holds_exactly_what_they_clicked(browser, make_folder, tmp_path):
    folder = make_folder(review={"instruments": ["short"]})
    (folder / "instruments").mkdir()
    (folder / "instruments/short.yaml").write_text(RUBRIC)
    with open_study(folder) as study:
        people = [add_course(study, arm, [TYPED], ["priya rang on 3 March 2027."]) for arm in ("baseline", "caplus")]
    clicked, noted = {}, set()
    with Server("serve", folder) as server:
        invited = run_json("invite", folder, "--role", "rater", "--count", 2)
        raters = [Rater(browser, each["link"]).register() for each in invited]
        raters[0].sees("nothing for you to rate yet")
        experimenter = Visitor(browser, run_json("invite", folder, "--role", "experimenter")[0]["link"], **DESKTOP)
        run_the_round_up_to_release(experimenter)

        for number, (rater, invitation) in enumerate(zip(raters, invited, strict=True)):
            rater.page.reload()
            for done in range(2):
                rater.sees(f"3 left to answer · {done} of 2 rated")
                rater.sees(":red[x] ![x](/y.png) with my friend [Person")
                expect(rater.page.get_by_role("radio", checked=True)).to_have_count(0)
                rater.click("Add a note to message 2")
                rater.page.get_by_label("Note on message 2", exact=True).fill(
                    note := f"Thin reply, says rater {number}"
                )
                rater.page.get_by_label("Your comments").fill("Warm enough.")
                noted.add((invitation["id"], rater.transcript, "", "Warm enough."))
                rater.page.get_by_role("textbox", name="Questions asked").fill(str(7 + done))
                clicked[invitation["id"], rater.transcript, "4"] = str(7 + done)
                rater.choose(4, number)
                noted |= {
                    (invitation["id"], rater.transcript, *each)
                    for each in [("2", note), ("", ["control", "studied"][number])]
                }
                rater.choose(0, (number + done + 1) % 4)
                for item in range(3):
                    rater.choose(item, option := (number + done + 2 * item) % 4)
                    clicked[invitation["id"], rater.transcript, str(item + 1)] = ["1", "2", "3", ""][option]
                    rater.sees(f"{2 - item} left to answer" if item < 2 else "All answered")
                    if (number, done, item) == (0, 0, 1):
                        rater.page.reload()
                        expect(rater.page.get_by_role("radio", checked=True)).to_have_count(3)
                        expect(rater.page.get_by_label("Note on message 2", exact=True)).to_have_value(note)
                rater.click("Next") if done == 0 else rater.sees("You have finished")

        experimenter.page.get_by_role("radiogroup").get_by_text("Results").click()
        experimenter.sees("Means of complete sheets")
        expect(experimenter.page.locator("th", has_text="Mean [95% CI]")).to_be_attached()
        experimenter.click("Close the round")
        experimenter.sees("Reopen the round")
        raters[0].sees("This round has closed")

    run("export", folder, "--out", tmp_path)
    assert {(r["rater"], r["transcript"], r["item"]): r["value"] for r in read_csv(tmp_path / "ratings.csv")} == clicked
    assert {(r["rater"], r["transcript"], r["message"], r["text"]) for r in read_csv(tmp_path / "notes.csv")} == noted
    assert [row["hours"] for row in read_csv(tmp_path / "raters.csv")] == ["900", "900"]
    assert "riya" not in (tmp_path / "messages.csv").read_text()
    for number, rater in enumerate(raters):
        received = "".join(rater.received)
        assert "[Person 1]" in received
        hidden = ["priya", "leeks", "March 2027", "caplus", "[\"']baseline", f"says rater {1 - number}", *people]
        assert re.findall("|".join(hidden), received, re.IGNORECASE) == []
        assert [
            url for url in rater.requests if url.endswith("y.png") or not url.startswith((server.url, "blob:", "data:"))
        ] == []
        assert rater.refused == [] and rater.page.get_by_text("Download").count() == 0
    assert "Traceback" not in server.log
