"""How long `make demo` takes to give a real reply in a browser: python -m benchmarks.demo.

It clones this repository, and runs once with empty caches and once more. A script fills in the forms, and that time is
left out.
"""

import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from scripts.chromium import find_chromium

PATIENCE = 600_000


def reach_chat(page: Page) -> None:
    """Whatever form is shown gets the first answer to each question."""
    start, box = page.get_by_role("button", name="Start today’s conversation"), page.locator("#composer textarea")
    while True:
        expect(page.locator("form").or_(start).or_(box).first).to_be_visible(timeout=PATIENCE)
        if not page.locator("form").count():
            return
        key = page.locator("form").get_attribute("data-key")
        for field in page.locator("form [type=checkbox], form .question .option:first-child input").all():
            field.check()
        for field in page.locator("form [type=text]").all():
            field.fill("30")
        page.locator("form button.main").click()
        expect(page.locator(f'form[data-key="{key}"]')).to_have_count(0)


def at_rest(page: Page) -> None:
    expect(page.locator("#below [data-key]:not([data-waiting])")).to_be_attached(timeout=PATIENCE)


def say_something(page: Page) -> Locator:
    """Opens today's conversation and sends one message. Gives the reply, once it shows a sentence."""
    if (start := page.get_by_role("button", name="Start today’s conversation")).count():
        start.click()
    at_rest(page)
    replies = page.locator("#log [data-testid=bot]")
    expect(replies.first).to_be_visible()
    reply = replies.nth(replies.count())
    page.locator("#composer textarea").fill("I have not slept well since I lost my job.")
    page.keyboard.press("Enter")
    expect(reply).to_contain_text(" ", timeout=PATIENCE)
    expect(reply.locator(".writing")).to_have_count(0, timeout=PATIENCE)
    return reply


def run(clone: Path, environment: dict[str, str], browser: Browser) -> str:
    began = time.perf_counter()
    command = ["make", "-s", "demo", "ARGS=--json --port 0"]
    with subprocess.Popen(
        command, cwd=clone, env=environment, stdout=subprocess.PIPE, text=True, process_group=0
    ) as make:
        try:
            assert make.stdout
            link = next(json.loads(line)["link"] for line in make.stdout if line.startswith("{"))
            links = time.perf_counter() - began
            page = browser.new_page()
            page.goto(link)
            reach_chat(page)
            began = time.perf_counter()
            reply = say_something(page)
            chat = time.perf_counter() - began
            at_rest(page)
            return f"{links:.0f} s to the links, {chat:.0f} s more to a reply: {reply.inner_text()}"
        finally:
            os.killpg(make.pid, signal.SIGINT)


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        clone, browser = Path(name, "clone"), playwright.chromium.launch(executable_path=find_chromium())
        subprocess.run(["git", "clone", "-q", Path(__file__).parents[1], clone], check=True)
        caches = {cache: str(Path(name, cache)) for cache in ("UV_CACHE_DIR", "HF_HOME", "COUNSEL_LAB_CACHE")}
        for label in ("Cold", "Warm"):
            print(f"{label}: {run(clone, os.environ | caches, browser)}", flush=True)


if __name__ == "__main__":
    main()
