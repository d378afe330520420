"""The package as it is installed, away from the checkout."""

import os
import re
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path
from zipfile import ZipFile

import httpx2
import pytest

from tests.support.command import Server

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", out], cwd=ROOT, check=True)
    with ZipFile(next(out.glob("*.whl"))) as archive:
        yield archive


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="Only a checkout says which files are tracked.")
def test_the_wheel_holds_every_tracked_file_of_the_three_packages(wheel):
    listing = subprocess.check_output(["git", "ls-files", "-z", "apps", "core", "study_protocol"], cwd=ROOT, text=True)
    tracked = {name for name in listing.split("\0") if (ROOT / name).is_file()}
    assert "apps/participant/text/zh.yaml" in tracked
    assert tracked - set(wheel.namelist()) == set()


def test_the_demo_runs_from_the_wheel_alone(wheel, tmp_path):
    """The dependencies are borrowed by a path line, which does not bring the checkout's own line with it."""
    venv.create(home := tmp_path / "installed", symlinks=True)
    wheel.extractall(packages := next(home.glob("lib/*/site-packages")))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (command := home / "bin/counsel-lab").write_text(
        f"#!{home}/bin/python\n"
        "import importlib.metadata, sys\n"
        f"assert {str(ROOT)!r} not in sys.path\n"
        "importlib.metadata.distribution('counsel-lab').entry_points['counsel-lab'].load()()\n"
    )
    command.chmod(0o755)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with Server("demo", "--model", "dry-run", command=command, cwd=tmp_path, env=environment) as server:
        links = [line.split(",")[-1] for line in server.log.splitlines() if "/join/" in line]
        pages = [httpx2.get(link, follow_redirects=True, trust_env=False) for link in links]
        start = re.search(r"Start here: (\S+)", server.log)[1]
        with httpx2.Client(base_url=start, follow_redirects=True, trust_env=False, timeout=60) as client:
            while client.get("progress").json() == "preparing":
                time.sleep(0.5)
            onward = [client.get(link) for link in re.findall(r'<a [^>]*href="([^"]+)"', client.get("").text)]
    assert [page.status_code for page in onward] == [200] * 7
    assert sorted(page.url.path for page in pages if page.is_success) == ["/chat/", *["/staff/"] * 3]
    assert server.process.returncode == 0
