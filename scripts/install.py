"""Install the locked packages into .venv, fetching uv first if need be. Runs on the standard library alone."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from pathlib import Path

PIP_ZIPAPP = "https://bootstrap.pypa.io/pip/pip.pyz"


def install(root: Path, *extras: str) -> int:
    """Bring `root`/.venv in line with the lock file, with these extras, and return uv's exit status."""
    uv = shutil.which("uv") or _own_uv(root / ".tools")
    # --locked would reject the lock file wherever another index is configured. --inexact keeps the user's extras.
    command = [uv, "sync", "--frozen", "--inexact", "--compile-bytecode", *(f"--extra={name}" for name in extras)]
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(root / ".venv")}
    if {"train", "ner"}.isdisjoint(extras) or sys.platform != "linux" or shutil.which("nvidia-smi"):
        return subprocess.call(command, cwd=root, env=environment)
    # On Linux the locked PyTorch brings gigabytes of CUDA, which is of no use without an NVIDIA GPU.
    locked = {each["name"]: each["version"] for each in tomllib.loads((root / "uv.lock").read_text("utf-8"))["package"]}
    command += [
        f"--no-install-package={name}" for name in locked if re.fullmatch(r"torch|triton|(nvidia|cuda)-.*", name)
    ]
    return subprocess.call(command, cwd=root, env=environment) or _cpu_torch(uv, root / ".venv", locked["torch"])


def _cpu_torch(uv: str, venv: Path, version: str) -> int:
    """From where pip has been told to find wheels, which uv does not heed, or else from PyTorch's own index."""
    command = [uv, "pip", "install", "--python", str(venv), "--no-deps", "--compile-bytecode", f"torch=={version}+cpu"]
    links = [f"--find-links={place}" for place in os.environ.get("PIP_FIND_LINKS", "").split()]
    return (
        0
        if links and _succeeds([*command, "--no-index", *links])
        else subprocess.call([*command, "--torch-backend=cpu"])
    )


def _own_uv(tools: Path) -> str:
    uv = tools / "bin" / "uv"
    if not uv.exists():
        print(f"Installing uv into {tools}", file=sys.stderr)
        try:
            with tempfile.TemporaryDirectory() as scratch:
                pip = _pip(Path(scratch))
                subprocess.run([*pip, "install", "--quiet", "--upgrade", "--target", str(tools), "uv"], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Could not install uv: {error}\nCheck the network, or install uv or pip yourself, and try again.")
    return str(uv)


def _pip(scratch: Path) -> list[str]:
    """A command that runs pip. Debian's and Ubuntu's Python comes with neither pip nor the means to make one."""
    if _succeeds([sys.executable, "-m", "pip", "--version"]):
        return [sys.executable, "-m", "pip"]
    if _succeeds([sys.executable, "-m", "venv", str(scratch)]):
        return [str(scratch / "bin" / "python"), "-m", "pip"]
    zipapp = scratch / "pip.pyz"
    with urllib.request.urlopen(PIP_ZIPAPP, timeout=60) as response:
        zipapp.write_bytes(response.read())
    return [sys.executable, str(zipapp)]


def _succeeds(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


if __name__ == "__main__":
    sys.exit(install(Path(__file__).resolve().parents[1], *sys.argv[1:]))
