import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from core.errors import InputError
from study_protocol.protocol import load_design
from study_protocol.store.tables import Assignment
from study_protocol.study import open_study
from study_protocol.timeline import actions
from study_protocol.timeline.next_step import next_step
from tests.support.command import run_json
from tests.support.people import NOON, fill_in, hear, newcomer, rows


@pytest.mark.process
def test_the_documented_example_installs_and_runs(make_folder, model, tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/counselors.md").read_text()
    (source := tmp_path / "source").mkdir()
    for name, language in [("echo_counselor.py", "python"), ("pyproject.toml", "toml")]:
        (source / name).write_text(re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1])
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    zipfile.ZipFile(next(source.glob("dist/*.whl"))).extractall(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))

    study = make_folder(arms={"echo": {"counselor": "echo", "options": {"tone": "cheerful"}}})
    events = run_json("talk", study, "--arm", "echo", stdin="My exams.\n/next\n", afresh=True)
    done = [event for event in events if event["type"] == "done"]
    assert done[1]["trace"]["tone"] == "cheerful"
    assert any("You are a cheerful counselor." in asked.prompt for asked in model.asked)
    assert done[-1]["text"] == "Last time you began with “My exams.” How is that now?"


def test_an_arm_can_be_a_prompt_file_on_another_endpoint(make_folder, model):
    study = make_folder(
        model="dry-run", arms={"mine": {"prompt": "mine.md", "model": {"name": "x", "base_url": model.url}}}
    )
    with pytest.raises(InputError, match=r"line \d+: arms.mine: Cannot read .*mine.md"):
        load_design(study)
    (study / "mine.md").write_text("Answer in {{ verse }}.\n")
    run_json("talk", study, "--arm", "mine")
    assert model.asked[0].body["messages"][0] == {"role": "system", "content": "Answer in {{ verse }}."}
    assert "mine.md" in load_design(study).files


@pytest.mark.anyio
@pytest.mark.parametrize("counselor", ["baseline", "caplus"])
async def test_a_role_is_chosen_before_allocation_and_reaches_either_arm(make_folder, converse, model, counselor):
    folder = make_folder(arms={"only": counselor}, roles=["rebt", "coach"])
    (folder / "personas").mkdir()
    (folder / "personas/coach.yaml").write_text("title: {en: Coach}\ndescription: {en: Sporty.}\nmanner: Sporty.")
    with open_study(folder) as study:
        step = fill_in(study, who := newcomer(study))
        assert (list(step.roles), rows(study, Assignment)) == (["rebt", "coach"], [])
        actions.choose_role(study, step, "adlerian")
        actions.choose_role(study, next_step(study, who, NOON), "coach")
        actions.start_visit(study, next_step(study, who, NOON), NOON)
        await hear(converse(study), who)
    assert "Sporty." in model.asked[0].prompt
