"""The manual says what the product does."""

import re
import shlex
from pathlib import Path

import httpx2
import pytest
from ruamel.yaml import YAML

from scripts.references import pages
from study_protocol.instruments import load_instrument
from study_protocol.protocol import load_design
from tests.support.command import Server, read_csv, run

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GUIDES = [page for page in MANUAL if not page.read_text("utf-8").startswith("<!-- Written by")]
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


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    links += [(name, "") for name in re.findall(r'<img src="([^"]+)', prose(page))]
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    assert [(it.name, at) for it, at in targets if not it.exists() or (at and at not in anchors(it))] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in MANUAL[1:] if f"(docs/{page.name}" not in prose(MANUAL[0])] == []


def examples(kind):
    blocks = [(page, *block) for page in GUIDES for block in FENCED.findall(page.read_text("utf-8"))]
    return [pytest.param(name, text, id=page.name) for page, of, name, text in blocks if of == kind]


@pytest.mark.parametrize(("name", "text"), examples("yaml"))
def test_each_example_of_yaml_loads(tmp_path, name, text):
    folder, yaml = tmp_path / "study", YAML(typ="safe")
    run("init", folder, "--model", "dry-run", "--template", "waitlist" if "waitlist" in text else "ca-plus")
    example = yaml.load(text)
    if name and "instruments" not in name:
        (tmp_path / name).write_text(text)
        assert "stand-in" not in run("wording", folder, Path(name).stem, tmp_path / name).stderr
        return
    if name:
        (folder / "instruments").mkdir()
        (folder / "instruments" / Path(name).name).write_text(text)
        assert len(load_instrument(Path(name).stem, folder).items) == len(example["items"])
        return
    protocol = yaml.load(folder / "protocol.yaml")
    safety = protocol["safety"] | example.get("safety", {})
    yaml.dump(protocol | example | {"safety": safety}, folder / "protocol.yaml")
    for file in re.findall(r"\w+\.md", text):
        (folder / file).write_text("Some text.")
    assert set(example) <= load_design(folder).protocol.model_fields_set


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_each_command_that_is_shown_has_its_options(page):
    helps = dict(re.findall(r"(?ms)^## `([a-z ]+)`\n(.*?)(?=^## |\Z)", (ROOT / "docs/commands.md").read_text("utf-8")))
    shown = page.read_text("utf-8").replace("\\\n", "")
    used = re.findall(r"(?m)(?:^|`)counsel-lab ((?:lab |knowledge )?[a-z]+)([^`\n]*)", shown)
    assert [
        (name, it) for name, rest in used for it in ["", *re.findall(r"--[a-z-]+", rest)] if it not in helps[name]
    ] == []


def edit(path, diff):
    text = path.read_text()
    for change in diff.strip("\n").split("\n\n"):
        old, new = ("\n".join(line[1:] for line in change.split("\n") if line[0] != other) for other in "+-")
        text, places = re.subn(rf"(?m)^{re.escape(old)}", new, text)
        assert places == 1, old
    path.write_text(text)


@pytest.mark.parametrize("page", ["docs/first-study.md", "tests/kept/0.1.0-first-study.md"])
def test_the_first_study_works_as_written(tmp_path, monkeypatch, page):
    # A new study has a fairer primary outcome than the released one's, on the line that the tutorial replaces.
    tutorial = (ROOT / page).read_text("utf-8").replace("outcome: session_minutes", "outcome: minutes_without_waiting")
    monkeypatch.chdir(tmp_path)
    Path("sus.txt").write_text("".join(f"Published statement {number}.\n" for number in range(1, 11)))
    printed, opened = "", []
    for kind, name, text in FENCED.findall(tutorial):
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
