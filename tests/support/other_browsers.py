"""The system's own WebKit and Firefox, which Playwright cannot drive. Both take WebDriver's commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx2

PATIENCE = 90
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # whatever else it would call home for, it can reach no host by name
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "datareporting.policy.dataSubmissionEnabled": False,
    "app.normandy.enabled": False,
    "nimbus.rollouts.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "dom.push.connection.enabled": False,
}
# As WebDriver's path and Marionette's name.
COMMANDS = {
    "open": ("url", "Navigate"),
    "reload": ("refresh", "Refresh"),
    "run": ("execute/sync", "ExecuteScript"),
    "click": ("element/{id}/click", "ElementClick"),
    "type": ("element/{id}/value", "ElementSendKeys"),
    "resize": ("window/rect", "SetWindowRect"),
}
FIND = """const [selector, text] = arguments;
    const isShown = (it) => it.checkVisibility({visibilityProperty: true});
    return [...document.querySelectorAll(selector)].find((it) => isShown(it) && it.innerText.includes(text)) ?? null"""


class NotYet(Exception):
    """The browser refused a command, as it does while an element is being drawn again."""


def eventually(attempt, what):
    deadline, refusal = time.monotonic() + PATIENCE, ""
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except (NotYet, OSError, httpx2.ConnectError) as error:
            refusal = error
        time.sleep(0.1)
    raise AssertionError(f"Waited in vain for {what}. {refusal}")


class Window:
    def __init__(self, command):
        self.command = command

    def run(self, script, *arguments):
        return self.command("run", script=script, args=arguments)

    def sees(self, text="", within="body"):
        return eventually(lambda: self.run(FIND, within, text), f"{text!r} in {within}")

    def click(self, text="", on="button"):
        def attempt():
            element = self.sees(text, on)
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            self.command("click", id=element[ELEMENT])
            return True

        eventually(attempt, f"a click on {text!r} in {on}")

    def type(self, text, into):
        self.command("type", id=self.sees(within=into)[ELEMENT], text=text)


@contextmanager
def _running(name, *arguments, home, environment=(), **options):
    assert shutil.which(name), f"{name} is missing. On Debian, `make other-browsers` installs it."
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("XDG_", "WAYLAND_", "DBUS_"))}
    env = kept | {"HOME": str(home), "NO_AT_BRIDGE": "1", **dict(environment)}
    with subprocess.Popen([name, *map(str, arguments)], env=env, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def webkit(home):
    with ExitStack() as stack:
        screen = _running("Xvfb", "-displayfd", 1, "-nolisten", "tcp", home=home, stdout=subprocess.PIPE, text=True)
        display = f":{stack.enter_context(screen).stdout.readline().strip()}"
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        environment = {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # with no GPU, it is slow
        stack.enter_context(_running("WebKitWebDriver", f"--port={port}", home=home, environment=environment))
        client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=PATIENCE)
        stack.enter_context(client)

        def post(path, **body):
            response = client.post(path, json=body)
            if response.is_error:
                raise NotYet(response.text)
            return response.json()["value"]

        session = eventually(lambda: post("/session", capabilities={}), "WebKit")["sessionId"]
        yield Window(lambda name, **body: post(f"/session/{session}/{COMMANDS[name][0].format(**body)}", **body))


@contextmanager
def firefox(home):
    """Through Marionette, which is built in. Debian has no geckodriver."""
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("".join(lines))
    with _running("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home, home=home):
        port = int(eventually((home / "MarionetteActivePort").read_text, "Firefox"))
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as link, link.makefile("rb") as answers:

            def read():
                length = b"".join(iter(lambda: answers.read(1) or b":", b":"))
                return json.loads(answers.read(int(length)))

            def ask(name, **body):
                message = json.dumps([0, 1, f"WebDriver:{name}", body]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                _, _, error, result = read()
                if error:
                    raise NotYet(error)
                return (result or {}).get("value")

            read()  # its greeting
            ask("NewSession")
            yield Window(lambda name, **body: ask(COMMANDS[name][1], **body))
