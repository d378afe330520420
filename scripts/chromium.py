"""Find a Chromium for the browser tests. Run as a script, install one if there is none."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

# The shell first: it takes about half the CPU.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
DOWNLOAD = (sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
DOWNLOAD_SECONDS = 180


def find_chromium() -> str | None:
    """The path of a Chromium that starts: one on PATH, else Playwright's."""
    return next(filter(_starts, _candidates()), None)


def ensure_chromium() -> str:
    """The path of a Chromium, which is installed first if there is none."""
    if found := find_chromium():
        return found
    for install in (_download, _install_system_package):
        install()
        if found := find_chromium():
            return found
    sys.exit(
        "The browser tests need Chromium, and none could be installed. "
        f"Install it so that one of {', '.join(NAMES)} is on PATH, and try again."
    )


def _candidates() -> Iterator[str]:
    yield from filter(None, map(shutil.which, NAMES))
    # Playwright refuses to start in a thread where it is running already, as it may be in a test.
    with ThreadPoolExecutor(1) as thread:
        path = thread.submit(_playwright_path).result()
    yield path


def _playwright_path() -> str:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        return playwright.chromium.executable_path


def _starts(path: str) -> bool:
    """Being there is not enough: Ubuntu's may be a stub for a snap, and Playwright's may lack system libraries."""
    try:
        return subprocess.run([path, "--version"], capture_output=True, timeout=60).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _download() -> None:
    print("Downloading Playwright's Chromium", file=sys.stderr)
    # The download runs in a grandchild, which only a signal to the whole group reaches.
    with subprocess.Popen(DOWNLOAD, start_new_session=True) as process:
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(DOWNLOAD_SECONDS)
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def _install_system_package() -> None:
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    if all(map(shutil.which, apt)):
        print(f"Installing the system's Chromium with {' '.join(apt)}", file=sys.stderr)
        subprocess.call([*apt, "update"])
        subprocess.call([*apt, "install", "--yes", "--no-install-recommends", NAMES[0]])


if __name__ == "__main__":
    print(f"Browser tests use {ensure_chromium()}", file=sys.stderr)
