import pytest

from core.errors import InputError
from core.llm import ModelSpec
from study_protocol.protocol import load_design
from study_protocol.protocol.scaffold import template_names, write_study


@pytest.fixture
def folder(tmp_path):
    write_study(tmp_path, "ca-plus", ModelSpec(name="dry-run"))
    return tmp_path


def edit(folder, old, new):
    """Returns the number of the last line that was written."""
    text = (folder / "protocol.yaml").read_text()
    (folder / "protocol.yaml").write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + new.count("\n") + 1


@pytest.mark.parametrize("template", template_names())
def test_every_template_is_a_valid_pilot(tmp_path, template):
    write_study(tmp_path, template, ModelSpec(name="gpt: 4", base_url="https://example.org/v1"))
    protocol = load_design(tmp_path).protocol
    assert (protocol.status, protocol.model.name) == ("pilot", "gpt: 4")


def test_the_papers_other_scales_are_one_line_away(folder):
    for key in ("self_disclosure", "seq", "system_features"):
        edit(folder, f"# - {key}", f"- {key}")
    assert load_design(folder).protocol.questionnaires.daily[-3:] == ("self_disclosure", "seq", "system_features")


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("days: 3", "dayz: 3", "Did you mean 'days'?"),
        ("days: 3", "days: three", "should be a whole number"),
        ("days: 3", "days: 0", "greater than or equal to 1"),
        ("days: 3", "days: 3\ndays: 4", "Keep only one"),
        ("    counselor: caplus", "    counselor: capluss", "Did you mean 'caplus'?"),
        ("    counselor: caplus", "    counselor: caplus\n    options: {middle_phase: 1}", "'middle_phase_at'?"),
        ("    counselor: caplus", "\tcounselor: caplus", "Indent with spaces"),
        ("status: pilot", "status:\xa0pilot", "no-break space"),
        ("- pets", "- pest", "Did you mean 'pets'?"),
        ("- pets", "- sus", "listed twice"),
        ("[age, gender,", "[age, gendre,", "Did you mean 'gender'?"),
        ("  method: minimization", "  methd: blocks", "Did you mean 'method'?"),
        ("missed_day: skip", "missed_day: wait", "'skip', 'postpone' or 'end'"),
        ("time_zone: UTC", "time_zone: London", "Europe/London"),
        ('"04:00"', "4am", "24-hour time"),
        ('phone: "08001110111"', "phone: 08001110111", "put quotes around"),
        ("status: pilot", "status: live", "cannot use dry-run"),
        ("model: dry-run", "model: gpt-4o", "needs a base_url"),
        ("model: dry-run", "model: {name: m, base_url: localhost}", "whole address"),
        ("model: dry-run", 'model: {name: m, base_url: "http://h/v1", api_key_env: sk-1}', "never the key itself"),
        ("# database: postgresql://USER@", "database: postgresql://me:secret@", "PGPASSWORD"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_the_fix(folder, old, new, fix):
    line = edit(folder, old, new)
    with pytest.raises(InputError) as caught:
        load_design(folder)
    assert f"protocol.yaml, line {line}:" in str(caught.value)
    assert fix in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_protocol_saved_on_windows_reads_the_same(folder, encoding):
    text = (folder / "protocol.yaml").read_text().replace("Talking with", "Café conversations with")
    (folder / "protocol.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_design(folder).protocol.title == "Café conversations with an AI counselor"


def test_consent_follows_the_protocol_and_so_does_its_version(folder):
    before = load_design(folder)
    edit(folder, "days: 3", "days: 14")
    after = load_design(folder)
    assert "each of 14 days" in after.consent
    assert before.consent_version != after.consent_version


def test_a_studys_own_prompt_is_part_of_the_protocols_version(folder):
    before = load_design(folder).digest
    (folder / "prompts/baseline").mkdir(parents=True)
    (folder / "prompts/baseline/system.j2").write_text("Be brief.")
    assert load_design(folder).digest != before


def test_a_study_is_never_overwritten(folder):
    with pytest.raises(InputError, match="already holds a study"):
        write_study(folder, "ca-plus", ModelSpec(name="local"))
    assert load_design(folder).protocol.model.is_dry_run
