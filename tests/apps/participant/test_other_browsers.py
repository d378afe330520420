"""One participant's day in the engines of Safari and Firefox."""

import pytest

from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access, Message
from study_protocol.study import open_study, wall_clock
from tests.support.command import Server, read_csv, run
from tests.support.other_browsers import eventually, firefox, webkit
from tests.support.people import rows
from tests.support.script import REPLY

ENTER, ESCAPE = "\ue007", "\ue00c"
TYPED, CRISIS = "I slept badly, and the café was <loud>.", "I am going to kill myself tonight."


def fill_in(window, instrument):
    """Returns the answers as the page shows them."""
    window.sees(within=f'form[data-key$="{instrument.version}"]')
    given = {}
    for number, item in enumerate(instrument.items, 1):
        question = f'[data-item="{number}"]'
        if item.codes:
            window.click(on=f'{question} label:has([value="{item.codes[0]}"])')
        elif item.kind == "line":
            window.click(on=f"{question} .track")
        else:
            window.type("30", into=f"{question} input")
        field = f"{question} :is(:checked, [type=text], [type=range]:not(.unset))"
        given[instrument.key, number] = float(window.run("return document.querySelector(arguments[0]).value", field))
    window.click("Continue")
    return given


def is_on_screen(window, selector):
    """Whole, and with nothing over it."""
    script = """const {left, top, right, bottom} = arguments[0].getBoundingClientRect();
        const isOnTop = arguments[0].contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        return isOnTop && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight"""
    return window.run(script, window.sees(within=selector))


@pytest.mark.browser
@pytest.mark.parametrize("start", [webkit, firefox])
def test_a_whole_day(start, make_folder, model, stall, tmp_path):
    patient = {"name": "scripted-7b", "base_url": model.url, "timeout_seconds": 300}  # a reply waits out a reload
    folder = make_folder(model=patient, arms={"only": "baseline"}, analysis={})
    (home := tmp_path / "home").mkdir()
    with open_study(folder) as study, Server("serve", folder) as server, start(home) as window:
        [invited] = invite(study, Access.PARTICIPANT, wall_clock())
        forms, instruments, given = study.protocol.questionnaires, study.design.instruments, {}
        window.command("resize", width=500, height=760)
        window.command("open", url=f"{server.url.rstrip('/')}/join/{invited.token}")
        window.click(on="[type=checkbox]")
        window.click("Agree and begin")
        for key in (forms.intake, *forms.pre_test):
            given |= fill_in(window, instruments[key])

        window.click("Start today’s conversation")
        window.sees(within="#below [data-key]:not([data-waiting])")
        go_on = stall()
        window.type(TYPED + ENTER, into="#composer textarea")
        window.sees(TYPED, "#log")
        newest = "return [...document.querySelectorAll('#log [data-testid=bot]')].at(-1)?.innerText.trim()"
        eventually(lambda: window.run(newest) == "That sounds like a lot to carry.", "the reply's first sentence")
        window.command("reload")
        window.sees(TYPED, "#log")
        go_on.set()
        eventually(lambda: window.run(newest) == REPLY, "the rest of the reply")
        assert is_on_screen(window, "#log [data-testid=user]") and is_on_screen(window, "#composer")

        window.click("Get help", on="summary")
        assert is_on_screen(window, '#help [href="tel:988"]') and not is_on_screen(window, "#composer button")
        window.type(ESCAPE, into="summary")
        window.sees("Get help", "summary")

        window.type(CRISIS, into="#composer textarea")
        window.click("Send")
        window.sees("Are you safe right now?", "#log")
        assert is_on_screen(window, ".answers [data-action=safe]")
        window.click(on=".answers [data-action=safe]")
        window.sees(within="#below [data-key]:not([data-waiting], :has(.answers))")

        window.click("Finish")
        assert is_on_screen(window, "#finish")
        window.click("Finish for today")
        window.click("Continue")
        for key in forms.daily:
            given |= fill_in(window, instruments[key])
        window.sees("Day 2 opens")
        assert [each.text for each in rows(study, Message) if each.role == "client"][:2] == [TYPED, CRISIS]

    run("export", folder, "--out", tmp_path / "out", "--include-test")
    answers = read_csv(tmp_path / "out/answers.csv")
    assert {(row["instrument"], int(row["item"])): float(row["value"]) for row in answers} == given
    assert "Traceback" not in server.log
