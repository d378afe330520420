"""Writes docs/images from the running demo: python -m scripts.screenshots. The replies are the local 1.7B model's own."""

import json
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.command import COMMAND
from benchmarks.demo import at_rest, reach_chat, say_something
from scripts.chromium import find_chromium

IMAGES = Path(__file__).parents[1] / "docs/images"
HEIGHT = 760


def chat(browser: Browser, link: str) -> None:
    page = browser.new_page(viewport={"width": 390, "height": HEIGHT}, is_mobile=True)
    page.goto(link)
    reach_chat(page)
    say_something(page)
    at_rest(page)
    page.screenshot(path=IMAGES / "chat.png", animations="disabled")


def rating(browser: Browser, link: str) -> None:
    page = browser.new_page(viewport={"width": 1170, "height": HEIGHT})
    page.goto(link)
    page.get_by_label("Your licence").fill("Example")
    page.get_by_label("Years of practice").fill("1")
    page.get_by_label("Hours of counseling").fill("1")
    page.get_by_text("I will keep these conversations confidential").click()
    page.get_by_role("button", name="Begin").click()
    page.get_by_text("left to answer").wait_for()
    page.wait_for_load_state("networkidle")
    page.screenshot(path=IMAGES / "rating.png", animations="disabled")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [str(COMMAND), "demo", "--dir", f"{folder}/demo", "--model", "local:1.7b", "--port", "0", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
            try:
                links: dict[str, str] = {}
                for row in map(json.loads, demo.stdout or ()):
                    links[row["role"]] = row["link"]
                    if links.keys() >= {"participant", "rater"}:
                        break
                browser = playwright.chromium.launch(executable_path=find_chromium())
                chat(browser, links["participant"])
                rating(browser, links["rater"])
            finally:
                demo.terminate()


if __name__ == "__main__":
    main()
