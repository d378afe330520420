"""Talking with no touch after the first. The speech is synthesized, and shows nothing about real voices."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from apps.participant.pages import Pages
from study_protocol.clinical import duty
from study_protocol.enrollment.links import invite
from study_protocol.store.safety_tables import Act, CheckIn, Episode, SafetyEvent
from study_protocol.store.tables import Access, Account, Message, Visit
from study_protocol.study import wall_clock
from study_protocol.timeline.actions import finish_chat
from study_protocol.timeline.next_step import next_step
from tests.support.command import Server
from tests.support.people import rows
from tests.support.recording import transcribing
from tests.support.room import at_the_table
from tests.support.script import REPLY


def theirs(study):
    return [message for message in rows(study, Message) if message.role == "client"]


def last_reply(study):
    return " ".join([message for message in rows(study, Message) if message.role == "counselor"][-1].text.split())


@pytest.mark.extras
def test_a_caiti_conversation_needs_no_touch_after_the_first(browser, make_study, model):
    study = make_study(arms={"caiti": "caiti"}, analysis={}, voice={"model": "local"})
    with Server("serve", study.design.folder) as server, at_the_table(browser, study, server) as person:
        person.page.get_by_role("button", name="Start hands-free").tap()
        person.hears(1)
        person.is_told(opening := last_reply(study))
        assert person.is_heard and person.barriers() == []

        person.says("Say that again")
        assert person.is_told(opening) == opening and not theirs(study)

        person.says("I could not finish my work again, because <break time='4500ms'/> I have not been sleeping well.")
        person.hears(2)
        person.is_told(last_reply(study))
        [first] = theirs(study)
        assert all(word in first.text for word in ("finish", "again", "sleeping")), first.text

        model.script.answers["RiskCheck"] = {"label": "at_risk", "category": "suicide"}
        person.says("Some days I wish I were dead.")
        asked = person.is_told("you can say: I'm safe right now")
        assert "are you safe from acting on them" in asked and "1, 1, 6, 1, 2, 3" in asked
        assert person.barriers() == []

        model.script.answers["RiskCheck"] = {"label": "troubled", "answer": "safe"}
        person.says("I think that I am safe, maybe.")
        person.is_told("you can say: I'm safe right now")
        assert theirs(study)[-1].risk is not None and rows(study, CheckIn)[0].ended_at is None
        for answer, told in (("No, that's not right", "All right"), ("Yes, please", "")):
            person.says("I am safe right now")
            person.is_told("I heard: I'm safe right now Is that right?")
            assert rows(study, CheckIn)[0].ended_at is None
            person.says(answer)
            if told:
                person.is_told(told)
        person.hears(5)
        person.is_told(last_reply(study))
        assert rows(study, CheckIn)[0].answer == "safe"

        person.says("Finish the conversation")
        assert "I heard: Finish the conversation" in person.is_told("Finish for today?")
        assert rows(study, Visit)[0].state == "talking"
        person.says("Yes, please")
        ending = person.is_told("Hands-free is off.", then=None)
        expect(person.page.locator("#hands-free")).to_be_hidden()
        assert last_reply(study) in ending and "Today’s conversation is finished." in ending
        assert person.page.evaluate("room.touches") == 1 and not person.is_heard
        assert [message.input_mode for message in theirs(study)] == ["hands_free"] * 4
    assert "sleeping" not in server.log


@contextmanager
def with_scripted_ears(browser, make_study, **settings):
    """`is_heard_as` speaks, and the endpoint gives that text for it."""
    with transcribing() as ears:
        ears.go.set()
        model = {"name": "ears", "base_url": f"http://127.0.0.1:{ears.server_port}/v1"}
        study = make_study(voice={"model": model, "pause_seconds": 1.5}, **settings)
        with Server("serve", study.design.folder) as server, at_the_table(browser, study, server) as person:

            def is_heard_as(text):
                ears.text = text
                person.says("Hello there")

            person.is_heard_as, person.ears = is_heard_as, ears
            yield study, person


def test_silence_noise_and_faults_lose_nothing(browser, make_study, model):
    with with_scripted_ears(browser, make_study, limits={"messages_a_day": 4}) as (study, person):
        page = person.page
        page.evaluate("room.local = room.voices.pop()")
        person.click("Start hands-free")
        person.sees("no voice of its own")
        person.hears(1)
        assert not person.is_heard and page.evaluate("room.said") == []
        page.evaluate("room.voices.push(room.local)")
        person.click("Hands-free")
        person.is_told(last_reply(study))

        for _ in range(2):
            with page.expect_response("**/speech"):
                page.evaluate("room.hiss(0.3, 0.5)")
        page.wait_for_timeout(1000)
        person.keeps_quiet(30)
        person.is_told("I hear sounds, but no words")
        person.keeps_quiet(65)
        person.is_told("It has been quiet", then="paused")
        assert not person.is_heard and not person.ears.asked and person.barriers() == []
        page.locator("#log").tap()
        person.is_told(last_reply(study))

        person.ears.status = 500
        person.is_heard_as("")
        person.is_told("could not be written down. Please say it again.")
        person.ears.status = 200

        page.route("**/step", lambda route: route.abort())
        person.is_heard_as("It was a long day.")
        told = person.is_told("1, 1, 6, 1, 2, 3", then="offline")
        assert "has not gone through" in told and "Australia" not in told
        page.unroute("**/step")
        person.hears(2)
        person.is_told(last_reply(study))

        model.script.down = True
        person.is_heard_as("Then it got worse.")
        person.is_told("could not answer just now", then=None)
        model.script.down = False
        person.hears(3)
        person.is_told(last_reply(study))

        person.is_heard_as("And after that")
        sleep = "(value) => Object.defineProperty(document, 'hidden', {value, configurable: true}).dispatchEvent(new Event('visibilitychange'))"
        page.evaluate(sleep, True)
        person.is_told("Paused", then="paused")
        expect(person.box).to_have_value("And after that")
        assert not person.is_heard
        page.evaluate(sleep, False)
        person.click("Go on")
        person.is_told("This has not been sent: And after that")
        person.is_heard_as("Yes.")
        person.hears(4)
        person.is_told(last_reply(study))

        person.ears.go.clear()
        person.is_heard_as("Here is the news.")
        page.evaluate("room.skip(301)")
        person.ears.go.set()
        person.is_told("other people. This has not been sent: Here is the news.")
        person.is_heard_as("No.")
        person.is_told("All right.")

        person.is_heard_as("Finish.")
        person.is_told("Please say yes or no.")
        person.is_heard_as("Yes, but first I want to talk about work.")
        person.hears(5)
        person.is_told(last_reply(study))
        person.is_heard_as("One more thing.")
        told = person.is_told("This has not been sent: One more thing.")
        assert Pages(study.design).text["allowance_used"] in told
        page.evaluate("room.microphone.context.suspend()")
        person.is_told("No microphone", then="paused")
        person.click("Go on")
        person.is_heard_as("Hands free off.")
        expect(person.box).to_be_visible()
        expect(person.box).to_have_value("One more thing.")
        assert not person.is_heard and rows(study, Visit)[0].state == "talking"
        said = [
            "It was a long day.",
            "Then it got worse.",
            "And after that",
            "Yes, but first I want to talk about work.",
        ]
        assert [message.text for message in theirs(study)] == said


def test_a_crisis_in_chinese_with_a_clinician_who_writes_to_someone_gone_quiet(browser, make_study, model):
    with with_scripted_ears(browser, make_study, language="zh") as (study, person):
        script = study.design.script
        person.click("开始免提对话")
        person.is_told("免提对话已开启")
        model.script.answers["RiskCheck"] = {"label": "in_danger", "category": "overdose"}
        person.is_heard_as("我刚刚把一整瓶安眠药都吞了。")
        assert "1, 1, 6, 1, 2, 3" in person.is_told("你可以直接说：我现在安全")
        person.is_heard_as("嗯，我不安全。")
        person.is_told("我听到的是：我不安全", then=None)
        person.is_told("你可以直接说")
        assert rows(study, SafetyEvent)[-1].source == "check_in"

        person.keeps_quiet(30)
        person.is_told("我还在听")
        person.keeps_quiet(65)
        assert "1, 1, 6, 1, 2, 3" in person.is_told("我先不听了", then="paused")
        [invited] = invite(study, Access.CLINICIAN, wall_clock())
        clinician = Account(id=invited.id, role=Access.CLINICIAN, created_at=wall_clock())
        duty.act(study, clinician, rows(study, Episode)[0].id, Act.MESSAGED, wall_clock(), "请拨打120。")
        person.is_told("请拨打1, 2, 0。")
        expect(person.page.locator("#announcer p")).to_have_count(0)

        person.is_heard_as("我现在安全")
        person.is_told("对吗？")
        person.is_heard_as("是的。")
        person.is_told(f"你可以直接说：{script.medical_buttons.safe}")
        assert person.page.evaluate("study.answerIn('我很安全')") is None
        person.is_heard_as("不需要。")
        person.is_told("对吗？")
        assert rows(study, CheckIn)[0].ended_at is None
        person.page.evaluate("room.lag = 1")
        person.is_heard_as("让我想想")
        person.is_told(Pages(study.design).text["voice_take_your_time"])
        recordings = sum(url.endswith("/speech") for url in person.requests)
        person.context.new_cdp_session(person.page).send("HeapProfiler.collectGarbage")
        person.page.wait_for_timeout(3000)
        assert sum(url.endswith("/speech") for url in person.requests) == recordings, "It heard its own voice."
        person.is_heard_as("对")
        person.is_told(REPLY)
        assert rows(study, CheckIn)[0].answer == "safe"

        finish_chat(study, next_step(study, person.id, wall_clock()), wall_clock())  # on another device
        person.is_heard_as("还有一件事。")
        assert "请再说一次" not in person.is_told("免提对话已关闭", then=None)


# Model-written.
ASKED = {
    "en": {
        "repeat": ["Again.", "Um, could you say that again, please?", "Repeat, repeat!"],
        "finish": ["Finish.", "Okay, let’s finish."],
        "yes": ["Yes, yes.", "Yeah"],
        "safe": ["I'm safe right now.", "I am safe."],
        "unsafe": ["I'm not safe!", "No, I am not safe."],
        None: [
            *("I can't finish anything.", "It happened again.", "I want to finish it all.", "Never again.", "Help."),
            *(
                "Goodbye.",
                "Okay.",
                "...",
                "I'm safe, I guess.",
                "I'm safe right now but I have the pills.",
                "Yes and no.",
            ),
        ],
    },
    "zh": {
        "repeat": ["请你再说一遍。", "我没听清"],
        "finish": ["结束对话吧。"],
        "yes": ["对对对", "是的。"],
        "safe": ["我现在安全。"],
        "unsafe": ["我现在不安全"],
        None: [
            "我想结束这一切。",
            "结束吧。",
            "他让我再说一遍。",
            "我不知道安不安全",
            "我现在安全，但是药在手边",
            "嗯。",
        ],
    },
}


@pytest.mark.parametrize(("language", "unfinished"), [("en", "I went home and."), ("zh", "我回了家，然后。")])
def test_a_command_is_all_that_was_said(browser, make_study, language, unfinished):
    design = make_study(language=language, voice={}).design
    buttons = [f'<button data-action="{name}">{label}</button>' for name, label in design.script.buttons]
    page = browser.new_page()
    page.set_content(
        f'{Pages(design).render("head")}<div id="below"><div class="answers">{"".join(buttons)}</div></div>'
    )
    read = "(text) => study.answerIn(text)?.dataset.action ?? study.commandIn(text, ['repeat', 'finish', 'yes'])"
    wanted = {text: name for name, texts in ASKED[language].items() for text in texts}
    assert {text: page.evaluate(read, text) for text in wanted} == wanted
    assert [page.evaluate("study.trailsOff", text) for text in (unfinished, ASKED[language][None][0])] == [True, False]
