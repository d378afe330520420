"""Write the manual's reference pages from the code: references.py. A test fails while one is out of date."""

from pathlib import Path

from scripts.reference_pages import columns, commands, formats, python, settings

DOCS = Path(__file__).parents[1] / "docs"
_GENERATED = "<!-- Written by scripts/references.py. Change the code, and run that. -->"


def pages() -> dict[Path, str]:
    made = {
        "settings.md": settings.page(),
        "commands.md": commands.page(),
        "columns.md": columns.page(),
        "formats.md": formats.page(),
        "python.md": python.page(),
    }
    return {DOCS / name: "\n\n".join(filter(None, [_GENERATED, *parts])) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
