"""Writes the manual's pictures into docs/images: python -m scripts.screenshots. They are in the system's typeface."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.command import COMMAND
from benchmarks.demo import PATIENCE, at_rest, reach_chat
from benchmarks.model_server import ModelServer
from scripts import screenshot_scene as scene
from scripts.chromium import find_chromium
from study_protocol.enrollment.links import invite
from study_protocol.store.tables import Access
from study_protocol.study import Study, open_study, wall_clock

IMAGES = Path(__file__).parents[1] / "docs/images"
PHONE, DESKTOP, HEIGHT = 390, 1280, 780
_BUSY = "[data-test-script-state=running], [data-stale=true], [data-testid=stSkeleton]"


def take(page: Page, name: str) -> None:
    """With a palette, which makes the file a third of the size."""
    expect(page.locator(_BUSY)).to_have_count(0)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)
    whole = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    whole.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(IMAGES / f"{name}.png", optimize=True)


def visit(browser: Browser, link: str, width: int = DESKTOP) -> Page:
    scale = 2 if width == PHONE else 1.25
    page = browser.new_page(viewport={"width": width, "height": HEIGHT}, device_scale_factor=scale)
    page.goto(link)
    return page


def press(page: Page, name: str) -> None:
    expect(page.locator(_BUSY)).to_have_count(0)
    page.get_by_role("button", name=name, exact=True).click()


def chat(page: Page) -> None:
    def say(text: str, replies: int) -> None:
        page.locator("#composer textarea").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator("#log [data-testid=bot]")).to_have_count(replies)
        at_rest(page)

    at_rest(page)
    say(scene.SLEEP, 2)
    say(scene.PARTNER, 3)
    take(page, "chat")
    say(scene.HOPELESS, 4)
    expect(page.locator(".answers")).to_be_visible()
    take(page, "check-in")
    page.locator("[data-action=unsure]").click()
    expect(page.locator("#log [data-testid=bot]")).to_have_count(5)


def form(page: Page) -> None:
    for question, option in enumerate((1, 2)):
        page.locator(".question").nth(question).locator(".option").nth(option).click()
    page.evaluate("scrollTo(0, 0)")
    take(page, "form")


def rater(page: Page) -> None:
    page.get_by_label("Your licence").fill("Example")
    page.get_by_label("Years of practice").fill("1")
    page.get_by_label("Hours of counseling").fill("1")
    page.get_by_text("I will keep these conversations confidential").click()
    press(page, "Begin")
    for question in range(2):
        page.get_by_role("radiogroup").nth(question).locator("label").nth(3 + question).click()
    page.get_by_text("Everything is saved.").wait_for()
    take(page, "rating")


def today(page: Page) -> None:
    expect(page.locator(".vega-embed svg.marks")).to_have_count(2)
    take(page, "today")


def arms(page: Page) -> None:
    page.get_by_test_id("stSidebarNav").get_by_role("link", name="Try the arms").click()
    press(page, "Begin")
    for turn, text in enumerate((scene.SLEEP, scene.PARTNER, ""), 1):
        expect(page.locator(".arm > footer")).to_have_count(2 * turn)
        expect(page.get_by_text("Replying or reflecting")).to_have_count(0)
        if text:
            page.get_by_placeholder("Write as a client").fill(text)
            page.keyboard.press("Enter")
    page.set_viewport_size({"width": DESKTOP, "height": 930})
    take(page, "arms")


def clinician(page: Page) -> None:
    page.get_by_role("button", name="Acknowledge").wait_for()
    take(page, "alert")


@contextmanager
def served(folder: str, announcement: str, *arguments: object) -> Iterator[str]:
    """Gives the address in the line that begins with the `announcement`."""
    command = [str(COMMAND), *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr or () if line.startswith(announcement))
            yield re.findall(r"http://[\w.:/-]*[\w/-]", line)[0]
        finally:
            server.terminate()


def running_study(browser: Browser, study: Study, address: str) -> None:
    def sign_in(role: Access) -> tuple[Page, str]:
        [person] = invite(study, role, wall_clock())
        return visit(
            browser, f"{address}/join/{person.token}", PHONE if role is Access.PARTICIPANT else DESKTOP
        ), person.id

    def made_real(page: Page, who: str) -> Page:
        scene.make_real(study, who)
        page.reload()
        return page

    with sign_in(Access.EXPERIMENTER)[0] as page:
        today(page)
        arms(page)
    with sign_in(Access.RATER)[0] as page:
        rater(page)
    page, who = sign_in(Access.PARTICIPANT)
    for _ in ("consent", "intake"):
        key = page.locator("form[data-key]").get_attribute("data-key")
        press(page, "Fill in this one")
        expect(page.locator(f'form[data-key="{key}"]')).to_have_count(0)
    form(made_real(page, who))
    while scene.arm_of(study, who) != "caplus":  # it is drawn at random
        page.close()
        page, who = sign_in(Access.PARTICIPANT)
        reach_chat(page)
    chat(made_real(page, who))
    with sign_in(Access.CLINICIAN)[0] as page:
        clinician(page)


def demo(page: Page) -> None:
    expect(page.locator("#progress")).to_have_attribute("data-progress", "ready", timeout=PATIENCE)
    page.get_by_text("What you do here is kept in").locator("code").first.evaluate(
        "(it) => it.textContent = 'demo-study'"
    )
    page.set_viewport_size({"width": DESKTOP, "height": page.evaluate("document.body.scrollHeight")})
    take(page, "start")
    page.context.clear_cookies()  # or the report would have the demo's bar
    page.get_by_role("link", name="Read the report").click()
    page.wait_for_url("**/report.html")
    take(page, "report")


def main() -> None:
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as name, ModelServer(scene.script) as model, scene.pager() as pager:
        scene.write(folder := Path(name, "study"), model.url, pager)
        with open_study(folder) as study, sync_playwright() as playwright:
            scene.fill(study)
            browser = playwright.chromium.launch(executable_path=find_chromium())
            with served(name, "Serving", "serve", folder) as address:
                running_study(browser, study, address)
            on_the_script = "--model", scene.CA_PLUS, "--base-url", model.url
            with served(name, "Start here", "demo", *on_the_script) as address:
                demo(visit(browser, address))


if __name__ == "__main__":
    main()
