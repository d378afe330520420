"""Make a small study that every later version must open, in tests/kept/VERSION: keep_study.py [--again].

Run it for each release that changes the tables or a counselor's memory. Never make a released version's study again.
"""

import asyncio
import shutil
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main(*options: str) -> None:
    folder = ROOT / "tests/kept" / version("counsel-lab")
    if folder.exists() and "--again" not in options:
        sys.exit(f"{folder} exists. If this version has not been released, add --again.")
    shutil.rmtree(folder, ignore_errors=True)
    sys.path.insert(0, str(ROOT))
    asyncio.run(import_module("tests.support.kept").make(folder))  # by name, as the tests have no type annotations
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main(*sys.argv[1:])
