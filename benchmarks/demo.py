"""How long `make demo` takes to give a real reply in a browser: python -m benchmarks.demo.

It clones this repository, and runs once with empty caches and once more. From the start page it takes part, has the
forms filled in at a tap, and sends one message. The simulated study is being made all the while.
"""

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
    """From a new pilot's consent form."""
    page.get_by_role("button", name="Fill in all").click(timeout=PATIENCE)
    expect(page.locator("#composer textarea")).to_be_visible(timeout=PATIENCE)


def at_rest(page: Page) -> None:
    expect(page.locator("#below [data-key]:not([data-waiting])")).to_be_attached(timeout=PATIENCE)


def say_something(page: Page) -> Locator:
    """Sends one message after the counselor's first. Gives the reply, once it shows a sentence."""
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
    command = ["make", "-s", "demo", "ARGS=--port 0"]
    with subprocess.Popen(
        command,
        cwd=clone,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as make:
        try:
            assert make.stderr
            link = next(line.split()[-1] for line in make.stderr if line.startswith("Start here"))
            ready = time.perf_counter() - began
            page = browser.new_page()
            page.goto(link)
            began = time.perf_counter()
            page.get_by_role("link", name="Take part").click()
            reach_chat(page)
            reply = say_something(page)
            chat = time.perf_counter() - began
            at_rest(page)
            said = reply.inner_text()
            page.goto(link)
            expect(page.locator("#progress")).to_have_attribute("data-progress", "ready", timeout=PATIENCE)
            report = time.perf_counter() - began
            return f"{ready:.0f} s to the start page. From there, {chat:.0f} s to a reply, and the report within {report:.0f} s: {said}"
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
