"""How quickly a rater's page opens a transcript and saves a click: python -m benchmarks.review

It serves six imported transcripts of 300 messages with PAAC and CCS, and drives Chromium. Ten clicks are each timed
until the count of what is left has changed, and five openings until the last message and the form are on the page.
"""

import itertools
import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.command import COMMAND
from core.clients.persona import scripts_by_persona
from scripts.chromium import find_chromium

TRANSCRIPTS, MESSAGES = 6, 300


def measure(page: Page) -> None:
    page.get_by_label("Your licence").fill("Benchmark")
    page.get_by_label("Years of practice").fill("1")
    page.get_by_label("Hours of counseling").fill("1")
    page.get_by_text("I will keep these conversations confidential").click()
    page.get_by_role("button", name="Begin").click()
    opens, saves = [], []
    page.get_by_text("35 left to answer").wait_for()
    page.wait_for_load_state("networkidle")
    for question in range(10):
        option = page.locator("[role=radiogroup]").nth(question).locator("label").first
        option.hover()
        began = time.perf_counter()
        page.mouse.down()
        page.mouse.up()
        page.wait_for_function(
            "text => document.body.textContent.includes(text)", arg=f"{34 - question} left to answer"
        )
        saves.append(time.perf_counter() - began)
    for number in range(2, TRANSCRIPTS + 1):
        page.get_by_role("combobox").click()
        option = page.get_by_role("option").nth(number - 1)
        code = option.inner_text().split(" · ")[2]
        began = time.perf_counter()
        option.click()
        page.locator(f'.pane[data-id="{code}"] .message').nth(MESSAGES - 1).wait_for(state="attached")
        page.locator(f'.form[data-id^="{code}"]').wait_for(state="attached")
        opens.append(time.perf_counter() - began)
        page.get_by_text("35 left to answer").wait_for()
        page.wait_for_timeout(1000)
    for name, seconds in (("Open a transcript", opens), ("Save a click", saves)):
        print(f"{name}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s of {len(seconds)}")


def main() -> None:
    lines = itertools.cycle(itertools.chain(*scripts_by_persona().values()))
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        study, file = Path(name, "study"), Path(name, "chats.jsonl")
        chats = (
            [{"role": ("assistant", "user")[n % 2], "content": next(lines)} for n in range(MESSAGES)]
            for _ in range(TRANSCRIPTS)
        )
        file.write_text("\n".join(json.dumps({"id": f"c{n}", "messages": chat}) for n, chat in enumerate(chats)))
        subprocess.run([COMMAND, "init", study, "--model", "dry-run"], check=True, capture_output=True)
        subprocess.run([COMMAND, "import", study, file], check=True, capture_output=True)
        with subprocess.Popen([COMMAND, "serve", study, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
            try:
                next(line for line in server.stderr or () if line.startswith("Serving"))
                link = json.loads(subprocess.check_output([COMMAND, "invite", study, "--role", "rater", "--json"]))[
                    "link"
                ]
                page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
                page.goto(link)
                measure(page)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
