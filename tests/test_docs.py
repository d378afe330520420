"""The manual says what the product does."""

import re
import shlex
from pathlib import Path

import httpx2
import pytest

from scripts.references import pages
from tests.support.command import Server, read_csv, run

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"(?ms)^```(\w*) ?(\S*)\n(.*?)^```$")


def test_the_references_are_those_of_the_code():
    stale = [path.name for path, text in pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "Run scripts/references.py"


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))
    }


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [(it.name, at) for it, at in targets if not it.exists() or (at and at not in anchors(it))] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in MANUAL[1:] if f"(docs/{page.name}" not in prose(MANUAL[0])] == []


def edit(path, diff):
    text = path.read_text()
    for change in diff.strip("\n").split("\n\n"):
        old, new = ("\n".join(line[1:] for line in change.split("\n") if line[0] != other) for other in "+-")
        text, places = re.subn(rf"(?m)^{re.escape(old)}", new, text)
        assert places == 1, old
    path.write_text(text)


def test_the_first_study_works_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sus.txt").write_text("".join(f"Published statement {number}.\n" for number in range(1, 11)))
    printed, opened = "", []
    for kind, name, text in FENCED.findall((ROOT / "docs/first-study.md").read_text("utf-8")):
        if kind == "diff":
            edit(Path(name), text)
        elif name:
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        for _, *arguments in map(shlex.split, text.splitlines() if kind == "sh" else ()):
            if arguments[0] != "serve":
                printed += run(*arguments, afresh=True).stdout
                continue
            with Server(*arguments) as server:
                links = [server.url + path for path in re.findall(r"/join/\S+", printed)]
                opened = [httpx2.get(link, follow_redirects=True, trust_env=False) for link in links]

    assert [(page.status_code, page.url.path) for page in opened] == [(200, "/chat/"), (200, "/staff/")]
    visits = read_csv(Path("results/visits.csv"))
    assert {(it["arm"], it["day"]) for it in visits} == {(arm, day) for arm in ("listener", "coach") for day in "12345"}
    assert len(visits) == 40 and all(it["sus_total"] and 1 <= float(it["outlook_total"]) <= 5 for it in visits)
    assert "Published statement 10." in Path("results/items.csv").read_text("utf-8")
    assert "Outlook" in Path("report.html").read_text("utf-8") and "PETS" in Path("replication.html").read_text("utf-8")
