"""Using the pages as people do."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
expect.set_options(timeout=30_000)


class Visitor:
    """A browser of one's own, which keeps every address that it asks for and all that it is sent."""

    def __init__(self, browser, link, **device):
        self.context = browser.new_context(**(device or PHONE))
        self.requests, self.received, self.refused = [], [], []
        self.context.on("request", lambda request: self.requests.append(request.url))
        self.page = self.context.new_page()
        self.page.on("console", lambda line: "Content Security" in line.text and self.refused.append(line.text))
        self.page.on("websocket", lambda socket: socket.on("framereceived", lambda data: self._keep(data)))
        self.page.expose_function("keepReceived", self._keep)
        # Event streams are never finished responses, so they are copied as the page reads them.
        self.page.add_init_script("""
            const original = window.fetch;
            window.fetch = async (...given) => {
                const response = await original(...given);
                const copy = new WritableStream({write: (text) => window.keepReceived(text)});
                response.clone().body?.pipeThrough(new TextDecoderStream()).pipeTo(copy).catch(() => {});
                return response;
            };""")
        self._keep(self.page.goto(link).text())

    def _keep(self, data):
        self.received.append(data if isinstance(data, str) else data.decode(errors="replace"))

    def settle(self):
        """Streamlit shows the last run's widgets, and shifts as parts load, until a run has ended."""
        busy = "[data-test-script-state=running], [data-stale=true], [data-testid=stSkeleton]"
        sliding = "details[style*=overflow]"  # an opening expander moves its buttons from under a click
        expect(self.page.locator(f"{busy}, {sliding}")).to_have_count(0)

    def click(self, name):
        self.settle()
        self.page.get_by_role("button", name=name, exact=True).click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        self.settle()

    def barriers(self):
        """The serious and critical findings of axe-core on the page as it stands, in light and in dark."""
        found, backgrounds = [], set()
        if not self.page.evaluate("Boolean(window.axe)"):
            self.page.evaluate(Axe().axe_script)
        for scheme in ("dark", "light"):
            self.page.emulate_media(color_scheme=scheme)
            self.page.evaluate("document.getAnimations().forEach((each) => each.cancel())")
            backgrounds.add(self.page.evaluate("getComputedStyle(document.body).backgroundColor"))
            for rule in self.page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)"):
                if rule["impact"] in ("serious", "critical"):
                    found += [(scheme, rule["id"], node["html"][:200]) for node in rule["nodes"]]
        assert len(backgrounds) == 2, "The page has no dark scheme."
        return found

    def tab_to(self, target):
        """With the Tab key alone."""
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("(element) => element === document.activeElement"):
                return self.page.keyboard
            self.page.keyboard.press("Tab")
        raise AssertionError(f"The keyboard cannot reach {target}")


class Participant(Visitor):
    def consent(self):
        self.page.get_by_role("checkbox").check()
        self.click("Agree and begin")

    def question(self, number):
        return self.page.locator(f'[data-item="{number}"]')

    def answer(self, number, item, choice):
        """Gives an answer that depends on `choice`, and returns what the page then shows as given."""
        question = self.question(number)
        if item.codes:
            code = item.codes[choice % len(item.codes)]
            question.locator(f'[value="{code}"]').check()
            return code
        if item.kind == "line":
            track = question.locator(".track")
            track.click(position={"x": track.bounding_box()["width"] * (choice % 9 + 1) / 10, "y": 22})
            return float(question.locator("input").input_value())
        question.get_by_role("textbox").fill(str(18 + choice))
        return 18 + choice

    def fill_in(self, instrument, choice=0):
        expect(self.page.locator(f'form[data-key$="{instrument.version}"]')).to_be_visible()
        expect(self.page.locator("input:checked, input[type=range]:not(.unset)")).to_have_count(0)
        given = {n: self.answer(n, item, choice and choice + n) for n, item in enumerate(instrument.items, 1)}
        self.click("Continue")
        return given

    @property
    def box(self):
        return self.page.locator("#composer textarea")

    @property
    def replies(self):
        return self.page.locator("#log [data-testid=bot]")

    @property
    def own_messages(self):
        return self.page.locator("#log [data-testid=user]")

    def send(self, text):
        self.box.fill(text)
        self.box.press("Enter")

    def hears(self, count, timeout=30_000):
        """Waits until the counselor has finished its `count`th message."""
        expect(self.replies).to_have_count(count, timeout=timeout)
        expect(self.page.locator("#below [data-key]:not([data-waiting])")).to_be_attached(timeout=timeout)

    def finish(self):
        self.click("Finish")
        self.click("Finish for today")
        self.sees("Today’s conversation is finished.")
        self.click("Continue")


class Experimenter(Visitor):
    def open(self, name):
        self.settle()
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        expect(self.page.get_by_role("heading", name=name, exact=True)).to_be_visible()
        self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return download.value.path().read_bytes()

    def tab(self, name):
        self.settle()
        self.page.get_by_role("tab", name=name).click()


class Rater(Visitor):
    def __init__(self, browser, link):
        super().__init__(browser, link, **DESKTOP)

    def register(self):
        self.sees("Your licence")
        self.page.get_by_label("Your licence").fill("LPC, Ohio")
        self.page.get_by_label("Years of practice").fill("6")
        self.page.get_by_label("Hours of counseling").fill("900")
        self.page.get_by_text("I will keep these conversations confidential").click()
        self.click("Begin")
        expect(self.page.get_by_label("Your licence")).to_have_count(0)
        return self

    def choose(self, question, option):
        self.settle()
        group = self.page.get_by_role("radiogroup").nth(question)
        group.locator("label").nth(option).click()
        expect(group.get_by_role("radio").nth(option)).to_be_checked()

    @property
    def transcript(self):
        return self.page.url.split("transcript=")[1]
