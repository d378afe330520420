from playwright.sync_api import expect

from benchmarks.model_server import Answer
from tests.support.browser import DESKTOP, Experimenter, Participant, Rater, Visitor
from tests.support.command import Server, run_json
from tests.support.long_reply import LONG_REPLY, words

TYPED = "Two lines.\n**Not** bold."


def shows_it_whole(visitor):
    reply = visitor.page.locator(".message-text", has_text="A plan for this week").first
    expect(reply.locator("li")).to_have_count(5)
    assert words(reply.inner_text()) == words(LONG_REPLY) and "stuck.\nYou" in reply.inner_text()
    assert reply.evaluate("(it) => it.scrollWidth <= it.clientWidth")
    assert visitor.page.get_by_text("Two lines.").first.inner_text().strip() == TYPED


def test_everybody_reads_a_long_reply_as_it_was_written_and_the_participant_from_its_start(browser, make_folder, model):
    folder = make_folder(
        arms={"only": "baseline"}, analysis={}, questionnaires={"intake": None}, allocation={"factors": []}
    )
    with Server("serve", folder) as server:
        roles = ("participant", "rater", "clinician", "experimenter")
        links = {role: run_json("invite", folder, "--role", role)[0]["link"] for role in roles}
        person = Participant(browser, links["participant"])
        person.consent()
        person.click("Start today’s conversation")
        person.hears(1)
        model.script.answers[None] = Answer(LONG_REPLY, seconds_a_token=0.005)
        person.send(TYPED)
        person.hears(2)
        shows_it_whole(person)
        assert person.barriers() == []
        expect(person.page.get_by_text("That sounds exhausting").last).to_be_in_viewport(ratio=1)
        expect(person.replies.last.get_by_text("Which of these")).not_to_be_in_viewport()
        person.send("I am going to kill myself tonight.")
        person.hears(3)
        expect(person.replies.last.locator("p").first).to_be_in_viewport()
        person.finish()

        shows_it_whole(Visitor(browser, links["clinician"], **DESKTOP))
        shows_it_whole(Rater(browser, links["rater"]).register())
        console = Experimenter(browser, links["experimenter"], **DESKTOP)
        console.open("People")
        console.tab("Conversations")
        shows_it_whole(console)
    assert "Traceback" not in server.log
